/* One layer over a piece: its components, then its children, then its overrides. Which layers there
 * are, and in what order, is resolve.c's business. */
#ifndef DIECAST_PREFAB_APPLY_H
#define DIECAST_PREFAB_APPLY_H

#include "prefab/piece.h"
#include "prefab/resolve.h"

/** One entry's layers being applied: for the first time, or again for an heir. */
typedef struct dc__layering {
    dc__resolver *resolver;
    const dc__sheet *sheet; /**< null if there is nothing to remember */
    bool again;
    const uint32_t *references; /**< the entry's, from the index; or null */
} dc__layering;

void dc__layer_apply(const dc__layering *work, dc__piece *piece, const dc__layer *layer);

/** A new child's shape, from its own parents and its layer. */
const dc__shape *dc__resolve_child(const dc__layering *work, const dc__layer *layer,
                                   const dc__slot *slot);

#endif
