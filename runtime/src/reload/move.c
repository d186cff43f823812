/* Which components the rows of an archetype gain and lose, by their definition and by the schemas.
 */
#include "reload/authors.h"
#include "reload/plan.h"

typedef struct mover {
    dc__reload_plan *plan;
    dc__arena *arena;
    const dc__transition *transition;
    uint32_t archetype;
    dc__id_list had;
    DC__LIST(uint32_t) ids; /* the new components so far, in no order */
    dc__move move;
} mover;

static uint32_t heir_of(const dc__reload_plan *plan, uint32_t component) {
    return dc__heir_of(plan->project->schemas, component, plan->stage->layouts.names[component]);
}

static bool is_deleted(const dc__reload_plan *plan, uint32_t component) {
    return !dc__schemas_component(plan->project->schemas, component);
}

uint32_t dc__plan_find_column(const dc__reload_plan *plan, uint32_t archetype, uint32_t component) {
    const dc__id_list components = dc__store_components(plan->stage->store, archetype);
    uint32_t column = dc__store_column(plan->stage->store, archetype, component);
    for (uint32_t i = 0; plan->changes_schemas && column == DC__NONE && i < components.count; i++) {
        column = heir_of(plan, components.items[i]) == component ? i : DC__NONE;
    }
    return column;
}

static bool lists(dc__id_list list, uint32_t id) {
    for (uint32_t i = 0; i < list.count; i++) {
        if (list.items[i] == id) {
            return true;
        }
    }
    return false;
}

static const dc__part_change *change_of(const mover *work, uint32_t component) {
    for (uint32_t i = 0; work->transition && i < work->transition->parts.count; i++) {
        if (work->transition->parts.items[i].id == component) {
            return &work->transition->parts.items[i];
        }
    }
    return NULL;
}

static void keep(mover *work, uint32_t component) {
    DC__PUSH(&work->plan->scope->temp, &work->ids, component);
}

static void gain(mover *work, dc__gain gained) {
    DC__PUSH(work->arena, &work->move.gains, gained);
    keep(work, gained.component);
}

static void tally(mover *work, uint64_t *counter) {
    DC__PUSH(work->arena, &work->move.tallies, counter);
}

static void add_defined(mover *work) {
    for (uint32_t i = 0; work->transition && i < work->transition->parts.count; i++) {
        const dc__part_change *change = &work->transition->parts.items[i];
        if (change->before) {
            continue;
        }
        if (dc__plan_find_column(work->plan, work->archetype, change->id) == DC__NONE) {
            tally(work, &change->presence->taken);
            gain(work, (dc__gain){change->id, change, DC__NONE});
        } else {
            tally(work,
                  change->given ? &change->presence->kept_given : &change->presence->kept_modified);
        }
    }
}

/* A deleted component hands its value to the one that took it over, or else is lost with a warning,
 * even if the definition drops it too. */
static void drop_deleted(mover *work, uint32_t column, const dc__part_change *dropped) {
    dc__reload_plan *plan = work->plan;
    const uint32_t id = work->had.items[column];
    const uint32_t heir = heir_of(plan, id);
    DC__PUSH(work->arena, &work->move.losses, id);
    if (dropped) {
        tally(work, &dropped->presence->taken);
    }
    if (is_deleted(plan, heir) || dc__plan_find_column(plan, work->archetype, heir) != column) {
        dc__diagnose_as(
            plan->scope, (dc__diagnostic){DC_SEVERITY_WARNING, DC_VALUE_RESET, .subject = id},
            "the component \"%s\" is gone, and was removed from the entities that still had it",
            plan->stage->layouts.names[id]);
        return;
    }
    const dc__part_change *change = change_of(work, heir);
    if (!dropped || (change && change->after)) {
        gain(work, (dc__gain){heir, change && change->after ? change : NULL, column});
        work->move.takes_over = true;
    }
}

static const dc__part_change *removal_of(const mover *work, uint32_t component) {
    const dc__part_change *change = change_of(work, component);
    return change && !change->after ? change : NULL;
}

static bool is_required(const mover *work, uint32_t component) {
    for (uint32_t i = 0; i < work->ids.count; i++) {
        if (dc__schemas_requires(work->plan->project->schemas, work->ids.items[i], component)) {
            return true;
        }
    }
    return false;
}

/* What the definition drops stays if it was given at spawn, or if something that stays requires it.
 */
static void sort_out_old(mover *work) {
    bool drops_any = false;
    for (uint32_t i = 0; work->transition && i < work->transition->parts.count; i++) {
        drops_any |= !work->transition->parts.items[i].after;
    }
    for (uint32_t column = 0; column < work->had.count; column++) {
        const uint32_t id = work->had.items[column];
        const dc__part_change *dropped = drops_any ? removal_of(work, id) : NULL;
        if (is_deleted(work->plan, id)) {
            drop_deleted(work, column, dropped);
        } else if (!dropped || dropped->given) {
            keep(work, id);
        }
    }
    for (uint32_t column = 0; drops_any && column < work->had.count; column++) {
        const uint32_t id = work->had.items[column];
        const dc__part_change *dropped = is_deleted(work->plan, id) ? NULL : removal_of(work, id);
        if (dropped && dropped->given) {
            tally(work, &dropped->presence->kept_given);
        } else if (dropped && is_required(work, id)) {
            tally(work, dropped->is_required_by_given ? &dropped->presence->kept_given
                                                      : &dropped->presence->kept_modified);
            keep(work, id);
        } else if (dropped) {
            tally(work, &dropped->presence->taken);
            DC__PUSH(work->arena, &work->move.losses, id);
        }
    }
}

/* A reset leaves what the definition has, and what the spawn brought. */
static void drop_undefined(mover *work) {
    const dc__kept_given *given = work->transition->given;
    for (uint32_t column = 0; column < work->had.count; column++) {
        const uint32_t id = work->had.items[column];
        bool stays = dc__shape_part(work->transition->after, id) != NULL;
        for (uint32_t i = 0; !stays && given && i < given->defaults.count; i++) {
            stays = given->defaults.items[i]->id == id &&
                    !dc__choice_removes(work->transition->after, id);
        }
        if (stays) {
            keep(work, id);
        } else {
            DC__PUSH(work->arena, &work->move.losses, id);
        }
    }
}

static bool was_required(const mover *work, uint32_t holder, uint32_t component) {
    const dc__id_list old = dc__store_layout(work->plan->stage->store, holder)->required;
    for (uint32_t i = 0; i < old.count; i++) {
        if (dc__names_follow(&work->plan->project->schemas->names, old.items[i]) == component) {
            return true;
        }
    }
    return false;
}

/* Only a new requirement: one that was there before has been removed on purpose. */
static void add_newly_required(mover *work) {
    for (uint32_t column = 0; column < work->had.count; column++) {
        const uint32_t holder = heir_of(work->plan, work->had.items[column]);
        const bool stays = lists((dc__id_list){work->ids.items, work->ids.count}, holder);
        const dc__id_list required =
            stays ? work->plan->project->schemas->required[holder] : (dc__id_list){0};
        for (uint32_t i = 0; i < required.count; i++) {
            const uint32_t id = required.items[i];
            if (!was_required(work, work->had.items[column], id) &&
                !lists((dc__id_list){work->ids.items, work->ids.count}, id)) {
                gain(work, (dc__gain){id, NULL, DC__NONE});
            }
        }
    }
}

/* All but the few gains are in order already. qsort took a quarter of a wide edit's stall. */
static void sort_ids(uint32_t *ids, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        const uint32_t id = ids[i];
        uint32_t at = i;
        for (; at > 0 && ids[at - 1] > id; at--) {
            ids[at] = ids[at - 1];
        }
        ids[at] = id;
    }
}

static const dc__move *work_out(dc__reload_plan *plan, const dc__transition *transition,
                                uint32_t archetype) {
    dc__scope *scope = plan->scope;
    dc__store *store = plan->stage->store;
    const dc__arena_mark mark = dc__arena_save(&scope->temp);
    mover work = {plan,
                  &scope->arena,
                  transition,
                  archetype,
                  dc__store_components(store, archetype),
                  .move.target = archetype};
    work.ids.capacity = work.had.count + 4;
    work.ids.items = dc__arena_take(&scope->temp, work.ids.capacity * sizeof *work.ids.items);
    add_defined(&work);
    (plan->resets ? drop_undefined : sort_out_old)(&work);
    if (plan->changes_schemas) {
        add_newly_required(&work);
    }
    const dc__id_list with_hosts = dc__store_all_components(store, archetype);
    for (uint32_t i = work.had.count; i < with_hosts.count; i++) {
        keep(&work, with_hosts.items[i]);
    }
    const bool moves = work.move.gains.count > 0 || work.move.losses.count > 0;
    if (moves) {
        sort_ids(work.ids.items, work.ids.count);
        dc__scope_require_ok(
            scope, dc__store_archetype(store, (dc__id_list){work.ids.items, work.ids.count},
                                       &work.move.target));
    }
    dc__arena_rewind(&scope->temp, mark);
    return moves || work.move.tallies.count > 0
               ? dc__arena_copy(work.arena, &work.move, sizeof work.move)
               : NULL;
}

const dc__move *dc__plan_move(dc__reload_plan *plan, const dc__transition *transition,
                              uint32_t archetype) {
    if (!plan->changes_schemas && !plan->resets && !transition->has_presence) {
        return NULL;
    }
    const uintptr_t key[] = {(uintptr_t)transition, archetype};
    const dc__map_entry *known = dc__map_find(&plan->moves, key, sizeof key);
    if (known) {
        return known->constant;
    }
    const dc__move *move = work_out(plan, transition, archetype);
    dc__map_put_copy(&plan->scope->arena, &plan->moves, key, sizeof key)->constant = move;
    return move;
}
