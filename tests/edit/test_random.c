/* Seeded random edits of randomly formatted text. */
#include "edit/text.h"
#include "support/project.h"
#include "tools/edit.h"
#include "tools/unsaved.h"
#include "json/json.h"

#include <stdarg.h>
#include <stdlib.h>

enum {
    SEEDS = 1500,
    ROOM = 1 << 15,
    DEEPEST = 3
};

typedef struct text {
    char data[ROOM];
    size_t length;
} text;

/* With `is_wild`, any space may stand between any two tokens. */
typedef struct habits {
    const char *line_end;
    const char *step;
    const char *colon;
    bool is_wild;
    bool has_comments;
    bool has_trailing_commas;
} habits;

static const char PATH[] = "notes/any.json";
static const char *const SCALARS[] = {"1",    "-2.50",         "1e3",       "true",
                                      "null", "\"a, \\\"b}\"", "\"// é😀\"", "18446744073709551615"};

static test_project *project;
static uint64_t state;
static habits style;
static unsigned comments;
static text file;
static text expected;
static bool may_vanish[ROOM];

static uint32_t below(uint32_t limit) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(state >> 33U) % limit;
}

#define ANY(array) (array)[below(sizeof(array) / sizeof((array)[0]))]

static void put(text *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    out->length +=
        (size_t)vsnprintf(out->data + out->length, ROOM - out->length, format, arguments);
    va_end(arguments);
    if (out->length >= ROOM) {
        ck_abort_msg("the text is too long");
    }
}

static void put_space(const char *usual) {
    const char *const spaces[] = {"", " ", "\t ", style.line_end};
    put(&file, "%s", style.is_wild ? ANY(spaces) : usual);
    while (style.is_wild && style.has_comments && below(6) == 0) {
        put(&file, below(2) ? "/* <%u>, } */" : "// <%u> \" ]%s", comments++, style.line_end);
        put(&file, "%s", ANY(spaces));
    }
}

static void put_line(int depth) {
    if (style.has_comments && below(4) == 0) {
        put(&file, " // <%u>", comments++);
    }
    put(&file, "%s", style.line_end);
    for (int i = 0; i < depth; i++) {
        put(&file, "%s", style.step);
    }
}

static void put_gap(bool is_expanded, int depth, const char *usual) {
    if (is_expanded) {
        put_line(depth);
    }
    put_space(is_expanded ? "" : usual);
}

static void put_value(int depth, bool may_expand) {
    if (depth == DEEPEST || (depth > 0 && below(3) == 0)) {
        put(&file, "%s", ANY(SCALARS));
        return;
    }
    const bool is_object = below(3) > 0;
    const uint32_t count = below(5);
    const bool is_expanded = may_expand && count > 0 && below(3) > 0;
    const char *padding = is_object && count > 0 ? " " : "";
    put(&file, is_object ? "{" : "[");
    for (uint32_t i = 0; i < count; i++) {
        put_gap(is_expanded, depth + 1, i > 0 ? " " : padding);
        if (is_object) {
            put(&file, "\"k%u\"", i);
            put_space("");
            put(&file, "%s", style.colon);
            put_space("");
        }
        put_value(depth + 1, is_expanded);
        put_space("");
        put(&file, i + 1 < count || (is_expanded && style.has_trailing_commas) ? "," : "");
    }
    put_gap(is_expanded, depth, padding);
    put(&file, is_object ? "}" : "]");
}

static void make_file(uint64_t seed) {
    static const char *const LINE_ENDS[] = {"\n", "\r\n", "\r"};
    static const char *const STEPS[] = {"  ", "    ", "\t"};
    static const char *const COLONS[] = {": ", ":", " : "};
    state = seed;
    style.line_end = ANY(LINE_ENDS);
    style.step = ANY(STEPS);
    style.colon = ANY(COLONS);
    style.is_wild = below(2);
    style.has_comments = below(2);
    style.has_trailing_commas = below(3) == 0;
    comments = 0;
    file.length = 0;
    put_value(0, true);
    put(&file, "%s", style.line_end);
}

static dc__edit *open_on(const char *bytes, const dc_json **root) {
    dc__edit *edit = NULL;
    assert_ok(dc__unsaved_put(project->world, PATH, bytes, strlen(bytes)));
    assert_ok(dc__edit_open(project->world, &edit));
    *root = dc__edit_read(edit, PATH);
    ck_assert_msg(*root != NULL, "this is not JSON:\n%s\nIt was:\n%s", bytes, file.data);
    return edit;
}

/* Closes the edit. The splices must tell the same story as the text. */
static void take_result(dc__edit *edit, const char *before, text *out) {
    const dc__edited_file *result = dc__edit_file(edit, 0);
    ck_assert_msg(!*dc__edit_error(edit), "%s in:\n%s", dc__edit_error(edit), before);
    size_t done = 0;
    out->length = 0;
    for (size_t i = 0; result && i < result->splice_count; i++) {
        const dc__splice *splice = &result->splices[i];
        put(out, "%.*s%s", (int)(splice->start - done), before + done, splice->text);
        done = splice->end;
    }
    put(out, "%s", before + done);
    ck_assert_str_eq(out->data, result ? result->after : before);
    dc__edit_close(edit);
}

static void expect_value(const dc_json *value) {
    dc_text printed = {0};
    dc_json_print(value, &printed);
    put(&expected, "%s", printed.data);
    dc_text_free(&printed);
}

static void excuse_comments(const dc_json *root, const dc_json *item) {
    for (const char *at = dc__json_key_at(item); at < dc__text_skip_value(item->at); at++) {
        may_vanish[at - root->at] = true;
    }
}

static void add_at_random(dc__edit *edit, const dc_json *container) {
    static const char *const KEYS[] = {"new", "a", "new", "b"};
    const bool is_object = container->kind == DC_JSON_OBJECT;
    const uint32_t choice = below(6);
    if (is_object && choice == 0) {
        dc__edit_put(edit, container, KEYS, 2, "[1,{\"x\":2}]");
        dc__edit_put(edit, container, KEYS + 2, 2, "3");
        put(&expected, "\"new\":{\"a\":[1,{\"x\":2}],\"b\":3},");
    }
    if (is_object && choice <= 1) {
        dc__edit_put(edit, container, KEYS + 1, 1, "{\"y\": 4}");
        put(&expected, "\"a\":{\"y\":4},");
    }
    for (uint32_t i = choice; !is_object && i <= 1; i++) {
        dc__edit_append(edit, container, "{\"z\": 5}");
        put(&expected, "{\"z\":5},");
    }
}

/* Records edits in and below a value, and writes what it must then read as. */
static void edit_at_random(dc__edit *edit, const dc_json *root, const dc_json *value) {
    static const char *const VALUES[] = {"7",  "\"é\"",          "[]",
                                         "{}", "[1, true, [2]]", "{\"k1\": 1, \"q\": {\"r\": 2}}"};
    if (value != root && below(6) == 0) {
        const char *json = ANY(VALUES);
        excuse_comments(root, value);
        dc__edit_replace(edit, value, json);
        put(&expected, "%s", json);
        return;
    }
    if (value->kind < DC_JSON_ARRAY) {
        expect_value(value);
        return;
    }
    put(&expected, value->kind == DC_JSON_OBJECT ? "{" : "[");
    for (uint32_t i = 0; i < value->count; i++) {
        const dc_json *item = &value->items[i];
        if (below(4) == 0) {
            excuse_comments(root, item);
            dc__edit_remove_item(edit, value, item);
            continue;
        }
        if (item->key && below(8) == 0) {
            dc__edit_replace_part(edit, item, true, 0, 1, "\"");
            put(&expected, "\"\\\"%s\":", item->key + 1);
        } else if (item->key) {
            put(&expected, "\"%s\":", item->key);
        }
        edit_at_random(edit, root, item);
        put(&expected, ",");
    }
    add_at_random(edit, value);
    put(&expected, value->kind == DC_JSON_OBJECT ? "}" : "]");
}

static void assert_comments_stay(const char *after) {
    for (const char *at = strchr(file.data, '<'); at; at = strchr(at + 1, '<')) {
        char name[16] = {0};
        memcpy(name, at, strcspn(at, ">") + 1);
        const char *found = may_vanish[at - file.data] ? after : strstr(after, name);
        ck_assert_msg(found != NULL, "%s is lost from:\n%s", name, file.data);
        after = found;
    }
}

static void assert_line_ends_stay(const char *after) {
    for (const char *at = strpbrk(after, "\r\n"); at; at = strpbrk(at, "\r\n")) {
        if (strncmp(at, style.line_end, strlen(style.line_end)) != 0) {
            ck_abort_msg("a new kind of line end in:\n%s", after);
        }
        at += strlen(style.line_end);
    }
}

START_TEST(many_edits_at_once_change_only_what_they_name) {
    static text after;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        make_file(seed);
        memset(may_vanish, 0, file.length);
        expected.length = 0;
        const dc_json *root = NULL;
        dc__edit *edit = open_on(file.data, &root);
        edit_at_random(edit, root, root);
        take_result(edit, file.data, &after);
        const dc_json *wanted = NULL;
        dc__edit *model = open_on(expected.data, &wanted);
        edit = open_on(after.data, &root);
        ck_assert_msg(dc_json_equal(root, wanted), "%s\nbecame\n%s", file.data, after.data);
        dc__edit_close(edit);
        dc__edit_close(model);
        assert_comments_stay(after.data);
        assert_line_ends_stay(after.data);
    }
}
END_TEST

/* The same seed finds the same place again. */
static const dc_json *walk(const dc_json *value, uint64_t seed, uint32_t steps) {
    state = seed;
    for (; steps > 0 && dc_json_count(value) > 0; steps--) {
        value = &value->items[below(value->count)];
    }
    return value;
}

START_TEST(a_new_value_changes_its_own_bytes_and_can_be_set_back) {
    static text after;
    static text again;
    static text old;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        make_file(seed);
        const dc_json *root = NULL;
        dc__edit *edit = open_on(file.data, &root);
        const dc_json *value = walk(root, seed, DEEPEST);
        const char *end = dc__text_skip_value(value->at);
        const bool is_scalar = value->kind < DC_JSON_ARRAY;
        old.length = 0;
        put(&old, "%.*s", (int)(end - value->at), value->at);
        expected.length = 0;
        put(&expected, "%.*s42%s", (int)(value->at - root->at), root->at, end);
        dc__edit_replace(edit, value, "42");
        take_result(edit, file.data, &after);
        ck_assert_str_eq(after.data, expected.data);
        edit = open_on(after.data, &root);
        dc__edit_replace(edit, walk(root, seed, DEEPEST), old.data);
        take_result(edit, after.data, &again);
        ck_assert(!is_scalar || strcmp(again.data, file.data) == 0);
    }
}
END_TEST

static const dc_json *value_at(const dc_json *value, const char *at) {
    while (value->at != at) {
        const dc_json *item = &value->items[value->count - 1];
        while (item->at > at) {
            item--;
        }
        value = item;
    }
    return value;
}

START_TEST(adding_and_removing_gives_the_same_bytes) {
    static const char *const KEYS[] = {"new", "inner"};
    static text after;
    static text again;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        make_file(seed);
        const dc_json *root = NULL;
        dc__edit *edit = open_on(file.data, &root);
        const dc_json *container = walk(root, seed, seed % DEEPEST);
        if (container->kind < DC_JSON_ARRAY || style.is_wild) {
            dc__edit_close(edit);
            continue;
        }
        const size_t offset = (size_t)(container->at - root->at);
        if (container->kind == DC_JSON_OBJECT) {
            dc__edit_put(edit, container, KEYS, 1 + seed % 2, "1");
        } else {
            dc__edit_append(edit, container, "1");
        }
        take_result(edit, file.data, &after);
        edit = open_on(after.data, &root);
        container = value_at(root, root->at + offset);
        dc__edit_remove_item(edit, container, &container->items[container->count - 1]);
        take_result(edit, after.data, &again);
        ck_assert_msg(strcmp(again.data, file.data) == 0, "%s\nbecame\n%s\nand then\n%s", file.data,
                      after.data, again.data);
    }
}
END_TEST

static void set_up(void) {
    project = project_new();
    assert_ok(project_reload(project));
}

static void tear_down(void) {
    project_free(project);
}

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, many_edits_at_once_change_only_what_they_name);
    tcase_add_test(tests, a_new_value_changes_its_own_bytes_and_can_be_set_back);
    tcase_add_test(tests, adding_and_removing_gives_the_same_bytes);
}
