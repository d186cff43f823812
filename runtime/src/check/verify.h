/* What is checked of a concrete prefab once all its layers are merged: the schemas' assertions,
 * override paths, entity paths, and the removal of required components. */
#ifndef DIECAST_CHECK_VERIFY_H
#define DIECAST_CHECK_VERIFY_H

#include "shape/catalog.h"
#include "shape/instance_node.h"

/** What the checks of one load share, so that heirs do not repeat a fault. Zero is ready. */
typedef struct dc__fault_history {
    dc__ancestry ancestry;
    dc__map reported; /**< by prefab and fault */
} dc__fault_history;

/** With `is_scene`, paths that leave the prefab are checked too. */
void dc__verify_prefab(dc__context *context, dc__fault_history *history, const dc__prefab *prefab,
                       bool is_scene);

/** As dc__verify_prefab, for the shape's own entity and without its entity paths. */
void dc__verify_variant(dc__context *context, const dc__shape *shape);

/** As dc__verify_prefab, for a shape that takes a node's place. An id passes as a path. */
void dc__verify_at(dc__context *context, const dc__instance_node *node, const dc__shape *shape);

/** Checks the entity paths that leave such a shape, which `node` has, among its ancestors. */
void dc__verify_exits(dc__scope *scope, dc__instance_node node, bool is_scene);

#endif
