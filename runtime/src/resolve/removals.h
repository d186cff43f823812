/* $remove on entity paths follows a child's `was`. A part is merged with no tree in sight, so the
 * few that compared paths are merged again once their prefab's tree is whole. */
#ifndef DIECAST_RESOLVE_REMOVALS_H
#define DIECAST_RESOLVE_REMOVALS_H

#include "shape/shape.h"

/** A shape in which those paths were compared under today's keys, as far as they stay within it;
 *  an absolute one starts at it. That is `shape` itself, or else a copy in the context's region. */
const dc__shape *dc__removals_follow_renames(dc__context *context, const dc__shape *shape);

#endif
