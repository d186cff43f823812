/* What resolving carries from one prefab to the next. */
#ifndef DIECAST_RESOLVE_RESOLVER_H
#define DIECAST_RESOLVE_RESOLVER_H

#include "shape/catalog.h"

typedef struct dc__resolver {
    dc__context context;
    const dc__catalog *catalog; /**< where a prefab that is part of a loop is still null */
    bool met_limit;             /**< the prefab at hand depends on one that is past a limit */
    bool met_loop;              /**< or on a loop */
    bool only_inherits;         /**< just the prefab's `inherited` shape is wanted */
    uint32_t choice_depth; /**< how many children of choices are being started, one in another */
    dc__ancestry ancestry;
    dc__map patched; /**< children, by region and shape, since nesting repeats them */
    dc__map started; /**< likewise */
} dc__resolver;

/** What one of its maps has for a shape. It moves when another is added. */
static inline dc__map_entry *dc__resolver_memo(const dc__resolver *resolver, dc__map *map,
                                               const dc__shape *shape) {
    const uintptr_t key[] = {(uintptr_t)resolver->context.region, (uintptr_t)shape};
    return dc__map_put_copy(&resolver->context.scope->arena, map, key, sizeof key);
}

/** A resolver over a catalog, with its results in `region`. */
static inline dc__resolver dc__catalog_resolver(const dc__catalog *catalog, dc__region *region) {
    return (dc__resolver){dc__catalog_context(catalog, region), catalog};
}

#endif
