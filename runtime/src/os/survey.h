/* One look at a project on disk, as the watcher takes it: hashes of the files, and nothing parsed.
 */
#ifndef DIECAST_OS_SURVEY_H
#define DIECAST_OS_SURVEY_H

#include "base/map.h"
#include "base/unit.h"
#include "os/file_system.h"
#include "os/inventory.h"

/** Its unit owns all of it. */
typedef struct dc__survey {
    dc__unit *unit;
    dc__inventory inventory;
    dc__paths folders; /**< where a change would show, as paths on disk; some may not exist */
    dc__map sightings; /**< what spares the next survey from reading each file again */
} dc__survey;

/** Searches the tops, and looks at the `sought` files. `previous` may be null. */
dc__survey *dc__survey_take(dc__scope *scope, const dc__file_system *system, const dc__paths *tops,
                            const dc__paths *sought, const dc__survey *previous);

#endif
