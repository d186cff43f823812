/* Goes down an old and a new definition side by side, for a whole run of entities at each step. */
#include "reload/plan.h"
#include "store/tree.h"

void dc__plan_list_alive(dc__reload_plan *plan, const dc_entity *entities, uint32_t count,
                         dc__entity_list *list) {
    const dc__origins *origins = &plan->stage->origins;
    for (uint32_t i = 0; i < count; i++) {
        if (dc__store_is_alive(plan->stage->store, entities[i])) {
            DC__PUSH(&plan->scope->arena, list, entities[i]);
        } else if (dc__is_link(entities[i])) {
            const dc__instance *branch = &origins->instances[dc__link_target(entities[i])];
            dc__plan_list_alive(plan, branch->entities, origins->items[branch->origin].shape->size,
                                list);
        }
    }
}

/* Copies `length` entities at each of a run's nodes to the new lists. */
static void carry_over(const dc__run *run, uint32_t length) {
    const size_t size = sizeof(dc_entity);
    if (run->cohort->after) {
        dc__copy_strided(run->cohort->after + run->after.index.first, run->after.index.step * size,
                         run->cohort->before + run->before.index.first,
                         run->before.index.step * size, length * size, run->count);
    }
}

/* With new lists, a path that is as it was may lead to another entity. */
static bool relinks(const dc__cohort *cohort, const dc__shape *shape) {
    return cohort->after && shape->has_references;
}

static void add_renamings(dc__reload_plan *plan, const dc__run *run) {
    const dc__store *store = plan->stage->store;
    for (uint32_t i = 0; i < run->count; i++) {
        const dc_entity entity = dc__link_follow(
            &plan->stage->origins, run->cohort->before[dc__series_at(run->before.index, i)]);
        const uint32_t position = dc__series_at(run->after.position, i);
        const dc__slot *slot = dc__group_slot(run->after.parent, run->after.group, position);
        if (dc__store_is_alive(store, entity)) {
            DC__PUSH(&plan->scope->arena, &plan->renamings,
                     (dc__renaming){entity, dc__slot_name(run->after.parent, slot, position)});
        }
    }
}

/* `parent` and `offset` choose the children, as for dc__node_range_children. */
static void walk_children(dc__reload_plan *plan, const dc__run *parents, const dc__match *match,
                          dc__series parent, dc__series offset) {
    const dc__shape *before = parents->transition->before;
    const dc__shape *after = parents->transition->after;
    const dc__group *old = &before->groups[match->old_group];
    const dc__group *now = &after->groups[match->new_group];

    dc__run run = {
        .transition = match->transition,
        .cohort = parents->cohort,
        .before =
            dc__node_range_children(&parents->before, parent, before, match->old_group,
                                    (dc__series){match->old_position + offset.first, offset.step}),
        .after =
            dc__node_range_children(&parents->after, parent, after, match->new_group,
                                    (dc__series){match->new_position + offset.first, offset.step}),
        .count = offset.step ? match->count : parents->count,
        .nodes_differ = match->nodes_differ || (parents->nodes_differ && match->has_fixups),
    };
    if (match->is_renamed) {
        add_renamings(plan, &run);
    }
    if (!run.nodes_differ && !relinks(run.cohort, now->shape) && !match->has_work) {
        carry_over(&run, now->size);
        return;
    }
    if (!run.transition) {
        run.transition = dc__transition_between(
            plan->transitions,
            (dc__transition_key){old->shape, now->shape, old->placement, now->placement});
    }
    if (match->has_fixups && (run.nodes_differ || run.transition->needs_keys)) {
        dc__arena *arena = &plan->scope->arena;
        const bool is_known = match->scene_keys && run.cohort->is_scene && !parents->after.parent;
        run.after.keys =
            is_known ? match->scene_keys
                     : dc__node_range_keys(arena, &parents->after, parent, &run.after, run.count);
        run.before.keys = run.nodes_differ ? dc__node_range_keys(arena, &parents->before, parent,
                                                                 &run.before, run.count)
                                           : run.after.keys;
    }
    dc__plan_walk(plan, &run);
}

/* The longer of the two loops makes the runs. */
static void walk_match(dc__reload_plan *plan, const dc__run *parents, const dc__match *match) {
    if (!match->has_work && !parents->nodes_differ && !parents->cohort->after) {
        return;
    }
    for (uint32_t i = 0; match->count >= parents->count && i < parents->count; i++) {
        walk_children(plan, parents, match, (dc__series){i, 0}, (dc__series){0, 1});
    }
    for (uint32_t i = 0; match->count < parents->count && i < match->count; i++) {
        walk_children(plan, parents, match, (dc__series){0, 1}, (dc__series){i, 0});
    }
}

static void remove_children(dc__reload_plan *plan, const dc__run *parents,
                            const dc__slot_copies *copies) {
    const dc__shape *shape = parents->transition->before;
    const dc_entity *first = parents->cohort->before + dc__copies_offset(shape, copies);
    const uint32_t length = copies->count * shape->groups[copies->slot->group].shape->size;
    for (uint32_t i = 0; i < parents->count; i++) {
        dc__plan_destroy(plan, first + dc__series_at(parents->before.index, i), length);
    }
}

void dc__plan_walk(dc__reload_plan *plan, const dc__run *roots) {
    const dc__transition *transition = roots->transition;
    const dc__children_change *children = &transition->children;
    dc__run run = *roots;
    run.needs_entities = transition->needs_entities ||
                         (transition->has_other_fixups &&
                          (run.nodes_differ || relinks(run.cohort, transition->after)));
    if (transition->parts.count > 0 &&
        (transition->has_writes || run.nodes_differ || run.needs_entities)) {
        /* A range cannot stand for the root of a branch, and one entity is not worth a batch. */
        run.needs_entities |= plan->is_alone || (run.cohort->is_single && !run.after.parent);
        DC__PUSH(&plan->scope->arena, &plan->runs, run);
    }
    carry_over(&run, 1);
    for (uint32_t i = 0; i < children->matches.count; i++) {
        walk_match(plan, &run, &children->matches.items[i]);
    }
    for (uint32_t i = 0; i < children->removed.count; i++) {
        remove_children(plan, &run, &children->removed.items[i]);
    }
    if (children->added.count > 0 || children->reorders) {
        DC__PUSH(&plan->scope->arena, &plan->parents,
                 (dc__parents){run.cohort, transition, run.after.index, run.count});
    }
}
