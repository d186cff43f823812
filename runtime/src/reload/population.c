/* Who dies, who is spawned, and who loses a name to them. */
#include "base/hash.h"
#include "reload/plan.h"
#include "store/tree.h"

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

static void take_name(dc__reload_plan *plan, dc_entity entity, dc__child_name name) {
    DC__PUSH(&plan->scope->arena, &plan->name_losses, entity);
    dc__diagnose_as(plan->scope,
                    (dc__diagnostic){DC_SEVERITY_WARNING, DC_VALUE_RESET,
                                     .subject = dc__hash_text(1, name.key->data)},
                    "an entity lost the name \"%s\" to a sibling, which its definition calls that",
                    name.key->data);
}

static dc_entity holder_of(const dc__reload_plan *plan, dc_entity parent, dc__child_name name) {
    const dc_entity holder = parent.bits
                                 ? dc__tree_find_child(plan->stage->store, parent, name.key->data,
                                                       name.key->count, name.copy)
                                 : parent;
    return is_destroyed(plan, holder) ? (dc_entity){0} : holder;
}

/* A defined holder is either renamed by the same edit, or rightly keeps the name against a guest.
 */
static void claim_name(dc__reload_plan *plan, dc_entity parent, dc__child_name name) {
    const dc_entity holder = holder_of(plan, parent, name);
    if (holder.bits && !dc__tree_is_defined(plan->stage->store, holder)) {
        take_name(plan, holder, name);
    }
}

static void settle_spawns(dc__reload_plan *plan) {
    dc__scope *scope = plan->scope;
    uint32_t count = 0;
    for (uint32_t i = 0; i < plan->spawns.count; i++) {
        if (!is_destroyed(plan, plan->spawns.items[i].parent)) {
            plan->spawned += plan->spawns.items[i].node->shape->size;
            plan->spawns.items[count++] = plan->spawns.items[i];
        }
    }
    plan->spawns.count = count;
    dc__scope_require_ok(scope, plan->spawned < INT32_MAX ? DC_OK : DC_LIMIT_EXCEEDED);
    const dc__arena_mark mark = dc__arena_save(&scope->temp);
    dc_entity *ids = dc__arena_take(&scope->temp, plan->spawned * sizeof *ids);
    dc__store_peek_ids(plan->stage->store, plan->spawned, ids);
    for (uint32_t i = 0; i < count; i++) {
        const dc__child_spawn *spawn = &plan->spawns.items[i];
        memcpy(spawn->instance->entities + spawn->node->index, ids,
               spawn->node->shape->size * sizeof *ids);
        ids += spawn->node->shape->size;
    }
    dc__arena_rewind(&scope->temp, mark);
}

static void add_pending(dc__reload_plan *plan, dc_entity parent, dc__child_name name,
                        dc__pending_name pending) {
    dc__arena *arena = &plan->scope->arena;
    const uint64_t key =
        name.key ? dc__pending_name_key(parent, name.key->data, name.key->count, name.copy)
                 : dc__pending_name_key(parent, "", 0, DC__NONE);
    const dc__pending_name *kept = dc__arena_copy(arena, &pending, sizeof pending);
    dc__map_put_copy(arena, &plan->pending_names, &key, sizeof key)->constant = kept;
}

/* A path that leaves a run-time spawn may name what this same edit adds or renames. */
static void list_pending_names(dc__reload_plan *plan) {
    const dc__store *store = plan->stage->store;
    for (uint32_t i = 0; i < plan->renamings.count; i++) {
        const dc__renaming *renaming = &plan->renamings.items[i];
        if (dc__tree_is_defined(store, renaming->entity)) {
            add_pending(plan, dc__tree_parent(store, renaming->entity), renaming->name,
                        (dc__pending_name){renaming->entity});
        }
    }
    for (uint32_t i = 0; i < plan->spawns.count; i++) {
        const dc__child_spawn *spawn = &plan->spawns.items[i];
        add_pending(plan, spawn->parent, spawn->name,
                    (dc__pending_name){spawn->instance->entities[spawn->node->index],
                                       &spawn->instance->after, spawn->node});
    }
}

void dc__plan_population(dc__reload_plan *plan) {
    const dc__store *store = plan->stage->store;
    settle_destroys(plan);
    settle_spawns(plan);
    if (plan->has_outward_paths) {
        list_pending_names(plan);
    }
    for (uint32_t i = 0; i < plan->spawns.count; i++) {
        const dc__child_spawn *spawn = &plan->spawns.items[i];
        claim_name(plan, spawn->parent, spawn->name);
        dc__reservation_shape(plan->scope, plan->stage, spawn->node->shape, 1);
        if (spawn->node->shape->has_deep_fixups) {
            dc__emit_prepare(plan->scope, &spawn->instance->after, spawn->node, &plan->prepared);
        }
    }
    for (uint32_t i = 0; i < plan->renamings.count; i++) {
        const dc__renaming *renaming = &plan->renamings.items[i];
        const dc_entity parent = dc__tree_parent(store, renaming->entity);
        if (is_destroyed(plan, renaming->entity)) {
            continue;
        }
        claim_name(plan, parent, renaming->name);
        const dc_entity holder = holder_of(plan, parent, renaming->name);
        if (holder.bits && dc__tree_is_defined(store, holder) &&
            !dc__tree_is_defined(store, renaming->entity)) {
            take_name(plan, renaming->entity, renaming->name);
        }
    }
}
