/* One look at a project on disk, as the watcher takes it: hashes of the files, and nothing parsed.
 */
#ifndef DIECAST_OS_SNAPSHOT_H
#define DIECAST_OS_SNAPSHOT_H

#include "base/map.h"
#include "base/region.h"
#include "os/file_system.h"
#include "os/inventory.h"

/** Its region owns all of it. */
typedef struct dc__snapshot {
    dc__region *region;
    dc__inventory inventory;
    dc__paths folders;   /**< where a change would show, as paths on disk; some may not exist */
    dc__map file_states; /**< what spares the next snapshot from reading each file again */
} dc__snapshot;

/** Searches the roots, and looks at the `sought` files and for the `assets`. `previous` may be
 *  null. */
dc__snapshot *dc__snapshot_take(dc__scope *scope, const dc__file_system *system,
                                dc__scan_roots roots, const dc__paths *sought,
                                const dc__paths *assets, const dc__snapshot *previous);

#endif
