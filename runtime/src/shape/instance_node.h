/* One entity's node in an instance's tree: all that makes its values its own. */
#ifndef DIECAST_SHAPE_INSTANCE_NODE_H
#define DIECAST_SHAPE_INSTANCE_NODE_H

#include "base/hash.h"
#include "merge/evaluate.h"
#include "shape/path.h"
#include "shape/shape.h"

typedef struct dc__instance_node {
    const struct dc__instance_node *parent; /**< null at the instance's root */
    const dc__shape *shape;
    const dc__slot *slot;           /**< in its parent */
    const dc__placement *placement; /**< null unless it is in a shared group */
    const char *placed;             /**< its packed values */
    uint32_t index;                 /**< in the instance */
    uint32_t copy;                  /**< the index of the nearest copy, for $step */
    uint64_t key; /**< which instance it is, for $random; 0 if it has no fixups below */
    const struct dc__instance_node *host; /**< of a branch's root: its parent in another instance */
} dc__instance_node;

/** The node of the parent that its definition gives it, in any instance; or null. */
static inline const dc__instance_node *dc__instance_node_above(const dc__instance_node *node) {
    return node->parent ? node->parent : node->host;
}

/** The node must have a slot. */
static inline const dc__group *dc__instance_node_group(const dc__instance_node *node) {
    return &dc__instance_node_above(node)->shape->groups[node->slot->group];
}

/** How an instance's references become entities. */
typedef struct dc__linker {
    dc_entity (*link)(const struct dc__linker *linker, const dc__instance_node *node,
                      const char *path);
} dc__linker;

static inline uint64_t dc__root_key(uint64_t seed, uint64_t serial) {
    return dc__hash_mix(dc__hash_mix(0, seed), serial);
}

/** A child counts under the first name that it ever had. */
static inline uint64_t dc__child_key(uint64_t parent, const dc__group *group, const dc__slot *slot,
                                     uint32_t copy) {
    const uint64_t named = group->was.count
                               ? dc__hash_text(parent, group->was.items[0].text)
                               : dc__hash_bytes(parent, slot->key->data, slot->key->count);
    return dc__hash_mix(named, copy);
}

/** `serial` is 0 for the scene, and counts run-time spawns from 1. */
dc__instance_node dc__instance_node_root(const dc__shape *shape, uint64_t seed, uint64_t serial);

dc__instance_node dc__instance_node_child(const dc__instance_node *parent, const dc__slot *slot,
                                          uint32_t copy);

/** Room for the nodes from a root, which comes first, down to any of its descendants. */
dc__instance_node *dc__instance_chain_new(dc__arena *arena, dc__instance_node root);

/** Fills a chain down to the node of an index, and returns that. */
const dc__instance_node *dc__instance_node_at(dc__instance_node *chain, uint32_t index);

/** Where a path leads. */
typedef struct dc__destination {
    enum {
        DC__PATH_INSIDE,
        DC__PATH_OUTSIDE,
        DC__PATH_NOWHERE
    } form;
    uint32_t index;         /**< inside: the entity */
    const char *rest;       /**< outside: the path from the instance's root */
    const dc__shape *shape; /**< inside: the entity's; nowhere: the last that it reached */
    dc__step step; /**< nowhere: the step that failed; inside: one with an earlier key, if any */
} dc__destination;

/** With `is_scene`, an absolute path starts at the root, and none leads outside. */
dc__destination dc__instance_node_follow(const dc__instance_node *node, const char *path,
                                         bool is_scene);

/** Writes a node's placed values over a copy of the part's image. */
void dc__instance_node_place(const dc__instance_node *node, const dc__part *part, void *value);

/** Likewise its drawn, stepped and linked values too, for a part without deep fixups. Without a
 *  linker, references stay null. */
void dc__instance_node_fix(const dc__instance_node *node, const dc__part *part,
                           const dc__linker *linker, void *value);

/** The part's whole value at a node, in the scope's temporary arena. Its blocks may be borrowed.
 *  An expression that fails for this node is reported. */
void *dc__instance_node_value(dc__scope *scope, const dc__instance_node *node, const dc__part *part,
                              const dc__linker *linker);

/** The same for an entity that exists, and so without a word: a reload does not check a component
 *  that the entity has lost. */
void *dc__instance_node_recall(dc__scope *scope, const dc__instance_node *node,
                               const dc__part *part, const dc__linker *linker);

/** Reports the first expression that fails for a node or its descendants. */
void dc__instance_node_check(dc__scope *scope, const dc__instance_node *node);

/** Makes an environment and its parents those of one instance. */
void dc__environment_place(dc__environment *environment, const dc__instance_node *node);

#endif
