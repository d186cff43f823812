/* Paths as text, with "/" between their parts. On Windows they may come with "\" too. */
#ifndef DIECAST_OS_PATH_H
#define DIECAST_OS_PATH_H

#include "base/arena.h"

typedef DC__LIST(const char *) dc__paths;

/** How much of a path names a root, such as "/", or on Windows "C:/" and "//server/share/". It is
 *  zero for a path that starts at the current folder. */
size_t dc__path_root_length(const char *path);

/** Whether nothing follows the root, so that the path is its own parent. */
static inline bool dc__path_is_root(const char *path) {
    return path[dc__path_root_length(path)] == '\0';
}

/** Drops empty parts and ".", and each ".." that follows a name, with that name. What is left of
 *  an empty path is ".". */
const char *dc__path_normalise(dc__arena *arena, const char *path);

/** A copy of `path` as seen from outside `folder`. An absolute path stays as it is. */
const char *dc__path_join(dc__arena *arena, const char *folder, const char *path);

/** The folder that holds a path. */
const char *dc__path_parent(dc__arena *arena, const char *path);

bool dc__path_is_absolute(const char *path);

/** The last part of a path. */
const char *dc__path_name(const char *path);

/** What follows a folder in a path: "" for the folder itself, null for a path elsewhere. Both are
 *  normalised. */
const char *dc__path_within(const char *folder, const char *path);

/** A JSON file's name, less its extension and a `.kind` before that, in any letter case. `kind` is
 * in lower case. */
const char *dc__path_stem(dc__arena *arena, const char *path, const char *kind);

/** Whether a path ends in .json or .jsonc, in any letter case. */
bool dc__path_is_json(const char *path);

/** Likewise for .lua. */
bool dc__path_is_lua(const char *path);

#endif
