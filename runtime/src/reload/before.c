/* What components were before a reload, for the observers that ask. */
#include "reload/plan.h"

static void keep_component(dc__reload_plan *plan, const dc__batch *batch,
                           const dc__part_change *change, bool with_value) {
    const dc__store *store = plan->stage->store;
    dc__arena *arena = &plan->scope->arena;
    const dc_type *type = change->after->type;
    const uint32_t column = dc__store_column(store, batch->row.archetype, change->id);
    for (uint32_t i = 0; column != DC__NONE && i < batch->count; i++) {
        const dc__row row = {batch->row.archetype, batch->row.index + i};
        dc__before before = {.was_enabled = dc__store_is_enabled(store, row, column)};
        if (with_value && type->size > 0) {
            void *copy = dc__arena_copy(arena, dc__store_next_cell(store, row, column), type->size);
            dc__value_keep(arena, type, copy);
            before.value = copy;
        }
        const dc__before *kept = dc__arena_copy(arena, &before, sizeof before);
        const uint64_t key[] = {dc__store_entity_at(store, row)->bits, change->id};
        dc__map_put_copy(arena, &plan->befores, key, sizeof key)->constant = kept;
    }
}

static bool is_switch_heard(const dc__reload_plan *plan, const dc__part_change *change) {
    const dc__store *store = plan->stage->store;
    const bool may_switch = change->enabled || plan->resets;
    return may_switch && (dc__notify_wants(store, DC_EVENT_ENABLED, change->id) ||
                          dc__notify_wants(store, DC_EVENT_DISABLED, change->id));
}

static void keep_batch(dc__reload_plan *plan, const dc__batch *batch) {
    for (uint32_t i = 0; batch->run && i < batch->run->transition->parts.count; i++) {
        const dc__part_change *change = &batch->run->transition->parts.items[i];
        if (!change->after || !(change->before || plan->resets)) {
            continue;
        }
        const bool with_value = dc__notify_wants(
            plan->stage->store, DC_EVENT_RELOADED | DC_EVENT_WITH_BEFORE, change->id);
        if (with_value || is_switch_heard(plan, change)) {
            keep_component(plan, batch, change, with_value);
        }
    }
}

void dc__plan_befores(dc__reload_plan *plan) {
    if (!dc__notify_wanted(plan->stage->store)) {
        return;
    }
    for (uint32_t i = 0; i < plan->batches.count; i++) {
        keep_batch(plan, &plan->batches.items[i]);
    }
    for (uint32_t i = 0; i < plan->visits.count; i++) {
        keep_batch(plan, &plan->visits.items[i].batch);
    }
}

const dc__before *dc__plan_before(const dc__reload_plan *plan, dc_entity entity,
                                  uint32_t component) {
    const uint64_t key[] = {entity.bits, component};
    const dc__map_entry *entry = dc__map_find(&plan->befores, key, sizeof key);
    return entry ? entry->constant : NULL;
}
