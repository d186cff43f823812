/* Loading the manifest's plugins, and loading them again when they are rebuilt. */
#ifndef DIECAST_SCHEDULE_PLUGINS_H
#define DIECAST_SCHEDULE_PLUGINS_H

#include "diecast/world.h"
#include "project/files.h"
#include "schedule/registry.h"
#include "store/store.h"

/** One build of a plugin. Its code is unloaded with its region. */
typedef struct dc__plugin {
    dc__region *region;
    const char *path; /**< with its suffix; relative to the project unless it is absolute */
    uint64_t hash;    /**< of the file */
    dc__registry registry;
} dc__plugin;

typedef struct dc__listed_plugin {
    dc__name name; /**< as the manifest has it */
    const dc__plugin *plugin;
} dc__listed_plugin;

typedef struct dc__plugins {
    const dc__listed_plugin *items; /**< those that loaded */
    uint32_t count;
    bool is_complete; /**< plugins are on, and none failed */
} dc__plugins;

/** Set the first three fields, and zero the rest. */
typedef struct dc__plugin_loader {
    dc_world *world;
    const dc_world_desc *desc;
    dc__store *store;
    dc__registry *loading; /**< while a plugin's entry point runs, where it registers */
    bool is_behind;        /**< a change was seen that has not been committed: clear it then */
} dc__plugin_loader;

/** Keeps those of `committed` whose files are unchanged, and loads the others; each failure is
 *  DC_PLUGIN_ERROR. The result belongs to the scope. */
dc__plugins dc__plugins_load(dc__scope *scope, dc__plugin_loader *loader, const dc__files *files,
                             dc__plugins committed);

#endif
