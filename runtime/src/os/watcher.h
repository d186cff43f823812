/* A thread that tells when a project on disk differs from what was last read, and has settled.
 * All of these functions belong to the thread that owns the world. */
#ifndef DIECAST_OS_WATCHER_H
#define DIECAST_OS_WATCHER_H

#include "base/region.h"
#include "os/file_system.h"
#include "os/inventory.h"

typedef struct dc__watcher dc__watcher;

/** Release its region when done with it. */
typedef struct dc__file_changes {
    dc__region *region;
    dc__paths paths;
    bool everything; /**< files or folders are gone, so read the whole project instead */
} dc__file_changes;

/** Null if there is no memory, thread or descriptor for it. Both arguments must outlive it. */
dc__watcher *dc__watcher_start(const dc_allocator *allocator, const dc__file_system *system);

/** Null is allowed. */
void dc__watcher_stop(dc__watcher *watcher);

/** Sets what to compare with, and drops changes that were not taken. It retains `owner`, which
 *  keeps the inventory alive. Until the first call, nothing is watched. */
void dc__watcher_set_baseline(dc__watcher *watcher, const dc__inventory *baseline,
                              dc__region *owner);

/** Null, at the cost of one load, if there are none. They come again until the baseline has them.
 */
dc__file_changes *dc__watcher_take(dc__watcher *watcher);

#endif
