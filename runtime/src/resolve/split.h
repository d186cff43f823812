/* Splits a shared group whose members' placed values have turned out to bear on other things. */
#ifndef DIECAST_RESOLVE_SPLIT_H
#define DIECAST_RESOLVE_SPLIT_H

#include "resolve/builder.h"
#include "resolve/resolver.h"

typedef bool dc__component_test(const dc__shape *shape, uint32_t component);

/** The placed fields of a group for whose components the test gives `result`. */
dc__placement dc__placement_filter(dc__arena *arena, const dc__group *group,
                                   dc__component_test *test, bool result);

/** Moves the members of a group of the builder's base into new groups, which come last. They go on
 *  sharing one only if they agree on `fields`. The new shapes have no choices applied. */
void dc__split_group(dc__resolver *resolver, dc__builder *builder, uint32_t number,
                     dc__placement fields);

#endif
