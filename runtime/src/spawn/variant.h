/* The variants (resolve/variant.h) that origins follow in place of a prefab itself: where a switch
 * or a spawn named choices, and where expressions or choices may build on a spawn's layer. */
#ifndef DIECAST_SPAWN_VARIANT_H
#define DIECAST_SPAWN_VARIANT_H

#include "resolve/variant.h"
#include "spawn/stage.h"

/** A layer's JSON under today's names, less the fields that the schemas no longer take. It is in
 *  the scope's arena. */
const char *dc__layer_follow(dc__context *context, const char *layer);

/** The JSON of just those components of a layer that bear on the expressions of its shape, or on
 *  its prefab's choices. It is in the scope's arena. */
const char *dc__layer_narrow(dc__context *context, const dc__layer *layer, const dc__shape *shape,
                             const dc__prefab *prefab);

/** What a variant is made from. */
typedef struct dc__recipe {
    /** A descendant where it is defined, or the root of the prefab that a root now is. */
    const dc__instance_node *node;
    dc__region *region;          /**< of that */
    const dc__kept_given *given; /**< need not be kept; or null */
    bool is_personal;            /**< as in dc__variant_desc */
    bool is_lenient;             /**< it is not held to its schemas' assertions */
} dc__recipe;

/** The scope holds its regions. */
typedef struct dc__variant {
    const dc__shape *shape;
    dc__region *region;
    const dc__kept_given *given; /**< from dc__variant_follow alone */
    bool is_personal;            /**< it is of no use, and must be made again as personal */
} dc__variant;

/** Whether what is given makes a shape another. `given` may be null. */
bool dc__needs_variant(const dc__kept_given *given, const dc__shape *shape);

/** Reports what is wrong with it. Any prefab that it has become must exist. */
dc__variant dc__variant_new(dc__scope *scope, const dc__catalog *catalog, dc__recipe recipe);

/** Likewise, for choices that may be gone or renamed, and with the node's own shape if no variant
 *  is needed. If it is `restoring`, an invalid combination gives way to the starting choices. */
dc__variant dc__variant_follow(dc__scope *scope, const dc__catalog *catalog, dc__recipe recipe,
                               bool restoring);

/** Its shape before a spawn's layer and any choices, which lasts as long as the scope. */
const dc__shape *dc__recipe_unchosen(dc__scope *scope, const dc__catalog *catalog,
                                     dc__recipe recipe);

/** An origin's shape with its spawn's layer in it, which lasts as long as the scope. */
const dc__shape *dc__origin_layered(dc__scope *scope, const dc__catalog *catalog,
                                    const dc__origin *origin);

#endif
