/* Saving a world, and restoring it into today's prefabs and schemas. */
#ifndef DIECAST_SAVE_H
#define DIECAST_SAVE_H

#include "diecast/base.h"
#include "diecast/report.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Writes a save atomically: on failure (DC_INVALID_SAVE) or a crash, the old file is whole. */
DC_API dc_status dc_world_save(dc_world *world, const char *path);

/** As dc_world_save, to memory. */
DC_API dc_status dc_world_save_text(dc_world *world, dc_text *out);

/** Replaces the entities with a save's, then reloads, so that edits made since the save apply to
 *  whatever the player left untouched. No earlier reload is needed. A missing or damaged save is
 *  DC_INVALID_SAVE. Failure and `report` are as for dc_world_reload. */
DC_API dc_status dc_world_restore(dc_world *world, const char *path, dc_report **report);

/** As dc_world_restore, from memory. */
DC_API dc_status dc_world_restore_text(dc_world *world, const char *text, size_t length,
                                       dc_report **report);

#ifdef __cplusplus
}
#endif

#endif
