/* A plan for one entity, under the definitions that the stage has. */
#ifndef DIECAST_RELOAD_ALONE_H
#define DIECAST_RELOAD_ALONE_H

#include "reload/plan.h"

/** An empty plan in the scope's arena, whose transitions follow the rules of a switch. */
dc__reload_plan *dc__alone_open(dc__scope *scope, dc__stage *stage);

/** Fills in the plan's runs, reassignments, parents and destroys. */
typedef void dc__alone_fn(dc__reload_plan *plan, void *context);

/** Has a plan filled in, and then completes and commits it; or else fails as dc__stage_try does.
 *  The entity must be alive, and the store not locked. */
dc_status dc__alone_run(dc__stage *stage, dc__alone_fn *fill, void *context);

/** Reports DC_UNKNOWN_PREFAB for an entity that follows no definition, and abandons the task. */
_Noreturn void dc__alone_refuse_orphan(const dc__reload_plan *plan);

#endif
