/* The two halves of an entity handle, and its id as text. */
#ifndef DIECAST_BASE_ENTITY_H
#define DIECAST_BASE_ENTITY_H

#include "diecast/entity.h"

/** Live generations start at 1, so the null handle is never alive. */
static inline dc_entity dc__entity_make(uint32_t index, uint32_t generation) {
    return (dc_entity){(uint64_t)generation << 32U | index};
}

static inline uint32_t dc__entity_index(dc_entity entity) {
    return (uint32_t)entity.bits;
}

static inline uint32_t dc__entity_generation(dc_entity entity) {
    return (uint32_t)(entity.bits >> 32U);
}

/** Reads what dc_entity_id wrote: "#12v1" is index 12 in its first generation. Null if it is not an
 * id. */
dc_entity dc__entity_parse(const char *text);

#endif
