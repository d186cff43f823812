/* Every prefab of a project, resolved. A new catalog resolves only what an edit reached. */
#ifndef DIECAST_PREFAB_CATALOG_H
#define DIECAST_PREFAB_CATALOG_H

#include "prefab/resolve.h"
#include "json/report.h"

enum {
    DC__PAGE_PREFABS = 128
};

/** A run of ids. A reload copies only the pages in which something changed. */
typedef struct dc__catalog_page {
    dc__unit *unit;
    const dc__prefab *prefabs[DC__PAGE_PREFABS];
} dc__catalog_page;

/** Each component as it is when nobody states it. */
typedef struct dc__defaults {
    dc__unit *unit;
    const dc__part *const *parts; /**< by id; null where there is no component */
} dc__defaults;

/** Immutable. Its unit holds all that it points to. */
struct dc__catalog {
    dc__unit *unit;
    const dc__schemas *schemas;
    const dc__index *index;
    dc__prefab_files files;
    const dc__defaults *defaults;
    dc__catalog_page **pages;
    dc_limits limits;
    uint32_t resolved_count; /**< by the load that made it */
};

typedef struct dc__catalog_request {
    const dc__catalog *previous; /**< null, or one without errors */
    const dc__schemas *schemas;
    dc__source_list sources; /**< in the order that their patches apply */
    dc_limits limits;
    dc__name_list mentioned; /**< as for dc__names_assign */
    bool incomplete;         /**< a folder could not be searched */
} dc__catalog_request;

const dc__catalog *dc__catalog_load(dc__scope *scope, const dc__catalog_request *request);

/** Null if no prefab has that id now. */
static inline const dc__prefab *dc__catalog_prefab(const dc__catalog *catalog, uint32_t id) {
    id = dc__names_follow(&catalog->index->names, id);
    return catalog->pages[id / DC__PAGE_PREFABS]->prefabs[id % DC__PAGE_PREFABS];
}

/** A resolver over a catalog, with its results in `unit`. */
dc__resolver dc__catalog_resolver(const dc__catalog *catalog, dc__unit *unit);

#endif
