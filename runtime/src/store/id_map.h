/* A small hash map from a component's id to a number. Ids are dense, so they are their own hash. */
#ifndef DIECAST_STORE_ID_MAP_H
#define DIECAST_STORE_ID_MAP_H

#include "base/memory.h"

typedef struct dc__id_entry {
    uint32_t id;    /**< 0 in an empty entry */
    uint32_t value; /**< DC__NONE in an empty entry */
} dc__id_entry;

/** Never more than half full. Start from dc__id_map_empty. */
typedef struct dc__id_map {
    const dc__id_entry *entries;
    uint32_t mask;
    uint32_t count;
} dc__id_map;

dc__id_map dc__id_map_empty(void);

/** Leaves the map empty. */
void dc__id_map_clear(const dc_allocator *allocator, dc__id_map *map);

/** Room for `count` ids in all. False if memory ran out. */
bool dc__id_map_reserve(const dc_allocator *allocator, dc__id_map *map, size_t count);

/** Adds or replaces an entry, within reserved room. */
void dc__id_map_put(dc__id_map *map, uint32_t id, uint32_t value);

static inline const dc__id_entry *dc__id_map_entry(const dc__id_map *map, uint32_t id) {
    uint32_t at = id & map->mask;
    while (map->entries[at].id != id && map->entries[at].id != 0) {
        at = (at + 1) & map->mask;
    }
    return &map->entries[at];
}

/** DC__NONE if the id is absent. */
static inline uint32_t dc__id_map_get(const dc__id_map *map, uint32_t id) {
    return dc__id_map_entry(map, id)->value;
}

#endif
