/* The life of a schedule: from plan to plan, and from tick to tick. */
#include "schedule/schedule.h"

#include "base/scope.h"
#include "schedule/languages.h"
#include "schedule/run.h"
#include "schedule/zone.h"

enum {
    MAX_THREADS = 256
};

struct dc__schedule {
    const dc_world_desc *desc;
    dc__registry host;
    dc__languages languages;
    dc__plugin_loader loader;
    dc__queue queue;
    dc__runner runner;
    dc__schedule_plan *plan; /**< null until the first commit */
    bool busy;
};

dc__schedule *dc__schedule_create(dc_world *world, const dc_world_desc *desc, dc__stage *stage) {
    dc__schedule *schedule = dc__alloc(&desc->allocator, sizeof *schedule);
    if (!schedule) {
        return NULL;
    }
    const uint32_t wanted = desc->threads ? desc->threads : dc__core_count();
    const uint32_t threads = wanted < MAX_THREADS ? wanted : MAX_THREADS;
    *schedule = (dc__schedule){
        .desc = desc,
        .host = {.allocator = &desc->allocator},
        .loader = {world, desc, dc__stage_store(stage)},
        .runner = {world, &desc->allocator, &desc->hooks, dc__stage_store(stage), &schedule->queue,
                   threads},
    };
    if (!dc__queue_init(&schedule->queue, desc, stage, threads)) {
        dc__schedule_free(schedule);
        return NULL;
    }
    return schedule;
}

void dc__schedule_free(dc__schedule *schedule) {
    if (!schedule) {
        return;
    }
    dc__schedule_retire(schedule, NULL);
    schedule->busy = true; /* for the log, which hears the last counts */
    dc__runner_free(&schedule->runner);
    dc__queue_free(&schedule->queue);
    if (schedule->plan) {
        dc__region_release(schedule->plan->region);
    }
    dc__registry_free(&schedule->host);
    dc__languages_free(&schedule->languages, &schedule->desc->allocator);
    dc__free(&schedule->desc->allocator, schedule);
}

bool dc__schedule_is_busy(const dc__schedule *schedule) {
    return schedule->busy || schedule->loader.loading;
}

bool dc__schedule_is_loading(const dc__schedule *schedule) {
    return schedule->loader.loading != NULL;
}

dc_status dc__schedule_add_language(dc__schedule *schedule, const dc_language_desc *desc) {
    return dc__languages_add(&schedule->languages, &schedule->desc->allocator, desc);
}

dc__registry *dc__schedule_registry(dc__schedule *schedule) {
    if (schedule->loader.loading) {
        return schedule->loader.loading;
    }
    return schedule->busy ? NULL : &schedule->host;
}

dc_commands *dc__schedule_commands(dc__schedule *schedule) {
    return &schedule->queue.main;
}

const dc_system_info *dc__schedule_system(const dc__schedule *schedule, size_t index) {
    const dc__schedule_plan *plan = schedule->plan;
    return plan && index < plan->entry_count ? &plan->entries[index].info : NULL;
}

const dc_type *dc__schedule_parameters(const dc__schedule *schedule, size_t index) {
    const dc__system *system = schedule->plan->entries[index].system;
    return system && system->params ? system->params->type : NULL;
}

/* Reloading */

dc__schedule_plan *dc__schedule_prepare(dc__scope *scope, dc__schedule *schedule,
                                        const dc__project *project, bool afresh) {
    const dc__plugins committed =
        schedule->plan && !afresh ? schedule->plan->plugins : (dc__plugins){0};
    const dc__code_request code = {&schedule->languages, &schedule->loader, project,
                                   &schedule->host, committed};
    const dc__plugins plugins = dc__languages_load(
        scope, &code, dc__plugins_load(scope, &schedule->loader, project->files, committed));
    dc__schedule_plan *plan =
        dc__plan_new(scope, project, schedule->runner.store, &schedule->host, plugins);
    plan->starts_afresh = afresh;
    if (!dc__runner_reserve(&schedule->runner, plan->most_queries)) {
        dc__scope_abandon(scope, DC_OUT_OF_MEMORY);
    }
    return plan;
}

/* The entry that carries on an earlier plan's, or null. */
static dc__system_entry *successor(const dc__schedule_plan *plan, const dc__system_entry *entry) {
    const dc__map_entry *found = plan && !plan->starts_afresh
                                     ? dc__map_find_text(&plan->entries_by_name, entry->info.name)
                                     : NULL;
    dc__system_entry *next = found ? found->pointer : NULL;
    return next && next->info.enabled && next->system == entry->system ? next : NULL;
}

bool dc__schedule_retire(dc__schedule *schedule, dc__schedule_plan *plan) {
    const dc__schedule_plan *old = schedule->plan;
    bool any = false;
    schedule->busy = true;
    for (uint32_t i = old ? old->entry_count : 0; i-- > 0;) {
        if (old->entries[i].started && !successor(plan, &old->entries[i])) {
            dc__runner_stop(&schedule->runner, old, &old->entries[i]);
            any = true;
        }
    }
    schedule->busy = false;
    return any;
}

/* A system whose query, parameters or layouts may be new must look at every chunk again. */
static void hand_over(const dc__schedule_plan *old, const dc__schedule_plan *plan) {
    const bool keeps_marks = plan->manifest == old->manifest && plan->schemas == old->schemas;
    for (uint32_t i = 0; i < old->entry_count; i++) {
        const dc__system_entry *entry = &old->entries[i];
        dc__system_entry *next = entry->started ? successor(plan, entry) : NULL;
        if (next) {
            next->started = true;
            next->state = entry->state;
            next->mark = keeps_marks ? entry->mark : 0;
            next->offered_turns = entry->offered_turns;
            next->waited = entry->waited;
            next->work_seconds = entry->work_seconds;
            next->info.runs = entry->info.runs;
            next->info.seconds = entry->info.seconds;
            next->info.total_seconds = entry->info.total_seconds;
        }
    }
}

static void start_systems(dc__schedule *schedule) {
    const dc__schedule_plan *plan = schedule->plan;
    for (uint32_t i = 0; i < plan->entry_count; i++) {
        dc__system_entry *entry = &plan->entries[i];
        if (entry->system && entry->info.enabled && !entry->started) {
            dc__runner_start(&schedule->runner, plan, entry);
        }
    }
}

void dc__schedule_commit(dc__schedule *schedule, dc__schedule_plan *plan) {
    dc__schedule_plan *old = schedule->plan;
    dc__region_retain(plan->region);
    schedule->plan = plan;
    schedule->loader.is_behind = false;
    if (old) {
        hand_over(old, plan);
    }
    schedule->busy = true;
    dc__error_log_settle(&schedule->queue.log);
    if (!schedule->desc->definitions_only) {
        start_systems(schedule);
    }
    (void)dc__queue_flush(&schedule->queue);
    schedule->busy = false;
    /* Only now, since the commands just played may have held values of the old plan's types. */
    if (old) {
        dc__region_release(old->region);
    }
}

/* Running */

static bool is_blocked(const dc__schedule *schedule) {
    return dc__schedule_is_busy(schedule) || dc__store_is_locked(schedule->runner.store);
}

static dc_status first_failure(dc_status first, dc_status second) {
    return first != DC_OK ? first : second;
}

dc_status dc__schedule_flush(dc__schedule *schedule) {
    if (is_blocked(schedule)) {
        return DC_WORLD_BUSY;
    }
    schedule->busy = true;
    const dc_status status = dc__queue_flush(&schedule->queue);
    schedule->busy = false;
    return status;
}

/* A system's own account comes before the scheduler's. */
static dc_status report_failure(dc__schedule *schedule, dc_status status) {
    dc__failure *failure = &schedule->runner.failure;
    if (atomic_load(&failure->status) != DC_OK) {
        return dc__stage_fail(schedule->queue.stage,
                              (dc_status)atomic_exchange(&failure->status, DC_OK), "%s",
                              failure->reason);
    }
    if (status == DC_OK) {
        return DC_OK;
    }
    const char *reason = status == DC_LIMIT_EXCEEDED ? "the world is full" : dc_status_name(status);
    return dc__stage_fail(schedule->queue.stage, status, "%s", reason);
}

bool dc__schedule_run_error(const dc__schedule *schedule, size_t index, dc_run_error *out) {
    return dc__error_log_read(&schedule->queue.log, index, out);
}

static void begin_running(dc__schedule *schedule, uint64_t tick) {
    schedule->busy = true;
    if (schedule->desc->definitions_only) {
        start_systems(schedule);
    }
    schedule->runner.tick = tick;
    schedule->queue.log.tick = tick;
}

static dc_status end_running(dc__schedule *schedule, dc_status status) {
    schedule->runner.tick = 0;
    schedule->busy = false;
    status = report_failure(schedule, status);
    if (status != DC_OK) {
        dc__error_log_fail(&schedule->queue.log, status, dc__stage_error(schedule->queue.stage));
    }
    return status;
}

static dc_status play_back(dc__schedule *schedule) {
    const uint64_t zone = dc__zone_begin(&schedule->desc->hooks, "playback");
    const dc_status status = dc__queue_flush(&schedule->queue);
    dc__zone_end(&schedule->desc->hooks, zone);
    return status;
}

/* Runs the groups that are manual, or those that are not, on the tick's clock. */
static dc_status tick_groups(dc__schedule *schedule, bool manual) {
    const dc__schedule_plan *plan = schedule->plan;
    dc_status status = DC_OK;
    uint32_t next = 0;
    for (uint32_t group = 0; group < plan->manifest->groups.count; group++) {
        const bool runs = dc__manifest_is_manual(plan->manifest, group) == manual;
        for (; next < plan->entry_count && plan->entries[next].group == group; next++) {
            dc__system_entry *entry = &plan->entries[next];
            if (runs && entry->started && (schedule->runner.tick - 1) % entry->info.every == 0) {
                status = first_failure(status,
                                       dc__runner_run(&schedule->runner, plan, entry, entry->dt));
            }
        }
        status = first_failure(status, runs ? play_back(schedule) : DC_OK);
    }
    return status;
}

dc_status dc__schedule_step(dc__schedule *schedule, uint64_t tick) {
    begin_running(schedule, tick);
    dc_status status = tick_groups(schedule, false);
    if (schedule->desc->steps_manual_groups) {
        status = first_failure(status, tick_groups(schedule, true));
    }
    dc__error_log_tick(&schedule->queue.log, tick);
    return end_running(schedule, status);
}

dc_status dc__schedule_run_group(dc__schedule *schedule, uint64_t tick, const char *name,
                                 float dt) {
    const dc__schedule_plan *plan = schedule->plan;
    if (!dc__name_list_has(plan->manifest->manual_groups, name)) {
        return dc__stage_fail(schedule->queue.stage, DC_UNKNOWN_GROUP,
                              "the manifest has no manual group \"%s\"", name);
    }
    begin_running(schedule, tick);
    dc_status status = DC_OK;
    for (uint32_t i = 0; i < plan->entry_count; i++) {
        dc__system_entry *entry = &plan->entries[i];
        if (!entry->started || strcmp(entry->info.group, name) != 0) {
            continue;
        }
        entry->waited += dt;
        if (entry->offered_turns++ % entry->info.every == 0) {
            status = first_failure(status,
                                   dc__runner_run(&schedule->runner, plan, entry, entry->waited));
            entry->waited = 0;
        }
    }
    return end_running(schedule, first_failure(status, play_back(schedule)));
}
