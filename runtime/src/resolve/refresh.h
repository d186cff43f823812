/* The short way to resolve a wide prefab again, such as a scene of thousands of different children,
 * when only a few of the prefabs that they use have changed. */
#ifndef DIECAST_RESOLVE_REFRESH_H
#define DIECAST_RESOLVE_REFRESH_H

#include "resolve/resolver.h"

/** What a refreshed prefab is made of. It holds no earlier refresh, so no chain of them builds up.
 */
struct dc__refresh {
    const dc__prefab *base;    /**< the last that was resolved in full */
    DC__LIST(uint32_t) groups; /**< those that have changed since */
};

/** `before` is the prefab under the same index, and `stale` is by id. Null if it must be resolved
 * in full: if its own text or its parents changed, or many children did, or one changed its
 * outline. */
const dc__prefab *dc__refresh_prefab(dc__resolver *resolver, const dc__prefab *before,
                                     const bool *stale);

#endif
