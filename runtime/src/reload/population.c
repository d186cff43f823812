/* Who is destroyed, who is spawned, and who loses a name to them. */
#include "base/hash.h"
#include "reload/plan.h"
#include "store/tree.h"

#include <inttypes.h>

static bool is_destroyed(const dc__reload_plan *plan, dc_entity entity) {
    return entity.bits && dc__plan_is_marked(plan, entity, DC__MARK_DESTROYED);
}

/* Marks all that hangs below the dying, and keeps only the topmost in the list. */
static void settle_destroys(dc__reload_plan *plan) {
    const dc__store *store = plan->stage->store;
    for (uint32_t i = 0; i < plan->destroys.count; i++) {
        const dc_entity top = plan->destroys.items[i];
        for (dc_entity at = is_destroyed(plan, top) ? (dc_entity){0} : top; at.bits;
             at = dc__tree_next_below(store, top, at)) {
            plan->destroyed += !is_destroyed(plan, at);
            dc__plan_mark(plan, at, DC__MARK_DESTROYED);
        }
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < plan->destroys.count; i++) {
        if (!is_destroyed(plan, dc__tree_parent(store, plan->destroys.items[i]))) {
            plan->destroys.items[count++] = plan->destroys.items[i];
        }
    }
    plan->destroys.count = count;
}

static void warn_of_lost_name(dc__reload_plan *plan, dc__child_name name) {
    dc__diagnose_as(plan->scope,
                    (dc__diagnostic){DC_SEVERITY_WARNING, DC_VALUE_RESET,
                                     .subject = dc__hash_text(1, name.key->data)},
                    "an entity lost the name \"%s\" to a sibling, which its definition calls that",
                    name.key->data);
}

/* The child that has a name, unless the edit destroys or renames it. */
static dc_entity holder_of(const dc__reload_plan *plan, dc_entity parent, dc__child_name name) {
    const dc_entity holder = parent.bits
                                 ? dc__tree_find_child(plan->stage->store, parent, name.key->data,
                                                       name.key->count, name.copy)
                                 : parent;
    const bool leaves =
        holder.bits && dc__plan_is_marked(plan, holder, DC__MARK_DESTROYED | DC__MARK_RENAMED);
    return leaves ? (dc_entity){0} : holder;
}

/* A defined holder is either renamed by the same edit, or rightly keeps the name against a guest.
 * Guests come after the defined children. */
static void claim_name(dc__reload_plan *plan, dc_entity parent, dc__child_name name) {
    const dc__store *store = plan->stage->store;
    const dc_entity last = parent.bits ? dc__tree_last_child(store, parent) : parent;
    const dc_entity holder = last.bits && !dc__tree_is_defined(store, last)
                                 ? holder_of(plan, parent, name)
                                 : (dc_entity){0};
    if (holder.bits && !dc__tree_is_defined(store, holder)) {
        DC__PUSH(&plan->scope->arena, &plan->name_losses, holder);
        warn_of_lost_name(plan, name);
    }
}

static void add_pending_name(dc__reload_plan *plan, dc_entity parent, dc__child_name name,
                             dc__pending_name pending) {
    dc__arena *arena = &plan->scope->arena;
    const uint64_t key =
        name.key ? dc__pending_name_key(parent, name.key->data, name.key->count, name.copy)
                 : dc__pending_name_key(parent, "", 0, DC__NONE);
    const dc__pending_name *kept = dc__arena_copy(arena, &pending, sizeof pending);
    dc__map_put_copy(arena, &plan->pending_names, &key, sizeof key)->constant = kept;
}

/* Spawns */

typedef struct tally {
    uint64_t count;
    const dc__shape *shape;
} tally;

static void count_spawn(dc__reload_plan *plan, const dc__child_spawn *spawn, void *context) {
    tally *alike = context;
    if (alike->count > 0 && alike->shape != spawn->shape) {
        dc__reservation_shape(plan->scope, plan->stage, alike->shape, alike->count);
        alike->count = 0;
    }
    alike->shape = spawn->shape;
    alike->count++;
    plan->spawned += spawn->shape->size;
    plan->spawns_deep_fixups |= spawn->shape->has_deep_fixups;
    claim_name(plan, spawn->parent, spawn->name);
}

static void give_ids(dc__reload_plan *plan, const dc__child_spawn *spawn, void *context) {
    (void)plan;
    const dc_entity **ids = context;
    for (uint32_t i = 0; i < spawn->shape->size; i++) {
        spawn->cohort->after[spawn->index + i] = *(*ids)++;
    }
}

/* A path that leaves a run-time spawn may name what this same edit adds. */
static void list_spawn(dc__reload_plan *plan, const dc__child_spawn *spawn, void *context) {
    (void)context;
    dc__arena *arena = &plan->scope->arena;
    const uint32_t depth = spawn->cohort->new_chain->shape->depth;
    dc__cohort own = *spawn->cohort;
    own.new_chain =
        dc__arena_copy(arena, own.new_chain, ((size_t)depth + 1) * sizeof *own.new_chain);
    dc__instance_linker *links = DC__NEW(arena, dc__instance_linker);
    const dc__instance_node *node = dc__cohort_node(plan, &own, true, spawn->index, links);
    add_pending_name(plan, spawn->parent, spawn->name,
                     (dc__pending_name){own.after[spawn->index], links, node});
}

static void prepare_values(dc__reload_plan *plan, const dc__child_spawn *spawn, void *context) {
    (void)context;
    if (spawn->shape->has_deep_fixups) {
        dc__instance_linker links;
        const dc__instance_node *node =
            dc__cohort_node(plan, spawn->cohort, true, spawn->index, &links);
        dc__emit_prepare(plan->scope, &links, node, &plan->prepared);
    }
}

static void require_room(const dc__reload_plan *plan) {
    const dc__stage *stage = plan->stage;
    const uint64_t count = dc__store_entity_count(stage->store) - plan->destroyed + plan->spawned;
    if (count > stage->entity_limit) {
        dc__error(plan->scope, DC_LIMIT_EXCEEDED, NULL,
                  "the world would have %" PRIu64 " entities, and may have at most %" PRIu32, count,
                  stage->entity_limit);
        dc__scope_abandon(plan->scope, DC_LIMIT_EXCEEDED);
    }
}

static void settle_spawns(dc__reload_plan *plan) {
    dc__scope *scope = plan->scope;
    tally alike = {0};
    dc__plan_each_spawn(plan, count_spawn, &alike);
    require_room(plan);
    if (alike.count == 0) {
        return;
    }
    dc__reservation_shape(scope, plan->stage, alike.shape, alike.count);
    dc_entity *ids = dc__arena_take(&scope->arena, plan->spawned * sizeof *ids);
    dc__store_peek_ids(plan->stage->store, plan->spawned, ids);
    dc__plan_each_spawn(plan, give_ids, (void *)&ids);
    if (plan->has_outward_paths || plan->renames_moved) {
        dc__plan_each_spawn(plan, list_spawn, NULL);
    }
    if (plan->spawns_deep_fixups) {
        dc__plan_each_spawn(plan, prepare_values, NULL);
    }
}

/* Renamings */

static void sift_renamings(dc__reload_plan *plan) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < plan->renamings.count; i++) {
        const dc__renaming renaming = plan->renamings.items[i];
        if (!is_destroyed(plan, renaming.entity)) {
            plan->renamings.items[count++] = renaming;
            plan->renames_moved |= !dc__tree_is_defined(plan->stage->store, renaming.entity);
        }
    }
    plan->renamings.count = count;
    for (uint32_t i = 0; plan->renames_moved && i < count; i++) {
        dc__plan_mark(plan, plan->renamings.items[i].entity, DC__MARK_RENAMED);
    }
}

static void grant_name(dc__reload_plan *plan, const dc__renaming *renaming) {
    const dc_entity parent = dc__tree_parent(plan->stage->store, renaming->entity);
    claim_name(plan, parent, renaming->name);
    if (plan->has_outward_paths || plan->renames_moved) {
        add_pending_name(plan, parent, renaming->name, (dc__pending_name){renaming->entity});
    }
}

/* It yields to its new parent's defined children, and to a moved one that came first. */
static void rename_moved(dc__reload_plan *plan, dc__renaming *renaming) {
    const dc__store *store = plan->stage->store;
    const dc_entity parent = dc__tree_parent(store, renaming->entity);
    const dc__child_name name = renaming->name;
    const dc_entity holder = holder_of(plan, parent, name);
    const uint64_t key = dc__pending_name_key(parent, name.key->data, name.key->count, name.copy);
    if (dc__map_find(&plan->pending_names, &key, sizeof key) ||
        (holder.bits && dc__tree_is_defined(store, holder))) {
        warn_of_lost_name(plan, name);
        renaming->name = (dc__child_name){NULL, DC__NONE};
    } else if (parent.bits) {
        grant_name(plan, renaming);
    }
}

void dc__plan_population(dc__reload_plan *plan) {
    const dc__store *store = plan->stage->store;
    settle_destroys(plan);
    sift_renamings(plan);
    for (uint32_t i = 0; i < plan->renamings.count; i++) {
        if (dc__tree_is_defined(store, plan->renamings.items[i].entity)) {
            grant_name(plan, &plan->renamings.items[i]);
        }
    }
    settle_spawns(plan);
    for (uint32_t i = 0; plan->renames_moved && i < plan->renamings.count; i++) {
        if (!dc__tree_is_defined(store, plan->renamings.items[i].entity)) {
            rename_moved(plan, &plan->renamings.items[i]);
        }
    }
}
