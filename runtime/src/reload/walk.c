/* Goes down each instance's old and new definitions side by side. */
#include "reload/plan.h"
#include "shape/catalog.h"
#include "store/tree.h"

/* One entity's two nodes. They are copied off the stack only if something needs them later. */
typedef struct frame {
    struct frame *parent;
    dc__instance_node before;
    dc__instance_node after;
    const dc__instance_node *kept_before;
    const dc__instance_node *kept_after;
} frame;

typedef struct walker {
    dc__reload_plan *plan;
    dc__arena *arena;
    const dc__store *store;
    dc__instance_edit *instance;
    dc__transition_key latest_key;
    const dc__transition *latest;
} walker;

static const dc__instance_node *keep_node(const walker *walk, dc__instance_node node,
                                          const dc__instance_node *parent) {
    node.parent = parent;
    return dc__arena_copy(walk->arena, &node, sizeof node);
}

static void keep_nodes(const walker *walk, frame *at) {
    if (at->kept_after) {
        return;
    }
    if (at->parent) {
        keep_nodes(walk, at->parent);
    }
    at->kept_before = keep_node(walk, at->before, at->parent ? at->parent->kept_before : NULL);
    at->kept_after = keep_node(walk, at->after, at->parent ? at->parent->kept_after : NULL);
}

static void add_run(dc__reload_plan *plan, const dc__transition *transition,
                    const dc_entity *entities, uint32_t index, bool with_descendants) {
    if (!transition->has_writes && (!with_descendants || transition->groups.count == 0)) {
        return;
    }
    dc__run *last = plan->runs.count ? &plan->runs.items[plan->runs.count - 1] : NULL;
    if (last && last->transition == transition && last->with_descendants == with_descendants &&
        last->entities == entities &&
        last->index + last->count * transition->after->size == index) {
        last->count++;
        return;
    }
    DC__PUSH(&plan->scope->arena, &plan->runs,
             (dc__run){transition, entities, index, 1, with_descendants});
}

static void add_destroys(dc__reload_plan *plan, const dc_entity *entities, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (dc__store_is_alive(plan->stage->store, entities[i])) {
            DC__PUSH(&plan->scope->arena, &plan->destroys, entities[i]);
        }
    }
}

static void walk_entity(walker *walk, const dc__transition *transition, frame *at);

/* Tells from the groups alone, without a look at their shapes, since a scene has thousands. */
static bool is_left_alone(const walker *walk, const frame *parent, const dc__slot *old,
                          const dc__slot *now) {
    const dc__group *before = &parent->before.shape->groups[old->group];
    const dc__group *after = &parent->after.shape->groups[now->group];
    const bool same_place = parent->before.key == parent->after.key &&
                            parent->before.copy == parent->after.copy && !walk->instance->entities;
    return same_place && before->shape == after->shape && before->placement == after->placement &&
           old->row == now->row && before->was.count == 0 && after->was.count == 0;
}

static void walk_child(walker *walk, frame *parent, const dc__slot *old, const dc__slot *now,
                       uint32_t copy) {
    frame at = {parent, dc__instance_node_child(&parent->before, old, copy),
                dc__instance_node_child(&parent->after, now, copy)};
    const dc__transition_key key = {at.before.shape, at.after.shape, at.before.placement,
                                    at.after.placement};
    if (!walk->latest || memcmp(&key, &walk->latest_key, sizeof key) != 0) {
        walk->latest = dc__transition_between(&walk->plan->transitions, key);
        walk->latest_key = key;
    }
    walk_entity(walk, walk->latest, &at);
}

static uint32_t copies_of(const dc__shape *shape, const dc__slot *slot) {
    return slot ? dc__group_copies(&shape->groups[slot->group]) : 0;
}

static void rename_if_needed(const walker *walk, const frame *at, const dc__slot *old,
                             const dc__slot *now, uint32_t copy) {
    const dc__child_name old_name = dc__slot_name(at->before.shape, old, copy);
    const dc__child_name name = dc__slot_name(at->after.shape, now, copy);
    if (old_name.copy != name.copy || strcmp(old_name.key->data, name.key->data) != 0) {
        const dc_entity entity =
            walk->instance->before.entities[dc__instance_node_child(&at->before, old, copy).index];
        if (dc__store_is_alive(walk->store, entity) && dc__tree_name(walk->store, entity).key) {
            DC__PUSH(walk->arena, &walk->plan->renamings, (dc__renaming){entity, name});
        }
    }
}

/* Either slot may be null. Copies come and go at the end. */
static void walk_slot(walker *walk, frame *at, const dc__slot *old, const dc__slot *now) {
    const uint32_t old_copies = copies_of(at->before.shape, old);
    const uint32_t new_copies = copies_of(at->after.shape, now);
    for (uint32_t copy = 0; copy < old_copies && copy < new_copies; copy++) {
        rename_if_needed(walk, at, old, now, copy);
        walk_child(walk, at, old, now, copy);
    }
    if (old_copies > new_copies) {
        const dc__instance_node first = dc__instance_node_child(&at->before, old, new_copies);
        add_destroys(walk->plan, walk->instance->before.entities + first.index,
                     (old_copies - new_copies) * first.shape->size);
    }
    const dc_entity parent = walk->instance->before.entities[at->before.index];
    for (uint32_t copy = old_copies; copy < new_copies && dc__store_is_alive(walk->store, parent);
         copy++) {
        keep_nodes(walk, at);
        const dc__instance_node *node =
            keep_node(walk, dc__instance_node_child(&at->after, now, copy), at->kept_after);
        DC__PUSH(walk->arena, &walk->plan->spawns,
                 (dc__child_spawn){walk->instance, node, parent,
                                   dc__slot_name(at->after.shape, now, copy)});
    }
}

/* The old slot with the same key, or else with an earlier key that no new slot has; or DC__NONE. */
static uint32_t find_predecessor(const dc__shape *before, const dc__shape *after,
                                 const dc__slot *slot, const bool *taken) {
    uint32_t found = dc__slots_find(before->slots, slot->key->data, slot->key->count);
    const dc__name_list *was = &after->groups[slot->group].was;
    for (uint32_t i = was->count; found == DC__NONE && i-- > 0;) {
        const char *key = was->items[i].text;
        if (dc__slots_find(after->slots, key, strlen(key)) == DC__NONE) {
            found = dc__slots_find(before->slots, key, strlen(key));
            found = found != DC__NONE && taken[found] ? DC__NONE : found;
        }
    }
    return found;
}

static void match_slots(walker *walk, frame *at) {
    const dc__shape *before = at->before.shape;
    const dc__shape *after = at->after.shape;
    dc__arena *temp = &walk->plan->scope->temp;
    const dc__arena_mark mark = dc__arena_save(temp);
    bool *taken = DC__NEW_ARRAY(temp, bool, dc__slots_count(before->slots));
    for (uint32_t i = 0; i < dc__slots_count(after->slots); i++) {
        const uint32_t old = find_predecessor(before, after, &after->slots->items[i], taken);
        if (old != DC__NONE) {
            taken[old] = true;
        }
        walk_slot(walk, at, old == DC__NONE ? NULL : &before->slots->items[old],
                  &after->slots->items[i]);
    }
    for (uint32_t i = 0; i < dc__slots_count(before->slots); i++) {
        if (!taken[i]) {
            walk_slot(walk, at, &before->slots->items[i], NULL);
        }
    }
    dc__arena_rewind(temp, mark);
}

/* Whether an entity's own draws, steps, references and placed values mean what they did. */
static bool node_is_unchanged(const walker *walk, const frame *at) {
    const dc__instance_node *before = &at->before;
    const dc__instance_node *after = &at->after;
    if (after->placement && before->placement && before->placed != after->placed &&
        (before->placement->stride != after->placement->stride ||
         memcmp(before->placed, after->placed, after->placement->stride) != 0)) {
        return false;
    }
    if (!before->shape->has_fixups || !after->shape->has_fixups) {
        return true;
    }
    return before->key == after->key && before->copy == after->copy &&
           !(walk->instance->entities && after->shape->has_references);
}

static void walk_entity(walker *walk, const dc__transition *transition, frame *at) {
    dc__reload_plan *plan = walk->plan;
    const dc__instance_edit *instance = walk->instance;
    const dc_entity *old = instance->before.entities + at->before.index;
    const bool unchanged = node_is_unchanged(walk, at);
    const bool whole_tree = transition->tree_is_uniform && unchanged;
    if (instance->entities) {
        memcpy(instance->entities + at->after.index, old,
               (whole_tree ? at->after.shape->size : 1) * sizeof *old);
    }
    const bool alive = dc__store_is_alive(walk->store, *old);
    if (transition->is_uniform && unchanged) {
        add_run(plan, transition, instance->after.entities, at->after.index, whole_tree);
    } else if (alive && transition->parts.count > 0) {
        keep_nodes(walk, at);
        DC__PUSH(walk->arena, &plan->visits,
                 (dc__visit){transition, instance, at->kept_before, at->kept_after});
    }
    const dc__slots *slots = at->after.shape->slots;
    if (!transition->same_slots) {
        match_slots(walk, at);
        if (alive && slots) {
            DC__PUSH(walk->arena, &plan->arrangements, (dc__arrangement){instance, at->after});
        }
        return;
    }
    for (uint32_t i = 0; !whole_tree && slots && i < slots->count; i++) {
        const dc__slot *before = &at->before.shape->slots->items[i];
        const uint32_t copies = is_left_alone(walk, at, before, &slots->items[i])
                                    ? 0
                                    : copies_of(at->after.shape, &slots->items[i]);
        for (uint32_t copy = 0; copy < copies; copy++) {
            walk_child(walk, at, before, &slots->items[i], copy);
        }
    }
}

static void give_new_list(dc__reload_plan *plan, dc__instance_edit *instance, uint32_t size) {
    DC__PUSH(&plan->scope->arena, &plan->instances, instance);
    instance->entities = dc__scope_require(
        plan->scope, dc__alloc_zeroed(plan->scope->allocator, size * sizeof(dc_entity)));
    instance->size = size;
    instance->after.entities = instance->entities;
}

static void walk_instance(walker *walk, uint32_t owner, dc__instance instance) {
    dc__reload_plan *plan = walk->plan;
    const dc__origin *origin = &plan->stage->origins.items[instance.origin];
    const dc__transition *transition = plan->origins[instance.origin].transition;
    dc__instance_linker links =
        dc__instance_linker_at(plan->stage, instance.entities, origin->is_scene);
    links.pending_names = &plan->pending_names;
    plan->has_outward_paths |= !origin->is_scene && transition->after->reach > 0;
    walk->instance = dc__arena_copy(
        walk->arena, &(dc__instance_edit){links, links, .owner = owner, .serial = instance.serial},
        sizeof(dc__instance_edit));
    if (!transition->same_tree) {
        give_new_list(plan, walk->instance, transition->after->size);
    }
    frame root = {NULL, dc__instance_node_root(transition->before, origin->seed, instance.serial),
                  dc__instance_node_root(transition->after, plan->project->seed, instance.serial)};
    walk_entity(walk, transition, &root);
}

static void walk_lone_entities(walker *walk) {
    const dc__store *store = walk->store;
    for (uint32_t archetype = 0; archetype < dc__store_archetype_count(store); archetype++) {
        for (dc__row row = {archetype, 0}; row.index < dc__store_row_count(store, archetype);
             row.index++) {
            const dc__tag tag = *dc__store_tag_at(store, row);
            const dc__origin_change *change =
                tag.owner < DC__INSTANCE_TAG && tag.owner ? &walk->plan->origins[tag.owner] : NULL;
            if (change && change->transition && !change->is_uniform) {
                dc_entity *list =
                    dc__arena_copy(walk->arena, dc__store_entity_at(store, row), sizeof(dc_entity));
                walk_instance(walk, tag.owner, (dc__instance){list, tag.owner, tag.detail});
            }
        }
    }
}

static void add_scene(walker *walk) {
    dc__reload_plan *plan = walk->plan;
    const dc__shape *shape =
        dc__catalog_prefab(plan->project->catalog, plan->project->scene)->shape;
    dc__instance_edit *instance = DC__NEW(walk->arena, dc__instance_edit);
    instance->after = dc__instance_linker_of(plan->stage, NULL, (dc_entity){0}, true);
    give_new_list(plan, instance, shape->size);
    const dc__instance_node *root =
        keep_node(walk, dc__instance_node_root(shape, plan->project->seed, 0), NULL);
    DC__PUSH(walk->arena, &plan->spawns, (dc__child_spawn){instance, root});
}

void dc__plan_instances(dc__reload_plan *plan) {
    const dc__origins *origins = &plan->stage->origins;
    walker walk = {plan, &plan->scope->arena, plan->stage->store};
    bool touches_instances = plan->stage->has_scene && !plan->has_scene;
    bool walks_lone_entities = false;
    for (uint32_t i = 1; i < origins->count; i++) {
        const dc__origin_change *change = &plan->origins[i];
        const bool may_be_lone = change->transition && change->transition->before->size == 1 &&
                                 !origins->items[i].is_scene;
        touches_instances |= change->transition != NULL;
        walks_lone_entities |= may_be_lone && !change->is_uniform;
        plan->has_lone_runs |= may_be_lone && change->is_uniform && change->transition->has_writes;
    }
    for (uint32_t i = 0; touches_instances && i < origins->instance_count; i++) {
        const dc__instance *instance = &origins->instances[i];
        const dc__origin_change *change =
            instance->entities ? &plan->origins[instance->origin] : NULL;
        if (change && origins->items[instance->origin].is_scene && !plan->has_scene) {
            add_destroys(plan, instance->entities, origins->items[instance->origin].shape->size);
        } else if (change && change->is_uniform) {
            add_run(plan, change->transition, instance->entities, 0, true);
        } else if (change && change->transition) {
            walk_instance(&walk, DC__INSTANCE_TAG | i, *instance);
        }
    }
    if (walks_lone_entities) {
        walk_lone_entities(&walk);
    }
    if (plan->has_scene && !plan->stage->has_scene) {
        add_scene(&walk);
    }
}
