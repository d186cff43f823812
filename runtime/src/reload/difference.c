#include "reload/difference.h"

#include "reload/authors.h"
#include "schema/member.h"
#include "schema/rows.h"
#include "spawn/given.h"

#include <assert.h>

/* A value being compared, and the list that its differences go to. */
typedef struct position {
    dc__comparison *comparison;
    const dc__difference ***tail;
    uint32_t offset;
    const dc__given *given;
    dc__field_path field_path;
    uint32_t old_offset;
    bool is_inline;      /* it is reached through structs alone */
    const char *spawned; /* its value in the comparison's `as_spawned`; or null */
} position;

static dc__difference *append(const position *at, dc__difference difference) {
    dc__difference *added = dc__arena_copy(at->comparison->arena, &difference, sizeof difference);
    **at->tail = added;
    *at->tail = &added->next;
    return added;
}

static dc__authors authors_at(const position *at, const dc__part *part) {
    return dc__authors_of(at->comparison->converter->context.scope, part, &at->field_path);
}

/* Whether a value that was given at spawn counts as a layer like any other: in a switch, and where
 * a choice states it. A save does not say what its choices stated, but nothing else can change a
 * plain value; an operator's is taken to have changed if the choices have. */
static bool is_mere_layer(const position *at) {
    const dc__comparison *comparison = at->comparison;
    if (!comparison->before || !(comparison->is_switch || comparison->has_states)) {
        return false;
    }
    const dc__authors old = authors_at(at, comparison->before);
    const dc__authors now = authors_at(at, comparison->after);
    const bool is_saved = !comparison->before->component;
    return (old.by_spawn || now.by_spawn) &&
           (comparison->is_switch || old.by_choice || now.by_choice ||
            (is_saved && (!now.by_spawn_operator || comparison->leaves_choice)));
}

static dc__reload_rule rule_at(const position *at, dc__policy policy) {
    if (at->given && !is_mere_layer(at)) {
        return DC__KEEP_GIVEN;
    }
    if (at->comparison->is_switch) {
        const bool is_careful = policy == DC__RELOAD_NEVER || policy == DC__RELOAD_UNTOUCHED ||
                                authors_at(at, at->comparison->after).only_follows;
        return is_careful ? DC__TAKE_IF_UNTOUCHED : DC__TAKE;
    }
    if (policy == DC__RELOAD_NEVER) {
        return DC__KEEP;
    }
    /* A save is the player's state, so there "always" acts as "untouched". */
    const bool restoring = at->comparison->converter->restoring;
    return policy == DC__RELOAD_UNTOUCHED || restoring ? DC__TAKE_IF_UNTOUCHED : DC__TAKE;
}

static dc__difference *append_whole(const position *at, const dc_type *type, dc__typed before,
                                    const void *converted, const void *after) {
    dc__comparison *comparison = at->comparison;
    dc_change *change =
        dc__change_log_entry(comparison->change_log, comparison->label, &at->field_path, before,
                             (dc__typed){after ? type : NULL, after}, comparison->varies);
    /* Beside the difference, they cost a commit no further cache misses. */
    if (converted && after && type->kind < DC_KIND_ARRAY) {
        converted = dc__arena_copy(comparison->arena, converted, type->size);
        after = dc__arena_copy(comparison->arena, after, type->size);
    }
    return append(at, (dc__difference){
                          .rule = rule_at(at, type->policy),
                          .type = type,
                          .offset = at->offset,
                          .was_absent = !before.type,
                          .before = converted,
                          .after = after,
                          .change = change,
                      });
}

/* The old value in the new type, or null. What is new in it is taken from `fallback`. */
static const void *convert(const position *at, dc__typed before, const dc_type *type,
                           const void *fallback) {
    if (before.type == type) {
        return before.value;
    }
    dc__arena *arena = at->comparison->arena;
    void *converted = dc__arena_alloc(arena, type->size);
    const dc__conversion conversion = {
        before.type, before.value, type,
        fallback ? fallback : dc__converter_default(at->comparison->converter, type),
        fallback != NULL};
    return dc__convert(at->comparison->converter, arena, conversion, converted) ? converted : NULL;
}

static void compare(const position *at, dc__typed before, dc__typed after);

static position position_within(const position *at, const char *name, uint32_t offset) {
    return (position){at->comparison,
                      at->tail,
                      offset,
                      dc__given_member(at->given, name),
                      {&at->field_path, name}};
}

/* Live values got the default when the field came, for want of a resolved value. */
static void compare_with_default(const position *at, const dc_type *type, const void *initial,
                                 const void *after) {
    if (!dc__value_equal(type, initial, after)) {
        append_whole(at, type, (dc__typed){type, initial}, initial, after)->rule =
            at->given ? DC__KEEP_GIVEN : DC__TAKE_IF_UNTOUCHED;
    }
}

/* Whether a field that is no struct does, as it was spawned or as it is now. */
static bool differs_by_node(const position *at, const dc_type *type) {
    const dc__varying_field spawned =
        dc__varying_field_of((dc__variation){at->comparison->as_spawned}, type, at->offset);
    const dc__varying_field now =
        dc__varying_field_of((dc__variation){at->comparison->after}, type, at->offset);
    return at->is_inline && type->kind != DC_KIND_STRUCT &&
           (dc__field_varies(&spawned) || dc__field_varies(&now));
}

static void compare_fields(const position *at, dc__typed before, dc__typed after) {
    for (uint32_t i = 0; i < after.type->count; i++) {
        const dc__field *field = &after.type->fields[i];
        const dc__field *old = before.type == after.type
                                   ? field
                                   : dc__field_predecessor(before.type, after.type, field);
        position inner = position_within(at, field->base.name, at->offset + field->base.offset);
        inner.old_offset = at->old_offset + (old ? old->base.offset : 0);
        inner.is_inline = at->is_inline;
        const char *value = (const char *)after.value + field->base.offset;
        inner.spawned = at->spawned && !differs_by_node(&inner, field->base.type)
                            ? at->spawned + field->base.offset
                            : NULL;
        if (old) {
            compare(&inner,
                    (dc__typed){old->base.type, (const char *)before.value + old->base.offset},
                    (dc__typed){field->base.type, value});
        } else if (at->comparison->is_behind) {
            const char *initial = dc__converter_default(at->comparison->converter, after.type);
            compare_with_default(&inner, field->base.type, initial + field->base.offset, value);
        }
    }
}

static void compare_entry(const position *map, const char *key, dc__typed before, dc__typed after) {
    position at = position_within(map, key, 0);
    if (!before.value || !after.value) {
        const void *converted = before.value ? convert(&at, before, after.type, NULL) : NULL;
        append_whole(&at, after.type, before.value ? before : (dc__typed){0}, converted,
                     after.value)
            ->key = key;
        return;
    }
    const dc__difference *inner = NULL;
    const dc__difference **tail = &inner;
    at.tail = &tail;
    at.spawned = map->spawned ? dc__block_map_find(dc__block_at(map->spawned), key) : NULL;
    compare(&at, before, after);
    if (inner && inner->form == DC__DIFFERS_WHOLE && inner->type == after.type) {
        append(map, *inner)->key = key;
    } else if (inner) {
        append(map,
               (dc__difference){
                   .form = DC__DIFFERS_WITHIN, .type = after.type, .key = key, .inner = inner});
    }
}

static void compare_entries(const position *at, dc__typed before, dc__typed after) {
    const dc__block *old = dc__block_at(before.value);
    const dc__block *now = dc__block_at(after.value);
    const dc__difference *entries = NULL;
    const dc__difference **tail = &entries;
    position map = *at;
    map.tail = &tail;
    for (uint32_t i = 0, j = 0; i < dc__block_count(old) || j < dc__block_count(now);) {
        int order = i == dc__block_count(old) ? 1 : -1;
        if (i < dc__block_count(old) && j < dc__block_count(now)) {
            order = strcmp(dc__block_map_key(old, i), dc__block_map_key(now, j));
        }
        const char *key = order < 0 ? dc__block_map_key(old, i) : dc__block_map_key(now, j);
        const dc__typed old_entry = {before.type->item,
                                     order <= 0 ? dc__block_map_value(old, i++) : NULL};
        const dc__typed new_entry = {after.type->item,
                                     order >= 0 ? dc__block_map_value(now, j++) : NULL};
        compare_entry(&map, key, old_entry, new_entry);
    }
    if (entries) {
        append(at, (dc__difference){.form = DC__DIFFERS_ENTRIES,
                                    .type = after.type,
                                    .offset = at->offset,
                                    .inner = entries});
    }
}

/* Compares what two variants hold. False unless that is the same field. */
static bool compare_held(const position *at, dc__typed before, dc__typed after) {
    if (!dc__kind_is_variant(after.type->kind) || before.type->kind != after.type->kind) {
        return false;
    }
    const uint32_t old = dc__variant_held(before.type, before.value);
    const uint32_t held = dc__variant_held(after.type, after.value);
    if (!held || dc__variant_successor(before.type, old, after.type) != held) {
        return false;
    }
    dc__difference difference = {
        .form = DC__DIFFERS_HELD, .type = after.type, .offset = at->offset, .held = held};
    const dc__difference **tail = &difference.inner;
    const position within = {at->comparison, &tail, after.type->fields[held].base.offset, at->given,
                             at->field_path};
    before.value = dc__value_member(&before.type, before.value, old);
    after.value = dc__value_member(&after.type, after.value, held);
    compare(&within, before, after);
    for (const dc__difference *inner = difference.inner; inner; inner = inner->next) {
        at->comparison->needs_entities |= inner->form == DC__DIFFERS_ENTRIES;
    }
    if (difference.inner) {
        append(at, difference);
    }
    return true;
}

static bool keeps_order(const dc__row_index *old, const dc__row_index *now) {
    uint32_t reached = 0;
    for (uint32_t i = 0; i < now->count; i++) {
        const uint32_t index = dc__rows_find(old, now->keys[i]);
        if (index < reached) {
            return false;
        }
        reached = index == DC__NONE ? reached : index;
    }
    return true;
}

/* Compares lists with an x-key. `converted` is the old in the new type. False if it has no keys to
 * go by. */
static bool compare_rows(const position *at, dc__typed before, const void *converted,
                         dc__typed after) {
    dc__comparison *comparison = at->comparison;
    const dc__names *prefabs = &comparison->converter->context.index->names;
    const dc_type *type = after.type;
    if (before.type == type && dc__value_equal(type, before.value, after.value)) {
        return true;
    }
    const dc__block *new_rows = dc__block_at(after.value);
    const dc__row_index old =
        dc__rows_index(comparison->arena, prefabs, type, dc__block_at(converted));
    const dc__row_index now = dc__rows_index(comparison->arena, prefabs, type, new_rows);
    if (old.positions.count < old.count) {
        return false;
    }
    const dc__typed source =
        before.type->kind == DC_KIND_LIST ? before : (dc__typed){type, converted};
    const dc__block *old_rows = dc__block_at(source.value);
    dc__difference rows = {.form = DC__DIFFERS_ENTRIES,
                           .type = type,
                           .offset = at->offset,
                           .after = after.value,
                           .prefabs = prefabs};
    const dc__difference **tail = &rows.inner;
    position list = *at;
    list.tail = &tail;
    list.spawned = NULL;
    for (uint32_t i = 0; i < now.count; i++) {
        const uint32_t index = dc__rows_find(&old, now.keys[i]);
        const void *row = index == DC__NONE ? NULL : dc__block_item(old_rows, index);
        compare_entry(&list, now.keys[i], (dc__typed){source.type->item, row},
                      (dc__typed){type->item, dc__block_item(new_rows, i)});
    }
    for (uint32_t i = 0; i < old.count; i++) {
        if (dc__rows_find(&now, old.keys[i]) == DC__NONE) {
            compare_entry(&list, old.keys[i],
                          (dc__typed){source.type->item, dc__block_item(old_rows, i)},
                          (dc__typed){type->item});
        }
    }
    if (!keeps_order(&old, &now)) {
        rows.change = dc__change_log_entry(comparison->change_log, comparison->label,
                                           &at->field_path, before, after, comparison->varies);
    }
    list.given = at->given && at->given->whole ? at->given : NULL;
    rows.rule = rule_at(&list, type->policy);
    if (rows.inner || rows.change) {
        append(at, rows);
    }
    return true;
}

/* Whether floats became doubles, and the same stated numbers only gained digits by it. */
static bool only_gains_precision(const position *at, dc__typed before, dc__typed after) {
    const dc_type *from = before.type;
    const dc_type *to = after.type;
    while (from->item && to->item) {
        from = dc__type_unless_null(from->item);
        to = dc__type_unless_null(to->item);
    }
    if (from->kind != DC_KIND_FLOAT || to->kind != DC_KIND_DOUBLE) {
        return false;
    }
    const void *narrowed = convert(at, after, before.type, before.value);
    return narrowed && dc__value_equal(before.type, narrowed, before.value);
}

static bool is_zero(dc__typed typed) {
    const char *bytes = typed.value;
    for (uint32_t i = 0; i < typed.type->size; i++) {
        if (bytes[i] != 0) {
            return false;
        }
    }
    return true;
}

/* The draft of a field that is reached through structs; or of the map that holds it. */
static const dc__draft *draft_at(const dc__draft *component, const dc__field_path *field_path) {
    if (!field_path->parent) {
        return component;
    }
    const dc__draft *outer = draft_at(component, field_path->parent);
    const dc_type *type = outer->type;
    const dc__field *field =
        type->kind == DC_KIND_STRUCT ? dc__type_field_named(type, field_path->name) : NULL;
    return field && outer->form == DC__DRAFT_MEMBERS ? &outer->members[field - type->fields]
                                                     : outer;
}

/* Whether a field that no layer states only became another kind, with another zero. */
static bool only_changes_zero(const position *at, dc__typed before, dc__typed after) {
    dc__context *context = &at->comparison->converter->context;
    /* Where `json` has null, format 2's types may have defaults inside. */
    const bool gains_type = before.type->kind == DC_KIND_JSON && context->schemas->format >= 2 &&
                            !after.type->has_default;
    const bool loses_type = after.type->kind == DC_KIND_JSON && !before.type->has_default &&
                            dc__type_is_format_2(before.type);
    if (before.type->kind == after.type->kind || !(loses_type || is_zero(before)) ||
        !(gains_type || is_zero(after))) {
        return false;
    }
    const dc__arena_mark mark = dc__arena_save(&context->scope->temp);
    const dc__draft draft = dc__part_draft(context, at->comparison->after);
    const bool is_stated = draft_at(&draft, &at->field_path)->stated;
    dc__arena_rewind(&context->scope->temp, mark);
    return !is_stated;
}

/* Whether a field's values depend on the node. If so, it is settled here. */
static bool compare_by_node(const position *at, dc__typed before, dc__typed after) {
    dc__comparison *comparison = at->comparison;
    const dc__varying_field old =
        dc__varying_field_of(comparison->variations[0], before.type, at->old_offset);
    const dc__varying_field now =
        dc__varying_field_of(comparison->variations[1], after.type, at->offset);
    if (!dc__field_varies(&old) && !dc__field_varies(&now)) {
        return false;
    }
    const bool is_edited = !dc__varying_fields_equal(&old, &now);
    if (dc__fields_vary_by_column(&old, &now)) {
        append(at, (dc__difference){
                       .form = DC__DIFFERS_BY_NODE,
                       .rule = rule_at(at, after.type->policy),
                       .type = after.type,
                       .offset = at->offset,
                       .old_offset = at->old_offset,
                       .is_edited = is_edited,
                       .field_path = dc__field_path_keep(comparison->arena, &at->field_path),
                   });
    } else {
        comparison->needs_entities |= is_edited;
        comparison->has_other_fixups = true;
    }
    return true;
}

static void compare(const position *at, dc__typed before, dc__typed after) {
    const dc_kind kind = after.type->kind;
    if (at->spawned && at->given && at->given->whole && kind != DC_KIND_STRUCT) {
        const position plain = {at->comparison, at->tail, at->offset, at->given, at->field_path};
        compare(&plain, (dc__typed){after.type, at->spawned}, after);
        return;
    }
    const bool both_structs = kind == DC_KIND_STRUCT && before.type->kind == kind;
    if (at->is_inline && at->comparison->variations && !both_structs &&
        compare_by_node(at, before, after)) {
        return;
    }
    const bool has_members = kind == DC_KIND_STRUCT || kind == DC_KIND_MAP;
    if (has_members && before.type->kind == kind) {
        assert(before.value && after.value);
        (kind == DC_KIND_STRUCT ? compare_fields : compare_entries)(at, before, after);
        return;
    }
    if (compare_held(at, before, after)) {
        return;
    }
    const void *converted = convert(at, before, after.type, after.value);
    if (converted && compare_held(at, (dc__typed){after.type, converted}, after)) {
        return;
    }
    if (converted && after.type->key && compare_rows(at, before, converted, after)) {
        return;
    }
    if (converted && has_members) {
        position within = *at;
        within.is_inline = false;
        compare(&within, (dc__typed){after.type, converted}, after);
    } else if (!converted || !dc__value_equal(after.type, converted, after.value)) {
        dc__difference *whole = append_whole(at, after.type, before, converted, after.value);
        if (whole->rule == DC__TAKE &&
            (only_changes_zero(at, before, after) || only_gains_precision(at, before, after))) {
            whole->rule = DC__TAKE_IF_UNTOUCHED;
        }
    }
}

const dc__difference *dc__compare(dc__comparison *comparison, const char *component,
                                  dc__typed before, dc__typed after, const dc__given *given) {
    const dc__difference *differences = NULL;
    const dc__difference **tail = &differences;
    position root = {comparison, &tail, 0, given, {.name = component}, .is_inline = true};
    root.spawned = comparison->as_spawned ? comparison->as_spawned->image.bytes : NULL;
    compare(&root, before, after);
    return differences;
}

const dc__difference *dc__compare_enabled(dc__comparison *comparison, const char *component,
                                          const dc_type *type, bool before,
                                          const dc__given *given) {
    static const dc_type flag = {DC_KIND_BOOL, sizeof(bool), _Alignof(bool)};
    static const bool values[] = {false, true};
    const dc__difference *differences = NULL;
    const dc__difference **tail = &differences;
    const position root = {comparison, &tail, 0, given, {.name = component}};
    const position at = position_within(&root, "$enabled", 0);
    append_whole(&at, &flag, (dc__typed){&flag, &values[before]}, &values[before], &values[!before])
        ->rule = rule_at(&at, type->policy);
    return differences;
}
