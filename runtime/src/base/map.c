#include "base/map.h"

#include "base/hash.h"

static dc__map_entry *probe(const dc__map *map, const void *key, size_t length, uint32_t hash) {
    const uint32_t mask = map->capacity - 1;
    for (uint32_t i = hash & mask;; i = (i + 1) & mask) {
        dc__map_entry *entry = &map->entries[i];
        if (!entry->key || (entry->hash == hash && entry->length == length &&
                            memcmp(entry->key, key, length) == 0)) {
            return entry;
        }
    }
}

void dc__map_reserve(dc__arena *arena, dc__map *map, size_t count) {
    if (count * 3 <= (size_t)map->capacity * 2) {
        return;
    }
    if (count > UINT32_MAX / 4) {
        dc__scope_abandon(arena->scope, DC_OUT_OF_MEMORY);
    }
    dc__map grown = {.count = map->count, .capacity = 8};
    while ((size_t)grown.capacity * 2 < count * 3) {
        grown.capacity *= 2;
    }
    grown.entries = DC__NEW_ARRAY(arena, dc__map_entry, grown.capacity);
    for (uint32_t i = 0; i < map->capacity; i++) {
        const dc__map_entry *entry = &map->entries[i];
        if (entry->key) {
            *probe(&grown, entry->key, entry->length, entry->hash) = *entry;
        }
    }
    *map = grown;
}

dc__map_entry *dc__map_find(const dc__map *map, const void *key, size_t length) {
    if (map->count == 0) {
        return NULL;
    }
    dc__map_entry *entry = probe(map, key, length, (uint32_t)dc__hash_bytes(0, key, length));
    return entry->key ? entry : NULL;
}

dc__map_entry *dc__map_put(dc__arena *arena, dc__map *map, const void *key, size_t length) {
    dc__map_reserve(arena, map, (size_t)map->count + 1);
    const uint32_t hash = (uint32_t)dc__hash_bytes(0, key, length);
    dc__map_entry *entry = probe(map, key, length, hash);
    if (!entry->key) {
        *entry = (dc__map_entry){.key = key, .length = (uint32_t)length, .hash = hash, .number = 0};
        map->count++;
    }
    return entry;
}

dc__map_entry *dc__map_put_copy(dc__arena *arena, dc__map *map, const void *key, size_t length) {
    dc__map_entry *entry = dc__map_find(map, key, length);
    return entry ? entry : dc__map_put(arena, map, dc__arena_copy(arena, key, length), length);
}
