/* What an edit changed between two shapes, worked out once for all the entities that follow them.
 * It depends on no world. */
#ifndef DIECAST_RELOAD_TRANSITION_H
#define DIECAST_RELOAD_TRANSITION_H

#include "reload/children.h"
#include "reload/difference.h"
#include "reload/layout_map.h"

/** A component that was edited, or whose value depends on the node. */
typedef struct dc__part_change {
    uint32_t id;
    uint32_t size; /**< of its new type */
    const char *name;
    const dc__part *before; /**< null if the edit adds it */
    const dc__part *after;  /**< null if the edit removes it */
    const dc__given *given;
    const dc__part *as_spawned;        /**< has the given values, where `before` may not; or null */
    const dc__difference *differences; /**< between the images */
    const dc__difference *enabled;
    dc_change *presence;              /**< if it came or went */
    const dc__layout_map *new_fields; /**< if some must get their resolved values */
    bool is_required_by_given;        /**< of one that went */
    bool varies;                      /**< by node */
    bool migrates;                    /**< live values change their layout */
    bool is_behind; /**< they changed it earlier, while `before` was an orphan's */
} dc__part_change;

struct dc__transition {
    const dc__shape *before;
    const dc__shape *after;
    DC__LIST(dc__part_change) parts;
    dc__children_change children;
    const dc__kept_given *given; /**< or null */

    /* Of its own entity. */
    bool has_writes;   /**< even where its node is the same */
    bool has_presence; /**< a component comes or goes */
    bool edits_maps;
    bool needs_entities;   /**< it cannot be done by column */
    bool has_other_fixups; /**< nor could it, if the node or the targets of references differed */

    /* Of it and its descendants. */
    bool same_tree; /**< each entity keeps its index, its name and its place */
    bool has_work;
    bool needs_keys;
};

/** What decides a transition. */
typedef struct dc__transition_key {
    const dc__shape *before;
    const dc__shape *after;
    const dc__placement *old_placement;
    const dc__placement *new_placement;
    const dc__kept_given *old_given;
    const dc__kept_given *new_given;
} dc__transition_key;

/** The transitions of one reload. */
typedef struct dc__transitions {
    dc__scope *scope;
    dc__layouts live; /**< the types that entities' values have */
    const dc__schemas *schemas;
    dc__converter converter;
    dc__change_log change_log;
    dc__map known;
    bool is_switch; /**< they follow its rules in place of a reload's */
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
