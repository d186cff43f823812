/* Merges what a layer says of states into the sets that an entity has so far. */
#ifndef DIECAST_RESOLVE_SETS_H
#define DIECAST_RESOLVE_SETS_H

#include "shape/prefab.h"

/** `below` may be null. With `may_dangle`, what the layer says of sets and choices that are not
 *  there is no fault. */
const dc__states *dc__sets_merge(dc__arena *arena, const dc__states *below,
                                 const dc__stated_states *stated,
                                 const dc__resolved_layer *resolved, bool may_dangle);

#endif
