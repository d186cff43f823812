/* A catalog's list of `patch_all`s: what a load keeps of the one before, and what that spares. */
#ifndef DIECAST_RESOLVE_PATCH_LIST_H
#define DIECAST_RESOLVE_PATCH_LIST_H

#include "resolve/resolver.h"

/** Set the first two, and zero the rest. */
typedef struct dc__patch_list {
    dc__catalog *catalog;
    const dc__catalog *previous;     /**< or null */
    DC__LIST(dc__patch_all) patches; /**< a new one is not resolved at first */
    DC__LIST(dc__entry_place) places;
    DC__LIST(dc__patch_all) changed; /**< those that have come, gone or moved */
    uint32_t first_new;              /**< the range of `patches` that this load resolves */
    uint32_t end_of_new;
    bool has_children; /**< some choice of one of them does, now or before */
    bool changes_everything;
} dc__patch_list;

/** `stale` says by id which prefabs the edit has reached so far. */
void dc__patch_list_read(dc__scope *scope, dc__patch_list *list, const bool *stale);

/** Resolves the new ones, and gives the catalog all. Its pages must lack the stale prefabs. */
void dc__patch_list_resolve(dc__resolver *resolver, dc__patch_list *list);

/** Warns of those that are new or once matched, and do nothing now. */
void dc__patch_list_report(dc__scope *scope, const dc__patch_list *list,
                           const dc__effects *effects);

#endif
