/* Brings a stage to a candidate: first a plan, which may fail, and then its commit, which cannot.
 */
#ifndef DIECAST_RELOAD_RELOAD_H
#define DIECAST_RELOAD_RELOAD_H

#include "reload/candidate.h"

typedef struct dc__reload_plan dc__reload_plan;

/** Within a task of the candidate's scope, which must have no errors. It gives warnings, or
 * one error and abandons with DC_LIMIT_EXCEEDED if the entities would be too many. `*out` is set
 * before anything can fail, and must be closed. Until then only values may change. */
void dc__reload_prepare(dc__candidate *candidate, dc__stage *stage, bool without_scene,
                        dc__reload_plan **out);

/** Tells observers what is about to go, while the world is whole and in its old layouts. Returns
 *  whether they were told anything. */
bool dc__reload_notify_losses(const dc__reload_plan *plan);

/** Plans the values again, since callbacks have written some. If memory runs out, those that it has
 *  not reached keep their first plan. */
void dc__reload_refresh(dc__reload_plan *plan);

/** Fills in the report's counts and, unless it is a dry run, commits. Cannot fail. */
void dc__reload_finish(dc__reload_plan *plan, bool dry_run);

/** Gives back what a plan that was not committed took of the stage. Null is allowed. */
void dc__reload_close(const dc__reload_plan *plan);

#endif
