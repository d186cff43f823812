/* Keeps a mod to its own folder and the project's. Paths are normalised, from the project's. */
#ifndef DIECAST_OS_CONFINE_H
#define DIECAST_OS_CONFINE_H

#include "os/path.h"

#define DC__OUT_OF_BOUNDS "leads out of the mod's folder and the project's"

typedef struct dc__bounds {
    const char *root; /**< the project's folder on disk; null for a host's own files */
    dc__paths mods;   /**< their folders, sorted */
} dc__bounds;

/** The innermost of the mods' folders that a path is spelt to lie in, or null. */
const char *dc__mod_around(dc__bounds bounds, const char *path);

/** Whether a path in a mod's folder follows a link out of both that folder and the project's. */
bool dc__path_escapes(dc__arena *arena, dc__bounds bounds, const char *path);

/** The project's own spelling of a path that a mod names; null if the mod may not read there. */
const char *dc__path_confine(dc__arena *arena, dc__bounds bounds, const char *mod,
                             const char *path);

/** A folder's absolute path as seen from the project's folder. Any other path stays as it is. */
const char *dc__path_from_project(dc__arena *arena, dc__bounds bounds, const char *path);

#endif
