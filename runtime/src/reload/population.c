/* Who dies, who is born, and who loses a name to them. */
#include "reload/plan.h"
#include "store/tree.h"

static bool is_doomed(const dc__reload_plan *plan, dc_entity entity) {
    return entity.bits && dc__plan_is_marked(plan, entity, DC__MARK_DOOMED);
}

/* Marks all that hangs below the dying, and keeps only the topmost in the list. */
static void settle_deaths(dc__reload_plan *plan) {
    const dc__store *store = plan->stage->store;
    for (uint32_t i = 0; i < plan->deaths.count; i++) {
        const dc_entity top = plan->deaths.items[i];
        for (dc_entity at = is_doomed(plan, top) ? (dc_entity){0} : top; at.bits;
             at = dc__tree_next_below(store, top, at)) {
            plan->destroyed += !is_doomed(plan, at);
            dc__plan_mark(plan, at, DC__MARK_DOOMED);
        }
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < plan->deaths.count; i++) {
        if (!is_doomed(plan, dc__tree_parent(store, plan->deaths.items[i]))) {
            plan->deaths.items[count++] = plan->deaths.items[i];
        }
    }
    plan->deaths.count = count;
}

static void evict(dc__reload_plan *plan, dc_entity entity, dc__node_name name) {
    DC__PUSH(&plan->scope->arena, &plan->evictions, entity);
    dc__warning(plan->scope, DC_VALUE_RESET, NULL,
                "an entity lost the name \"%s\" to a sibling, which its definition calls that",
                name.key->data);
}

static dc_entity holder_of(const dc__reload_plan *plan, dc_entity parent, dc__node_name name) {
    const dc_entity holder = parent.bits
                                 ? dc__tree_find_child(plan->stage->store, parent, name.key->data,
                                                       name.key->count, name.copy)
                                 : parent;
    return is_doomed(plan, holder) ? (dc_entity){0} : holder;
}

/* A defined holder is either renamed by the same edit, or rightly keeps the name against a guest.
 */
static void claim_name(dc__reload_plan *plan, dc_entity parent, dc__node_name name) {
    const dc_entity holder = holder_of(plan, parent, name);
    if (holder.bits && !dc__tree_is_defined(plan->stage->store, holder)) {
        evict(plan, holder, name);
    }
}

static void settle_births(dc__reload_plan *plan) {
    dc__scope *scope = plan->scope;
    uint32_t count = 0;
    for (uint32_t i = 0; i < plan->births.count; i++) {
        if (!is_doomed(plan, plan->births.items[i].parent)) {
            plan->spawned += plan->births.items[i].site->shape->size;
            plan->births.items[count++] = plan->births.items[i];
        }
    }
    plan->births.count = count;
    dc__scope_require_ok(scope, plan->spawned < INT32_MAX ? DC_OK : DC_LIMIT_EXCEEDED);
    const dc__arena_mark mark = dc__arena_save(&scope->temp);
    dc_entity *ids = dc__arena_take(&scope->temp, plan->spawned * sizeof *ids);
    dc__store_peek_ids(plan->stage->store, plan->spawned, ids);
    for (uint32_t i = 0; i < count; i++) {
        const dc__birth *birth = &plan->births.items[i];
        memcpy(birth->kin->entities + birth->site->index, ids,
               birth->site->shape->size * sizeof *ids);
        ids += birth->site->shape->size;
    }
    dc__arena_rewind(&scope->temp, mark);
}

static void add_arrival(dc__reload_plan *plan, dc_entity parent, dc__node_name name,
                        dc__arrival arrival) {
    dc__arena *arena = &plan->scope->arena;
    const uint64_t key = name.key
                             ? dc__arrival_key(parent, name.key->data, name.key->count, name.copy)
                             : dc__arrival_key(parent, "", 0, DC__NONE);
    const dc__arrival *kept = dc__arena_copy(arena, &arrival, sizeof arrival);
    dc__map_put_copy(arena, &plan->arrivals, &key, sizeof key)->constant = kept;
}

/* A path that leaves a run-time spawn may name what this same edit adds or renames. */
static void list_arrivals(dc__reload_plan *plan) {
    const dc__store *store = plan->stage->store;
    for (uint32_t i = 0; i < plan->renamings.count; i++) {
        const dc__renaming *renaming = &plan->renamings.items[i];
        if (dc__tree_is_defined(store, renaming->entity)) {
            add_arrival(plan, dc__tree_parent(store, renaming->entity), renaming->name,
                        (dc__arrival){renaming->entity});
        }
    }
    for (uint32_t i = 0; i < plan->births.count; i++) {
        const dc__birth *birth = &plan->births.items[i];
        add_arrival(plan, birth->parent, birth->name,
                    (dc__arrival){birth->kin->entities[birth->site->index], &birth->kin->after,
                                  birth->site});
    }
}

void dc__plan_population(dc__reload_plan *plan) {
    const dc__store *store = plan->stage->store;
    settle_deaths(plan);
    settle_births(plan);
    if (plan->has_outward_paths) {
        list_arrivals(plan);
    }
    for (uint32_t i = 0; i < plan->births.count; i++) {
        const dc__birth *birth = &plan->births.items[i];
        claim_name(plan, birth->parent, birth->name);
        dc__demand_shape(plan->scope, plan->stage, birth->site->shape, 1);
        if (birth->site->shape->has_deep_fixups) {
            dc__emit_prepare(plan->scope, &birth->kin->after, birth->site, &plan->prepared);
        }
    }
    for (uint32_t i = 0; i < plan->renamings.count; i++) {
        const dc__renaming *renaming = &plan->renamings.items[i];
        const dc_entity parent = dc__tree_parent(store, renaming->entity);
        if (is_doomed(plan, renaming->entity)) {
            continue;
        }
        claim_name(plan, parent, renaming->name);
        const dc_entity holder = holder_of(plan, parent, renaming->name);
        if (holder.bits && dc__tree_is_defined(store, holder) &&
            !dc__tree_is_defined(store, renaming->entity)) {
            evict(plan, renaming->entity, renaming->name);
        }
    }
}
