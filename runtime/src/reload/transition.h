/* What an edit changed between two shapes, worked out once for all the entities that follow them.
 */
#ifndef DIECAST_RELOAD_TRANSITION_H
#define DIECAST_RELOAD_TRANSITION_H

#include "reload/difference.h"
#include "spawn/stage.h"

/** A component that was edited, or whose value depends on the node. */
typedef struct dc__part_change {
    uint32_t id;
    const char *name;
    const dc__part *before; /**< null if the edit adds it */
    const dc__part *after;  /**< null if the edit removes it */
    const dc__given *given;
    const dc__difference *differences; /**< between the images, if they can be compared */
    const dc__difference *enabled;
    dc_change *presence; /**< if it came or went */
    bool stays;     /**< although it went: it was given at spawn, or what was given requires it */
    bool varies;    /**< by node */
    bool migrates;  /**< live values change their layout */
    bool is_behind; /**< they changed it earlier, while `before` was an orphan's */
} dc__part_change;

typedef struct dc__transition dc__transition;

typedef struct dc__group_change {
    const dc__group *group; /**< the new one */
    const dc__transition *transition;
} dc__group_change;

/** "Uniform" means that the same few writes do for every entity whose node means the same as
 * before. */
struct dc__transition {
    const dc__shape *before;
    const dc__shape *after;
    DC__LIST(dc__part_change) parts;
    DC__LIST(dc__group_change) groups; /**< if the tree is uniform: those that have writes */
    bool has_writes;                   /**< for its own entity, if that is uniform */
    bool is_uniform;                   /**< its own entity */
    bool same_slots;                   /**< the same children, in the same groups */
    bool same_tree;                    /**< and so at every depth: each entity keeps its index */
    bool tree_is_uniform;
};

/** What decides a transition. */
typedef struct dc__transition_key {
    const dc__shape *before;
    const dc__shape *after;
    const dc__placement *old_placement;
    const dc__placement *new_placement;
    const dc__given *given;
} dc__transition_key;

/** The transitions of one reload. */
typedef struct dc__transitions {
    dc__scope *scope;
    const dc__store *store; /**< with the old layouts */
    const dc__schemas *schemas;
    dc__converter converter;
    dc__change_log change_log;
    dc__map known;
} dc__transitions;

/** The id that an old component has now, or 0. One that only a save knows has an id past the
 *  project's, and goes by its name. */
static inline uint32_t dc__heir_of(const dc__schemas *schemas, uint32_t id, const char *name) {
    const dc__names *names = &schemas->names;
    return id < names->count ? dc__names_follow(names, id) : dc__names_find(names, name);
}

const dc__transition *dc__transition_between(dc__transitions *transitions, dc__transition_key key);

/** For comparing the values of a transition's shapes, with the results in `arena`. */
dc__comparison dc__transition_comparison(dc__transitions *transitions,
                                         const dc__transition *transition,
                                         const dc__part_change *change, dc__arena *arena,
                                         bool varies);

#endif
