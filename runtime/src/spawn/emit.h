/* From a shape to rows, in two halves: reserving and preparing, which may fail, and emitting, which
 * cannot. Spawns and reloads both go this way. */
#ifndef DIECAST_SPAWN_EMIT_H
#define DIECAST_SPAWN_EMIT_H

#include "spawn/family.h"

/** Forgets any demand that was not reserved. */
void dc__demand_clear(dc__stage *stage);
void dc__demand_rows(dc__scope *scope, dc__stage *stage, uint32_t archetype, uint64_t count);

/** Demands the rows of `count` instances, and has each shape remember its archetype. */
void dc__demand_shape(dc__scope *scope, dc__stage *stage, const dc__shape *shape, uint64_t count);

/** Reserves all the rows that have been demanded. */
void dc__demand_reserve(dc__scope *scope, dc__stage *stage);

/** The values that need memory of their own, in the order that emitting takes them. */
typedef struct dc__prepared {
    DC__LIST(const void *) values;
    uint32_t taken;
} dc__prepared;

/** Needed only for a shape with deep fixups. The family must hold the ids that it will get. */
void dc__emit_prepare(dc__scope *scope, const dc__family *family, const dc__site *site,
                      dc__prepared *prepared);

typedef struct dc__emission {
    dc__store *store;
    const dc__family *family; /**< whose ids are taken, but not placed */
    dc__tag tag;              /**< an instance's has its detail filled in for each entity */
    dc__prepared *prepared;
} dc__emission;

/** Places a site's entity and its descendants, and links the descendants. Returns its row. */
dc__row dc__emit(const dc__emission *emission, const dc__site *site);

/** The name of one copy of a slot. */
static inline dc__node_name dc__slot_name(const dc__shape *shape, const dc__slot *slot,
                                          uint32_t copy) {
    return (dc__node_name){slot->key,
                           shape->groups[slot->group].count == DC__NONE ? DC__NONE : copy};
}

#endif
