/* A prefab under a spawn's layer. Where there are expressions, which may read that layer, an origin
 * follows such a variant in place of the prefab itself. */
#ifndef DIECAST_SPAWN_VARIANT_H
#define DIECAST_SPAWN_VARIANT_H

#include "resolve/resolver.h"

/** A layer's JSON under today's names, less the fields that the schemas no longer take. It is in
 *  the scope's arena. */
const char *dc__layer_follow(dc__context *context, const char *layer);

/** The JSON of just those components of a layer that bear on the expressions of its shape. It is in
 *  the scope's arena. */
const char *dc__layer_narrow(dc__context *context, const dc__layer *layer, const dc__shape *shape);

/** Works out a variant's expressions, and reports those that fail. */
const dc__shape *dc__variant_bind(dc__resolver *resolver, const dc__shape *shape);

/** The variant's shape and its own new region, as a prefab. */
const dc__prefab *dc__variant_new(dc__scope *scope, const dc__catalog *catalog,
                                  const dc__prefab *prefab, const char *layer);

#endif
