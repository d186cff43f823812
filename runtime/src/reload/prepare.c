/* Prepares a reload: decides what becomes of each origin, and runs the steps of plan.h in order. */
#include "reload/plan.h"
#include "shape/catalog.h"

void dc__plan_mark(dc__reload_plan *plan, dc_entity entity, unsigned mark) {
    if (!plan->marks) {
        plan->marks = DC__NEW_ARRAY(&plan->scope->arena, uint8_t, plan->index_count);
    }
    plan->marks[dc__entity_index(entity)] |= (uint8_t)mark;
}

static dc__stage_layouts make_layouts(dc__scope *scope, const dc__project *project) {
    const dc__schemas *schemas = project->schemas;
    const dc__defaults *defaults = project->catalog->defaults;
    dc__region *region = dc__region_new(scope);
    dc__region_hold(region, schemas->region);
    dc__region_hold(region, defaults->region);
    dc__layout *layouts = DC__NEW_ARRAY(&region->arena, dc__layout, schemas->names.count);
    const char **names = DC__NEW_ARRAY(&region->arena, const char *, schemas->names.count);
    for (uint32_t id = 1; id < schemas->names.count; id++) {
        names[id] = schemas->names.entries[id].text;
        const dc__part *part = defaults->parts[id];
        const uint32_t successor = dc__names_follow(&schemas->names, id);
        layouts[id] = part ? (dc__layout){part->type, part->image.bytes, schemas->required[id]}
                           : (dc__layout){.successor = successor == id ? 0 : successor};
    }
    return (dc__stage_layouts){region, {layouts, schemas->names.count}, names, defaults};
}

static void drop_plan(const dc_allocator *allocator, void *object) {
    const dc__reload_plan *plan = object;
    if (plan->committed) {
        return;
    }
    for (uint32_t i = 0; i < plan->instances.count; i++) {
        dc__free(allocator, plan->instances.items[i]->entities);
    }
    dc__stage *stage = plan->stage;
    dc__store_discard_layouts(stage->store);
    dc__reservation_clear(stage);
    if (dc__store_archetype_count(stage->store) > plan->archetype_count) {
        dc__store_drop_archetypes(stage->store, plan->archetype_count);
        stage->epoch++;
    }
}

static bool changes_schemas(const dc__reload_plan *plan) {
    return !plan->stage->project || plan->stage->project->schemas != plan->project->schemas;
}

static const dc__kept_given *follow_given(dc__reload_plan *plan, const dc__kept_given *given,
                                          const dc__prefab *target) {
    if (!given || !changes_schemas(plan)) {
        return given;
    }
    const dc__given_change change = {&plan->transitions.converter.context,
                                     plan->stage->layouts.layouts, target ? target->shape : NULL};
    const dc__given followed = dc__given_follow(&given->root, &change);
    return dc__given_equal(&followed, &given->root) ? given
                                                    : dc__given_keep(plan->scope, &followed);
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

static dc__origin_change plan_origin(dc__reload_plan *plan, const dc__origin *origin) {
    const dc__project *project = plan->project;
    const dc__prefab *target =
        dc__catalog_prefab(project->catalog, origin->is_scene ? project->scene : origin->prefab);
    dc__origin_change change = {target && !target->abstract ? target : NULL,
                                follow_given(plan, origin->given, target)};
    if (!change.target) {
        if (!origin->is_scene && !origin->orphaned) {
            dc__diagnose_as(plan->scope,
                            (dc__diagnostic){
                                DC_SEVERITY_WARNING, DC_ORPHANED_INSTANCES,
                                .subject = dc__names_follow(project->prefab_names, origin->prefab)},
                            "the prefab \"%s\" is %s, so its live instances stay as they are",
                            dc__names_text(project->prefab_names, origin->prefab),
                            target ? "abstract now" : "gone");
        }
        if (!origin->is_scene && changes_schemas(plan)) {
            prune_orphan(plan, origin, &change);
        }
        return change;
    }
    /* A seed that changed while it was an orphan is caught up with when the prefab returns. */
    const bool redraws = origin->seed != project->seed && origin->shape->has_fixups;
    if (origin->shape != target->shape || redraws) {
        const dc__given *given = change.given ? &change.given->root : NULL;
        change.transition = dc__transition_between(
            &plan->transitions, (dc__transition_key){origin->shape, target->shape, .given = given});
        change.is_uniform = change.transition->tree_is_uniform && !redraws;
    }
    return change;
}

static void reserve(dc__reload_plan *plan) {
    dc__stage *stage = plan->stage;
    if (plan->spawned > 0 || plan->arrangements.count > 0) {
        dc__scope_require_ok(plan->scope,
                             dc__store_reserve_entities(stage->store, plan->spawned, true));
    }
    dc__reservation_reserve(plan->scope, stage);
    if (!dc__origins_reserve(&stage->origins, 0, plan->instances.count)) {
        dc__scope_abandon(plan->scope, DC_OUT_OF_MEMORY);
    }
}

dc__reload_plan *dc__reload_prepare(dc__scope *scope, dc__stage *stage, const dc__project *project,
                                    dc__reload_options options) {
    dc__reload_plan *plan = DC__NEW(&scope->arena, dc__reload_plan);
    const dc__context context = dc__catalog_context(project->catalog, dc__region_new(scope));
    *plan = (dc__reload_plan){
        .scope = scope,
        .stage = stage,
        .project = project,
        .transitions = {scope,
                        stage->store,
                        project->schemas,
                        {context, options.restoring},
                        {scope, {project->prefab_names}}},
        .layouts = stage->layouts.made_from == project->catalog->defaults
                       ? stage->layouts
                       : make_layouts(scope, project),
        .archetype_count = dc__store_archetype_count(stage->store),
        .index_count = dc__store_index_count(stage->store),
        .has_scene = project->scene && !options.without_scene,
    };
    dc__arena_defer(&scope->arena, drop_plan, plan);
    dc__reservation_clear(stage);
    plan->origins = DC__NEW_ARRAY(&scope->arena, dc__origin_change, stage->origins.count);
    for (uint32_t i = 1; i < stage->origins.count; i++) {
        if (stage->origins.items[i].users > 0) {
            plan->origins[i] = plan_origin(plan, &stage->origins.items[i]);
        }
    }
    dc__plan_instances(plan);
    dc__plan_population(plan);
    dc__plan_edits(plan);
    reserve(plan);
    if (plan->layouts.region != stage->layouts.region) {
        dc__plan_migration(plan);
    }
    return plan;
}

void dc__reload_publish(const dc__reload_plan *plan, dc_report *report) {
    dc__change_log_publish(&plan->transitions.change_log, report);
}
