/* Saves: a stage as versioned JSON, by names. docs/saves.md describes the format. */
#ifndef DIECAST_SAVE_SAVE_H
#define DIECAST_SAVE_SAVE_H

#include "spawn/stage.h"

enum {
    DC__SAVE_VERSION = 2, /**< the one that is written; every earlier one is read too */
    DC__SAVE_WRAPPING = 6 /**< the arrays and objects around an entity's component */
};

void dc__save_write(dc__scope *scope, dc__writer *writer, const dc__stage *stage, uint64_t tick,
                    dc__scene_options scene_options);

/** A save being read. It lasts as long as its scope. */
typedef struct dc__save {
    const dc__source *source; /**< null in a restart's, which has no entities and no scene yet */
    uint32_t version;
    uint64_t tick;
    dc__scene_options scene_options;
    dc__name_list prefabs; /**< every name that it may use */
    dc__stage *stage;      /**< set by dc__save_restore */
} dc__save;

/* Both report damage as DC_INVALID_SAVE, and abandon the task with that status. */

/** Reads what the project's load needs to know of a parsed save. */
dc__save dc__save_open(dc__scope *scope, const dc__source *source);

/** Builds a stage as it was saved, in its old types and under the project's ids, for a reload to
 * bring up to date. The scope frees it, with whatever it holds by then. `live` shares shapes with
 * it. */
dc__stage *dc__save_restore(dc__scope *scope, dc__save *save, const dc__project *project,
                            dc__stage *live);

#endif
