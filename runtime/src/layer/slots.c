#include "layer/slots.h"

#include "base/hash.h"

enum {
    FEW = 8
};

static void index_members(dc__arena *arena, dc__slots *slots) {
    uint32_t groups = 0;
    bool is_identity = true;
    for (uint32_t i = 0; i < slots->count; i++) {
        is_identity &= slots->items[i].group == i;
        groups = slots->items[i].group < groups ? groups : slots->items[i].group + 1;
    }
    if (is_identity) {
        return;
    }
    uint32_t *starts = DC__NEW_ARRAY(arena, uint32_t, (size_t)groups + 1);
    uint32_t *members = dc__arena_take(arena, slots->count * sizeof *members);
    for (uint32_t i = 0; i < slots->count; i++) {
        starts[slots->items[i].group + 1]++;
    }
    for (uint32_t group = 0; group < groups; group++) {
        starts[group + 1] += starts[group];
    }
    for (uint32_t i = 0; i < slots->count; i++) {
        members[starts[slots->items[i].group] + slots->items[i].rank] = i;
    }
    slots->starts = starts;
    slots->members = members;
}

const dc__slots *dc__slots_new(dc__arena *arena, const dc__slot *items, uint32_t count) {
    dc__slots *slots = DC__NEW(arena, dc__slots);
    slots->items = items;
    slots->count = count;
    index_members(arena, slots);
    if (count <= FEW) {
        return slots;
    }
    size_t capacity = FEW;
    while (capacity < (size_t)count * 2) {
        capacity *= 2;
    }
    uint32_t *table = DC__NEW_ARRAY(arena, uint32_t, capacity);
    slots->mask = (uint32_t)(capacity - 1);
    slots->table = table;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t at =
            (uint32_t)dc__hash_bytes(0, items[i].key->data, items[i].key->count) & slots->mask;
        while (table[at]) {
            at = (at + 1) & slots->mask;
        }
        table[at] = i + 1;
    }
    return slots;
}

uint32_t dc__slots_find(const dc__slots *slots, const char *key, size_t length) {
    if (!slots || !slots->table) {
        for (uint32_t i = 0; i < dc__slots_count(slots); i++) {
            if (dc__slot_has_key(&slots->items[i], key, length)) {
                return i;
            }
        }
        return DC__NONE;
    }
    uint32_t at = (uint32_t)dc__hash_bytes(0, key, length) & slots->mask;
    while (slots->table[at] &&
           !dc__slot_has_key(&slots->items[slots->table[at] - 1], key, length)) {
        at = (at + 1) & slots->mask;
    }
    return slots->table[at] ? slots->table[at] - 1 : DC__NONE;
}

static const char *key_at(const void *items, uint32_t index) {
    const dc__block *key = ((const dc__slot *)items)[index].key;
    return key ? key->data : NULL;
}

dc__candidates dc__slot_keys(const dc__slot *items, uint32_t count) {
    return (dc__candidates){items, count, key_at};
}

const char *dc__slots_suggest(dc__scope *scope, const dc__slots *slots, const char *key) {
    return slots ? dc__suggest(scope, dc__slot_keys(slots->items, slots->count), key) : NULL;
}
