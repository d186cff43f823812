/* Puts an entity back as it is defined. That is the transition from nothing to its shape, in a plan
 * that overwrites what is there and removes the rest. */
#include "reload/alone.h"
#include "reload/switch.h"

typedef struct resetter {
    dc__reload_plan *plan;
    dc__cohort *cohort;
    const dc__kept_given *given;
} resetter;

static void reset_instance(dc__reload_plan *plan, dc_entity entity);

static const dc__shape *without_children(dc__arena *arena, const dc__shape *shape) {
    if (!shape->slots) {
        return shape;
    }
    dc__shape *alone = memcpy(DC__NEW(arena, dc__shape), shape, offsetof(dc__shape, memo));
    alone->slots = NULL;
    alone->group_count = 0;
    return alone;
}

static void reset_entity(const resetter *work, const dc__instance_node *node) {
    static const dc__shape NOTHING = {.size = 1, .weight = 1, .is_plain = true};
    dc__reload_plan *plan = work->plan;
    const dc__shape *alone = without_children(&plan->scope->arena, node->shape);
    const dc__kept_given *given = node->parent ? NULL : work->given;
    const dc__transition *transition = dc__transition_between(
        plan->transitions,
        (dc__transition_key){&NOTHING, alone, NULL, node->placement, given, given});
    const dc__node_range range = {.index = {node->index, 1}};
    DC__PUSH(&plan->scope->arena, &plan->runs,
             (dc__run){transition, work->cohort, range, range, 1, .needs_entities = true});
}

/* What was moved out from under a child that is coming back whole goes on without a definition. */
static void bring_back(const resetter *work, dc__transition *missing,
                       const dc__instance_node *child, uint32_t copy) {
    dc__reload_plan *plan = work->plan;
    dc__cohort *cohort = work->cohort;
    if (!cohort->after) {
        const dc__shape *whole = cohort->new_chain->shape;
        dc__plan_new_lists(plan, cohort, whole);
        memcpy(cohort->after, cohort->before, whole->size * sizeof *cohort->after);
    }
    dc__plan_list_alive(plan, cohort->before + child->index, child->shape->size, &plan->disowned);
    DC__PUSH(&plan->scope->arena, &missing->children.added,
             (dc__slot_copies){child->slot, copy, 1});
}

static void reset_tree(const resetter *work, const dc__instance_node *node) {
    dc__reload_plan *plan = work->plan;
    const dc__shape *shape = node->shape;
    dc__transition missing = {.after = shape, .children.reorders = true};
    reset_entity(work, node);
    for (uint32_t i = 0; i < dc__slots_count(shape->slots); i++) {
        const dc__slot *slot = &shape->slots->items[i];
        for (uint32_t copy = 0; copy < dc__group_copies(&shape->groups[slot->group]); copy++) {
            const dc__instance_node child = dc__instance_node_child(node, slot, copy);
            const dc_entity listed = work->cohort->before[child.index];
            const dc_entity entity = dc__link_follow(&plan->stage->origins, listed);
            if (!dc__store_is_alive(plan->stage->store, entity)) {
                bring_back(work, &missing, &child, copy);
            } else if (dc__is_link(listed)) {
                reset_instance(plan, entity);
            } else {
                reset_tree(work, &child);
            }
        }
    }
    if (missing.children.added.count > 0) {
        const dc__transition *kept = dc__arena_copy(&plan->scope->arena, &missing, sizeof missing);
        DC__PUSH(&plan->scope->arena, &plan->parents,
                 (dc__parents){work->cohort, kept, {node->index, 1}, 1});
    }
}

/* The entity and those below it in its instance. An orphan stays as it is. */
static void reset_instance(dc__reload_plan *plan, dc_entity entity) {
    dc__arena *arena = &plan->scope->arena;
    const dc__stage *stage = plan->stage;
    const dc__provenance from = dc__provenance_of(&stage->origins, stage->store, entity);
    if (from.origin->orphaned) {
        return;
    }
    dc__instance_node root = dc__provenance_root(arena, from);
    root.shape = dc__origin_layered(plan->scope, plan->project->catalog, from.origin);
    const dc__tag member = *dc__store_tag_at(stage->store, dc__store_row(stage->store, entity));
    const resetter work = {plan, dc__plan_single(plan, &(dc__single){member, entity, root, root}),
                           from.origin->given};
    reset_tree(&work, dc__instance_node_at(dc__instance_chain_new(arena, root), from.index));
}

static void plan_reset(dc__reload_plan *plan, void *context) {
    const dc_entity *entity = context;
    const dc__provenance from =
        dc__provenance_of(&plan->stage->origins, plan->stage->store, *entity);
    if (!from.origin || from.origin->orphaned) {
        dc__alone_refuse_orphan(plan);
    }
    plan->resets = true;
    reset_instance(plan, *entity);
}

dc_status dc__stage_reset(dc__stage *stage, dc_entity entity) {
    if (dc__store_is_locked(stage->store)) {
        return DC_WORLD_BUSY;
    }
    if (!dc__store_is_alive(stage->store, entity)) {
        return dc__stage_fail(stage, DC_UNKNOWN_ENTITY, "the entity is not alive");
    }
    return stage->project ? dc__alone_run(stage, plan_reset, &entity)
                          : dc__stage_fail(stage, DC_NO_PROJECT, "no project is loaded");
}
