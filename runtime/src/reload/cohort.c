/* Gathers the instances of each origin that an edit reaches. */
#include "reload/plan.h"

/* So many lone entities in a row are a cohort where they lie. */
enum {
    LONG_RUN = 32
};

const dc__instance_node *dc__cohort_node(const dc__reload_plan *plan, const dc__cohort *cohort,
                                         bool is_new, uint32_t index, dc__instance_linker *links) {
    dc__instance_node *chain = is_new ? cohort->new_chain : cohort->old_chain;
    const dc__shape *shape = chain->shape;
    const uint32_t member = index / shape->size;
    const dc_entity *list = is_new && cohort->after ? cohort->after : cohort->before;
    *links =
        dc__instance_linker_at(plan->stage, list + (size_t)member * shape->size, cohort->is_scene);
    links->pending_names = &plan->pending_names;
    if (!cohort->is_single) {
        *chain = dc__instance_node_root(shape, is_new ? plan->project->seed : cohort->old_seed,
                                        cohort->members[member].detail);
    }
    return dc__instance_node_at(chain, index % shape->size);
}

void dc__plan_new_lists(dc__reload_plan *plan, dc__cohort *cohort, const dc__shape *shape) {
    dc__scope *scope = plan->scope;
    const size_t bytes = shape->size * sizeof(dc_entity);
    dc__scope_require_ok(
        scope, (uint64_t)cohort->count * shape->size < INT32_MAX ? DC_OK : DC_LIMIT_EXCEEDED);
    cohort->lists = DC__NEW_ARRAY(&scope->arena, dc_entity *, cohort->count);
    DC__PUSH(&scope->arena, &plan->relisted, cohort);
    for (uint32_t i = 0; i < cohort->count; i++) {
        cohort->lists[i] = dc__scope_require(scope, dc__alloc(scope->allocator, bytes));
    }
    cohort->after = cohort->count == 1 ? memset(cohort->lists[0], 0, bytes)
                                       : dc__arena_alloc(&scope->arena, cohort->count * bytes);
}

static const uint64_t *root_keys(dc__reload_plan *plan, const dc__cohort *cohort, uint64_t seed) {
    uint64_t *keys = dc__arena_take(&plan->scope->arena, cohort->count * sizeof *keys);
    for (uint32_t i = 0; i < cohort->count; i++) {
        keys[i] = dc__root_key(seed, cohort->members[i].detail);
    }
    return keys;
}

static void walk_cohort(dc__reload_plan *plan, dc__cohort *cohort) {
    dc__arena *arena = &plan->scope->arena;
    const dc__origin_change *change = &plan->origins[cohort->origin];
    const dc__transition *transition = change->transition;
    cohort->old_chain =
        dc__instance_chain_new(arena, (dc__instance_node){.shape = transition->before});
    cohort->new_chain =
        dc__instance_chain_new(arena, (dc__instance_node){.shape = transition->after});
    plan->has_outward_paths |= !cohort->is_scene && transition->after->reach > 0;
    if (!transition->same_tree) {
        dc__plan_new_lists(plan, cohort, transition->after);
    }
    dc__run roots = {transition,
                     cohort,
                     {.index.step = transition->before->size},
                     {.index.step = transition->after->size},
                     cohort->count,
                     change->redraws};
    if ((transition->needs_keys || change->redraws) &&
        (transition->before->has_fixups || transition->after->has_fixups)) {
        roots.after.keys = root_keys(plan, cohort, plan->project->seed);
        roots.before.keys =
            change->redraws ? root_keys(plan, cohort, cohort->old_seed) : roots.after.keys;
    }
    dc__plan_walk(plan, &roots);
}

static dc__cohort *new_cohort(dc__reload_plan *plan, uint32_t index) {
    const dc__origin *origin = &plan->stage->origins.items[index];
    const dc__cohort cohort = {index, .is_scene = origin->is_scene, .old_seed = origin->seed};
    return dc__arena_copy(&plan->scope->arena, &cohort, sizeof cohort);
}

static void gather(dc__reload_plan *plan, uint32_t index, dc__tag member,
                   const dc_entity *entities) {
    dc__arena *arena = &plan->scope->arena;
    const dc__origin *origin = &plan->stage->origins.items[index];
    const size_t size = origin->shape->size;
    const bool borrows = origin->users == 1 && member.owner >= DC__INSTANCE_TAG;
    dc__cohort *cohort = plan->origins[index].cohort;
    if (!cohort) {
        cohort = new_cohort(plan, index);
        cohort->members = dc__arena_take(arena, origin->users * sizeof member);
        cohort->before =
            borrows ? entities : dc__arena_take(arena, origin->users * size * sizeof *entities);
        plan->origins[index].cohort = cohort;
    }
    for (size_t i = 0; !borrows && i < size; i++) {
        ((dc_entity *)cohort->before)[cohort->count * size + i] = entities[i];
    }
    cohort->members[cohort->count++] = member;
}

/* Rows may move once the batches are cut, so only a cohort that needs no more can stay in them. */
static bool is_edited_in_place(const dc__reload_plan *plan, const dc__origin_change *change) {
    return change->transition->same_tree && !change->transition->needs_entities &&
           !change->redraws && !plan->changes_schemas;
}

/* Takes the rows from this one on that have its owner, and returns how many those are. */
static uint32_t gather_rows(dc__reload_plan *plan, dc__row row) {
    const dc__store *store = plan->stage->store;
    dc__tag *tags = dc__store_tag_at(store, row);
    const dc_entity *entities = dc__store_entity_at(store, row);
    const uint32_t owner = tags->owner;
    const uint32_t most = dc__store_run(store, row);
    uint32_t count = 1;
    while (count < most && tags[count].owner == owner) {
        count++;
    }
    if (!owner || owner >= DC__INSTANCE_TAG || !plan->origins[owner].transition) {
        return count;
    }
    if (count >= LONG_RUN && is_edited_in_place(plan, &plan->origins[owner])) {
        dc__cohort *cohort = new_cohort(plan, owner);
        cohort->count = count;
        cohort->before = entities;
        cohort->members = tags;
        walk_cohort(plan, cohort);
        return count;
    }
    for (uint32_t i = 0; i < count; i++) {
        gather(plan, owner, tags[i], &entities[i]);
    }
    return count;
}

static void gather_lone_entities(dc__reload_plan *plan) {
    const dc__store *store = plan->stage->store;
    for (uint32_t archetype = 0; archetype < plan->archetype_count; archetype++) {
        for (dc__row row = {archetype, 0}; row.index < dc__store_row_count(store, archetype);) {
            row.index += gather_rows(plan, row);
        }
    }
}

static void gather_instances(dc__reload_plan *plan) {
    const dc__origins *origins = &plan->stage->origins;
    for (uint32_t i = 0; i < origins->instance_count; i++) {
        const dc__instance *instance = &origins->instances[i];
        const dc__origin *origin = instance->entities ? &origins->items[instance->origin] : NULL;
        if (origin && origin->is_scene && !plan->has_scene) {
            dc__plan_destroy(plan, instance->entities, origin->shape->size);
        } else if (origin && plan->origins[instance->origin].transition) {
            gather(plan, instance->origin, (dc__tag){DC__INSTANCE_TAG | i, instance->serial},
                   instance->entities);
        }
    }
}

static void add_scene(dc__reload_plan *plan) {
    dc__arena *arena = &plan->scope->arena;
    const dc__shape *shape =
        dc__catalog_prefab(plan->project->catalog, plan->project->scene)->shape;
    dc__cohort *scene = DC__NEW(arena, dc__cohort);
    *scene = (dc__cohort){.count = 1, .is_scene = true, .members = DC__NEW(arena, dc__tag)};
    scene->new_chain = dc__instance_chain_new(arena, (dc__instance_node){.shape = shape});
    dc__plan_new_lists(plan, scene, shape);
    plan->new_scene = scene;
}

void dc__plan_cohorts(dc__reload_plan *plan) {
    const dc__origins *origins = &plan->stage->origins;
    bool reaches_any = plan->stage->has_scene && !plan->has_scene;
    bool reaches_lone_entities = false;
    for (uint32_t i = 1; i < origins->count; i++) {
        const dc__transition *transition = plan->origins[i].transition;
        reaches_any |= transition != NULL;
        reaches_lone_entities |=
            transition && transition->before->size == 1 && !origins->items[i].is_scene;
    }
    if (reaches_any) {
        gather_instances(plan);
    }
    if (reaches_lone_entities) {
        gather_lone_entities(plan);
    }
    for (uint32_t i = 1; i < origins->count; i++) {
        if (plan->origins[i].cohort) {
            walk_cohort(plan, plan->origins[i].cohort);
        }
    }
    if (plan->has_scene && !plan->stage->has_scene) {
        add_scene(plan);
    }
}
