/* The transaction that world/reload.c runs, as a restore needs it. */
#ifndef DIECAST_WORLD_RELOAD_H
#define DIECAST_WORLD_RELOAD_H

#include "reload/reload.h"
#include "world/world.h"

/** Reads the project and applies it, to the world or to a save that then replaces the world.
 *  `*report` belongs to the scope, and is set unless the task was abandoned with the result. */
dc_status dc__world_transact(dc_world *world, dc__scope *scope, const dc_reload_desc *desc,
                             dc__save *save, dc_report **report);

/** Gives a report to the caller, or else its diagnostics to the log. Returns its first error's
 * code. Without a report, it returns `status`. */
dc_status dc__world_deliver(dc_world *world, dc_status status, dc_report *report, dc_report **out);

/** Closes the scope, and times the report, if the caller got one, from `start`. */
void dc__world_close_transaction(const dc_world *world, dc__scope *scope, double start,
                                 dc_report **report);

#endif
