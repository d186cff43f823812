/* A shape is a resolved entity and its children: all that spawning needs.
 * It is immutable, but for its memo.
 *
 * The entities of one instance are numbered in a flat array: a shape's own entity first, then each
 * of its groups in turn, member by member and copy by copy, each followed by its descendants. */
#ifndef DIECAST_SHAPE_SHAPE_H
#define DIECAST_SHAPE_SHAPE_H

#include "layer/slots.h"
#include "merge/part.h"
#include "shape/states.h"

typedef struct dc__prefab dc__prefab;

/** A problem that counts only in a concrete prefab. */
typedef struct dc__deferred_error {
    const struct dc__deferred_error *next;
    dc__name name;      /**< an override's path that leads nowhere, or the place of a `null` */
    const char *near;   /**< a suggestion for the path */
    uint32_t component; /**< the required component that the `null` removed; 0 for a path */
} dc__deferred_error;

/** A `null` that took a component or a child away, for explanations. A later layer may have brought
 *  it back. */
typedef struct dc__removal {
    const struct dc__removal *earlier;
    const char *at;
    const char *layer;
    const char *child; /**< its key; null for a component */
    uint32_t component;
    bool is_by_patch;
    dc__name_list was; /**< the child's earlier keys */
} dc__removal;

typedef struct dc__prefab_list {
    const dc__prefab *const *items;
    uint32_t count;
} dc__prefab_list;

/** What others have worked out about a shape, which is all of it that ever changes. The first two
 *  belong to the thread that owns the world. */
typedef struct dc__shape_memo {
    uint64_t epoch; /**< of the stage that `archetype` belongs to */
    uint32_t archetype;
    atomic_bool checked; /**< it passed all the checks that do not depend on its surroundings */
} dc__shape_memo;

/** A `count` that an expression gives. */
struct dc__counts {
    const dc__stack *stack;
    dc__reads reads;
};

struct dc__shape {
    const dc__part *const *parts; /**< sorted by component */
    const uint32_t *components;   /**< of each part */
    const void *const *images;    /**< of each part */
    uint32_t part_count;
    uint32_t group_count;
    const dc__group *groups;
    const dc__slots *slots;      /**< null if it has no children */
    const dc__map *earlier_keys; /**< to their slots; null if no child has one */
    uint32_t prefab;             /**< the prefab itself, or the last that a child extends; or 0 */
    uint32_t size;               /**< entities, its own included; it stops at DC__NONE */
    uint32_t weight;             /**< shapes in a walk over its groups; likewise */
    uint32_t depth;              /**< 0 without children */
    uint32_t reach; /**< levels that a path from it or below may climb above it; DC__NONE for any */
    uint32_t parent_reach; /**< levels that an expression here or below may read above it */
    bool is_plain;         /**< its parts are all enabled and have no fixups */
    bool has_fixups;       /**< here or below */
    bool has_deep_fixups;  /**< here or below */
    bool has_references;   /**< here or below */
    bool has_open_steps;   /**< a $step here or below takes its index from a count above */
    bool compares_paths;   /**< a $remove here or below does */
    bool has_expressions;  /**< here or below */
    bool is_bound;         /**< they have been worked out (resolve/bind.h) */
    bool has_states;       /**< here or below, or it had before its choices */
    bool reads_count;      /**< one of them takes its `count` from above */

    bool is_broken;              /**< layers are missing, because of an error */
    const char *label;           /**< what reports call it */
    const dc__shape *variant_of; /**< the prefab's, if it is that with a spawn's layer */
    dc__prefab_list parents;
    const dc__deferred_error *deferred_errors;
    const dc__removal *removals;
    const dc__states *states;   /**< its own entity's; or null */
    const uint32_t *chosen;     /**< by set; null until its choices are applied */
    const dc__shape *unchosen;  /**< the tree before that; null if that is itself */
    const dc__shape *unpatched; /**< the tree before any `patch_all`; null if none has reached it */
    const dc__applied_layer *own_layers; /**< of a child, beyond what it extends; latest first */
    dc__shape_memo memo;
};

/** A shape's children and its own facts, without its parts or what sealing works out. */
dc__shape dc__shape_unsealed(const dc__shape *shape);

/** Given the parts, the slots, and each group's shape, members and count: works out the rest.
 *  `groups` becomes the shape's; pass null to keep groups that are already laid out. */
void dc__shape_seal(dc__arena *arena, dc__shape *shape, dc__group *groups);

/** The part for a component, or null. */
const dc__part *dc__shape_part(const dc__shape *shape, uint32_t component);

/** The slot with this key, or else this earlier key; or DC__NONE. */
uint32_t dc__shape_find_slot(const dc__shape *shape, const char *key, size_t length);

/** The group that holds an index, counted from the shape's own entity and above 0. */
uint32_t dc__shape_group_at(const dc__shape *shape, uint32_t index);

static inline const dc__shape *dc__shape_unchosen(const dc__shape *shape) {
    return shape->unchosen ? shape->unchosen : shape;
}

/** The choice that it is in, of the set at an index. */
static inline const dc__choice *dc__shape_choice(const dc__shape *shape, uint32_t set) {
    return &shape->states->sets[set].choices[shape->chosen[set]];
}

static inline dc__shape_memo *dc__shape_memo_of(const dc__shape *shape) {
    return &((dc__shape *)shape)->memo;
}

/** Whether its expressions have yet to be worked out for the place where it is put. */
static inline bool dc__shape_needs_binding(const dc__shape *shape) {
    return shape->has_expressions &&
           (!shape->is_bound || shape->reads_count || shape->parent_reach > 0);
}

/** Whether an expression here or below may read this component of the shape's own entity. */
bool dc__shape_reads(const dc__shape *shape, uint32_t component);

#endif
