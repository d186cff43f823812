/* A region is a counted arena: one immutable result, such as a parsed file or a resolved prefab.
 * It holds the regions that it points into, so a reload shares whatever an edit left alone.
 * Any thread may retain or release it. */
#ifndef DIECAST_BASE_REGION_H
#define DIECAST_BASE_REGION_H

#include "base/arena.h"
#include "compiler.h"

typedef struct dc__region dc__region;

struct dc__region {
    dc__arena arena;
    dc_allocator allocator;
    atomic_uint references;
    DC__LIST(dc__region *) held;
    dc__region *next_dying;
};

/** The scope owns the first reference: retain or hold the region to keep it past the scope. */
dc__region *dc__region_new(dc__scope *scope);

/** Keeps `other` alive as long as `region`, which must belong to a running scope. */
void dc__region_hold(dc__region *region, dc__region *other);

static inline void dc__region_retain(dc__region *region) {
    atomic_fetch_add_explicit(&region->references, 1, memory_order_relaxed);
}

/** Null is allowed. */
void dc__region_release(dc__region *region);

#endif
