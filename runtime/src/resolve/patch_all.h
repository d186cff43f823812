/* Puts the layer of each `patch_all` on the entities that it matches. That comes after all their
 * other layers and before their choices, in a copy of the tree that nothing inherits from. */
#ifndef DIECAST_RESOLVE_PATCH_ALL_H
#define DIECAST_RESOLVE_PATCH_ALL_H

#include "resolve/resolver.h"

/** A tree without choices, patched, in the context's region; the same one if nothing matches.
 *  With `is_abstract`, its own entity is passed over. */
const dc__shape *dc__shape_patch(dc__resolver *resolver, const dc__shape *shape, bool is_abstract);

/** Likewise for a child, which shares the result for a prefab that it merely extends. */
const dc__shape *dc__shape_patch_child(dc__resolver *resolver, const dc__shape *shape);

#endif
