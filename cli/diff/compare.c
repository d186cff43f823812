/* Finds the differences between two projects' resolved prefabs, following renames. */
#include <stdlib.h>
#include <string.h>

#include "common/json.h"
#include "common/repeats.h"
#include "diecast/prefab.h"
#include "diecast/schema.h"
#include "diecast/world.h"
#include "diff/choices.h"
#include "diff/diff.h"
#include "diff/reads.h"
#include "diff/references.h"
#include "diff/rows.h"
#include "shared/held.h"
#include "tools/describe.h"

/* Children that differ are compared again in each place where they recur, while there is credit.
 * Each first comparison earns some, so only nesting that multiplies them runs out. */
enum {
    FIRST_CREDIT = 100000,
    CREDIT_PER_CHILD = 16
};

enum {
    MOST_DESCENDANTS = 100000 /* of a child that is printed whole */
};

/* What the comparisons of all prefabs share. */
typedef struct comparison {
    dc_world *old_world;
    dc_prefab old_prefab;
    cli_repeats repeats; /* within the present prefab */
    bool has_formulas;   /* likewise */
    int64_t credit;
} comparison;

/* The way down to a descendant. Its path is written out only where something differs. */
typedef struct descent {
    const struct descent *parent;
    const char *key;
    const struct descent *old; /* the same way by the old keys; null in those */
} descent;

/* Where in the project a comparison is. */
typedef struct context {
    cli_diff *diff;
    const char *prefab;
    dc_prefab handle;
    const descent *child; /* null in the prefab itself */
    const char *field;
    dc_world *world;     /* the new one */
    const dc_type *type; /* of `field` there; null inside a `json` value */
    comparison *work;
    bool is_repeat;    /* these values have been compared in another place */
    const char *state; /* the choice that is being compared; or null */
} context;

/* Is given the members of one key; one of them may be null. */
typedef void pair_fn(context here, const char *key, const dc_json *before, const dc_json *after);

/* What the new project calls a member of the old one, or null if it does not know it. */
typedef const char *rename_fn(context here, const char *key);

typedef cli_member member;

static const char *keep(cli_diff *diff, char *text) {
    return text ? cli_strings_take(&diff->strings, text) : NULL;
}

static char *path_of(const descent *child) {
    size_t size = child ? 0 : 1;
    for (const descent *at = child; at; at = at->parent) {
        size += strlen(at->key) + 1;
    }
    char *path = cli_allocate(size, 1);
    for (const descent *at = child; at; at = at->parent) {
        const size_t length = strlen(at->key);
        path[--size] = at == child ? '\0' : '/';
        size -= length;
        memcpy(path + size, at->key, length);
    }
    return path;
}

/* `before` and `after` last as long as the diff. */
static void note_kept(context here, cli_change_kind kind, const char *name, const char *before,
                      const char *after) {
    cli_diff *diff = here.diff;
    here.work->credit -= here.is_repeat;
    diff->at = cli_reserve(diff->at, &diff->capacity, diff->count + 1, sizeof(cli_difference));
    diff->at[diff->count++] = (cli_difference){.kind = kind,
                                               .prefab = here.prefab,
                                               .handle = here.handle,
                                               .child = keep(diff, path_of(here.child)),
                                               .state = here.state ? here.state : "",
                                               .name = keep(diff, cli_copy(name)),
                                               .before = before,
                                               .after = after};
}

/* Takes over `before` and `after`. */
static void note(context here, cli_change_kind kind, const char *name, char *before, char *after) {
    note_kept(here, kind, name, keep(here.diff, before), keep(here.diff, after));
}

/* A child with very many descendants is given without them. */
static char *print_child(const dc_json *child) {
    if (!cli_has_more_descendants(child, MOST_DESCENDANTS)) {
        return cli_json_print(child);
    }
    cJSON *outline = cJSON_CreateObject();
    for (size_t i = 0; i < dc_json_count(child); i++) {
        const dc_json *item = dc_json_item(child, i);
        if (strcmp(dc_json_key(item), "children") != 0) {
            dc__put(outline, dc_json_key(item), dc__raw_value(item));
        }
    }
    return cli_json_take(outline, false);
}

/* A value that recurs is printed once. */
static const char *text_of(context here, cli_change_kind kind, const dc_json *value) {
    if (!value) {
        return NULL;
    }
    cli_repeat *known = cli_repeats_find(&here.work->repeats, value, NULL);
    if (!known->text) {
        known->text =
            keep(here.diff, kind == CLI_CHANGE_CHILD ? print_child(value) : cli_json_print(value));
    }
    return known->text;
}

static void note_values(context here, cli_change_kind kind, const char *name, const dc_json *before,
                        const dc_json *after) {
    note_kept(here, kind, name, text_of(here, kind, before), text_of(here, kind, after));
}

static void note_switch(context here, cli_change_kind kind, const char *name, bool now_on) {
    note(here, kind, name, cli_copy(now_on ? "false" : "true"),
         cli_copy(now_on ? "true" : "false"));
}

static char *quote(const char *text) {
    return cli_json_take(cJSON_CreateString(text), false);
}

/* Notes a member that is paired with one of another key. */
static void note_rename(context here, const char *name, const dc_json *before,
                        const dc_json *after) {
    if (before && after && cli_compare_text(dc_json_key(before), dc_json_key(after)) != 0) {
        note(here, CLI_CHANGE_NAME, name, quote(dc_json_key(before)), quote(dc_json_key(after)));
    }
}

/* The list ends with a null key. */
static member *sort_members(const dc_json *object) {
    const size_t count = dc_json_count(object);
    member *members = cli_allocate(count + 1, sizeof *members);
    for (size_t i = 0; i < count; i++) {
        members[i] = (member){dc_json_key(dc_json_item(object, i)), dc_json_item(object, i)};
    }
    cli_sort(members, count, sizeof *members, cli_member_order);
    return members;
}

static const member *find_member(const member *members, const dc_json *object, const char *key) {
    return bsearch(&(member){key}, members, dc_json_count(object), sizeof *members,
                   cli_member_order);
}

/* The old members, each under its new key unless another of them has that. A key that is still
 * there has not been renamed. */
static member *sort_renamed(context here, const dc_json *before, const dc_json *after,
                            rename_fn *rename) {
    member *members = sort_members(before);
    member *new_members = sort_members(after);
    member *renamed = sort_members(before);
    for (member *at = renamed; at->key; at++) {
        const char *key = find_member(new_members, after, at->key) ? NULL : rename(here, at->key);
        at->key = key && !find_member(members, before, key) ? key : at->key;
    }
    free(new_members);
    cli_sort(renamed, dc_json_count(before), sizeof *renamed, cli_member_order);
    free(members);
    return renamed;
}

/* Frees the two lists. */
static void pair_sorted(context here, member *old_members, member *new_members, pair_fn *visit) {
    const member *a = old_members;
    const member *b = new_members;
    while (a->key || b->key) {
        const int order =
            a->key && b->key ? cli_member_order(a, b) : (b->key != NULL) - (a->key != NULL);
        const char *key = order < 0 ? a->key : b->key;
        const dc_json *old_member = order <= 0 ? a++->value : NULL;
        const dc_json *new_member = order >= 0 ? b++->value : NULL;
        key = !new_member && dc_json_key(old_member) ? dc_json_key(old_member) : key;
        visit(here, key, old_member, new_member);
    }
    free(old_members);
    free(new_members);
}

static void pair_members(context here, const dc_json *before, const dc_json *after,
                         rename_fn *rename, pair_fn *visit) {
    pair_sorted(here, sort_renamed(here, before, after, rename), sort_members(after), visit);
}

static dc_field field_named(context here, const char *key) {
    dc_field field = {0};
    if (dc_type_kind(here.type) == DC_KIND_MAP || dc_type_key(here.type)) {
        field.type = dc_type_item(here.type);
    } else if (strchr(key, '.') || dc_type_find_field(here.type, key, &field) != DC_OK) {
        field = (dc_field){0};
    }
    return field;
}

static const char *rename_field(context here, const char *key) {
    return field_named(here, key).name;
}

static const char *rename_component(context here, const char *key) {
    return dc_component_name(here.world, dc_component_named(here.world, key));
}

static const char *rename_child(context here, const char *key) {
    char *path = path_of(&(descent){here.child, key});
    const char *renamed = dc_prefab_child_key(here.world, here.handle, path);
    free(path);
    return renamed;
}

/* True for an object that is no operator, such as {"$random": [1, 6]}. */
static bool has_fields(const dc_json *value) {
    return dc_json_kind_of(value) == DC_JSON_OBJECT && !dc_json_find(value, "$random") &&
           !dc_json_find(value, "$step") && !dc_json_find(value, "$pick") &&
           !dc_json_find(value, "$expr");
}

static bool is_same(context here, const dc_json *before, const dc_json *after) {
    if (dc_json_equal(before, after)) {
        return true;
    }
    char *child = path_of(here.child);
    const cli_holder holder = {here.work->old_world, here.world, here.handle, child};
    const bool same = cli_same_value(&holder, here.type, before, after);
    free(child);
    return same;
}

static void compare_field(context here, const char *key, const dc_json *before,
                          const dc_json *after) {
    char *field = cli_format("%s.%s", here.field, key);
    here.type = field_named(here, key).type;
    here.field = field;
    note_rename(here, field, before, after);
    const dc_type *held = dc__type_held(here.type, after);
    if (has_fields(before) && has_fields(after) && dc__type_held(here.type, before) == held) {
        here.type = held;
        pair_members(here, before, after, rename_field, compare_field);
    } else if (!before || !after || !is_same(here, before, after)) {
        cli_member *rows[2];
        here.type = held;
        if (cli_rows_pair(&here.diff->strings, held, before, after, rows)) {
            pair_sorted(here, rows[0], rows[1], compare_field);
        } else {
            note_values(here, CLI_CHANGE_VALUE, field, before, after);
        }
    }
    free(field);
}

static void compare_component(context here, const char *key, const dc_json *before,
                              const dc_json *after) {
    here.field = key;
    here.type = dc_component_type(here.world, dc_component_named(here.world, key));
    note_rename(here, key, before, after);
    if (!before || !after) {
        note_values(here, CLI_CHANGE_COMPONENT, key, before, after);
    } else if (!dc_json_equal(before, after)) {
        pair_members(here, before, after, rename_field, compare_field);
    }
}

static void compare_disabled(context here, const dc_json *before, const dc_json *after) {
    const dc_json *old_components = dc_json_find(before, "components");
    const dc_json *components = dc_json_find(after, "components");
    member *olds = sort_renamed(here, old_components, components, rename_component);
    for (size_t i = 0; i < dc_json_count(components); i++) {
        const char *name = dc_json_key(dc_json_item(components, i));
        const member *old = find_member(olds, old_components, name);
        const bool was_disabled =
            old && cli_json_lists(dc_json_find(before, "disabled"), dc_json_key(old->value));
        if (was_disabled != cli_json_lists(dc_json_find(after, "disabled"), name)) {
            char *field = cli_format("%s.$enabled", name);
            note_switch(here, CLI_CHANGE_VALUE, field, was_disabled);
            free(field);
        }
    }
    free(olds);
}

/* Compares the order of the children that both sides have, under their new keys. */
static void compare_order(context here, const dc_json *old_children, const dc_json *new_children) {
    member *olds = sort_renamed(here, old_children, new_children, rename_child);
    member *news = sort_members(new_children);
    cJSON *old_keys = cJSON_CreateArray();
    cJSON *new_keys = cJSON_CreateArray();
    for (size_t i = 0; i < dc_json_count(old_children); i++) {
        const dc_json *child = dc_json_item(old_children, i);
        const char *key = dc_json_key(child);
        key = find_member(news, new_children, key) ? key : rename_child(here, key);
        const member *old = key ? find_member(olds, old_children, key) : NULL;
        if (old && old->value == child) {
            dc__put_text(old_keys, NULL, key);
        }
    }
    for (size_t i = 0; i < dc_json_count(new_children); i++) {
        const char *key = dc_json_key(dc_json_item(new_children, i));
        if (find_member(olds, old_children, key)) {
            dc__put_text(new_keys, NULL, key);
        }
    }
    char *before = cli_json_take(old_keys, false);
    char *after = cli_json_take(new_keys, false);
    if (strcmp(before, after) != 0) {
        note(here, CLI_CHANGE_ORDER, "", cli_copy(before), cli_copy(after));
    }
    free(before);
    free(after);
    free(news);
    free(olds);
}

static void compare_child(context here, const char *key, const dc_json *before,
                          const dc_json *after);

static void compare_children(context here, const dc_json *before, const dc_json *after) {
    const int64_t count = (int64_t)(dc_json_count(before) + dc_json_count(after));
    if (count == 0) {
        return;
    }
    cli_diff *diff = here.diff;
    cli_repeat *known =
        cli_repeats_find(&here.work->repeats, dc_json_item(before, 0), dc_json_item(after, 0));
    if (known->is_compared && (known->differences == 0 || here.work->credit <= 0)) {
        diff->unlisted += known->differences;
        return;
    }
    here.is_repeat = known->is_compared;
    here.work->credit += here.is_repeat ? -count : count * CREDIT_PER_CHILD;
    const uint64_t found = diff->count + diff->unlisted;
    compare_order(here, before, after);
    pair_members(here, before, after, rename_child, compare_child);
    known->is_compared = true;
    known->differences = diff->count + diff->unlisted - found;
}

static void compare_entity(context here, const dc_json *before, const dc_json *after);

static int by_effect(const void *first, const void *second) {
    const cli_difference *a = first;
    const cli_difference *b = second;
    int order = (a->kind > b->kind) - (a->kind < b->kind);
    order = order ? order : strcmp(a->child, b->child);
    order = order ? order : strcmp(a->name, b->name);
    order = order ? order : cli_compare_text(a->before, b->before);
    return order ? order : cli_compare_text(a->after, b->after);
}

/* Lists what differs in a choice and does not as the entity starts. The differences of that are
 * sorted, and lie from `first` to `end`. */
static void compare_in_choice(context here, dc_json_document *before, dc_json_document *after,
                              size_t first, size_t end) {
    cli_diff *diff = here.diff;
    const cli_repeats outer = here.work->repeats;
    size_t count = diff->count;
    here.work->repeats = (cli_repeats){0};
    if (before && after) {
        compare_entity(here, dc_json_root(before), dc_json_root(after));
    }
    for (size_t i = count; i < diff->count; i++) {
        if (!bsearch(&diff->at[i], diff->at + first, end - first, sizeof *diff->at, by_effect)) {
            diff->at[count++] = diff->at[i];
        }
    }
    diff->count = count;
    cli_repeats_free(&here.work->repeats);
    here.work->repeats = outer;
    dc_json_free(before);
    dc_json_free(after);
}

static const char *state_name(cli_diff *diff, const dc_choice *choice) {
    return keep(diff, cli_format("%s=%s", choice->set, choice->name));
}

static void pair_choices(context here, const cli_choices *olds, const cli_choices *news,
                         const dc_json *starts, size_t first) {
    cli_diff *diff = here.diff;
    const size_t end = diff->count;
    bool *matched = cli_allocate(news->count + 1, sizeof(bool));
    for (size_t i = 0; i < olds->count; i++) {
        const dc_choice *old = &olds->at[i];
        const size_t index = cli_choices_find(news, old);
        matched[index] = true;
        if (index == news->count) {
            note(here, CLI_CHANGE_CHOICE, state_name(diff, old), cli_copy("true"), NULL);
            continue;
        }
        const dc_choice *now = &news->at[index];
        context within = here;
        within.state = state_name(diff, now);
        if (strcmp(old->name, now->name) != 0) {
            note(here, CLI_CHANGE_NAME, within.state, quote(old->name), quote(now->name));
        }
        if (old->is_chosen && !now->is_chosen) {
            note(here, CLI_CHANGE_START, now->set, quote(old->name),
                 cli_json_print(dc_json_find(starts, now->set)));
        }
        if (!old->is_chosen || !now->is_chosen) {
            compare_in_choice(within, cli_choices_describe(olds, i),
                              cli_choices_describe(news, index), first, end);
        }
    }
    for (size_t i = 0; i < news->count; i++) {
        if (!matched[i]) {
            note(here, CLI_CHANGE_CHOICE, state_name(diff, &news->at[i]), NULL, cli_copy("true"));
        }
    }
    free(matched);
}

/* Each choice of one entity, whose differences as it starts are those from `first` on. */
static void compare_choices(context here, const dc_json *starts, size_t first) {
    char *old_path = path_of(here.child ? here.child->old : NULL);
    char *path = path_of(here.child);
    const cli_choices olds = cli_choices_of(here.work->old_world, here.work->old_prefab, old_path);
    const cli_choices news = cli_choices_of(here.world, here.handle, path);
    cli_diff *diff = here.diff;
    if (diff->count > first) {
        cli_sort(diff->at + first, diff->count - first, sizeof *diff->at, by_effect);
    }
    pair_choices(here, &olds, &news, starts, first);
    free(olds.at);
    free(news.at);
    free(old_path);
    free(path);
}

static void compare_entity(context here, const dc_json *before, const dc_json *after) {
    const size_t first = here.diff->count;
    const dc_json *old_count = dc_json_find(before, "count");
    const dc_json *new_count = dc_json_find(after, "count");
    if (old_count != new_count && !dc_json_equal(old_count, new_count)) {
        note_values(here, CLI_CHANGE_COUNT, "", old_count, new_count);
    }
    here.work->has_formulas |= cli_has_formula(dc_json_find(after, "components"));
    pair_members(here, dc_json_find(before, "components"), dc_json_find(after, "components"),
                 rename_component, compare_component);
    compare_disabled(here, before, after);
    compare_children(here, dc_json_find(before, "children"), dc_json_find(after, "children"));
    if (!here.state && (dc_json_find(before, "states") || dc_json_find(after, "states"))) {
        compare_choices(here, dc_json_find(after, "states"), first);
    }
}

static void compare_child(context here, const char *key, const dc_json *before,
                          const dc_json *after) {
    if (!before || !after) {
        note_values(here, CLI_CHANGE_CHILD, key, before, after);
        return;
    }
    const descent old = {here.child ? here.child->old : NULL, dc_json_key(before)};
    const descent child = {here.child, key, &old};
    here.child = &child;
    note_rename(here, "", before, after);
    compare_entity(here, before, after);
}

static void compare_reads(context here, dc_prefab old_prefab) {
    cli_reads olds = cli_reads_of(here.work->old_world, old_prefab);
    cli_reads news = cli_reads_of(here.world, here.handle);
    for (size_t i = 0; i < news.count; i++) {
        const cli_read *read = &news.at[i];
        const cli_read *old = cli_reads_find(&olds, read);
        if (old && strcmp(old->value, read->value) != 0) {
            const descent child = {NULL, read->child};
            here.child = &child;
            note(here, CLI_CHANGE_READ, read->name, cli_copy(old->value), cli_copy(read->value));
        }
    }
    cli_reads_free(&olds);
    cli_reads_free(&news);
}

static void compare_prefab(context here, dc_world *old_world, dc_prefab old_prefab,
                           dc_world *new_world) {
    const char *old_name = dc_prefab_name(old_world, old_prefab);
    const bool is_abstract = dc_prefab_is_abstract(new_world, here.handle);
    if (strcmp(old_name, here.prefab) != 0) {
        note(here, CLI_CHANGE_NAME, "", quote(old_name), quote(here.prefab));
    }
    if (is_abstract != dc_prefab_is_abstract(old_world, old_prefab)) {
        note_switch(here, CLI_CHANGE_ABSTRACT, "", is_abstract);
    }
    dc_json_document *before = NULL;
    dc_json_document *after = NULL;
    cli_require(dc__prefab_describe_document(old_world, old_prefab, &before));
    cli_require(dc__prefab_describe_document(new_world, here.handle, &after));
    here.work->old_prefab = old_prefab;
    here.work->has_formulas = false;
    compare_entity(here, dc_json_root(before), dc_json_root(after));
    if (here.work->has_formulas) {
        compare_reads(here, old_prefab);
    }
    cli_repeats_free(&here.work->repeats);
    dc_json_free(before);
    dc_json_free(after);
}

/* Of two names as JSON. */
static bool is_same_scene(context here, const char *before, const char *after) {
    cJSON *old_name = cJSON_Parse(before);
    cJSON *new_name = cJSON_Parse(after);
    const bool same = cJSON_IsString(old_name) && cJSON_IsString(new_name) &&
                      cli_same_prefab(&(cli_holder){here.work->old_world, here.world},
                                      old_name->valuestring, new_name->valuestring);
    cJSON_Delete(old_name);
    cJSON_Delete(new_name);
    return same;
}

static void compare_settings(context here) {
    dc_report *report = NULL;
    cli_require(dc__world_compare_settings(here.work->old_world, here.world, &report));
    here.prefab = "manifest.json";
    const dc_setting_change *change = NULL;
    for (size_t i = 0; (change = dc_report_setting(report, i)); i++) {
        if (strcmp(change->name, "scene") != 0 ||
            !is_same_scene(here, change->before, change->after)) {
            note(here, CLI_CHANGE_SETTING, change->name, cli_copy(change->before),
                 cli_copy(change->after));
        }
    }
    dc_report_free(report);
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
    comparison work = {old_world, .credit = FIRST_CREDIT};
    const context project = {.diff = diff, .world = new_world, .work = &work};
    if (old_world) {
        compare_settings(project);
    }
    for (dc_prefab prefab = {0}; old_world && (prefab = dc_prefab_next(old_world, prefab)).id;) {
        context here = project;
        here.prefab = dc_prefab_name(old_world, prefab);
        const size_t count = diff->count;
        here.handle = cli_prefab_successor(old_world, here.prefab, new_world);
        if (here.handle.id) {
            matched[here.handle.id] = true;
            here.prefab = dc_prefab_name(new_world, here.handle);
            compare_prefab(here, old_world, prefab, new_world);
        } else {
            note(here, CLI_CHANGE_PREFAB, "", cli_copy("true"), NULL);
        }
        diff->prefabs += diff->count > count;
    }
    for (dc_prefab prefab = {0}; (prefab = dc_prefab_next(new_world, prefab)).id;) {
        if (!matched[prefab.id]) {
            const context here = {diff, dc_prefab_name(new_world, prefab), prefab, .work = &work};
            note(here, CLI_CHANGE_PREFAB, "", NULL, cli_copy("true"));
            diff->prefabs++;
        }
    }
    free(matched);
}

void cli_diff_free(cli_diff *diff) {
    free(diff->at);
    cli_strings_free(&diff->strings);
}
