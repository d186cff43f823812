/* Carries out a plan. Nothing here allocates, and so nothing can fail. */
#include "reload/plan.h"
#include "shape/catalog.h"
#include "store/notify.h"
#include "store/tree.h"

static const dc__write *writes_of(const dc__reload_plan *plan, const dc__entity_edit *edit) {
    return &plan->writes.items[edit->first_write];
}

/* Observers see what is lost while the world is still whole, and in its old layouts. */
static void announce_losses(const dc__reload_plan *plan) {
    dc__store *store = plan->stage->store;
    for (uint32_t i = 0; i < plan->destroys.count; i++) {
        dc__notify_destroyed(store, plan->destroys.items[i]);
    }
    for (uint32_t i = 0; i < plan->edits.count; i++) {
        const dc__entity_edit *edit = &plan->edits.items[i];
        for (uint32_t j = 0; j < edit->write_count; j++) {
            if (writes_of(plan, edit)[j].form == DC__WRITE_REMOVE) {
                dc__notify_removed(store, edit->entity, writes_of(plan, edit)[j].component);
            }
        }
    }
}

static void announce_gains(const dc__reload_plan *plan) {
    dc__store *store = plan->stage->store;
    for (uint32_t i = 0; i < plan->edits.count; i++) {
        const dc__entity_edit *edit = &plan->edits.items[i];
        for (uint32_t j = 0; j < edit->write_count; j++) {
            const dc__write *write = &writes_of(plan, edit)[j];
            if (write->form == DC__WRITE_ADD) {
                dc__notify_added(store, edit->entity, write->component);
            } else if (write->form == DC__WRITE_CHANGE) {
                dc__notify_changed(store, edit->entity, write->component);
            }
        }
    }
    for (uint32_t i = 0; i < plan->spawns.count; i++) {
        const dc__child_spawn *spawn = &plan->spawns.items[i];
        for (uint32_t j = 0; j < spawn->node->shape->size; j++) {
            dc__notify_created(store, spawn->instance->entities[spawn->node->index + j]);
        }
    }
}

/* The old definitions are released last, since the differences point into them. */
static void switch_origins(dc__reload_plan *plan, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        dc__origin *origin = &plan->stage->origins.items[i];
        dc__origin_change *change = &plan->origins[i];
        origin->values_key = 0;
        origin->orphaned = !change->target;
        if (change->given) {
            dc__region_retain(change->given->region);
            dc__region_release(origin->given->region);
            origin->given = change->given;
        }
        if (change->target) {
            dc__region_retain(change->target->region);
            change->retired = origin->region;
            origin->region = change->target->region;
            origin->shape = change->target->shape;
            origin->seed = plan->project->seed;
        } else if (change->pruned) {
            dc__region_retain(change->pruned_region);
            change->retired = origin->region;
            origin->region = change->pruned_region;
            origin->shape = change->pruned;
        }
    }
}

static void install_list(const dc__reload_plan *plan, dc__instance_edit *instance) {
    dc__stage *stage = plan->stage;
    dc__origins *origins = &stage->origins;
    if (instance->owner == 0) {
        const dc__prefab *scene = dc__catalog_prefab(plan->project->catalog, plan->project->scene);
        const uint32_t origin = dc__origins_add(
            origins, (dc__origin){scene->shape, scene->region, .seed = plan->project->seed,
                                  .users = 1, .is_scene = true});
        instance->owner =
            dc__origins_add_instance(origins, (dc__instance){instance->entities, origin});
        return;
    }
    if (instance->owner < DC__INSTANCE_TAG) {
        instance->owner = dc__origins_add_instance(
            origins, (dc__instance){NULL, instance->owner, instance->serial, 1});
    }
    dc__instance *live = &origins->instances[instance->owner - DC__INSTANCE_TAG];
    dc__free(stage->allocator, live->entities);
    live->entities = instance->entities;
    for (uint32_t i = 0; i < instance->size; i++) {
        if (dc__store_is_alive(stage->store, instance->entities[i])) {
            *dc__store_tag_at(stage->store, dc__store_row(stage->store, instance->entities[i])) =
                (dc__tag){instance->owner, i};
        }
    }
}

static void spawn_child(dc__reload_plan *plan, const dc__child_spawn *spawn) {
    dc__store *store = plan->stage->store;
    const dc__instance_edit *instance = spawn->instance;
    for (uint32_t i = 0; i < spawn->node->shape->size; i++) {
        dc__store_take_id(store);
    }
    dc__emit(&(dc__emission){store, &instance->after, {instance->owner}, &plan->prepared},
             spawn->node);
    plan->stage->origins.instances[instance->owner - DC__INSTANCE_TAG].live +=
        spawn->node->shape->size;
    const dc_entity entity = instance->entities[spawn->node->index];
    if (spawn->parent.bits) {
        dc__tree_adopt(store, spawn->parent, entity, spawn->name);
    } else {
        dc__tree_set_root(store, entity);
    }
}

static void apply_edit(const dc__reload_plan *plan, const dc__entity_edit *edit) {
    dc__store *store = plan->stage->store;
    dc__row row = dc__store_row(store, edit->entity);
    if (row.archetype != edit->archetype) {
        row = dc__store_move(store, edit->entity, edit->archetype);
    }
    for (uint32_t i = 0; i < edit->write_count; i++) {
        const dc__write *write = &writes_of(plan, edit)[i];
        const uint32_t column = dc__store_column(store, row.archetype, write->component);
        if (write->value) {
            dc__store_assign(store, row, column, write->value);
        }
        if (column != DC__NONE && dc__store_is_enabled(store, row, column) != write->enabled) {
            dc__store_set_enabled(store, row, column, write->enabled);
        }
    }
}

static void arrange(dc__store *store, const dc__arrangement *arrangement) {
    const dc__shape *shape = arrangement->node.shape;
    const dc_entity *entities = arrangement->instance->entities;
    const dc_entity parent = entities[arrangement->node.index];
    dc_entity previous = {0};
    for (uint32_t i = 0; i < shape->slots->count; i++) {
        const dc__slot *slot = &shape->slots->items[i];
        for (uint32_t copy = 0; copy < dc__group_copies(&shape->groups[slot->group]); copy++) {
            const dc_entity child =
                entities[dc__instance_node_child(&arrangement->node, slot, copy).index];
            if (dc__store_is_alive(store, child) && dc__tree_is_defined(store, child) &&
                dc__tree_parent(store, child).bits == parent.bits) {
                if ((previous.bits ? dc__tree_next_sibling(store, previous)
                                   : dc__tree_first_child(store, parent))
                        .bits != child.bits) {
                    dc__tree_insert(store, parent, child, previous);
                }
                previous = child;
            }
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

/* One that was moved at run time gets its new name only if its new siblings have left it free. */
static void give_names(const dc__reload_plan *plan, bool defined) {
    dc__store *store = plan->stage->store;
    for (uint32_t i = 0; i < plan->renamings.count; i++) {
        const dc__renaming *renaming = &plan->renamings.items[i];
        if (!dc__store_is_alive(store, renaming->entity) ||
            dc__tree_is_defined(store, renaming->entity) != defined) {
            continue;
        }
        const dc_entity parent = dc__tree_parent(store, renaming->entity);
        const dc__child_name name = renaming->name;
        if (defined || !parent.bits ||
            !dc__tree_find_child(store, parent, name.key->data, name.key->count, name.copy).bits) {
            dc__tree_rename(store, renaming->entity, name);
        }
    }
}

static void change_entities(dc__reload_plan *plan) {
    dc__store *store = plan->stage->store;
    release_names(plan);
    for (uint32_t i = 0; i < plan->spawns.count; i++) {
        spawn_child(plan, &plan->spawns.items[i]);
    }
    for (uint32_t i = 0; i < plan->edits.count; i++) {
        apply_edit(plan, &plan->edits.items[i]);
    }
    for (uint32_t i = 0; i < plan->arrangements.count; i++) {
        arrange(store, &plan->arrangements.items[i]);
    }
    for (uint32_t i = 0; i < plan->destroys.count; i++) {
        dc__store_erase(store, plan->destroys.items[i]);
    }
    give_names(plan, true);
    give_names(plan, false);
}

static void commit(dc__reload_plan *plan) {
    dc__stage *stage = plan->stage;
    const dc__stage before = *stage;
    plan->committed = true;
    if (dc__notify_wanted(stage->store)) {
        announce_losses(plan);
    }
    dc__store_commit_layouts(stage->store);
    dc__region_retain(plan->layouts.region);
    dc__region_retain(plan->project->region);
    stage->layouts = plan->layouts;
    stage->project = plan->project;
    stage->has_scene = plan->has_scene;
    switch_origins(plan, before.origins.count);

    for (uint32_t i = 0; i < plan->instances.count; i++) {
        install_list(plan, plan->instances.items[i]);
    }
    /* The runs read the instances' lists, which must outlast even the last of their entities. */
    const bool destroys = plan->destroys.count > 0;
    if (destroys) {
        dc__origins_pin_instances(&stage->origins);
    }
    change_entities(plan);
    dc__plan_run(plan, true);
    if (destroys) {
        dc__origins_unpin_instances(&stage->origins);
    }
    if (dc__notify_wanted(stage->store)) {
        announce_gains(plan);
    }
    for (uint32_t i = 1; i < before.origins.count; i++) {
        dc__region_release(plan->origins[i].retired);
    }
    dc__origins_sweep(&stage->origins);
    dc__region_release(before.layouts.region);
    dc__region_release(before.project ? before.project->region : NULL);
}

void dc__reload_finish(dc__reload_plan *plan, dc_report *report, bool dry_run) {
    if (dry_run) {
        dc__plan_run(plan, false);
    } else {
        commit(plan);
    }
    dc__change_log_settle(&plan->transitions.change_log, report);
    report->summary.changed = plan->changed;
    report->summary.spawned = plan->spawned;
    report->summary.destroyed = plan->destroyed;
}
