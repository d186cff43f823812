#include "reload/alone.h"

typedef struct job {
    dc__stage *stage;
    dc__alone_fn *fill;
    void *context;
    dc__reload_plan *plan;
} job;

dc__reload_plan *dc__alone_open(dc__scope *scope, dc__stage *stage) {
    const dc__project *project = stage->project;
    dc_report *unread = dc__report_of(scope, (dc__diagnostic_list){0}, (dc__source_list){0});
    dc__transitions *transitions = DC__NEW(&scope->arena, dc__transitions);
    *transitions = (dc__transitions){
        .scope = scope,
        .live = stage->layouts.layouts,
        .schemas = project->schemas,
        .converter = {dc__catalog_context(project->catalog, unread->region)},
        .change_log = {scope, unread, {project->prefab_names}},
        .is_switch = true,
    };
    dc__reload_plan *plan = DC__NEW(&scope->arena, dc__reload_plan);
    *plan = (dc__reload_plan){
        .scope = scope,
        .stage = stage,
        .project = project,
        .transitions = transitions,
        .layouts = stage->layouts,
        .archetype_count = dc__store_archetype_count(stage->store),
        .index_count = dc__store_index_count(stage->store),
        .has_scene = stage->has_scene,
        .is_alone = true,
    };
    return plan;
}

void dc__alone_refuse_orphan(const dc__reload_plan *plan) {
    dc__error(plan->scope, DC_UNKNOWN_PREFAB, NULL,
              "the entity has no prefab, or its prefab is gone or abstract now");
    dc__scope_abandon(plan->scope, DC_UNKNOWN_PREFAB);
}

static void prepare(dc__scope *scope, void *context) {
    job *work = context;
    work->plan = dc__alone_open(scope, work->stage);
    dc__reservation_clear(work->stage);
    work->fill(work->plan, work->context);
    if (!scope->diagnostics.errors) {
        dc__plan_complete(work->plan);
    }
}

static void run(dc__scope *scope, void *context) {
    job *work = context;
    const dc_status status = dc__scope_try(scope, prepare, work);
    if (status != DC_OK || scope->diagnostics.errors) {
        dc__reload_close(work->plan);
        const bool is_explained = status != DC_OUT_OF_MEMORY && scope->diagnostics.errors;
        dc__scope_require_ok(scope, is_explained ? DC_OK : status);
        return;
    }
    /* Observers may have written. Asking whether they did would cost a walk over the world. */
    if (dc__reload_notify_losses(work->plan)) {
        dc__reload_refresh(work->plan);
    }
    dc__commit_alone(work->plan);
}

dc_status dc__alone_run(dc__stage *stage, dc__alone_fn *fill, void *context) {
    return dc__stage_try(stage, run, &(job){stage, fill, context});
}
