#include <stdlib.h>
#include <string.h>

#include "common/json.h"
#include "diecast/prefab.h"
#include "diff/diff.h"

/* Where in the project a comparison is. */
typedef struct site {
    cli_diff *diff;
    const char *prefab;
    dc_prefab handle;
    const char *child;
    const char *field;
} site;

/* Is given the members of one key; one of them may be null. */
typedef void pair_fn(site here, const char *key, const dc_json *before, const dc_json *after);

static const char *keep(cli_diff *diff, char *text) {
    return text ? cli_strings_take(&diff->strings, text) : NULL;
}

/* Takes over `before` and `after`. */
static void note(site here, cli_subject subject, const char *name, char *before, char *after) {
    cli_diff *diff = here.diff;
    diff->at = cli_reserve(diff->at, &diff->capacity, diff->count + 1, sizeof(cli_difference));
    diff->at[diff->count++] = (cli_difference){.subject = subject,
                                               .prefab = here.prefab,
                                               .handle = here.handle,
                                               .child = keep(diff, cli_copy(here.child)),
                                               .name = keep(diff, cli_copy(name)),
                                               .before = keep(diff, before),
                                               .after = keep(diff, after)};
}

static void note_values(site here, cli_subject subject, const char *name, const dc_json *before,
                        const dc_json *after) {
    note(here, subject, name, cli_json_print(before), cli_json_print(after));
}

static void note_switch(site here, cli_subject subject, const char *name, bool now_on) {
    note(here, subject, name, cli_copy(now_on ? "false" : "true"),
         cli_copy(now_on ? "true" : "false"));
}

static int by_key(const void *a, const void *b) {
    return strcmp(dc_json_key(*(const dc_json *const *)a), dc_json_key(*(const dc_json *const *)b));
}

/* The list ends with null. */
static const dc_json **sort_members(const dc_json *object) {
    const size_t count = dc_json_count(object);
    const dc_json **members = cli_allocate(count + 1, sizeof(dc_json *));
    for (size_t i = 0; i < count; i++) {
        members[i] = dc_json_item(object, i);
    }
    cli_sort(members, count, sizeof(dc_json *), by_key);
    return members;
}

static void pair_members(site here, const dc_json *before, const dc_json *after, pair_fn *visit) {
    const dc_json **old_members = sort_members(before);
    const dc_json **new_members = sort_members(after);
    const dc_json **a = old_members;
    const dc_json **b = new_members;
    while (*a || *b) {
        const int order = *a && *b ? by_key(a, b) : (*b != NULL) - (*a != NULL);
        const dc_json *old_member = order <= 0 ? *a++ : NULL;
        const dc_json *new_member = order >= 0 ? *b++ : NULL;
        visit(here, dc_json_key(old_member ? old_member : new_member), old_member, new_member);
    }
    free(old_members);
    free(new_members);
}

/* True for an object that is no operator, such as {"$random": [1, 6]}. */
static bool has_fields(const dc_json *value) {
    return dc_json_kind_of(value) == DC_JSON_OBJECT && !dc_json_find(value, "$random") &&
           !dc_json_find(value, "$step");
}

static void compare_field(site here, const char *key, const dc_json *before, const dc_json *after) {
    if (before && after && dc_json_equal(before, after)) {
        return;
    }
    char *field = cli_format("%s.%s", here.field, key);
    here.field = field;
    if (has_fields(before) && has_fields(after)) {
        pair_members(here, before, after, compare_field);
    } else {
        note_values(here, CLI_SUBJECT_VALUE, field, before, after);
    }
    free(field);
}

static void compare_component(site here, const char *key, const dc_json *before,
                              const dc_json *after) {
    here.field = key;
    if (!before || !after) {
        note_values(here, CLI_SUBJECT_COMPONENT, key, before, after);
    } else if (!dc_json_equal(before, after)) {
        pair_members(here, before, after, compare_field);
    }
}

/* Notes the components that `one` has disabled and `other` has not. */
static void compare_disabled(site here, const dc_json *one, const dc_json *other,
                             const dc_json *after) {
    const dc_json *names = dc_json_find(one, "disabled");
    for (size_t i = 0; i < dc_json_count(names); i++) {
        const char *name = dc_json_string(dc_json_item(names, i));
        if (dc_json_find(dc_json_find(after, "components"), name) &&
            !cli_json_lists(dc_json_find(other, "disabled"), name)) {
            char *field = cli_format("%s.$enabled", name);
            note_switch(here, CLI_SUBJECT_VALUE, field, other == after);
            free(field);
        }
    }
}

/* A JSON array of the keys of `object` that `other` has too, in their order. */
static char *print_shared_keys(const dc_json *object, const dc_json *other) {
    const dc_json **others = sort_members(other);
    cli_writer keys = {.syntax = CLI_SYNTAX_JSON};
    cli_write(&keys, "[");
    for (size_t i = 0; i < dc_json_count(object); i++) {
        const dc_json *member = dc_json_item(object, i);
        if (bsearch(&member, others, dc_json_count(other), sizeof(dc_json *), by_key)) {
            cli_write(&keys, "%s\"%s\"", keys.length > 1 ? "," : "", dc_json_key(member));
        }
    }
    cli_write(&keys, "]");
    free(others);
    return keys.data;
}

static void compare_order(site here, const dc_json *old_children, const dc_json *new_children) {
    char *before = print_shared_keys(old_children, new_children);
    char *after = print_shared_keys(new_children, old_children);
    if (strcmp(before, after) != 0) {
        note(here, CLI_SUBJECT_ORDER, "", before, after);
    } else {
        free(before);
        free(after);
    }
}

static void compare_child(site here, const char *key, const dc_json *before, const dc_json *after);

static void compare_entity(site here, const dc_json *before, const dc_json *after) {
    const dc_json *old_count = dc_json_find(before, "count");
    const dc_json *new_count = dc_json_find(after, "count");
    if (old_count != new_count && !dc_json_equal(old_count, new_count)) {
        note_values(here, CLI_SUBJECT_COUNT, "", old_count, new_count);
    }
    pair_members(here, dc_json_find(before, "components"), dc_json_find(after, "components"),
                 compare_component);
    compare_disabled(here, before, after, after);
    compare_disabled(here, after, before, after);
    compare_order(here, dc_json_find(before, "children"), dc_json_find(after, "children"));
    pair_members(here, dc_json_find(before, "children"), dc_json_find(after, "children"),
                 compare_child);
}

static void compare_child(site here, const char *key, const dc_json *before, const dc_json *after) {
    if (!before || !after) {
        note_values(here, CLI_SUBJECT_CHILD, key, before, after);
        return;
    }
    char *path = cli_format("%s%s%s", here.child, *here.child ? "/" : "", key);
    here.child = path;
    compare_entity(here, before, after);
    free(path);
}

static char *quote(const char *text) {
    cli_writer json = {0};
    cli_write_json_string(&json, text);
    return json.data;
}

static void compare_prefab(site here, dc_world *old_world, dc_prefab old_prefab,
                           dc_world *new_world) {
    const char *old_name = dc_prefab_name(old_world, old_prefab);
    const bool is_abstract = dc_prefab_is_abstract(new_world, here.handle);
    if (strcmp(old_name, here.prefab) != 0) {
        note(here, CLI_SUBJECT_NAME, "", quote(old_name), quote(here.prefab));
    }
    if (is_abstract != dc_prefab_is_abstract(old_world, old_prefab)) {
        note_switch(here, CLI_SUBJECT_ABSTRACT, "", is_abstract);
    }
    dc_text old_text = {0};
    dc_text new_text = {0};
    cli_require(dc_prefab_describe(old_world, old_prefab, &old_text));
    cli_require(dc_prefab_describe(new_world, here.handle, &new_text));
    if (strcmp(old_text.data, new_text.data) != 0) {
        dc_json_document *before = cli_json_read(&old_text);
        dc_json_document *after = cli_json_read(&new_text);
        compare_entity(here, dc_json_root(before), dc_json_root(after));
        dc_json_free(before);
        dc_json_free(after);
    }
    dc_text_free(&old_text);
    dc_text_free(&new_text);
}

/* The new project's prefab for a name of the old one, by that name or its `was`; null if none. */
static dc_prefab find_successor(dc_world *old_world, const char *name, dc_world *new_world) {
    dc_prefab successor = {0};
    dc_prefab namesake = {0};
    if (dc_prefab_find(new_world, name, &successor) != DC_OK) {
        return (dc_prefab){0};
    }
    const char *new_name = dc_prefab_name(new_world, successor);
    const bool is_taken = strcmp(new_name, name) != 0 &&
                          dc_prefab_find(old_world, new_name, &namesake) == DC_OK &&
                          strcmp(dc_prefab_name(old_world, namesake), new_name) == 0;
    return is_taken ? (dc_prefab){0} : successor;
}

static bool *allocate_flags(const dc_world *world) {
    size_t count = 0;
    for (dc_prefab prefab = {0}; (prefab = dc_prefab_next(world, prefab)).id;) {
        count = prefab.id >= count ? (size_t)prefab.id + 1 : count;
    }
    return cli_allocate(count, sizeof(bool));
}

void cli_diff_compare(cli_diff *diff, dc_world *old_world, dc_world *new_world) {
    bool *matched = allocate_flags(new_world);
    for (dc_prefab prefab = {0}; old_world && (prefab = dc_prefab_next(old_world, prefab)).id;) {
        site here = {.diff = diff, .prefab = dc_prefab_name(old_world, prefab), .child = ""};
        const size_t count = diff->count;
        here.handle = find_successor(old_world, here.prefab, new_world);
        if (here.handle.id) {
            matched[here.handle.id] = true;
            here.prefab = dc_prefab_name(new_world, here.handle);
            compare_prefab(here, old_world, prefab, new_world);
        } else {
            note(here, CLI_SUBJECT_PREFAB, "", cli_copy("true"), NULL);
        }
        diff->prefabs += diff->count > count;
    }
    for (dc_prefab prefab = {0}; (prefab = dc_prefab_next(new_world, prefab)).id;) {
        if (!matched[prefab.id]) {
            const site here = {diff, dc_prefab_name(new_world, prefab), prefab, ""};
            note(here, CLI_SUBJECT_PREFAB, "", NULL, cli_copy("true"));
            diff->prefabs++;
        }
    }
    free(matched);
}

void cli_diff_free(cli_diff *diff) {
    free(diff->at);
    cli_strings_free(&diff->strings);
}
