/* A variant is an entity's definition with what only run time gives: another prefab, a spawn's
 * layer, or other choices than it starts in. */
#ifndef DIECAST_RESOLVE_VARIANT_H
#define DIECAST_RESOLVE_VARIANT_H

#include "resolve/resolver.h"
#include "shape/instance_node.h"

typedef struct dc__variant_desc {
    const dc__instance_node *node; /**< the entity as it is defined, with those above it */
    const dc__prefab *became;      /**< in place of all that it extends; or null */
    const dc__layer *layer;        /**< a spawn's; or null */
    dc__selection selection;
    bool is_personal; /**< take the node's own placed values, and its ancestors', into the shape */
} dc__variant_desc;

/** Its shape before any choices, in the context's region. */
const dc__shape *dc__variant_unchosen(dc__resolver *resolver, const dc__variant_desc *desc);

/** Given that, its whole shape with the expressions worked out. It reports those that fail, and a
 *  tree that is past the limits. */
const dc__shape *dc__variant_finish(dc__resolver *resolver, const dc__variant_desc *desc,
                                    const dc__shape *unchosen);

/** Whether a finished variant depends on placed values, and so must be made again as personal. */
bool dc__variant_is_personal(const dc__instance_node *node, const dc__shape *shape);

/** Checks a concrete prefab, the last that was resolved, in each other choice by itself. */
void dc__variants_verify(dc__resolver *resolver, dc__prefab *prefab);

/** Likewise, later, for the entity paths that only the scene can vouch for. */
void dc__variants_verify_scene(dc__scope *scope, const dc__catalog *catalog,
                               const dc__prefab *scene);

#endif
