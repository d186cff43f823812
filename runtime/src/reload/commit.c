/* Carries out a plan. Nothing here allocates, and so nothing can fail. */
#include "prefab/catalog.h"
#include "reload/plan.h"
#include "store/announce.h"
#include "store/tree.h"

static const dc__write *writes_of(const dc__reload_plan *plan, const dc__entity_edit *edit) {
    return &plan->writes.items[edit->first_write];
}

/* Observers see what is lost while the world is still whole, and in its old layouts. */
static void announce_losses(const dc__reload_plan *plan) {
    dc__store *store = plan->stage->store;
    for (uint32_t i = 0; i < plan->deaths.count; i++) {
        dc__announce_destroyed(store, plan->deaths.items[i]);
    }
    for (uint32_t i = 0; i < plan->edits.count; i++) {
        const dc__entity_edit *edit = &plan->edits.items[i];
        for (uint32_t j = 0; j < edit->write_count; j++) {
            if (writes_of(plan, edit)[j].form == DC__WRITE_REMOVE) {
                dc__announce_removed(store, edit->entity, writes_of(plan, edit)[j].component);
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
                dc__announce_added(store, edit->entity, write->component);
            } else if (write->form == DC__WRITE_CHANGE) {
                dc__announce_changed(store, edit->entity, write->component);
            }
        }
    }
    for (uint32_t i = 0; i < plan->births.count; i++) {
        const dc__birth *birth = &plan->births.items[i];
        for (uint32_t j = 0; j < birth->site->shape->size; j++) {
            dc__announce_created(store, birth->kin->entities[birth->site->index + j]);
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
            dc__unit_retain(change->given->unit);
            dc__unit_release(origin->given->unit);
            origin->given = change->given;
        }
        if (change->target) {
            dc__unit_retain(change->target->unit);
            change->retired = origin->unit;
            origin->unit = change->target->unit;
            origin->shape = change->target->shape;
            origin->seed = plan->project->seed;
        } else if (change->pruned) {
            dc__unit_retain(change->pruned_unit);
            change->retired = origin->unit;
            origin->unit = change->pruned_unit;
            origin->shape = change->pruned;
        }
    }
}

static void install_list(const dc__reload_plan *plan, dc__kin *kin) {
    dc__stage *stage = plan->stage;
    dc__origins *origins = &stage->origins;
    if (kin->owner == 0) {
        const dc__prefab *scene = dc__catalog_prefab(plan->project->catalog, plan->project->scene);
        const uint32_t origin = dc__origins_add(
            origins, (dc__origin){scene->shape, scene->unit, .seed = plan->project->seed,
                                  .users = 1, .is_scene = true});
        kin->owner = dc__origins_add_instance(origins, (dc__instance){kin->entities, origin});
        return;
    }
    if (kin->owner < DC__INSTANCE_TAG) {
        kin->owner =
            dc__origins_add_instance(origins, (dc__instance){NULL, kin->owner, kin->serial, 1});
    }
    dc__instance *instance = &origins->instances[kin->owner - DC__INSTANCE_TAG];
    dc__free(stage->allocator, instance->entities);
    instance->entities = kin->entities;
    for (uint32_t i = 0; i < kin->size; i++) {
        if (dc__store_is_alive(stage->store, kin->entities[i])) {
            *dc__store_tag_at(stage->store, dc__store_row(stage->store, kin->entities[i])) =
                (dc__tag){kin->owner, i};
        }
    }
}

static void bear(dc__reload_plan *plan, const dc__birth *birth) {
    dc__store *store = plan->stage->store;
    const dc__kin *kin = birth->kin;
    for (uint32_t i = 0; i < birth->site->shape->size; i++) {
        dc__store_take_id(store);
    }
    dc__emit(&(dc__emission){store, &kin->after, {kin->owner}, &plan->prepared}, birth->site);
    plan->stage->origins.instances[kin->owner - DC__INSTANCE_TAG].live += birth->site->shape->size;
    const dc_entity entity = kin->entities[birth->site->index];
    if (birth->parent.bits) {
        dc__tree_adopt(store, birth->parent, entity, birth->name);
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
    const dc__shape *shape = arrangement->site.shape;
    const dc_entity *entities = arrangement->kin->entities;
    const dc_entity parent = entities[arrangement->site.index];
    dc_entity previous = {0};
    for (uint32_t i = 0; i < shape->slots->count; i++) {
        const dc__slot *slot = &shape->slots->items[i];
        for (uint32_t copy = 0; copy < dc__group_copies(&shape->groups[slot->group]); copy++) {
            const dc_entity child = entities[dc__site_child(&arrangement->site, slot, copy).index];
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
    dc__tree_rename(store, entity, (dc__node_name){NULL, DC__NONE});
}

/* The renamed give up their names first, since they may be exchanging them. */
static void release_names(const dc__reload_plan *plan) {
    dc__store *store = plan->stage->store;
    for (uint32_t i = 0; i < plan->evictions.count; i++) {
        unname(store, plan->evictions.items[i]);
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
        const dc__node_name name = renaming->name;
        if (defined || !parent.bits ||
            !dc__tree_find_child(store, parent, name.key->data, name.key->count, name.copy).bits) {
            dc__tree_rename(store, renaming->entity, name);
        }
    }
}

static void change_entities(dc__reload_plan *plan) {
    dc__store *store = plan->stage->store;
    release_names(plan);
    for (uint32_t i = 0; i < plan->births.count; i++) {
        bear(plan, &plan->births.items[i]);
    }
    for (uint32_t i = 0; i < plan->edits.count; i++) {
        apply_edit(plan, &plan->edits.items[i]);
    }
    for (uint32_t i = 0; i < plan->arrangements.count; i++) {
        arrange(store, &plan->arrangements.items[i]);
    }
    for (uint32_t i = 0; i < plan->deaths.count; i++) {
        dc__store_erase(store, plan->deaths.items[i]);
    }
    give_names(plan, true);
    give_names(plan, false);
}

static void commit(dc__reload_plan *plan) {
    dc__stage *stage = plan->stage;
    const dc__stage before = *stage;
    plan->committed = true;
    if (dc__announce_wanted(stage->store)) {
        announce_losses(plan);
    }
    dc__store_commit_layouts(stage->store);
    dc__unit_retain(plan->layouts.unit);
    dc__unit_retain(plan->project->unit);
    stage->layouts = plan->layouts;
    stage->project = plan->project;
    stage->has_scene = plan->has_scene;
    switch_origins(plan, before.origins.count);

    for (uint32_t i = 0; i < plan->kins.count; i++) {
        install_list(plan, plan->kins.items[i]);
    }
    /* The runs read the instances' lists, which must outlast even the last of their entities. */
    const bool destroys = plan->deaths.count > 0;
    if (destroys) {
        dc__origins_pin_instances(&stage->origins);
    }
    change_entities(plan);
    dc__plan_run(plan, true);
    if (destroys) {
        dc__origins_unpin_instances(&stage->origins);
    }
    if (dc__announce_wanted(stage->store)) {
        announce_gains(plan);
    }
    for (uint32_t i = 1; i < before.origins.count; i++) {
        dc__unit_release(plan->origins[i].retired);
    }
    dc__origins_sweep(&stage->origins);
    dc__unit_release(before.layouts.unit);
    dc__unit_release(before.project ? before.project->unit : NULL);
}

void dc__reload_finish(dc__reload_plan *plan, dc_report *report, bool dry_run) {
    if (dry_run) {
        dc__plan_run(plan, false);
    } else {
        commit(plan);
    }
    dc__ledger_settle(&plan->transitions.ledger, report);
    report->summary.changed = plan->changed;
    report->summary.spawned = plan->spawned;
    report->summary.destroyed = plan->destroyed;
}
