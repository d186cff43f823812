/* Prepares a reload: decides what becomes of each origin, and runs the steps of plan.h in order. */
#include "reload/plan.h"
#include "spawn/variant.h"
#include "store/notify.h"

void dc__plan_mark(dc__reload_plan *plan, dc_entity entity, unsigned mark) {
    if (plan->is_alone) {
        const uint32_t index = dc__entity_index(entity);
        dc__map_put_copy(&plan->scope->arena, &plan->few_marks, &index, sizeof index)->number |=
            mark;
        return;
    }
    if (!plan->marks) {
        plan->marks = DC__NEW_ARRAY(&plan->scope->arena, uint8_t, plan->index_count);
    }
    plan->marks[dc__entity_index(entity)] |= (uint8_t)mark;
}

static const dc__kept_given *follow_given(dc__reload_plan *plan, const dc__kept_given *given,
                                          const dc__prefab *target) {
    if (!given || plan->layouts.region == plan->stage->layouts.region) {
        return given;
    }
    const dc__given_change change = {&plan->transitions->converter.context,
                                     plan->stage->layouts.layouts, target ? target->shape : NULL};
    dc__kept_given followed = *given;
    followed.root = dc__given_follow(&given->root, &change);
    followed.layer = given->layer ? dc__layer_follow(change.context, given->layer) : NULL;
    return dc__given_keep(plan->scope, &followed, plan->project->catalog);
}

static void prune_orphan(const dc__reload_plan *plan, const dc__origin *origin,
                         dc__origin_change *change) {
    dc__region *region = dc__region_new(plan->scope);
    const dc__shape *pruned = dc__shape_prune(region, plan->project->schemas, origin->shape);
    if (pruned != origin->shape) {
        dc__region_hold(region, origin->region);
        change->pruned = pruned;
        change->pruned_region = region;
    }
}

/* Turns a change's target into its variant, if the origin needs one. */
static void follow_variant(const dc__reload_plan *plan, const dc__origin *origin,
                           dc__origin_change *change) {
    const dc__prefab *target = change->target;
    const dc__catalog *catalog = plan->project->catalog;
    /* A saved shape does not say that it is a variant, but with states and a layer it was one. */
    const bool was_variant = origin->shape->variant_of ||
                             (origin->shape->states && origin->given && origin->given->layer);
    if (!was_variant && !dc__needs_variant(change->given, target->shape)) {
        return;
    }
    const bool is_current = origin->shape->variant_of == target->shape &&
                            change->given == origin->given &&
                            plan->stage->project->catalog->constants == catalog->constants &&
                            plan->stage->project->catalog->index == catalog->index;
    dc__variant variant = {origin->shape, origin->region, change->given};
    if (!is_current) {
        const dc__recipe recipe = {&(dc__instance_node){.shape = target->shape}, target->region,
                                   change->given};
        variant = dc__variant_follow(plan->scope, catalog, recipe, plan->next_origins->restoring);
    }
    if (plan->scope->diagnostics.errors) {
        dc__scope_abandon(plan->scope, DC_INVALID_EXPRESSION);
    }
    const dc__prefab followed = {variant.region, .shape = variant.shape};
    change->target = dc__arena_copy(&plan->scope->arena, &followed, sizeof followed);
    change->given = variant.given;
}

void dc__plan_warn_of_orphan(const dc__reload_plan *plan, const dc__origin *origin,
                             uint32_t prefab) {
    const dc__project *project = plan->project;
    if (!origin->orphaned) {
        dc__diagnose_as(
            plan->scope,
            (dc__diagnostic){DC_SEVERITY_WARNING, DC_ORPHANED_INSTANCES,
                             .subject = dc__names_follow(project->prefab_names, prefab)},
            "the prefab \"%s\" is %s, so its live instances stay as they are",
            dc__names_text(project->prefab_names, prefab),
            dc__catalog_prefab(project->catalog, prefab) ? "abstract now" : "gone");
    }
}

/* 0 for a branch, which is an orphan until it has been found to follow its host. */
static uint32_t prefab_of(const dc__project *project, const dc__origin *origin) {
    if (origin->given && origin->given->became && !origin->is_branch) {
        return origin->given->became;
    }
    return origin->is_scene ? project->scene : origin->prefab;
}

static dc__origin_change plan_origin(dc__reload_plan *plan, const dc__origin *origin) {
    const dc__project *project = plan->project;
    const uint32_t id = prefab_of(project, origin);
    const dc__prefab *target = dc__catalog_prefab(project->catalog, id);
    dc__origin_change change = {target && !target->abstract ? target : NULL,
                                follow_given(plan, origin->given, target)};
    if (!change.target) {
        if (id) {
            dc__plan_warn_of_orphan(plan, origin, id);
        }
        if ((id || origin->is_branch) && plan->changes_schemas) {
            prune_orphan(plan, origin, &change);
        }
        return change;
    }
    follow_variant(plan, origin, &change);
    target = change.target;
    /* Choices that have come to build on a spawn's layer are compared with the values that it gave.
     */
    const dc__shape *before =
        target->shape->states && plan->stage->project
            ? dc__origin_layered(plan->scope, plan->stage->project->catalog, origin)
            : origin->shape;
    /* A seed that changed while it was an orphan is caught up with when the prefab returns. */
    change.redraws = origin->seed != project->seed && origin->shape->has_fixups;
    if (origin->shape != target->shape || change.redraws || change.given != origin->given) {
        const dc__transition *transition = dc__transition_between(
            plan->transitions,
            (dc__transition_key){before, target->shape, .old_given = origin->given,
                                 .new_given = change.given});
        change.transition = transition->has_work || change.redraws ? transition : NULL;
    }
    return change;
}

static size_t count_events(const dc__batch *batch) {
    return (size_t)batch->count * ((batch->run ? batch->run->transition->parts.count : 0) +
                                   (batch->move ? batch->move->gains.count : 0));
}

static void reserve_events(dc__reload_plan *plan) {
    size_t most = plan->spawned;
    for (uint32_t i = 0; i < plan->batches.count; i++) {
        most += count_events(&plan->batches.items[i]);
    }
    for (uint32_t i = 0; i < plan->visits.count; i++) {
        most += count_events(&plan->visits.items[i].batch);
    }
    dc__scope_require_ok(plan->scope, most < UINT32_MAX ? DC_OK : DC_OUT_OF_MEMORY);
    plan->events.items = dc__arena_take(&plan->scope->arena, most * sizeof *plan->events.items);
    plan->events.capacity = (uint32_t)most;
}

static void reserve(dc__reload_plan *plan) {
    dc__stage *stage = plan->stage;
    if (plan->spawned > 0 || plan->parents.count > 0) {
        dc__scope_require_ok(plan->scope,
                             dc__store_reserve_entities(stage->store, plan->spawned, true));
    }
    dc__reservation_reserve(plan->scope, stage);
    size_t instances = 0;
    for (uint32_t i = 0; i < plan->relisted.count; i++) {
        instances += plan->relisted.items[i]->count;
    }
    size_t origins = 0;
    uint32_t prefab = 0;
    for (uint32_t i = 0; i < plan->reassignments.count; i++) {
        const dc__next_origin *next = plan->reassignments.items[i].next;
        origins += !next->number && origins < plan->next_origins->known.count;
        prefab = next->origin.prefab > prefab ? next->origin.prefab : prefab;
    }
    if (!dc__origins_reserve(&stage->origins, prefab, instances) ||
        !dc__origins_reserve_many(&stage->origins, origins)) {
        dc__scope_abandon(plan->scope, DC_OUT_OF_MEMORY);
    }
    if (dc__notify_wanted(stage->store)) {
        reserve_events(plan);
    }
    if (plan->layouts.region != stage->layouts.region) {
        dc__scope_require_ok(plan->scope,
                             dc__store_stage_layouts(stage->store, plan->layouts.layouts));
    }
}

static void plan_values(dc__scope *scope, void *context) {
    (void)scope;
    dc__reload_plan *plan = context;
    if (plan->changes_schemas) {
        dc__plan_migration(plan);
        dc__plan_new_fields(plan);
    }
    dc__plan_visits(plan);
    dc__plan_columns(plan);
    dc__plan_befores(plan);
}

void dc__plan_complete(dc__reload_plan *plan) {
    dc__plan_population(plan);
    dc__plan_batches(plan);
    reserve(plan);
    plan_values(plan->scope, plan);
}

void dc__reload_prepare(dc__candidate *candidate, dc__stage *stage, bool without_scene,
                        dc__reload_plan **out) {
    dc__scope *scope = &candidate->scope;
    const dc__project *project = candidate->project;
    dc__reload_plan *plan = DC__NEW(&scope->arena, dc__reload_plan);
    *plan = (dc__reload_plan){
        .scope = scope,
        .stage = stage,
        .project = project,
        .transitions = &candidate->transitions,
        .layouts = candidate->layouts,
        .archetype_count = dc__store_archetype_count(stage->store),
        .index_count = dc__store_index_count(stage->store),
        .changes_schemas = !stage->project || stage->project->schemas != project->schemas,
        .has_scene = project->scene && !without_scene,
    };
    *out = plan;
    plan->next_origins = DC__NEW(&scope->arena, dc__next_origins);
    *plan->next_origins = (dc__next_origins){scope, project, candidate->request.restoring};
    if (project->scene && without_scene) {
        const dc__instance_node root = dc__instance_node_root(
            dc__catalog_prefab(project->catalog, project->scene)->shape, project->seed, 0);
        dc__instance_node_check(scope, &root);
    }
    plan->transitions->live = stage->layouts.layouts;
    dc__reservation_clear(stage);
    plan->origins = DC__NEW_ARRAY(&scope->arena, dc__origin_change, stage->origins.count);
    for (uint32_t i = 1; i < stage->origins.count; i++) {
        if (stage->origins.items[i].users > 0) {
            plan->origins[i] = plan_origin(plan, &stage->origins.items[i]);
        }
    }
    dc__plan_cohorts(plan);
    dc__plan_branches(plan);
    dc__plan_complete(plan);
}

void dc__reload_refresh(dc__reload_plan *plan) {
    dc__change_log_recount(&plan->transitions->change_log);
    if (dc__scope_try(plan->scope, plan_values, plan) != DC_OK && plan->changes_schemas) {
        dc__plan_new_fields(plan); /* the columns that were filled again have only defaults */
    }
}

void dc__reload_close(const dc__reload_plan *plan) {
    if (!plan || plan->committed) {
        return;
    }
    dc__stage *stage = plan->stage;
    for (uint32_t i = 0; i < plan->relisted.count; i++) {
        for (uint32_t j = 0; j < plan->relisted.items[i]->count; j++) {
            dc__free(stage->allocator, plan->relisted.items[i]->lists[j]);
        }
    }
    dc__store_discard_layouts(stage->store);
    dc__reservation_clear(stage);
    if (dc__store_archetype_count(stage->store) > plan->archetype_count) {
        dc__store_drop_archetypes(stage->store, plan->archetype_count);
        stage->epoch++;
    }
}
