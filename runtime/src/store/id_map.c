#include "store/id_map.h"

/* Shared by every empty map, so that a look-up needs no test for one. */
static const dc__id_entry no_entry = {0, DC__NONE};

dc__id_map dc__id_map_empty(void) {
    return (dc__id_map){.entries = &no_entry};
}

void dc__id_map_clear(const dc_allocator *allocator, dc__id_map *map) {
    if (map->entries != &no_entry) {
        dc__free(allocator, (void *)map->entries);
    }
    *map = dc__id_map_empty();
}

bool dc__id_map_reserve(const dc_allocator *allocator, dc__id_map *map, size_t count) {
    size_t capacity = (size_t)map->mask + 1;
    if (count * 2 <= capacity) {
        return true;
    }
    while (capacity < count * 2) {
        capacity *= 2;
    }
    dc__id_entry *entries = dc__alloc(allocator, capacity * sizeof *entries);
    if (!entries) {
        return false;
    }
    for (size_t i = 0; i < capacity; i++) {
        entries[i] = no_entry;
    }
    dc__id_map grown = {.entries = entries, .mask = (uint32_t)(capacity - 1)};
    for (uint32_t i = 0; i <= map->mask; i++) {
        if (map->entries[i].id != 0) {
            dc__id_map_put(&grown, map->entries[i].id, map->entries[i].value);
        }
    }
    dc__id_map_clear(allocator, map);
    *map = grown;
    return true;
}

void dc__id_map_put(dc__id_map *map, uint32_t id, uint32_t value) {
    dc__id_entry *entry = (dc__id_entry *)dc__id_map_entry(map, id);
    if (entry->id == 0) {
        map->count++;
    }
    *entry = (dc__id_entry){id, value};
}
