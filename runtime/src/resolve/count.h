/* A child's `count` that an expression gives. */
#ifndef DIECAST_RESOLVE_COUNT_H
#define DIECAST_RESOLVE_COUNT_H

#include "shape/shape.h"

/** Puts a layer's count on a group, in the context's region. */
void dc__count_state(dc__context *context, dc__group *group, const dc__layer *layer);

/** Works out the count of a group whose child has these surroundings. */
void dc__count_evaluate(dc__context *context, dc__group *group, const dc__surroundings *child);

#endif
