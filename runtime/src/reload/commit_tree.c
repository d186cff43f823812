/* The commit's changes to instances and the tree: new lists, spawns, names, order and destroys. */
#include "reload/plan.h"
#include "store/tree.h"

/* Returns the instance that a member of a cohort is from now on, without a list. */
static dc__instance *instance_for(const dc__reload_plan *plan, const dc__cohort *cohort,
                                  dc__tag *member) {
    dc__origins *origins = &plan->stage->origins;
    if (cohort == plan->new_scene) {
        const dc__prefab *scene = dc__catalog_prefab(plan->project->catalog, plan->project->scene);
        const uint32_t origin = dc__origins_add(
            origins, (dc__origin){scene->shape, scene->region, .seed = plan->project->seed,
                                  .users = 1, .is_scene = true});
        member->owner = dc__origins_add_instance(origins, (dc__instance){.origin = origin});
    } else if (member->owner < DC__INSTANCE_TAG) {
        member->owner = dc__origins_add_instance(
            origins, (dc__instance){NULL, member->owner, member->detail, 1});
    }
    dc__instance *instance = &origins->instances[member->owner - DC__INSTANCE_TAG];
    dc__free(origins->allocator, instance->entities);
    return instance;
}

static void install_lists(const dc__reload_plan *plan, const dc__cohort *cohort) {
    const dc__store *store = plan->stage->store;
    const uint32_t size = cohort->new_chain->shape->size;
    for (uint32_t member = 0; member < cohort->count; member++) {
        const dc_entity *entities = cohort->after + (size_t)member * size;
        dc_entity *list = cohort->lists[member];
        instance_for(plan, cohort, &cohort->members[member])->entities = list;
        const uint32_t instance = cohort->members[member].owner - DC__INSTANCE_TAG;
        for (uint32_t i = 0; i < size; i++) {
            list[i] = entities[i];
            dc__instance_adopt(&plan->stage->origins, store, instance, i);
        }
    }
}

/* A defined child goes after the others that are, and before any that came at run time. */
static void attach(dc__store *store, const dc__child_spawn *spawn, dc_entity entity,
                   dc_entity previous) {
    const dc_entity last = dc__tree_last_child(store, spawn->parent);
    dc__tree_adopt(store, spawn->parent, entity, spawn->name);
    if (!last.bits || dc__tree_is_defined(store, last)) {
        return;
    }
    const bool follows =
        previous.bits && dc__tree_parent(store, previous).bits == spawn->parent.bits;
    dc_entity after = follows ? previous : (dc_entity){0};
    for (dc_entity at = follows ? dc__tree_next_sibling(store, after)
                                : dc__tree_first_child(store, spawn->parent);
         dc__tree_is_defined(store, at); at = dc__tree_next_sibling(store, at)) {
        after = at;
    }
    dc__tree_insert(store, spawn->parent, entity, after);
}

/* `context` is the entity that was spawned before. */
static void spawn_child(dc__reload_plan *plan, const dc__child_spawn *spawn, void *context) {
    dc__store *store = plan->stage->store;
    const dc__cohort *cohort = spawn->cohort;
    const dc__shape *shape = spawn->shape;
    const uint32_t size = cohort->new_chain->shape->size;
    const uint32_t owner = cohort->members[spawn->index / size].owner;
    const dc_entity entity = cohort->after[spawn->index];
    for (uint32_t i = 0; i < shape->size; i++) {
        dc__plan_add_event(plan, DC_EVENT_ADDED, dc__store_take_id(store), 0);
    }
    if (spawn->is_plain) {
        dc__store_place(store, entity, shape->memo.archetype, shape->images,
                        (dc__tag){owner, spawn->index % size});
    } else {
        dc__instance_linker links;
        const dc__instance_node *node = dc__cohort_node(plan, cohort, true, spawn->index, &links);
        dc__emit(&(dc__emission){store, &links, {owner}, &plan->prepared}, node);
    }
    plan->stage->origins.instances[owner - DC__INSTANCE_TAG].live += shape->size;
    dc_entity *previous = context;
    if (spawn->parent.bits) {
        attach(store, spawn, entity, *previous);
    } else {
        dc__tree_set_root(store, entity);
    }
    *previous = entity;
}

/* Puts the defined children of the entity at the start of `entities` in their shape's order. */
static void arrange(dc__stage *stage, const dc__shape *shape, const dc_entity *entities) {
    dc__store *store = stage->store;
    const dc_entity parent = entities[0];
    dc_entity previous = {0};
    for (uint32_t i = 0; dc__store_is_alive(store, parent) && i < shape->slots->count; i++) {
        dc__slot_copies copy = {&shape->slots->items[i]};
        for (; copy.first < dc__group_copies(&shape->groups[copy.slot->group]); copy.first++) {
            const dc_entity child =
                dc__link_follow(&stage->origins, entities[dc__copies_offset(shape, &copy)]);
            if (!dc__store_is_alive(store, child) || !dc__tree_is_defined(store, child) ||
                dc__tree_parent(store, child).bits != parent.bits) {
                continue;
            }
            const dc_entity there = previous.bits ? dc__tree_next_sibling(store, previous)
                                                  : dc__tree_first_child(store, parent);
            if (there.bits != child.bits) {
                dc__tree_insert(store, parent, child, previous);
            }
            previous = child;
        }
    }
}

static void unname(dc__store *store, dc_entity entity) {
    dc__tree_rename(store, entity, (dc__child_name){NULL, DC__NONE});
}

/* The renamed give up their names first, since they may be exchanging them. */
static void release_names(const dc__reload_plan *plan) {
    dc__store *store = plan->stage->store;
    for (uint32_t i = 0; i < plan->name_losses.count; i++) {
        unname(store, plan->name_losses.items[i]);
    }
    for (uint32_t i = 0; i < plan->renamings.count; i++) {
        unname(store, plan->renamings.items[i].entity);
    }
}

/* It goes on as an entity that came from no prefab, with children that came at run time. */
static void disown(dc__stage *stage, dc_entity entity) {
    dc__store *store = stage->store;
    dc__tag *tag = dc__store_tag_at(store, dc__store_row(store, entity));
    dc__origins_forget(&stage->origins, *tag);
    *tag = (dc__tag){0};
    const dc_entity last = dc__tree_last_child(store, entity);
    for (dc_entity child = {0}; child.bits != last.bits;) {
        child = dc__tree_first_child(store, entity);
        dc__tree_append(store, entity, child, false);
    }
}

void dc__commit_tree(dc__reload_plan *plan) {
    dc__store *store = plan->stage->store;
    for (uint32_t i = 0; i < plan->disowned.count; i++) {
        disown(plan->stage, plan->disowned.items[i]);
    }
    for (uint32_t i = 0; i < plan->relisted.count; i++) {
        install_lists(plan, plan->relisted.items[i]);
    }
    release_names(plan);
    dc__plan_each_spawn(plan, spawn_child, &(dc_entity){0});
    for (uint32_t i = 0; i < plan->parents.count; i++) {
        const dc__parents *parents = &plan->parents.items[i];
        for (uint32_t j = 0; parents->transition->children.reorders && j < parents->count; j++) {
            arrange(plan->stage, parents->transition->after,
                    parents->cohort->after + dc__series_at(parents->index, j));
        }
    }
    for (uint32_t i = 0; i < plan->destroys.count; i++) {
        dc__store_erase(store, plan->destroys.items[i]);
    }
    for (uint32_t i = 0; i < plan->renamings.count; i++) {
        dc__tree_rename(store, plan->renamings.items[i].entity, plan->renamings.items[i].name);
    }
}
