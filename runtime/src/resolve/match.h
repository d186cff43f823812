/* Which definitions a `patch_all` matches. */
#ifndef DIECAST_RESOLVE_MATCH_H
#define DIECAST_RESOLVE_MATCH_H

#include "resolve/resolver.h"

/** Looks up a selector's names, into the arena. False if they rule out any match. */
bool dc__selector_look_up(dc__arena *arena, const dc__catalog *catalog, const dc__entry *entry,
                          dc__id_list ids[DC__CRITERION_COUNT]);

/** Whether it matches the own entity of a shape that has no `patch_all` or choice applied. */
bool dc__patch_all_matches(dc__resolver *resolver, const dc__patch_all *patch,
                           const dc__shape *shape);

/** A search for what any of some patches matches. Zero `known`. */
typedef struct dc__match_search {
    dc__resolver *resolver;
    dc__patch_alls patches;
    dc__map known; /**< by shape */
} dc__match_search;

/** Whether they match a concrete prefab, or a descendant of any, also one that a choice brings. */
bool dc__match_search_in(dc__match_search *search, const dc__prefab *prefab);

#endif
