/* Text that a world reads in place of its files. Like all of tools/, this is for Diecast's own
 * command and inspector: it is not installed, and may change with any release. */
#ifndef DIECAST_TOOLS_UNSAVED_H
#define DIECAST_TOOLS_UNSAVED_H

#include "diecast/base.h"

/** From now on the file holds a copy of these bytes, whether it exists or not; null bytes mean that
 *  it is gone. `path` is relative to the project. Name it in the next reload's `paths`, and that
 *  reload looks at nothing else. DC_WORLD_BUSY for a world that compiles on another thread. */
DC_API dc_status dc__unsaved_put(dc_world *world, const char *path, const char *bytes,
                                 size_t length);

/** The file is the saved one again. */
DC_API dc_status dc__unsaved_drop(dc_world *world, const char *path);

#endif
