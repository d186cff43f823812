/* Finds an `extends` in the wrong order: one parent adjusts a value, and a later one then sets it.
 */
#ifndef DIECAST_RESOLVE_OVERWRITES_H
#define DIECAST_RESOLVE_OVERWRITES_H

#include "resolve/builder.h"
#include "resolve/resolver.h"

/** Gives DC_NO_EFFECT. The builder has the layers of its parents and no others, and `extends` names
 *  each of those. */
void dc__overwrites_check(dc__resolver *resolver, const dc__builder *builder,
                          dc__name_list extends);

#endif
