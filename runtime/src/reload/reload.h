/* Brings a stage to a new project: first all that can fail, and then all that changes anything. */
#ifndef DIECAST_RELOAD_RELOAD_H
#define DIECAST_RELOAD_RELOAD_H

#include "spawn/stage.h"

typedef struct dc__reload_plan dc__reload_plan;

typedef struct dc__reload_options {
    bool restoring; /**< the stage came from a save */
    bool without_scene;
} dc__reload_options;

/** The project must have no errors. This gives warnings only. The plan is dropped with the scope
 *  unless it is committed, and the stage's entities must not change in between. */
dc__reload_plan *dc__reload_prepare(dc__scope *scope, dc__stage *stage, const dc__project *project,
                                    dc__reload_options options);

/** Makes room in a report for what the plan changes. */
void dc__reload_publish(const dc__reload_plan *plan, dc_report *report);

/** Fills in the report's counts and, unless it is a dry run, commits. Cannot fail. */
void dc__reload_finish(dc__reload_plan *plan, dc_report *report, bool dry_run);

#endif
