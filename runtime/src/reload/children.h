/* Matches the children of an old shape with those of a new one, by their keys and earlier keys. */
#ifndef DIECAST_RELOAD_CHILDREN_H
#define DIECAST_RELOAD_CHILDREN_H

#include "shape/shape.h"

typedef struct dc__transition dc__transition;

/** Children that stay: neighbouring members or copies of an old group, and of a new one. */
typedef struct dc__match {
    const dc__transition *transition; /**< null if their definition is the same */
    uint32_t old_group;
    uint32_t new_group;
    uint32_t old_position;
    uint32_t new_position;
    uint32_t count;
    bool nodes_differ; /**< in their placed values, or in what their draws and steps go by */
    bool is_renamed;
    bool has_work;   /**< even if their parent's node is the same */
    bool has_fixups; /**< before or after */
    const uint64_t
        *scene_keys; /**< their new keys as the scene's own children, if worked out ahead */
} dc__match;

/** Copies of one slot that come or go. */
typedef struct dc__slot_copies {
    const dc__slot *slot;
    uint32_t first;
    uint32_t count;
} dc__slot_copies;

/** How the children of two shapes correspond. */
typedef struct dc__children_change {
    DC__LIST(dc__match) matches;
    DC__LIST(dc__slot_copies) added; /**< in order */
    DC__LIST(dc__slot_copies) removed;
    bool reorders; /**< the order is not that of those that stay, followed by the new ones */
} dc__children_change;

/** In the scope's arena. The matches have no transitions yet. */
dc__children_change dc__children_compare(dc__scope *scope, const dc__shape *before,
                                         const dc__shape *after);

#endif
