/* The one transaction behind a first load, a reload, a restore and a restart. */
#include "world/reload.h"

#include "os/clock.h"
#include "schedule/zone.h"
#include "spawn/validate.h"
#include "store/notify.h"
#include "store/query.h"
#include "store/tree.h"

#include <assert.h>
#include <stdio.h>

typedef struct transaction {
    dc_world *world;
    dc__candidate *candidate;
    dc__save *save;
    dc__scope systems_scope; /* apart, since it loads and unloads the host's code on this thread */
    dc__schedule_plan *systems;
    dc__reload_plan *plan;
} transaction;

dc__baseline dc__world_baseline(const dc_world *world) {
    return (dc__baseline){world->stage->project, world->latest_files, world->stage->layouts,
                          world->scene_options};
}

static void prepare_systems(dc__scope *scope, void *context) {
    transaction *work = context;
    const dc__candidate *candidate = work->candidate;
    work->systems = dc__schedule_prepare(scope, work->world->schedule, candidate->project,
                                         candidate->request.restarting);
}

static void plan_entities(dc__scope *scope, void *context) {
    transaction *work = context;
    const dc_world *world = work->world;
    dc__stage *stage =
        work->save ? dc__save_restore(scope, work->save, work->candidate->project, world->stage)
                   : world->stage;
    const bool without_scene = world->desc.definitions_only && !work->candidate->request.restarting;
    dc__reload_prepare(work->candidate, stage, without_scene, &work->plan);
}

static void prepare(dc__scope *scope, void *context) {
    transaction *work = context;
    dc__candidate *candidate = work->candidate;
    if (candidate->project) {
        dc__scope_require_ok(scope, dc__scope_try(&work->systems_scope, prepare_systems, work));
    }
    if (candidate->project && !scope->diagnostics.errors &&
        !work->systems_scope.diagnostics.errors) {
        const dc_status status = dc__scope_try(scope, plan_entities, work);
        if (status != DC_OUT_OF_MEMORY && scope->diagnostics.errors) {
            dc__reload_close(work->plan);
            work->plan = NULL;
        } else {
            dc__scope_require_ok(scope, status);
        }
    }
    dc__candidate_report(candidate, work->systems_scope.diagnostics.raised);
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
    dc__region_release(world->scene_options.region);
    world->scene_options = save->scene_options;
    for (dc_entity at = dc__notify_wanted(store) ? dc__store_next_entity(store, none) : none;
         at.bits; at = dc__store_next_entity(store, at)) {
        dc__notify_created(store, at);
    }
}

static void report_late_warnings(dc__scope *scope, void *candidate) {
    (void)scope;
    dc__candidate_report(candidate, (dc__diagnostic_list){0});
}

/* Stop hooks and observers run on the old world, and what they write there must come along. */
static void commit(const transaction *work) {
    dc_world *world = work->world;
    const uint64_t mark = dc__query_mark(world->store);
    const bool has_stopped = dc__schedule_retire(world->schedule, work->systems);
    if (work->candidate->request.restarting) {
        dc__observers_remove_systems(world->store);
        world->desc.definitions_only = false;
    }
    const bool has_notified = dc__reload_notify_losses(work->plan);
    if ((has_stopped || has_notified) && !work->save &&
        dc__store_written_since(world->store, mark)) {
        dc__reload_refresh(work->plan);
        (void)dc__scope_try(&work->candidate->scope, report_late_warnings, work->candidate);
    }
    dc__reload_finish(work->plan, false);
    if (work->save) {
        switch_stage(world, work->save);
    }
    dc__schedule_commit(world->schedule, work->systems);
}

static void remember_files(dc_world *world, const dc__files *files) {
    dc__region_retain(files->region);
    dc__region_release(world->latest_files ? world->latest_files->region : NULL);
    world->latest_files = files;
    dc__world_share_baseline(world);
}

dc_status dc__world_apply(dc_world *world, dc__candidate *candidate, bool dry_run, dc__save *save) {
    const uint64_t zone = dc__zone_begin(&world->desc.hooks, "reload");
    transaction work = {world, candidate, save};
    dc__scope_open(&work.systems_scope, &world->desc.allocator);
    const dc_status status = dc__scope_try(&candidate->scope, prepare, &work);
    if (status == DC_OK && work.plan && dry_run) {
        dc__reload_finish(work.plan, true);
    } else if (status == DC_OK && work.plan) {
        commit(&work);
    } else {
        candidate->report->changes.count = 0;
        candidate->report->settings.count = 0;
    }
    dc__reload_close(work.plan);
    dc__scope_close(&work.systems_scope);
    if (status == DC_OK && !dry_run) {
        remember_files(world,
                       candidate->request.restarting ? world->latest_files : candidate->files);
    }
    dc__zone_end(&world->desc.hooks, zone);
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

dc_status dc__world_deliver(dc_world *world, dc_status status, dc_report *report, double start,
                            dc_report **out) {
    validate(world);
    if (status != DC_OK) {
        return dc__world_fail(world, status, "%s", dc_status_name(status));
    }
    report->summary.seconds = dc__clock_seconds() - start;
    for (uint32_t i = 0; status == DC_OK && i < report->diagnostics.count; i++) {
        const dc_diagnostic *diagnostic = &report->diagnostics.items[i];
        if (diagnostic->severity == DC_SEVERITY_ERROR) {
            status = dc__world_fail(world, diagnostic->code, "%s", diagnostic->message);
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

bool dc__reload_desc_read(dc_reload_desc *ours, const dc_reload_desc *theirs) {
    return dc__desc_read(ours, sizeof *ours, theirs) && (ours->path_count == 0 || ours->paths);
}

dc_status dc_world_reload(dc_world *world, const dc_reload_desc *desc, dc_report **report) {
    dc_reload_desc ours;
    if (report) {
        *report = NULL;
    }
    if (!world || !dc__reload_desc_read(&ours, desc)) {
        return DC_INVALID_ARGUMENT;
    }
    if (dc__world_is_busy(world)) {
        return DC_WORLD_BUSY;
    }
    const double start = dc__clock_seconds();
    if (!ours.dry_run) {
        dc__schedule_flush(world->schedule);
    }
    const dc__baseline baseline = dc__world_baseline(world);
    dc__candidate candidate;
    dc__candidate_open(&candidate, &world->desc.allocator, &baseline);
    dc_status status = dc__candidate_compile(
        &candidate,
        &(dc__compile_request){&world->file_system, ours.paths, ours.path_count, baseline.options});
    if (status == DC_OK) {
        status = dc__world_apply(world, &candidate, ours.dry_run, NULL);
    }
    status = dc__world_deliver(world, status, candidate.report, start, report);
    dc__candidate_close(&candidate);
    return status;
}
