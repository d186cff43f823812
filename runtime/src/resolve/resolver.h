/* What resolving carries from one prefab to the next. */
#ifndef DIECAST_RESOLVE_RESOLVER_H
#define DIECAST_RESOLVE_RESOLVER_H

#include "shape/catalog.h"

typedef struct dc__resolver {
    dc__context context;
    const dc__catalog *catalog; /**< where a prefab that is part of a loop is still null */
    bool met_limit;             /**< the prefab at hand depends on one that is past a limit */
    bool met_loop;              /**< or on a loop */
    dc__ancestry ancestry;
} dc__resolver;

/** A resolver over a catalog, with its results in `region`. */
static inline dc__resolver dc__catalog_resolver(const dc__catalog *catalog, dc__region *region) {
    return (dc__resolver){dc__catalog_context(catalog, region), catalog};
}

#endif
