/* What a difference does to a live value. */
#include "reload/difference.h"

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

bool dc__difference_apply_to_map(dc__arena *arena, const dc__difference *map, void *field,
                                 uint32_t holders) {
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
            char *entry = block->data + count++ * block->stride;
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
