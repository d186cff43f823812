/* From prefab files to a catalog. A new catalog resolves only what an edit reached. */
#ifndef DIECAST_RESOLVE_LOAD_H
#define DIECAST_RESOLVE_LOAD_H

#include "shape/catalog.h"
#include "json/report.h"

typedef struct dc__catalog_request {
    const dc__catalog *previous; /**< null, or one without errors */
    const dc__schemas *schemas;
    dc__source_list sources;    /**< in the order that their patches apply */
    const dc__mod *const *mods; /**< whose each of those is; null if there are no mods */
    dc__region *mods_region;    /**< owns them; or null */
    dc__source_list restated;   /**< the host's constants */
    dc_limits limits;
    dc__name_list mentioned; /**< as for dc__names_assign */
    bool incomplete;         /**< a folder could not be searched */
} dc__catalog_request;

const dc__catalog *dc__catalog_load(dc__scope *scope, const dc__catalog_request *request);

#endif
