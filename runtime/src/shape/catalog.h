/* Every prefab of a project, resolved. */
#ifndef DIECAST_SHAPE_CATALOG_H
#define DIECAST_SHAPE_CATALOG_H

#include "diecast/world.h"
#include "shape/prefab.h"

enum {
    DC__PAGE_PREFABS = 128
};

/** A run of ids. A reload copies only the pages in which something changed. */
typedef struct dc__catalog_page {
    dc__region *region;
    const dc__prefab *prefabs[DC__PAGE_PREFABS];
} dc__catalog_page;

/** Each component as it is when nobody states it. */
typedef struct dc__defaults {
    dc__region *region;
    const dc__part *const *parts; /**< by id; null where there is no component */
} dc__defaults;

/** A `patch_all`, with its names looked up. */
typedef struct dc__patch_all {
    const dc__prefab *resolved; /**< its one layer, on nothing */
    dc__id_list ids[DC__CRITERION_COUNT];
} dc__patch_all;

typedef struct dc__patch_alls {
    const dc__patch_all *items;
    uint32_t count;
} dc__patch_alls;

/** Immutable. Its region holds all that it points to. */
typedef struct dc__catalog {
    dc__region *region;
    dc__region *mods_region; /**< another one means other mods or manifests; null without mods */
    const dc__schemas *schemas;
    const dc__index *index;
    const dc__constants *constants;
    dc__prefab_files files;
    const dc__defaults *defaults;
    dc__patch_alls patch_alls; /**< in the order that they apply */
    dc__catalog_page **pages;
    dc_limits limits;
    uint32_t resolved_count; /**< by the load that made it */
} dc__catalog;

/** Null if no prefab has that id now. */
static inline const dc__prefab *dc__catalog_prefab(const dc__catalog *catalog, uint32_t id) {
    id = dc__names_follow(&catalog->index->names, id);
    return catalog->pages[id / DC__PAGE_PREFABS]->prefabs[id % DC__PAGE_PREFABS];
}

/** A context with a catalog's names, and its results in `region`. */
static inline dc__context dc__catalog_context(const dc__catalog *catalog, dc__region *region) {
    return (dc__context){region->arena.scope, region, catalog->schemas, catalog->index,
                         catalog->constants};
}

#endif
