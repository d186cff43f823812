/* Puts the chosen layers on a tree that has all its others: each child's first, then its parent's.
 */
#ifndef DIECAST_RESOLVE_CHOOSE_H
#define DIECAST_RESOLVE_CHOOSE_H

#include "resolve/resolver.h"

/** A shape without choices, in the selected ones and otherwise as it starts; in the context's
 *  region. With `may_dangle`, a choice's override that leads nowhere is no fault. */
const dc__shape *dc__shape_choose(dc__resolver *resolver, const dc__shape *shape,
                                  dc__selection selection, bool may_dangle);

/** A child as its own layers make it, with each `patch_all` and then its starting choices. */
const dc__shape *dc__shape_start(dc__resolver *resolver, const dc__shape *shape);

/** Whether any of the choices of the shape's own entity states or removes a component. */
bool dc__choices_state(const dc__shape *shape, uint32_t component);

#endif
