/* Changing several files together: all of them, or none. */
#ifndef DIECAST_OS_REPLACE_H
#define DIECAST_OS_REPLACE_H

#include "base/scope.h"

typedef struct dc__replacement {
    const char *path;
    const char *new_path;  /**< null unless it moves */
    const char *old_bytes; /**< what it must still hold; null if it must not exist */
    size_t old_length;
    const char *bytes;
    size_t length;
} dc__replacement;

typedef struct dc__replace_failure {
    dc_status status; /**< DC_OK, DC_EDIT_CONFLICT or DC_UNWRITABLE_FILE */
    uint32_t index;
    const char *reason;
    bool is_partial; /**< a file that had been changed could not be put back */
} dc__replace_failure;

/** Every new text is safely on the disk before the first file changes, so a kill leaves each file
 *  whole. Links and permissions stay. Those who name the same `project` folder take turns. */
dc__replace_failure dc__files_replace(dc__scope *scope, const char *project,
                                      const dc__replacement *files, uint32_t count);

/** Whether two paths are one entry of a folder, as they can be where letter case does not count. */
bool dc__paths_name_one_entry(const char *a, const char *b);

#endif
