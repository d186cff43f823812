/* An index over a long `enum`, `anyOf` or `oneOf`, so that a value is tried only against the items
 * that it may fit. Alternatives are told apart by a `const` or an `enum`: their own, or that of
 * one property, the tag. */
#ifndef DIECAST_SCHEMA_CHOICES_H
#define DIECAST_SCHEMA_CHOICES_H

#include "schema/node.h"

/** Indexes each such clause of a graph that has been built, unless it is broken. */
void dc__choices_index(const dc__graph *graph);

typedef struct dc__positions {
    const uint32_t *items;
    uint32_t count;
} dc__positions;

/** A walk over the positions of a clause's items. */
typedef struct dc__choice_walk {
    dc__positions keyed;  /**< those left that have the value's constant */
    dc__positions others; /**< those left that have none */
    uint32_t next;        /**< without an index, it takes all from here... */
    uint32_t end;         /**< ...to here */
} dc__choice_walk;

/** Leaves out only items that the value does not fit. */
dc__choice_walk dc__choices_for(const dc__clause *clause, const dc_json *value);

/** The next position, in ascending order; then DC__NONE. */
uint32_t dc__choice_next(dc__choice_walk *walk);

#endif
