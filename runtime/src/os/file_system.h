/* A project's files, on disk or behind the host's callbacks. Paths are relative to the project. */
#ifndef DIECAST_OS_FILE_SYSTEM_H
#define DIECAST_OS_FILE_SYSTEM_H

#include "diecast/world.h"
#include "os/confine.h"
#include "os/overlay.h"

#define DC__MANIFEST_PATH "manifest.json"

/** Where a world's files come from. */
typedef struct dc__file_system {
    const char *root; /**< the project's folder, unless `host` has functions */
    dc_files host;
    dc_limits limits; /**< with defaults filled in */
    uint64_t (*identify_folder)(void *user, const char *path, bool *is_link); /**< or null */
    dc__paths added_mods;      /**< the descriptor's `mods` */
    dc__paths added_constants; /**< and its `constants` */
    dc__paths mods;            /**< in the copy that one load has: the mods' folders, sorted */
    dc__overlay overlay;       /**< comes before the files themselves */
} dc__file_system;

static inline dc__bounds dc__bounds_of(const dc__file_system *system) {
    return (dc__bounds){system->host.read ? NULL : system->root, system->mods};
}

typedef enum dc__search {
    DC__FIND_JSON,
    DC__FIND_LUA,
    DC__FIND_MOD /**< only whether the folder is there; no other search goes down into it */
} dc__search;

typedef struct dc__scan_root {
    const char *path;
    dc__search search;
} dc__scan_root;

typedef DC__LIST(dc__scan_root) dc__scan_roots;

/** A file or a folder, and which of the folders that were searched it lies in. */
typedef struct dc__scan_entry {
    const char *path;
    uint32_t root;
    const char *failure; /**< the reason why a folder could not be listed, or null */
} dc__scan_entry;

typedef struct dc__scan {
    DC__LIST(dc__scan_entry) files;   /**< sorted by path */
    DC__LIST(dc__scan_entry) folders; /**< all that were visited */
    bool *missing;                    /**< for each of the roots: there is no such folder */
    uint64_t outline;                 /**< a hash of `missing` and of the folders with a failure */
} dc__scan;

/** Reads a file within the size limit. Running out of memory abandons the task. */
dc__file_contents dc__file_system_read(dc__scope *scope, const dc__file_system *system,
                                       const char *path);

/** As dc__folder_list, for a folder of the project. */
const char *dc__file_system_list(dc__arena *arena, const dc__file_system *system, const char *path,
                                 dc__folder_entries *entries);

/** Finds the files in and below some folders, less hidden ones and manifests. Each search visits a
 *  folder once: as one of the roots if it is one, else by a path without links if it has one. */
dc__scan dc__file_system_scan(dc__arena *arena, const dc__file_system *system,
                              dc__scan_roots roots);

#endif
