/* What a stage remembers of its switches until its next reload: the origins that they lead to and
 * the transitions on the way. Most switches then need no plan, and are done on the spot. */
#ifndef DIECAST_RELOAD_SHORTCUT_H
#define DIECAST_RELOAD_SHORTCUT_H

#include "reload/alone.h"

/** Either a prefab, or states. */
typedef struct dc__switch {
    uint32_t prefab;
    const dc_state *states;
    size_t count;
} dc__switch;

/** Where one request leads from one origin. */
typedef struct dc__shortcut_step {
    uint32_t origin;
    uint64_t request; /**< its one state or its prefab; 0 if it has several */
    dc__next_origin *next;
    const dc__transition *transition;
    bool is_direct;       /**< it edits one row, and needs no memory but for that row */
    uint32_t archetype;   /**< of the latest entity that took it; DC__NONE if none did */
    const dc__move *move; /**< for that archetype */
} dc__shortcut_step;

typedef struct dc__shortcuts dc__shortcuts;

/** Switches the entity if that is known to need no plan. False changes nothing. */
bool dc__shortcut_take(dc__stage *stage, dc_entity entity, const dc__switch *request);

/** The stage's, made anew if they no longer hold or have grown too many. Null if memory ran out. */
dc__shortcuts *dc__shortcuts_open(dc__stage *stage);

dc__next_origins *dc__shortcuts_origins(dc__shortcuts *shortcuts);

/** Null if that request has not been made of that origin. */
dc__shortcut_step *dc__shortcut_find(dc__shortcuts *shortcuts, uint32_t origin,
                                     const dc__switch *request);

/** Remembers a step, within a task of the caller's `scope`. The key's `before` is the origin's own
 *  shape, and is compared under its spawn's layer. */
dc__shortcut_step *dc__shortcut_add(dc__shortcuts *shortcuts, dc__scope *scope, uint32_t origin,
                                    const dc__switch *request, dc__next_origin *next,
                                    dc__transition_key key);

#endif
