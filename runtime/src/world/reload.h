/* The transaction that world/reload.c runs, as a restore and a background reload need it. */
#ifndef DIECAST_WORLD_RELOAD_H
#define DIECAST_WORLD_RELOAD_H

#include "reload/reload.h"
#include "world/world.h"

/** What a compile for this world starts from. It is borrowed. */
dc__baseline dc__world_baseline(const dc_world *world);

/** Checks and copies a caller's descriptor, which may be null. */
bool dc__reload_desc_read(dc_reload_desc *ours, const dc_reload_desc *theirs);

/** Plans and commits a compiled candidate, once waiting commands are played back: to the world, or
 * to a save that then replaces the world. DC_OK, whatever the report says, unless a task is
 * abandoned. */
dc_status dc__world_apply(dc_world *world, dc__candidate *candidate, bool dry_run, dc__save *save);

/** Ends a transaction that began at the time `start`. It gives the report to the caller, or else
 * its diagnostics to the log, and returns its first error's code. Unless `status` is DC_OK, there
 * is no report and it returns that. */
dc_status dc__world_deliver(dc_world *world, dc_status status, dc_report *report, double start,
                            dc_report **out);

#endif
