/* A unit is a counted arena: one immutable result, such as a parsed file or a resolved prefab.
 * It holds the units that it points into, so a reload shares whatever an edit left alone. */
#ifndef DIECAST_BASE_UNIT_H
#define DIECAST_BASE_UNIT_H

#include "base/arena.h"

typedef struct dc__unit dc__unit;

struct dc__unit {
    dc__arena arena;
    dc_allocator allocator;
    uint32_t references;
    DC__LIST(dc__unit *) held;
    dc__unit *next_dying;
};

/** The scope owns the first reference: retain or hold the unit to keep it past the scope. */
dc__unit *dc__unit_new(dc__scope *scope);

/** Keeps `other` alive as long as `unit`, which must belong to a running scope. */
void dc__unit_hold(dc__unit *unit, dc__unit *other);

static inline void dc__unit_retain(dc__unit *unit) {
    unit->references++;
}

/** Null is allowed. */
void dc__unit_release(dc__unit *unit);

#endif
