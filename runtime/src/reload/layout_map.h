/* How a component's values move to a new layout when no value can be lost on the way: as a list of
 * fields to copy, which is run over whole columns. */
#ifndef DIECAST_RELOAD_LAYOUT_MAP_H
#define DIECAST_RELOAD_LAYOUT_MAP_H

#include "spawn/convert.h"

typedef struct dc__field_move {
    const dc_type *type;
    uint32_t offset;
    const dc_type *old_type; /**< null if it starts from its default; `type` if it is just copied */
    uint32_t old_offset;
    bool is_new; /**< and so an entity with a resolved value gets that instead */
} dc__field_move;

typedef struct dc__layout_map {
    DC__LIST(dc__field_move) fields; /**< all but the structs that hold them */
    bool is_whole;                   /**< if not, each value needs dc__convert */
} dc__layout_map;

/** Made once for each pair of struct types, in the scope's arena. */
const dc__layout_map *dc__layout_map_between(dc__converter *converter, const dc_type *from,
                                             const dc_type *to);

#endif
