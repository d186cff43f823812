/* Look-ups: dc_entity_read for one component, inlined, for loops that follow entity ids. */
#ifndef DIECAST_LOOKUP_H
#define DIECAST_LOOKUP_H

#include "diecast/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Its members are for dc_lookup_read alone. A library that keeps its entities in another way
 *  leaves the counts at zero. */
typedef struct dc_lookup {
    const void *const *pages;     /**< of records: a generation, a row and an archetype */
    const uint32_t *first_chunks; /**< by archetype; 0 if it has no such values */
    const char *const *chunks;
    size_t value_size;
    uint32_t record_count;
    uint32_t archetype_count;
} dc_lookup;

/** Gives a component's look-up, which is the same each time. It is the world's, and lasts as long,
 *  across structural changes and reloads. Fails with DC_UNKNOWN_COMPONENT, or with DC_WORLD_BUSY
 *  during iteration: a system gets it in its `start` hook. */
DC_API dc_status dc_lookup_create(dc_world *world, dc_component component, const dc_lookup **out);

/** As dc_lookup_read, which calls it for the cases that it does not know. */
#if defined(__GNUC__)
__attribute__((cold))
#endif
DC_API const void *
dc_lookup_find(const dc_lookup *lookup, dc_entity entity);

/** As dc_entity_read, wherever that may be called. `lookup` is not null. */
static inline const void *dc_lookup_read(const dc_lookup *lookup, dc_entity entity) {
    const uint32_t index = (uint32_t)entity.bits;
    if (index < lookup->record_count) {
        const uint32_t *record =
            (const uint32_t *)lookup->pages[index >> 14U] + (size_t)(index & 0x3fffU) * 3;
        const uint32_t archetype = record[2] & 0x7fffffffU;
        if (record[0] == (uint32_t)(entity.bits >> 32U) && archetype < lookup->archetype_count) {
            const uint32_t first = lookup->first_chunks[archetype];
            return first ? lookup->chunks[first + (record[1] >> 10U)] +
                               (record[1] & 0x3ffU) * lookup->value_size
                         : NULL;
        }
    }
    return dc_lookup_find(lookup, entity);
}

#ifdef __cplusplus
}
#endif

#endif
