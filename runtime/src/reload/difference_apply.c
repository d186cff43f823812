/* What a difference does to a live value. */
#include "reload/difference.h"

#include "schema/rows.h"
#include "schema/variant.h"

static bool holds(const dc_type *type, const void *live, const void *value) {
    return live && value ? dc__value_equal(type, live, value) : live == value;
}

void dc__change_count_kept(dc_change *change, dc__reload_rule rule, uint64_t entities) {
    if (rule == DC__KEEP_GIVEN) {
        change->kept_given += entities;
    } else if (rule == DC__KEEP) {
        change->kept_never += entities;
    } else {
        change->kept_modified += entities;
    }
}

bool dc__difference_is_taken(const dc__difference *difference, const void *live, uint32_t holders) {
    if (holds(difference->type, live, difference->after)) {
        return false;
    }
    const bool is_comparable = difference->before || difference->was_absent;
    const bool takes = difference->rule == DC__TAKE ||
                       (difference->rule == DC__TAKE_IF_UNTOUCHED && is_comparable &&
                        holds(difference->type, live, difference->before));
    if (takes) {
        difference->change->taken += holders;
    } else {
        dc__change_count_kept(difference->change, difference->rule, holders);
    }
    return takes;
}

bool dc__difference_write(const dc_allocator *allocator, const dc__difference *difference,
                          void *component) {
    const dc_type *type = difference->type;
    char *live = (char *)component + difference->offset;
    if (type->kind < DC_KIND_ARRAY && type->size == sizeof(uint32_t) &&
        difference->rule == DC__TAKE) {
        const bool differs = memcmp(live, difference->after, sizeof(uint32_t)) != 0;
        memcpy(live, difference->after, sizeof(uint32_t));
        return differs;
    }
    if (!dc__difference_is_taken(difference, live, 1)) {
        return false;
    }
    dc__value_retain(type, difference->after);
    dc__value_release(allocator, type, live);
    memcpy(live, difference->after, type->size);
    return true;
}

static void count_removed(const dc__difference *difference, uint32_t holders) {
    if (difference->change && difference->after) {
        dc__change_count_kept(difference->change, difference->rule, holders);
    }
    for (const dc__difference *inner = difference->inner; inner; inner = inner->next) {
        count_removed(inner, holders);
    }
}

bool dc__difference_is_held(const dc__difference *difference, const void *live, uint32_t holders) {
    const bool is_held = dc__variant_held(difference->type, live) == difference->held;
    if (!is_held) {
        count_removed(difference, holders);
    }
    return is_held;
}

/* What an entry becomes: its new value, or null if it is absent. One that was removed at run time
 * stays removed, unless the definition had dropped it too. */
static const void *apply_to_entry(dc__arena *arena, const dc__difference *difference,
                                  const void *live, uint32_t holders, bool *changed) {
    if (!live && !difference->was_absent) {
        count_removed(difference, holders);
        return NULL;
    }
    if (difference->form == DC__DIFFERS_WHOLE &&
        dc__difference_is_taken(difference, live, holders)) {
        *changed = true;
        return difference->after;
    }
    if (difference->form == DC__DIFFERS_WITHIN) {
        void *copy = dc__arena_copy(arena, live, difference->type->size);
        *changed |= dc__differences_apply(arena, difference->inner, copy, holders);
        return copy;
    }
    return live;
}

/* A live list with an x-key: what each of its rows has become, and then those that are new. */
typedef struct edited_rows {
    dc__row_index index;
    DC__LIST(const void *) values; /* null for one that is gone, or has been placed */
    bool changed;
} edited_rows;

static edited_rows edit_rows(dc__arena *arena, const dc__difference *list, const dc__block *live,
                             uint32_t holders) {
    edited_rows rows = {dc__rows_index(arena, list->prefabs, list->type, live)};
    for (uint32_t i = 0; i < rows.index.count; i++) {
        DC__PUSH(arena, &rows.values, dc__block_item(live, i));
    }
    for (const dc__difference *entry = list->inner; entry; entry = entry->next) {
        dc__map_entry *position = dc__map_put_text(arena, &rows.index.positions, entry->key);
        if (!position->number) {
            DC__PUSH(arena, &rows.values, NULL);
            position->number = rows.values.count;
        }
        const void **value = &rows.values.items[position->number - 1];
        *value = apply_to_entry(arena, entry, *value, holders, &rows.changed);
    }
    return rows;
}

static void place_row(dc__block *block, const void **value) {
    if (*value) {
        memcpy(block->data + (size_t)block->count++ * block->stride, *value, block->stride);
        *value = NULL;
    }
}

/* The defined rows come in their order, and then those that came at run time. */
static bool apply_to_rows(dc__arena *arena, const dc__difference *list, void *field,
                          uint32_t holders) {
    edited_rows rows = edit_rows(arena, list, dc__block_at(field), holders);
    const bool takes_order = list->rule == DC__TAKE || list->rule == DC__TAKE_IF_UNTOUCHED;
    if (list->change && !takes_order) {
        dc__change_count_kept(list->change, list->rule, holders);
    }
    if (rows.values.count == 0 || (!rows.changed && !takes_order)) {
        return false;
    }
    dc__block *block = dc__block_new(arena, rows.values.count, list->type->item->size);
    block->count = 0;
    const dc__block *defined = dc__block_at(list->after);
    for (uint32_t i = 0; i < dc__block_count(defined); i++) {
        const char *key = dc__row_key(arena, list->prefabs, list->type, dc__block_item(defined, i));
        const uint32_t index = dc__rows_find(&rows.index, key);
        if (index != DC__NONE) {
            place_row(block, &rows.values.items[index]);
        }
    }
    for (uint32_t i = 0; i < rows.values.count; i++) {
        place_row(block, &rows.values.items[i]);
    }
    const dc__block *result = block->count ? block : NULL;
    if (dc__value_equal(list->type, field, (const void *)&result)) {
        return false;
    }
    if (list->change && takes_order) {
        list->change->taken += holders;
    }
    dc__block_put(field, result);
    return true;
}

bool dc__difference_apply_to_map(dc__arena *arena, const dc__difference *map, void *field,
                                 uint32_t holders) {
    if (map->type->key) {
        return apply_to_rows(arena, map, field, holders);
    }
    const dc__block *live = dc__block_at(field);
    const uint32_t size = map->type->item->size;
    size_t most = dc__block_count(live);
    for (const dc__difference *entry = map->inner; entry; entry = entry->next) {
        most++;
    }
    dc__block *block = dc__block_new(arena, most, dc__block_map_stride(size));
    bool changed = false;
    uint32_t count = 0;
    const dc__difference *next = map->inner;
    for (uint32_t i = 0; i < dc__block_count(live) || next;) {
        int order = next ? 1 : -1;
        if (next && i < dc__block_count(live)) {
            order = strcmp(dc__block_map_key(live, i), next->key);
        }
        const dc__block *key = order <= 0 ? dc__block_at(dc__block_item(live, i))
                                          : dc__block_new_text(arena, next->key, strlen(next->key));
        const void *value = order <= 0 ? dc__block_map_value(live, i++) : NULL;
        if (order >= 0) {
            value = apply_to_entry(arena, next, value, holders, &changed);
            next = next->next;
        }
        if (value) {
            char *entry = block->data + (size_t)count++ * block->stride;
            dc__block_put(entry, key);
            memcpy(entry + DC__MAP_VALUE_OFFSET, value, size);
        }
    }
    if (changed) {
        block->count = count;
        dc__block_put(field, count ? block : NULL);
    }
    return changed;
}

bool dc__differences_apply(dc__arena *arena, const dc__difference *differences, void *value,
                           uint32_t holders) {
    bool changed = false;
    for (const dc__difference *difference = differences; difference;
         difference = difference->next) {
        char *field = (char *)value + difference->offset;
        if (difference->form == DC__DIFFERS_ENTRIES) {
            changed |= dc__difference_apply_to_map(arena, difference, field, holders);
        } else if (difference->form == DC__DIFFERS_HELD) {
            changed |= dc__difference_is_held(difference, field, holders) &&
                       dc__differences_apply(arena, difference->inner, field, holders);
        } else if (dc__difference_is_taken(difference, field, holders)) {
            memcpy(field, difference->after, difference->type->size);
            changed = true;
        }
    }
    return changed;
}
