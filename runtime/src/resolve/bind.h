/* Works out the expressions of a finished shape, from its root down, since a child's may read its
 * parent. What depends on nothing above it is bound once, and shared. */
#ifndef DIECAST_RESOLVE_BIND_H
#define DIECAST_RESOLVE_BIND_H

#include "resolve/resolver.h"

/** The shape with the results, in the context's region. With `is_lenient`, as for an abstract
 *  prefab, an expression that fails stays as it is without a word. */
const dc__shape *dc__shape_bind(dc__resolver *resolver, const dc__shape *shape, bool is_lenient);

/** As dc__shape_bind, for a descendant with this `count`, whose ancestors are bound. */
const dc__shape *dc__shape_bind_below(dc__resolver *resolver, const dc__shape *shape,
                                      const dc__surroundings *parent, uint32_t copies);

#endif
