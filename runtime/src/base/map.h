/* A hash map in an arena, keyed by bytes. It has no order to depend on, and no removal. */
#ifndef DIECAST_BASE_MAP_H
#define DIECAST_BASE_MAP_H

#include "base/arena.h"

typedef struct dc__map_entry {
    const void *key;
    uint32_t length;
    uint32_t hash;
    union {
        void *pointer;
        const void *constant;
        uint64_t number;
    };
} dc__map_entry;

/** Zero is empty. */
typedef struct dc__map {
    dc__map_entry *entries;
    uint32_t count;
    uint32_t capacity;
} dc__map;

/** Makes room for `count` entries at once. */
void dc__map_reserve(dc__arena *arena, dc__map *map, size_t count);

/** The entry for a key, or null. Entries move when the map grows. */
dc__map_entry *dc__map_find(const dc__map *map, const void *key, size_t length);

/** The entry for a key. A new one has a zero value and borrows the key. */
dc__map_entry *dc__map_put(dc__arena *arena, dc__map *map, const void *key, size_t length);

/** As dc__map_put, but a new entry gets a copy of the key. */
dc__map_entry *dc__map_put_copy(dc__arena *arena, dc__map *map, const void *key, size_t length);

static inline dc__map_entry *dc__map_find_text(const dc__map *map, const char *key) {
    return dc__map_find(map, key, strlen(key));
}

static inline dc__map_entry *dc__map_put_text(dc__arena *arena, dc__map *map, const char *key) {
    return dc__map_put(arena, map, key, strlen(key));
}

#endif
