/* Replacing a file, so that a failure or a crash leaves the old contents or the new. */
#ifndef DIECAST_OS_OUTPUT_H
#define DIECAST_OS_OUTPUT_H

#include "base/map.h"

/** As dc__output_open, a write and dc__output_close. Returns null, or the reason for a failure. */
const char *dc__file_write_atomic(dc__scope *scope, const char *path, const char *bytes,
                                  size_t length);

/** New contents that are safely on the disk, and wait to be renamed. */
typedef struct dc__staged_file {
    const char *temporary;
    const char *path; /**< past any links */
    const char *folder;
} dc__staged_file;

/** The first half of dc__file_write_atomic. `swept` starts empty, and is shared among calls so that
 *  each folder is searched for stale files once. */
const char *dc__file_stage(dc__scope *scope, const char *path, const char *bytes, size_t length,
                           dc__map *swept, dc__staged_file *out);

/** Makes a rename last. Some file systems cannot, and the file is whole either way. */
void dc__folder_sync(const char *path);

#endif
