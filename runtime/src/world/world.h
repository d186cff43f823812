/* What a dc_world is made of. */
#ifndef DIECAST_WORLD_WORLD_H
#define DIECAST_WORLD_WORLD_H

#include "diecast/world.h"
#include "save/save.h"
#include "schedule/schedule.h"

struct dc_world {
    dc__store *store; /**< the stage's */
    dc__stage *stage;
    dc__schedule *schedule;
    struct dc__background *background; /**< null until something is to be compiled there */
    struct dc__watcher *watcher;       /**< null unless it is watching */
    dc_world_desc desc; /**< with defaults filled in; it points to the copies below */
    char *project;
    char *scene;
    uint64_t seed;
    dc__scene_options scene_options; /**< the descriptor's until a restore or a restart; retained */
    dc__file_system file_system;
    const dc__files *latest_files; /**< what the last reload read, good or not; retained; or null */
    uint64_t tick;
};

/** Sets what dc_world_error says, and returns `status`. Ignored inside a tick, where threads race.
 */
dc_status dc__world_fail(dc_world *world, dc_status status, const char *format, ...)
    DC__PRINTF(3, 4);

/** Null if there is no such prefab now. */
const dc__prefab *dc__world_prefab(const dc_world *world, dc_prefab prefab);

/** Likewise, or the one that dc__prefab_preview gave. */
const dc__prefab *dc__world_previewed(const dc_world *world, dc_prefab prefab);

/** True inside a callback or an iteration, when the world cannot be stepped, reloaded or saved. */
bool dc__world_is_busy(const dc_world *world);

/** What the host chose comes before what a save was made under. */
static inline dc__scene_options dc__world_scene_options(const dc_world *world,
                                                        const dc__scene_options *saved) {
    return (dc__scene_options){saved->region, world->desc.scene ? world->desc.scene : saved->scene,
                               world->desc.seed ? world->desc.seed : saved->seed};
}

/** Called after each reload or restore, good or not: tells the other threads what the world has. */
void dc__world_share_baseline(dc_world *world);

/** Called by dc_world_destroy. */
void dc__world_stop_background(dc_world *world);

#endif
