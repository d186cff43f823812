#include "base/scope.h"
#include "support/allocator.h"
#include "json/parse.h"
#include "json/report.h"

#include <stdio.h>
#include <stdlib.h>

#define BYTES(literal) literal, sizeof(literal) - 1
#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

static const struct {
    const char *bytes;
    size_t length;
} spellings[] = {
    {BYTES("{\"a\":[\"Ö😀\"]}")},
    {BYTES("\xef\xbb\xbf{\"a\":[\"Ö😀\"]}")},
    {BYTES("\xff\xfe{\0\"\0a\0\"\0:\0[\0\"\0\xd6\0\x3d\xd8\0\xde\"\0]\0}\0")},
    {BYTES("\xfe\xff\0{\0\"\0a\0\"\0:\0[\0\"\0\xd6\xd8\x3d\xde\0\0\"\0]\0}")},
    {BYTES("{\r\n\t\"a\" : [ \"Ö😀\" ]\r\n}\r\n")},
    {BYTES("// note\r{\r\"a\":[\"Ö😀\"]} // no line end")},
    {BYTES("/**/{/* \" } */\"a\"/***/:// ]\n[\"Ö😀\",/*,*/],}")},
    {BYTES("{\"\\u0061\":[\"\\u00D6\\ud83d\\uDE00\"]}")},
};

START_TEST(every_editors_spelling_reads_the_same) {
    assert_prints(parse_bytes(spellings[_i].bytes, spellings[_i].length), "{\"a\":[\"Ö😀\"]}");
}

START_TEST(strings_keep_what_looks_like_syntax) {
    assert_prints(
        parse("[\"http://a/*b*/\", \"c:\\\\\", \",]\", \"\\/\\b\\f\\n\\r\\t\\u001b\", \"\"]"),
        "[\"http://a/*b*/\",\"c:\\\\\",\",]\",\"/\\b\\f\\n\\r\\t\\u001b\",\"\"]");
}

static const struct {
    const char *bytes;
    size_t length;
    dc_status code;
    uint32_t line;
    uint32_t column;
    const char *cause; /* a word of the message */
} faults[] = {
    {BYTES(""), DC_INVALID_JSON, 1, 1, "empty"},
    {BYTES(" \n// only this\n"), DC_INVALID_JSON, 1, 1, "empty"},
    {BYTES("{} {}"), DC_INVALID_JSON, 1, 4, "array"},
    {BYTES("{}}"), DC_INVALID_JSON, 1, 3, "}"},
    {BYTES("{}\0"), DC_INVALID_JSON, 1, 3, "U+0000"},
    {BYTES("{/* open"), DC_INVALID_JSON, 1, 2, "comment"},
    {BYTES("{/*/"), DC_INVALID_JSON, 1, 2, "comment"},
    {BYTES("{# note\n}"), DC_INVALID_JSON, 1, 2, "//"},
    {BYTES("{,}"), DC_INVALID_JSON, 1, 2, "key"},
    {BYTES("[1,,]"), DC_INVALID_JSON, 1, 4, "value"},
    {BYTES("[1}"), DC_INVALID_JSON, 1, 3, "]"},
    {BYTES("{\"a\": [\n"), DC_INVALID_JSON, 2, 1, "ends"},
    {BYTES("{\"a\" 1}"), DC_INVALID_JSON, 1, 6, ":"},
    {BYTES("{a: 1}"), DC_INVALID_JSON, 1, 2, "quotes"},
    {BYTES("{\"a\": 1\r\n \"b\": 2}"), DC_INVALID_JSON, 2, 2, "comma"},
    {BYTES("{\"x\": 1,5}"), DC_INVALID_JSON, 1, 9, "decimal comma"},
    {BYTES("['a']"), DC_INVALID_JSON, 1, 2, "single quotes"},
    {BYTES("```json\n{}\n```"), DC_INVALID_JSON, 1, 1, "code fence"},
    {BYTES("[\"兽人\", “a”]"), DC_INVALID_JSON, 1, 8, "curly"},
    {BYTES("[\xc2\xa0]"), DC_INVALID_JSON, 1, 2, "U+00A0"},
    {BYTES("{\r<<<<<<< HEAD\r}"), DC_INVALID_JSON, 2, 1, "merge conflict"},
    {BYTES("\"C:\\users\""), DC_INVALID_JSON, 1, 4, "Windows"},
    {BYTES("\"a\\"), DC_INVALID_JSON, 1, 3, "backslash"},
    {BYTES("\"a\nb\""), DC_INVALID_JSON, 1, 3, "\\n"},
    {BYTES("[\"open"), DC_INVALID_JSON, 1, 2, "closed"},
    {BYTES("\"a\\u0000\""), DC_INVALID_JSON, 1, 3, "\\u0000"},
    {BYTES("\"\\ud83dx\""), DC_INVALID_JSON, 1, 2, "surrogate"},
    {BYTES("\"\\ude00\""), DC_INVALID_JSON, 1, 2, "surrogate"},
    {BYTES("[007]"), DC_INVALID_JSON, 1, 2, "zeros"},
    {BYTES("[1.]"), DC_INVALID_JSON, 1, 2, "after the point"},
    {BYTES("[-.5]"), DC_INVALID_JSON, 1, 2, "before the point"},
    {BYTES("[+1]"), DC_INVALID_JSON, 1, 2, "+1"},
    {BYTES("[1e]"), DC_INVALID_JSON, 1, 2, "1e"},
    {BYTES("[1.5f]"), DC_INVALID_JSON, 1, 2, "1.5f"},
    {BYTES("[NaN]"), DC_INVALID_JSON, 1, 2, "NaN"},
    {BYTES("[True]"), DC_INVALID_JSON, 1, 2, "true"},
    {BYTES("[nullable]"), DC_INVALID_JSON, 1, 2, "nullable"},
    {BYTES("\xef\xbb\xbf]"), DC_INVALID_JSON, 1, 1, "value"},
    {BYTES("{\0}\0"), DC_INVALID_JSON, 1, 2, "UTF-16"},
    {BYTES("{\n\"\xd6rc\"}"), DC_INVALID_ENCODING, 2, 2, "UTF-8"},
    {BYTES("{} // \xe9"), DC_INVALID_ENCODING, 1, 7, "UTF-8"},
    {BYTES("\"\xc0\xaf\""), DC_INVALID_ENCODING, 1, 2, "UTF-8"},
    {BYTES("\"\xed\xa0\x80\""), DC_INVALID_ENCODING, 1, 2, "UTF-8"},
    {BYTES("\"\xf4\x90\x80\x80\""), DC_INVALID_ENCODING, 1, 2, "UTF-8"},
    {BYTES("\xff\xfe\"\0\x3d\xd8\"\0"), DC_INVALID_ENCODING, 1, 2, "UTF-8"},
    {BYTES("\xff\xfe[\0]"), DC_INVALID_ENCODING, 1, 2, "UTF-8"},
    {BYTES("\xff\xfe\0\0[\0\0\0"), DC_INVALID_ENCODING, 1, 1, "UTF-32"},
    {BYTES("{\"a\": 1,\n \"\\u0061\": 2}"), DC_DUPLICATE_KEY, 2, 2, "(see a.json:1:2)"},
    {BYTES("{\n  \"a\": {\"x\": 1,\n  \"b\": {}\n}\n"), DC_INVALID_JSON, 2, 8, "a.json:3:3"},
    {BYTES("{\r\n\t\"a\": {\r\n\t\t\"x\": \"\\\"}\" // }\r\n}"), DC_INVALID_JSON, 2, 7,
     "a.json:4:1"},
    {BYTES("{\n  \"a\": {\n  \"b\": 1\n}"), DC_INVALID_JSON, 2, 8, "a.json:3:3"},
    {BYTES("[\n  {\"a\": 1, /* } */\n  {\"a\": 2}\n]"), DC_INVALID_JSON, 2, 3, "a.json:3:3"},
    {BYTES("[\n  {\"a\": 1\n]"), DC_INVALID_JSON, 2, 3, "a.json:3:1"},
    {BYTES("{\n  \"a\": [1,\n  \"b\": 2\n}"), DC_INVALID_JSON, 2, 8, "\"]\""},
    {BYTES("{\"c\": {\n  \"a\": {\"x\": 1,\n  \"b\": {}}}"), DC_INVALID_JSON, 2, 8, "a.json:3:3"},
    {BYTES("{\n  \"a\": {\"x\": 1,\n  \"y\": 2},\n  \"b\": {\n    \"z\": 3\n}"), DC_INVALID_JSON, 4,
     8, "a.json:6:1"},
    {BYTES("{\n\"a\": {\n\"x\": 1,\n\"b\": {}\n}"), DC_INVALID_JSON, 5, 2, "ends"},
    {BYTES("{\n  \"a\": {\n    \"x\": 1\n  }\n"), DC_INVALID_JSON, 5, 1, "ends"},
    {BYTES("[{\"a\": 1, \"a\": 2}"), DC_INVALID_JSON, 1, 18, "ends"},
};

START_TEST(a_fault_is_one_error_with_its_place_and_cause) {
    dc_report *report = refuse(faults[_i].bytes, faults[_i].length, faults[_i].code);
    const dc_diagnostic *error = dc_report_diagnostic(report, 0);
    ck_assert_uint_eq(dc_report_summary(report)->errors, 1);
    ck_assert_str_eq(error->location.file, "a.json");
    ck_assert_uint_eq(error->location.line, faults[_i].line);
    ck_assert_uint_eq(error->location.column, faults[_i].column);
    ck_assert_msg(strstr(error->message, faults[_i].cause), "%s", error->message);
    dc_report_free(report);
}

START_TEST(plain_json_has_no_extras) {
    const char *const texts[] = {"[1,]", "{\"a\":1,}", "[/**/]", "1 // a", "\xff\xfe\x31"};
    for (int i = 0; i < COUNT(texts); i++) {
        dc_json_desc desc = desc_of(texts[i], strlen(texts[i]));
        desc.plain = true;
        dc_json_document *document = NULL;
        assert_status(dc_json_parse(&desc, &document, NULL),
                      texts[i][0] == '\xff' ? DC_INVALID_ENCODING : DC_INVALID_JSON);
    }
}

START_TEST(comment_keys_may_repeat) {
    assert_prints(parse("{\"//\":1,\"$comment\":2,\"//\":3,\"$comment\":4}"),
                  "{\"//\":1,\"$comment\":2,\"//\":3,\"$comment\":4}");
}

START_TEST(values_and_keys_can_be_located) {
    dc_json_document *document = parse("\xef\xbb\xbf{\"é\": 1,\r\n\t\"😀\" /**/ : [true]}");
    const dc_json *list = dc_json_find(dc_json_root(document), "😀");
    dc_location place = dc_json_locate(document, dc_json_item(list, 0), false);
    ck_assert_uint_eq(place.line, 2);
    ck_assert_uint_eq(place.column, 14);
    ck_assert_uint_eq(place.caret, 13);
    ck_assert_str_eq(place.excerpt, "\t\"😀\" /**/ : [true]}");
    ck_assert_uint_eq(dc_json_locate(document, list, true).column, 2);
    place = dc_json_locate(document, dc_json_item(dc_json_root(document), 0), false);
    ck_assert_uint_eq(place.line, 1);
    ck_assert_uint_eq(place.column, 7);
    dc_json_free(document);
}

START_TEST(an_excerpt_is_safe_to_print) {
    dc_report *report = refuse(BYTES("\"\x1b[2J\xff\""), DC_INVALID_ENCODING);
    ck_assert_str_eq(dc_report_diagnostic(report, 0)->location.excerpt, "\"\uFFFD[2J\uFFFD\"");
    dc_report_free(report);
}

/* {"k0":0,"k1":1,...}, where keys start again from "k0" after `distinct` of them. */
static char *wide_object(int count, int distinct, bool backwards) {
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    for (int i = 0; i < count; i++) {
        const int number = backwards ? count - 1 - i : i;
        (void)fprintf(stream, "%c\"k%d\":%d", i ? ',' : '{', number % distinct, number);
    }
    (void)fputc('}', stream);
    (void)fclose(stream);
    return text;
}

START_TEST(every_repeat_on_one_huge_line_is_reported_in_order) {
    char *text = wide_object(200000, 100000, false);
    dc_report *report = refuse(text, strlen(text), DC_DUPLICATE_KEY);
    ck_assert_uint_eq(dc_report_summary(report)->errors, 100000);
    uint32_t column = 0;
    bool in_order = true;
    for (size_t i = 0; i < 100000; i++) {
        const dc_location *place = &dc_report_diagnostic(report, i)->location;
        in_order = in_order && place->column > column && strlen(place->excerpt) <= 200 &&
                   strncmp(place->excerpt + place->caret, text + place->column - 1, 8) == 0;
        column = place->column;
    }
    ck_assert(in_order);
    dc_report_free(report);
    free(text);
}

static bool equal(const char *left, const char *right) {
    dc_json_document *a = parse(left);
    dc_json_document *b = parse(right);
    const bool result = dc_json_equal(dc_json_root(a), dc_json_root(b));
    ck_assert(result == dc_json_equal(dc_json_root(b), dc_json_root(a)));
    dc_json_free(a);
    dc_json_free(b);
    return result;
}

START_TEST(equality_is_by_value) {
    ck_assert(equal("{\"a\":[2,-0],\"b\":null}", "{\"b\":null,\"a\":[2.0,0]}"));
    ck_assert(!equal("[1,2]", "[2,1]"));
    ck_assert(!equal("{\"a\":1,\"b\":2}", "{\"b\":2,\"A\":1}"));
    ck_assert(!equal("{\"//\":1,\"//\":1}", "{\"a\":1,\"//\":1}"));
    ck_assert(!equal("9007199254740993", "9007199254740992"));
    ck_assert(!equal("0", "false"));
}

START_TEST(huge_objects_compare_in_any_order) {
    char *forwards = wide_object(200000, 200000, false);
    char *backwards = wide_object(200000, 200000, true);
    ck_assert(equal(forwards, backwards));
    backwards[strlen(backwards) - 2] = '1';
    ck_assert(!equal(forwards, backwards));
    free(forwards);
    free(backwards);
}

typedef struct nesting {
    size_t depth;
    uint32_t limit;
    dc_status status;
} nesting;

static void read_nested(dc__scope *scope, void *context) {
    const nesting *test = context;
    char *text = dc__arena_alloc(&scope->arena, 2 * test->depth + 1);
    memset(text, '[', test->depth);
    memset(text + test->depth, ']', test->depth);
    const dc_json *root = dc__json_read(&scope->arena, text, 2 * test->depth,
                                        (dc__read_options){.max_depth = test->limit});
    assert_status(dc__report_status(dc__report_new(scope, (dc__source_list){0})), test->status);
    ck_assert(dc_json_equal(root, root) == (test->status == DC_OK));
}

static void run_task(dc__task_fn *task, void *context) {
    const dc_allocator allocator = {0};
    dc__scope scope;
    dc__scope_open(&scope, &allocator);
    assert_ok(dc__scope_try(&scope, task, context));
    dc__scope_close(&scope);
}

START_TEST(depth_is_limited_however_high_a_host_sets_it) {
    run_task(read_nested, &(nesting){512, 0, DC_OK});
    run_task(read_nested, &(nesting){513, 0, DC_LIMIT_EXCEEDED});
    run_task(read_nested, &(nesting){4, 3, DC_LIMIT_EXCEEDED});
    run_task(read_nested, &(nesting){DC__JSON_DEPTH_CEILING, UINT32_MAX, DC_OK});
    run_task(read_nested, &(nesting){1000000, UINT32_MAX, DC_LIMIT_EXCEEDED});
}

static void report_across_files(dc__scope *scope, void *context) {
    (void)context;
    const dc__read_options options = {0};
    const dc__source *b = dc__source_parse(scope, "b", BYTES("{\"k\":1,\"k\":2,\"z\":3}"), options);
    const dc__source *a = dc__source_parse(scope, "a", BYTES("[\n7]"), options);
    ck_assert(b->faulty && !a->faulty);
    ck_assert_uint_eq(dc_json_count(b->root), 2);
    ck_assert_double_eq(dc_json_number(dc_json_find(b->root, "k")), 1);
    dc__warning(scope, DC_RENAMED, a->root->items[0].at, "second in a");
    dc__error(scope, DC_CYCLE, a->root->at, "first in a");
    dc__warning(scope, DC_VALUE_RESET, NULL, "nowhere");

    const dc__source *const sources[] = {b, a};
    const dc_report *report = dc__report_new(scope, (dc__source_list){sources, 2});
    const dc_status codes[] = {DC_VALUE_RESET, DC_CYCLE, DC_RENAMED, DC_DUPLICATE_KEY};
    for (size_t i = 0; i < 4; i++) {
        assert_status(dc_report_diagnostic(report, i)->code, codes[i]);
    }
    ck_assert_ptr_null(dc_report_diagnostic(report, 0)->location.file);
    ck_assert_ptr_null(dc_report_diagnostic(report, 4));
    ck_assert_uint_eq(dc_report_summary(report)->warnings, 2);
    assert_status(dc__report_status(report), DC_CYCLE);
}

START_TEST(reports_are_sorted_and_the_first_of_a_key_is_kept) {
    run_task(report_across_files, NULL);
}

START_TEST(each_allocation_may_fail) {
    char *text = wide_object(300, 299, false);
    text[2] = '\\';
    text[3] = 'n';
    counting_allocator memory = {0};
    dc_json_desc desc = desc_of(text, strlen(text));
    desc.allocator = counting_allocator_for(&memory);
    for (long nth = 1;; nth++) {
        counting_allocator_fail(&memory, nth);
        dc_json_document *document = NULL;
        dc_report *report = NULL;
        const dc_status status = dc_json_parse(&desc, &document, &report);
        const bool failed = counting_allocator_failed(&memory);
        assert_status(status, failed ? DC_OUT_OF_MEMORY : DC_OK);
        dc_json_free(document);
        dc_report_free(report);
        ck_assert_int_eq(memory.blocks, 0);
        if (!failed) {
            break;
        }
    }
    free(text);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_editors_spelling_reads_the_same, 0, COUNT(spellings));
    tcase_add_test(tests, strings_keep_what_looks_like_syntax);
    tcase_add_loop_test(tests, a_fault_is_one_error_with_its_place_and_cause, 0, COUNT(faults));
    tcase_add_test(tests, plain_json_has_no_extras);
    tcase_add_test(tests, comment_keys_may_repeat);
    tcase_add_test(tests, values_and_keys_can_be_located);
    tcase_add_test(tests, an_excerpt_is_safe_to_print);
    tcase_add_test(tests, every_repeat_on_one_huge_line_is_reported_in_order);
    tcase_add_test(tests, equality_is_by_value);
    tcase_add_test(tests, huge_objects_compare_in_any_order);
    tcase_add_test(tests, depth_is_limited_however_high_a_host_sets_it);
    tcase_add_test(tests, reports_are_sorted_and_the_first_of_a_key_is_kept);
    tcase_add_test(tests, each_allocation_may_fail);
}
