/* Tells whether a project has a file of exactly some name. It goes by listings, so the answer is
 * the same on a disk that ignores letter case, and no file is read. */
#ifndef DIECAST_OS_FINDER_H
#define DIECAST_OS_FINDER_H

#include "base/scope.h"
#include "os/file_system.h"

/** Set the first two, and zero the rest. It lists each folder once, in the scope's arena. */
typedef struct dc__finder {
    dc__scope *scope;
    const dc__file_system *system;
    dc__map listings;
} dc__finder;

/** The path is normalised, and relative to the project. */
bool dc__finder_has(dc__finder *finder, const char *path);

/** A file that such a path may be a misspelling of, or null. */
const char *dc__finder_suggest(dc__finder *finder, const char *path);

#endif
