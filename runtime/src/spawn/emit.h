/* From a shape to rows, in two halves: reserving and preparing, which may fail, and emitting, which
 * cannot. Spawns and reloads both go this way. */
#ifndef DIECAST_SPAWN_EMIT_H
#define DIECAST_SPAWN_EMIT_H

#include "spawn/linker.h"

/** Forgets any reservation that was not reserved. */
void dc__reservation_clear(dc__stage *stage);
void dc__reservation_rows(dc__scope *scope, dc__stage *stage, uint32_t archetype, uint64_t count);

/** Demands the rows of `count` instances, and has each shape remember its archetype. */
void dc__reservation_shape(dc__scope *scope, dc__stage *stage, const dc__shape *shape,
                           uint64_t count);

/** How many rows of an archetype have been asked for. */
static inline uint64_t dc__reservation_of(const dc__stage *stage, uint32_t archetype) {
    return archetype < stage->reservation.size ? stage->reservation.rows[archetype] : 0;
}

/** Reserves all the rows that have been demanded. */
void dc__reservation_reserve(dc__scope *scope, dc__stage *stage);

/** The values that need memory of their own, in the order that emitting takes them. */
typedef struct dc__prepared {
    DC__LIST(const void *) values;
    uint32_t taken;
} dc__prepared;

/** Needed only for a shape with deep fixups. The linker must hold the ids that it will get. */
void dc__emit_prepare(dc__scope *scope, const dc__instance_linker *links,
                      const dc__instance_node *node, dc__prepared *prepared);

typedef struct dc__emission {
    dc__store *store;
    const dc__instance_linker *links; /**< whose ids are taken, but not placed */
    dc__tag tag;                      /**< an instance's has its detail filled in for each entity */
    dc__prepared *prepared;
} dc__emission;

/** Places a node's entity and its descendants, and links the descendants. Returns its row. */
dc__row dc__emit(const dc__emission *emission, const dc__instance_node *node);

/** The name of one copy of a slot. */
static inline dc__child_name dc__slot_name(const dc__shape *shape, const dc__slot *slot,
                                           uint32_t copy) {
    return (dc__child_name){slot->key,
                            shape->groups[slot->group].count == DC__NONE ? DC__NONE : copy};
}

#endif
