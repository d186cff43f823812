/* The one transaction behind a first load, a reload and a restore. */
#include "world/reload.h"

#include "os/clock.h"
#include "spawn/validate.h"
#include "store/notify.h"
#include "store/tree.h"

#include <assert.h>
#include <stdio.h>

typedef struct transaction {
    dc_world *world;
    const dc_reload_desc *desc;
    dc__save *save;
    dc__schedule_plan *systems;
    dc__reload_plan *plan;
    dc_report *report;
} transaction;

static dc__files *read_files(dc__scope *scope, const transaction *work) {
    const dc_world *world = work->world;
    const dc__project *project = world->stage->project;
    const dc__files_request request = {
        .system = &world->file_system,
        .committed = project ? project->files : NULL,
        .latest = world->latest_files,
        .paths = work->desc->paths,
        .path_count = work->desc->path_count,
    };
    return dc__files_read(scope, &request);
}

static const dc__project *load_project(dc__scope *scope, const transaction *work,
                                       dc__files *files) {
    const dc_world *world = work->world;
    const dc__scene_options scene_options = dc__world_scene_options(
        world, work->save ? &work->save->scene_options : &world->saved_scene_options);
    const dc__project_request request = {
        .previous = world->stage->project,
        .files = files,
        .limits = world->desc.limits,
        .scene = scene_options.scene,
        .seed = scene_options.seed,
        .mentioned = work->save ? work->save->prefabs : (dc__name_list){0},
    };
    return dc__project_load(scope, &request);
}

static void prepare(dc__scope *scope, void *context) {
    transaction *work = context;
    dc_world *world = work->world;
    dc__files *files = read_files(scope, work);
    const dc__project *project =
        files->manifest->unusable ? NULL : load_project(scope, work, files);
    if (project) {
        work->systems = dc__schedule_prepare(scope, world->schedule, project, work->desc->paths,
                                             work->desc->path_count);
    }
    if (project && !scope->diagnostics.errors) {
        dc__stage *stage =
            work->save ? dc__save_restore(scope, work->save, project, world->stage) : world->stage;
        work->plan = dc__reload_prepare(
            scope, stage, project,
            (dc__reload_options){work->save != NULL, world->desc.definitions_only});
    }
    work->report =
        dc__report_new(scope, scope->diagnostics.raised.count ? dc__files_sources(scope, files)
                                                              : (dc__source_list){0});
    dc__files_report_changes(scope, world->stage->project ? world->stage->project->files : NULL,
                             files, work->report);
    work->report->summary.prefabs = project ? project->resolved_count : 0;
    if (work->plan) {
        dc__reload_publish(work->plan, work->report);
    }
    if (!work->desc->dry_run) {
        dc__region_retain(files->region);
        dc__region_release(world->latest_files ? world->latest_files->region : NULL);
        world->latest_files = files;
    }
}

/* To observers, a restore destroys every entity and creates every other. */
static void switch_stage(dc_world *world, const dc__save *save) {
    dc__store *store = world->store;
    const dc_entity none = {0};
    for (dc_entity at = dc__notify_wanted(store) ? dc__store_next_entity(store, none) : none;
         at.bits; at = dc__store_next_entity(store, at)) {
        if (!dc__tree_parent(store, at).bits) {
            dc__notify_destroyed(store, at);
        }
    }
    /* What they deferred is about the old entities, whose ids may mean others in a moment. */
    dc__schedule_flush(world->schedule);
    dc__stage_exchange(world->stage, save->stage);
    world->tick = save->tick;
    dc__region_retain(save->scene_options.region);
    dc__region_release(world->saved_scene_options.region);
    world->saved_scene_options = save->scene_options;
    for (dc_entity at = dc__notify_wanted(store) ? dc__store_next_entity(store, none) : none;
         at.bits; at = dc__store_next_entity(store, at)) {
        dc__notify_created(store, at);
    }
}

static void commit(const transaction *work) {
    dc_world *world = work->world;
    dc__schedule_retire(world->schedule, work->systems);
    dc__reload_finish(work->plan, work->report, false);
    if (work->save) {
        switch_stage(world, work->save);
    }
    dc__schedule_commit(world->schedule, work->systems);
}

dc_status dc__world_deliver(dc_world *world, dc_status status, dc_report *report, dc_report **out) {
    if (!report) {
        return dc__world_fail(world, status, "%s", dc_status_name(status));
    }
    status = dc__report_status(report);
    for (uint32_t i = report->diagnostics.count; i-- > 0;) {
        if (report->diagnostics.items[i].severity == DC_SEVERITY_ERROR &&
            report->diagnostics.items[i].code == status) {
            dc__world_fail(world, status, "%s", report->diagnostics.items[i].message);
        }
    }
    if (out) {
        dc__region_retain(report->region);
        *out = report;
    }
    for (uint32_t i = 0; !out && world->desc.log && i < report->diagnostics.count; i++) {
        world->desc.log(world->desc.log_user, &report->diagnostics.items[i]);
    }
    return status;
}

/* Debug and sanitizer builds walk the whole world after each transaction, good or not. */
static void validate(const dc_world *world) {
#ifndef NDEBUG
    const char *broken = dc__stage_validate(world->stage);
    if (broken) {
        (void)fprintf(stderr, "diecast: this no longer holds: %s\n", broken);
    }
    assert(!broken);
#endif
    (void)world;
}

void dc__world_close_transaction(const dc_world *world, dc__scope *scope, double start,
                                 dc_report **report) {
    dc__scope_close(scope);
    if (report && *report) {
        (*report)->summary.seconds = dc__clock_seconds() - start;
    }
    validate(world);
}

dc_status dc__world_transact(dc_world *world, dc__scope *scope, const dc_reload_desc *desc,
                             dc__save *save, dc_report **report) {
    transaction work = {world, desc, save};
    if (!desc->dry_run) {
        dc__schedule_flush(world->schedule);
    }
    const dc_status status = dc__scope_try(scope, prepare, &work);
    if (status != DC_OK) {
        return status;
    }
    if (work.plan && desc->dry_run) {
        dc__reload_finish(work.plan, work.report, true);
    } else if (work.plan) {
        commit(&work);
    }
    if (!desc->dry_run) {
        dc__world_refresh_watch(world);
    }
    *report = work.report;
    return DC_OK;
}

dc_status dc_world_reload(dc_world *world, const dc_reload_desc *desc, dc_report **report) {
    dc_reload_desc ours;
    if (report) {
        *report = NULL;
    }
    if (!world || !dc__desc_read(&ours, sizeof ours, desc) ||
        (ours.path_count > 0 && !ours.paths)) {
        return DC_INVALID_ARGUMENT;
    }
    if (dc__world_is_busy(world)) {
        return DC_WORLD_BUSY;
    }
    const double start = dc__clock_seconds();

    dc__scope scope;
    dc__scope_open(&scope, &world->desc.allocator);
    dc_report *made = NULL;
    dc_status status = dc__world_transact(world, &scope, &ours, NULL, &made);
    status = dc__world_deliver(world, status, made, report);
    dc__world_close_transaction(world, &scope, start, report);
    return status;
}
