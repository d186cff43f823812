/* Which of a project's files a caller means by the paths of a dc_reload_desc. */
#ifndef DIECAST_PROJECT_NAMED_PATHS_H
#define DIECAST_PROJECT_NAMED_PATHS_H

#include "os/file_system.h"
#include "os/inventory.h"

/** Set all but the last two members, and zero those. */
typedef struct dc__path_matcher {
    dc__arena *arena;
    const dc__file_system *system;
    const dc__inventory *committed;
    const dc__inventory *latest; /**< or null */
    dc__scan scan;               /**< of the committed folders, as they are now */
    bool has_scan;               /**< they are listed only for a path that is not known yet */
} dc__path_matcher;

/** The project's own path for a file that it has, had or is about to gain. The caller's path starts
 *  in the project's folder, or with it. Null if it names no such file, and so might mean any. */
const char *dc__path_match(dc__path_matcher *matcher, const char *path);

#endif
