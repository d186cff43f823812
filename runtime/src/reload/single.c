/* Instances that are planned one by one: one that is switched or reset, and the branches. */
#include "reload/plan.h"

dc__cohort *dc__plan_single(dc__reload_plan *plan, const dc__single *single) {
    dc__arena *arena = &plan->scope->arena;
    const bool is_lone = single->member.owner < DC__INSTANCE_TAG;
    const dc__origins *origins = &plan->stage->origins;
    const dc__instance *instance =
        is_lone ? NULL : &origins->instances[single->member.owner - DC__INSTANCE_TAG];
    dc__cohort *cohort = DC__NEW(arena, dc__cohort);
    cohort->origin = instance ? instance->origin : single->member.owner;
    cohort->count = 1;
    cohort->is_single = true;
    cohort->is_scene = cohort->origin && origins->items[cohort->origin].is_scene;
    cohort->before =
        instance ? instance->entities : dc__arena_copy(arena, &single->lone, sizeof single->lone);
    cohort->members = dc__arena_copy(arena, &single->member, sizeof single->member);
    cohort->old_chain = dc__instance_chain_new(arena, single->before);
    cohort->new_chain = dc__instance_chain_new(arena, single->after);
    plan->has_outward_paths |= !cohort->is_scene && single->after.shape->reach > 0;
    return cohort;
}

static bool roots_differ(const dc__instance_node *before, const dc__instance_node *after) {
    const bool has_fixups = before->shape->has_fixups || after->shape->has_fixups;
    const dc__placement *a = before->placement;
    const dc__placement *b = after->placement;
    return (has_fixups && (before->key != after->key || before->copy != after->copy)) ||
           (a && b && before->placed != after->placed &&
            (a->stride != b->stride || memcmp(before->placed, after->placed, a->stride) != 0));
}

static dc__node_range range_of(dc__arena *arena, const dc__instance_node *root) {
    return (dc__node_range){.index.step = root->shape->size,
                            .copy.first = root->copy,
                            .keys = dc__arena_copy(arena, &root->key, sizeof root->key)};
}

void dc__plan_reassign(dc__reload_plan *plan, const dc__single *single, dc__next_origin *next,
                       const dc__transition *transition) {
    dc__arena *arena = &plan->scope->arena;
    dc__cohort *cohort = dc__plan_single(plan, single);
    DC__PUSH(arena, &plan->reassignments, (dc__reassignment){cohort, next});
    if (!transition->same_tree) {
        dc__plan_new_lists(plan, cohort, transition->after);
    }
    const bool nodes_differ = roots_differ(&single->before, &single->after);
    if (transition->has_work || nodes_differ) {
        dc__plan_walk(plan, &(dc__run){transition, cohort, range_of(arena, &single->before),
                                       range_of(arena, &single->after), 1, nodes_differ});
    }
    const dc__host host = {cohort->after ? cohort->after : cohort->before, transition->after->size,
                           cohort->new_chain, next->origin.region};
    dc__plan_branches_of(plan, &host);
}

/* Whether its origin would come out as it is, given that its host's does. */
static bool is_current(const dc__reload_plan *plan, const dc__origin *origin,
                       const dc__prefab *became) {
    if (plan->changes_schemas || origin->orphaned) {
        return false;
    }
    const dc__catalog *old = plan->stage->project->catalog;
    const dc__catalog *catalog = plan->project->catalog;
    return origin->seed == plan->project->seed && old->constants == catalog->constants &&
           old->index == catalog->index &&
           (!became || became == dc__catalog_prefab(old, became->id));
}

static void keep_branch(dc__reload_plan *plan, const dc__instance *branch) {
    const dc__origin *origin = &plan->stage->origins.items[branch->origin];
    dc__origin_change *change = &plan->origins[branch->origin];
    if (!change->target) {
        const dc__prefab same = {origin->region, .shape = origin->shape};
        change->target = dc__arena_copy(&plan->scope->arena, &same, sizeof same);
    }
    dc__plan_branches_of(plan,
                         &(dc__host){branch->entities, origin->shape->size, NULL, origin->region});
}

static void plan_branch(dc__reload_plan *plan, const dc__host *host, uint32_t index) {
    dc__arena *arena = &plan->scope->arena;
    const dc__origins *origins = &plan->stage->origins;
    const uint32_t number = dc__link_target(host->entities[index]);
    const dc__instance *branch = &origins->instances[number];
    const dc__origin *origin = &origins->items[branch->origin];
    const uint32_t id = origin->given ? origin->given->became : 0;
    const dc__prefab *became = id ? dc__catalog_prefab(plan->project->catalog, id) : NULL;
    if (id && (!became || became->abstract)) {
        dc__plan_warn_of_orphan(plan, origin, id);
        return;
    }
    if (!host->root && is_current(plan, origin, became)) {
        keep_branch(plan, branch);
        return;
    }
    const dc__instance_node *site = dc__instance_site(
        arena,
        host->root ? *host->root
                   : dc__instance_root(arena, origins, &origins->instances[branch->host - 1]),
        index);
    dc__next_origin *next = dc__next_origin_for(plan->next_origins, plan->scope, origin,
                                                (dc__recipe){site, host->region, origin->given});
    const dc__single single = {{DC__INSTANCE_TAG | number},
                               .before = dc__instance_root(arena, origins, branch),
                               .after = dc__branch_root(site, &next->origin)};
    dc__plan_reassign(plan, &single, next,
                      dc__transition_between(plan->transitions, dc__single_key(&single, NULL)));
}

void dc__plan_branches_of(dc__reload_plan *plan, const dc__host *host) {
    for (uint32_t i = 1; plan->stage->origins.branch_count > 0 && i < host->size; i++) {
        if (dc__is_link(host->entities[i])) {
            plan_branch(plan, host, i);
        }
    }
}

/* `passed` counts, by origin, the members of its cohort that came before this one. */
static void plan_host(dc__reload_plan *plan, const dc__instance *instance, uint32_t *passed) {
    const dc__origin *origin = &plan->stage->origins.items[instance->origin];
    const dc__origin_change *change = &plan->origins[instance->origin];
    if (origin->is_branch || !change->target || (origin->is_scene && !plan->has_scene)) {
        return;
    }
    const dc__shape *shape = change->target->shape;
    dc__instance_node root = {.shape = shape,
                              .key = dc__root_key(plan->project->seed, instance->serial)};
    dc__host host = {instance->entities, shape->size, &root, change->target->region};
    if (change->cohort && change->cohort->after) {
        host.entities = change->cohort->after + (size_t)passed[instance->origin]++ * shape->size;
    }
    if (shape == origin->shape && origin->seed == plan->project->seed) {
        host.root = NULL;
    }
    dc__plan_branches_of(plan, &host);
}

void dc__plan_branches(dc__reload_plan *plan) {
    const dc__origins *origins = &plan->stage->origins;
    if (origins->branch_count == 0) {
        return;
    }
    uint32_t *passed = DC__NEW_ARRAY(&plan->scope->arena, uint32_t, origins->count);
    for (uint32_t i = 0; i < origins->instance_count; i++) {
        if (origins->instances[i].entities) {
            plan_host(plan, &origins->instances[i], passed);
        }
    }
}

void dc__commit_reassignments(const dc__reload_plan *plan) {
    dc__stage *stage = plan->stage;
    for (uint32_t i = 0; i < plan->reassignments.count; i++) {
        const dc__cohort *cohort = plan->reassignments.items[i].cohort;
        dc__next_origin *next = plan->reassignments.items[i].next;
        if (!next->number) {
            next->number = dc__origins_add(&stage->origins, next->origin);
        }
        dc__tag *member = cohort->members;
        member->detail = cohort->origin ? member->detail : ++stage->serial;
        dc__origins_reassign(&stage->origins, member, next->number);
        if (member->owner < DC__INSTANCE_TAG) {
            *dc__store_tag_at(stage->store, dc__store_row(stage->store, cohort->before[0])) =
                *member;
        }
    }
}
