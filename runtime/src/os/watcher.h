/* A thread that tells when a project on disk differs from what was last read, and has settled.
 * All of these functions belong to the thread that owns the world. */
#ifndef DIECAST_OS_WATCHER_H
#define DIECAST_OS_WATCHER_H

#include "base/region.h"
#include "os/file_system.h"
#include "os/inventory.h"

typedef struct dc__watcher dc__watcher;

typedef struct dc__file_changes {
    dc__paths paths; /**< none if the project is as the baseline has it again */
    bool everything; /**< files or folders are gone, so read the whole project instead */
} dc__file_changes;

/** Called on the watcher's thread, once for each state of the files and each baseline. False asks
 *  to be told again. */
typedef bool dc__changes_fn(void *user, const dc__file_changes *changes);

#ifdef DIECAST_WITHOUT_WATCHER

/* None ever starts. */
#define dc__watcher_start(allocator, system, tell, user) ((void)(tell), NULL)
#define dc__watcher_stop(watcher) (void)(watcher)
#define dc__watcher_set_baseline(watcher, baseline, owner) (void)(baseline)

#else

/** Null if there is no memory, thread or descriptor for it. The arguments must outlive it. */
dc__watcher *dc__watcher_start(const dc_allocator *allocator, const dc__file_system *system,
                               dc__changes_fn *tell, void *user);

/** Null is allowed. */
void dc__watcher_stop(dc__watcher *watcher);

/** Sets what to compare with. It retains `owner`, which
 *  keeps the inventory alive. Until the first call, nothing is watched. */
void dc__watcher_set_baseline(dc__watcher *watcher, const dc__inventory *baseline,
                              dc__region *owner);

#endif

#endif
