/* Cuts runs into batches of neighbouring rows, and makes room where those move to. */
#include "reload/plan.h"
#include "store/bulk.h"

typedef struct cutter {
    dc__reload_plan *plan;
    const dc__store *store;
    bool *is_mended; /* by archetype: the schemas alone change its components; null if none is */
} cutter;

static void note_departures(dc__reload_plan *plan, const dc__batch *batch) {
    if (!plan->departures) {
        plan->departures =
            DC__NEW_ARRAY(&plan->scope->arena, dc__departures, plan->archetype_count);
    }
    dc__departures *departures = &plan->departures[batch->row.archetype];
    const bool is_only_target = departures->rows == 0 || departures->target == batch->move->target;
    departures->target = is_only_target ? batch->move->target : DC__NONE;
    departures->rows += batch->count;
}

static void add_batch(const cutter *work, dc__batch batch) {
    dc__reload_plan *plan = work->plan;
    const dc_entity *entities = dc__store_entity_at(work->store, batch.row);
    const bool moves = dc__batch_moves(&batch);
    for (uint32_t i = 0; work->is_mended && work->is_mended[batch.row.archetype] && i < batch.count;
         i++) {
        dc__plan_mark(plan, entities[i], DC__MARK_BATCHED);
    }
    if (moves) {
        plan->moves_rows = true;
        dc__reservation_rows(plan->scope, plan->stage, batch.move->target, batch.count);
    }
    if ((batch.run && batch.run->needs_entities) || (batch.move && batch.move->takes_over)) {
        for (uint32_t i = 0; i < batch.count; i++) {
            const dc__batch one = {batch.run,
                                   batch.move,
                                   {batch.row.archetype, batch.row.index + i},
                                   batch.first + i,
                                   1};
            DC__PUSH(&plan->scope->arena, &plan->visits, (dc__visit){one, entities[i]});
        }
        return;
    }
    if (moves) {
        note_departures(plan, &batch);
    }
    DC__PUSH(&plan->scope->arena, &plan->batches, batch);
}

/* How many of the entities lie in the rows from `row` on, and are not about to be destroyed. */
static uint32_t count_neighbours(const cutter *work, dc__row row, const dc_entity *entities,
                                 size_t stride, uint32_t most) {
    if (most == 1 && work->plan->destroyed == 0) {
        return 1;
    }
    const dc_entity *in_rows = dc__store_entity_at(work->store, row);
    const uint32_t run = dc__store_run(work->store, row);
    const uint32_t limit = most < run ? most : run;
    if (stride == 1 && work->plan->destroyed == 0 &&
        memcmp(in_rows, entities, limit * sizeof *entities) == 0) {
        return limit;
    }
    uint32_t count = 0;
    while (count < limit && in_rows[count].bits == entities[count * stride].bits &&
           !dc__plan_is_marked(work->plan, in_rows[count], DC__MARK_DESTROYED)) {
        count++;
    }
    return count;
}

static void cut_run(const cutter *work, const dc__run *run) {
    dc__batch batch = {run, .row.archetype = DC__NONE};
    for (; batch.first < run->count; batch.first += batch.count ? batch.count : 1) {
        const dc_entity *entities =
            &run->cohort->before[dc__series_at(run->before.index, batch.first)];
        batch.count = 0;
        if (!dc__store_is_alive(work->store, *entities)) {
            continue;
        }
        const dc__row row = dc__store_row(work->store, *entities);
        batch.count =
            count_neighbours(work, row, entities, run->before.index.step, run->count - batch.first);
        if (batch.count == 0) {
            continue;
        }
        if (row.archetype != batch.row.archetype) {
            batch.move = dc__plan_move(work->plan, run->transition, row.archetype);
        }
        batch.row = row;
        add_batch(work, batch);
    }
}

/* The rows that no definition's edit has reached. */
static void cut_rest(const cutter *work, uint32_t archetype) {
    for (dc__row row = {archetype, 0}; row.index < dc__store_row_count(work->store, archetype);) {
        const dc_entity *entities = dc__store_entity_at(work->store, row);
        const uint32_t most = dc__store_run(work->store, row);
        uint32_t count = 0;
        while (count < most && !dc__plan_is_marked(work->plan, entities[count],
                                                   DC__MARK_DESTROYED | DC__MARK_BATCHED)) {
            count++;
        }
        if (count > 0) {
            add_batch(work,
                      (dc__batch){NULL, dc__plan_move(work->plan, NULL, archetype), row, 0, count});
        }
        row.index += count ? count : 1;
    }
}

/* By component: whether it is deleted, or may require more than it did. */
static bool *find_unsettled(const dc__reload_plan *plan) {
    const dc__layouts old = plan->stage->layouts.layouts;
    const dc__layouts now = plan->layouts.layouts;
    bool *unsettled = DC__NEW_ARRAY(&plan->scope->arena, bool, old.count);
    for (uint32_t id = 1; id < old.count; id++) {
        const dc__id_list had = old.items[id].required;
        const dc__layout *layout = id < now.count ? &now.items[id] : NULL;
        unsettled[id] = !layout || !layout->type || layout->required.count != had.count ||
                        (had.count > 0 && memcmp(had.items, layout->required.items,
                                                 had.count * sizeof *had.items) != 0);
    }
    return unsettled;
}

static bool *find_mended(const dc__reload_plan *plan) {
    const dc__store *store = plan->stage->store;
    const bool *unsettled = find_unsettled(plan);
    bool *is_mended = DC__NEW_ARRAY(&plan->scope->arena, bool, plan->archetype_count);
    for (uint32_t archetype = 0; archetype < plan->archetype_count; archetype++) {
        const dc__id_list components = dc__store_components(store, archetype);
        for (uint32_t i = 0; dc__store_row_count(store, archetype) > 0 && i < components.count;
             i++) {
            is_mended[archetype] |= unsettled[components.items[i]];
        }
    }
    return is_mended;
}

static void reserve_reshapes(dc__reload_plan *plan) {
    dc__stage *stage = plan->stage;
    for (uint32_t from = 0; from < plan->archetype_count; from++) {
        dc__departures *departures = &plan->departures[from];
        const uint32_t to = departures->target;
        departures->reshapes = departures->rows > 0 &&
                               departures->rows == dc__store_row_count(stage->store, from) &&
                               to != DC__NONE && to >= plan->archetype_count &&
                               dc__reservation_of(stage, to) == departures->rows &&
                               dc__reservation_of(stage, from) == 0;
        if (departures->reshapes) {
            dc__scope_require_ok(plan->scope, dc__store_reserve_reshape(stage->store, from, to));
            stage->reservation.rows[to] = 0;
        }
    }
}

void dc__plan_batches(dc__reload_plan *plan) {
    const cutter work = {plan, plan->stage->store,
                         plan->changes_schemas ? find_mended(plan) : NULL};
    for (uint32_t i = 0; i < plan->runs.count; i++) {
        cut_run(&work, &plan->runs.items[i]);
    }
    for (uint32_t archetype = 0; work.is_mended && archetype < plan->archetype_count; archetype++) {
        if (work.is_mended[archetype]) {
            cut_rest(&work, archetype);
        }
    }
    /* Columns that change their types cannot also change hands. */
    if (plan->departures && !plan->changes_schemas) {
        reserve_reshapes(plan);
    }
}
