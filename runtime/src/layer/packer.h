/* Finds the children that can share a group, and packs their values.
 *
 * Such a child has only `extends` and `components`, and states only numbers, bools, enums and fixed
 * arrays of them, each good by its own schema and with no bearing on any other field. */
#ifndef DIECAST_LAYER_PACKER_H
#define DIECAST_LAYER_PACKER_H

#include "layer/slots.h"
#include "schema/schema.h"

typedef struct dc__pack dc__pack;
typedef DC__LIST(char) dc__bytes;

/** Set the scope and the schemas, and zero the rest. It works in the scope's temporary arena. */
typedef struct dc__packer {
    dc__scope *scope;
    const dc__schemas *schemas;
    dc__map by_signature;
    DC__LIST(dc__pack *) packs;
    dc__pack *latest;
    dc__bytes signature; /**< of the child at hand: what it extends, and which fields it states */
    dc__bytes values;
    DC__LIST(dc__placed_field) fields;
} dc__packer;

/** Returns the group that a child joins, which is `next_group` if it starts one. */
uint32_t dc__packer_add(dc__packer *packer, const dc_json *child, uint32_t next_group);

/** The group that one of the packs stands for. */
uint32_t dc__packer_group(const dc__packer *packer, uint32_t pack);

/** That group's packed values, copied to the arena. */
const dc__placement *dc__packer_placement(const dc__packer *packer, uint32_t pack,
                                          dc__arena *arena);

#endif
