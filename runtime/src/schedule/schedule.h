/* Systems, plugins and ticks, as the world drives them. */
#ifndef DIECAST_SCHEDULE_SCHEDULE_H
#define DIECAST_SCHEDULE_SCHEDULE_H

#include "diecast/language.h"
#include "schedule/plan.h"

typedef struct dc__schedule dc__schedule;

/** Everything is borrowed for the schedule's life. `desc` has its defaults filled in, but for
 * `threads`. */
dc__schedule *dc__schedule_create(dc_world *world, const dc_world_desc *desc, dc__stage *stage);

/** Runs the stop hooks, so the stage must still be there. Null is allowed. */
void dc__schedule_free(dc__schedule *schedule);

/** Loads changed plugins, and orders and binds the manifest's systems against a project that may
 * have errors; reports each problem. The plan is dropped with the scope unless it is committed.
 * One that starts `afresh` carries on no plugin and no system. */
dc__schedule_plan *dc__schedule_prepare(dc__scope *scope, dc__schedule *schedule,
                                        const dc__project *project, bool afresh);

/** Before the stage changes: runs the stop hooks of the systems that the plan ends or replaces.
 *  Returns whether there were any such systems. */
bool dc__schedule_retire(dc__schedule *schedule, dc__schedule_plan *plan);

/** After the stage has changed: switches to the plan, runs start hooks, and plays back what they
 * and the observers deferred. Cannot fail. */
void dc__schedule_commit(dc__schedule *schedule, dc__schedule_plan *plan);

/** Plays back the commands that are waiting. A reload does so first, since they hold stored values.
 */
dc_status dc__schedule_flush(dc__schedule *schedule);

/** Runs tick number `tick`, counted from 1, to its end, whatever the result. A plan has been
 *  committed, and the world is not busy. */
dc_status dc__schedule_step(dc__schedule *schedule, uint64_t tick);

/** Likewise, as dc_world_run_group after that tick. */
dc_status dc__schedule_run_group(dc__schedule *schedule, uint64_t tick, const char *name, float dt);

/** True inside a tick, a playback or a hook, when the world must not be reloaded or stepped. */
bool dc__schedule_is_busy(const dc__schedule *schedule);

/** True while a plugin or a language registers. */
bool dc__schedule_is_loading(const dc__schedule *schedule);

/** As dc_language_register. */
dc_status dc__schedule_add_language(dc__schedule *schedule, const dc_language_desc *desc);

/** Where a registration goes: to the plugin that is loading, or else to the host. Null if busy. */
dc__registry *dc__schedule_registry(dc__schedule *schedule);

/** As dc_world_commands. */
dc_commands *dc__schedule_commands(dc__schedule *schedule);

/** As dc_world_system. */
const dc_system_info *dc__schedule_system(const dc__schedule *schedule, size_t index);

/** The type of that system's `params`; null if it takes none, or is unknown. */
const dc_type *dc__schedule_parameters(const dc__schedule *schedule, size_t index);

/** As dc_world_run_error. */
bool dc__schedule_run_error(const dc__schedule *schedule, size_t index, dc_run_error *out);

#endif
