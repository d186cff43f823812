/* How an instance's references become entities, inside the instance and beyond it. */
#ifndef DIECAST_SPAWN_LINKER_H
#define DIECAST_SPAWN_LINKER_H

#include "shape/instance_node.h"
#include "spawn/stage.h"

/** An entity that a reload is about to give a name. */
typedef struct dc__pending_name {
    dc_entity entity;
    const struct dc__instance_linker *links; /**< null unless it is yet to be spawned, at `node` */
    const dc__instance_node *node;
} dc__pending_name;

/** What pending names are found by. The scene's root has no parent, and an empty key. */
uint64_t dc__pending_name_key(dc_entity parent, const char *key, size_t length, uint32_t copy);

/** One instance's entities, as its references see them. */
typedef struct dc__instance_linker {
    dc__linker linker;
    const dc__stage *stage;
    const dc_entity *entities;
    dc_entity anchor; /**< the root's parent, for paths that leave the instance */
    bool is_scene;
    const char *name; /**< that the root is about to get, by which a path may come back in */
    const dc__map
        *pending_names; /**< during a reload: what paths find in place of the live tree's */
} dc__instance_linker;

dc__instance_linker dc__instance_linker_of(const dc__stage *stage, const dc_entity *entities,
                                           dc_entity anchor, bool is_scene);

/** The linker of a live instance, anchored where its root is now. */
dc__instance_linker dc__instance_linker_at(const dc__stage *stage, const dc_entity *entities,
                                           bool is_scene);

#endif
