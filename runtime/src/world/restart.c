/* A restart: the restore of a save with nothing in it, under the definitions that are loaded. */
#include "base/scope.h"
#include "os/clock.h"
#include "world/reload.h"

typedef struct restart_job {
    const dc_world *world;
    dc_restart_desc desc;
    dc__save save;
    dc_report *report;
} restart_job;

static void copy_options(dc__scope *scope, void *context) {
    restart_job *job = context;
    const dc_restart_desc *desc = &job->desc;
    const dc_world_desc *own = &job->world->desc;
    dc__region *region = dc__region_new(scope);
    job->save.scene_options = (dc__scene_options){
        region, desc->scene ? dc__arena_strdup(&region->arena, desc->scene) : own->scene,
        desc->seed ? dc__arena_copy(&region->arena, desc->seed, sizeof *desc->seed) : own->seed};
}

static void report_no_project(dc__scope *scope, void *context) {
    dc__error(scope, DC_NO_PROJECT, NULL, "no project is loaded");
    ((restart_job *)context)->report =
        dc__report_of(scope, scope->diagnostics.raised, (dc__source_list){0});
}

static dc_status restart(dc_world *world, dc__candidate *candidate, restart_job *job) {
    dc_status status = dc__scope_try(&candidate->scope, copy_options, job);
    if (status == DC_OK) {
        status = dc__candidate_compile(
            candidate,
            &(dc__compile_request){.options = job->save.scene_options, .restarting = true});
    }
    if (status == DC_OK) {
        job->report = candidate->report;
        status = dc__world_apply(world, candidate, false, &job->save);
    }
    return status;
}

dc_status dc_world_restart(dc_world *world, const dc_restart_desc *desc, dc_report **report) {
    restart_job job = {world};
    if (report) {
        *report = NULL;
    }
    if (!world || !dc__desc_read(&job.desc, sizeof job.desc, desc)) {
        return DC_INVALID_ARGUMENT;
    }
    if (dc__world_is_busy(world)) {
        return DC_WORLD_BUSY;
    }
    const double start = dc__clock_seconds();
    dc__schedule_flush(world->schedule);
    const dc__baseline baseline = dc__world_baseline(world);
    dc__candidate candidate;
    dc__candidate_open(&candidate, &world->desc.allocator, &baseline);
    dc_status status = baseline.project ? restart(world, &candidate, &job)
                                        : dc__scope_try(&candidate.scope, report_no_project, &job);
    status = dc__world_deliver(world, status, job.report, start, report);
    dc__candidate_close(&candidate);
    return status;
}
