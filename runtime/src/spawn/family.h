/* How an instance's references become entities, inside the instance and beyond it. */
#ifndef DIECAST_SPAWN_FAMILY_H
#define DIECAST_SPAWN_FAMILY_H

#include "prefab/site.h"
#include "spawn/stage.h"

/** An entity that a reload is about to give a name. */
typedef struct dc__arrival {
    dc_entity entity;
    const struct dc__family *family; /**< null unless it is yet to be born, at `site` */
    const dc__site *site;
} dc__arrival;

/** What arrivals are found by. The scene's root has no parent, and an empty key. */
uint64_t dc__arrival_key(dc_entity parent, const char *key, size_t length, uint32_t copy);

/** One instance's entities, as its references see them. */
typedef struct dc__family {
    dc__linker linker;
    const dc__stage *stage;
    const dc_entity *entities;
    dc_entity anchor; /**< the root's parent, for paths that leave the instance */
    bool is_scene;
    const char *name;        /**< that the root is about to get, by which a path may come back in */
    const dc__map *arrivals; /**< during a reload: what paths find in place of the live tree's */
} dc__family;

dc__family dc__family_of(const dc__stage *stage, const dc_entity *entities, dc_entity anchor,
                         bool is_scene);

/** The family of a live instance, anchored where its root is now. */
dc__family dc__family_at(const dc__stage *stage, const dc_entity *entities, bool is_scene);

#endif
