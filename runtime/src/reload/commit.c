/* Carries out a plan. Nothing here allocates, and so nothing can fail. */
#include "reload/plan.h"
#include "store/bulk.h"
#include "store/notify.h"

#include <assert.h>

/* Observers */

static bool notify_removals(dc__store *store, const dc__batch *batch) {
    const uint32_t losses = batch->move ? batch->move->losses.count : 0;
    for (uint32_t i = 0; losses > 0 && i < batch->count; i++) {
        for (uint32_t j = 0; j < losses; j++) {
            dc__notify_removed(store, dc__store_entity_at(store, batch->row)[i],
                               batch->move->losses.items[j]);
        }
    }
    return losses > 0;
}

bool dc__reload_notify_losses(const dc__reload_plan *plan) {
    dc__store *store = plan->stage->store;
    if (!dc__notify_wanted(store)) {
        return false;
    }
    bool any = plan->destroys.count > 0;
    for (uint32_t i = 0; i < plan->destroys.count; i++) {
        dc__notify_destroyed(store, plan->destroys.items[i]);
    }
    for (uint32_t i = 0; i < plan->batches.count; i++) {
        any |= notify_removals(store, &plan->batches.items[i]);
    }
    for (uint32_t i = 0; i < plan->visits.count; i++) {
        any |= notify_removals(store, &plan->visits.items[i].batch);
    }
    return any;
}

static void notify_events(const dc__reload_plan *plan) {
    dc__store *store = plan->stage->store;
    for (uint32_t i = 0; i < plan->events.count; i++) {
        const dc__pending_event *event = &plan->events.items[i];
        if (event->kind == DC_EVENT_RELOADED) {
            dc__notify_changed(store, event->entity, event->component,
                               dc__plan_before(plan, event->entity, event->component));
        } else if (event->component) {
            dc__notify_added(store, event->entity, event->component);
        } else {
            dc__notify_created(store, event->entity);
        }
    }
}

/* Rows */

static void count_move(const dc__batch *batch) {
    for (uint32_t i = 0; batch->move && i < batch->move->tallies.count; i++) {
        *batch->move->tallies.items[i] += batch->count;
    }
}

/* `values` says which of the batch's entities lie from `row` on. */
static void fill_gain(dc__reload_plan *plan, const dc__batch *batch, const dc__gain *gain,
                      dc__row row, dc__range_values values) {
    dc__store *store = plan->stage->store;
    const dc__layout *layout = dc__store_layout(store, gain->component);
    const uint32_t column = dc__store_column(store, row.archetype, gain->component);
    char *cells = dc__store_cell(store, row, column);
    assert(layout->type); /* the plan staged the layouts of all that is gained */
    values.size = layout->type->size;
    if (cells && gain->change) {
        values.part = gain->change->after;
        dc__node_range_fill(&batch->run->after, values, cells, values.size);
    } else {
        dc__copy_strided(cells, values.size, layout->initial, 0, values.size, values.count);
    }
    dc__values_retain(layout->type, cells, values.size, values.count);
    for (uint32_t i = 0; gain->change && !gain->change->after->enabled && i < values.count; i++) {
        dc__store_set_enabled(store, (dc__row){row.archetype, row.index + i}, column, false);
    }
    for (uint32_t i = 0; plan->events.capacity > 0 && i < values.count; i++) {
        dc__plan_add_event(plan, DC_EVENT_ADDED, dc__store_entity_at(store, row)[i],
                           gain->component);
    }
}

static void move_batch(dc__reload_plan *plan, const dc__batch *batch) {
    dc__store *store = plan->stage->store;
    dc__row row = plan->departures[batch->row.archetype].reshapes
                      ? batch->row
                      : dc__store_move_rows(store, batch->row, batch->count, batch->move->target);
    for (uint32_t done = 0; done < batch->count;) {
        const uint32_t run = dc__store_run(store, row);
        const uint32_t count = run < batch->count - done ? run : batch->count - done;
        for (uint32_t i = 0; i < batch->move->gains.count; i++) {
            fill_gain(plan, batch, &batch->move->gains.items[i], row,
                      (dc__range_values){.first = batch->first + done, .count = count});
        }
        done += count;
        row.index += count;
    }
}

static void move_batches(dc__reload_plan *plan) {
    dc__store *store = plan->stage->store;
    for (uint32_t from = 0; from < plan->archetype_count; from++) {
        if (plan->departures[from].reshapes) {
            dc__store_reshape(store, from, plan->departures[from].target);
        }
    }
    for (uint32_t i = 0; i < plan->batches.count; i++) {
        if (dc__batch_moves(&plan->batches.items[i])) {
            move_batch(plan, &plan->batches.items[i]);
        }
    }
    for (uint32_t from = 0; from < plan->archetype_count; from++) {
        if (plan->departures[from].rows > 0 && !plan->departures[from].reshapes) {
            dc__store_close_gaps(store, from);
        }
    }
}

static void write_visit(dc__reload_plan *plan, const dc__visit *visit) {
    dc__store *store = plan->stage->store;
    const dc__move *move = visit->batch.move;
    const dc__row row = dc__batch_moves(&visit->batch)
                            ? dc__store_move(store, visit->entity, move->target)
                            : dc__store_row(store, visit->entity);
    for (uint32_t i = 0; i < visit->write_count; i++) {
        const dc__write *write = &plan->writes.items[visit->first_write + i];
        const uint32_t column = dc__store_column(store, row.archetype, write->component);
        if (write->value) {
            dc__store_assign(store, row, column, write->value);
        }
        dc__store_set_enabled(store, row, column, write->enabled);
        if (write->is_change) {
            dc__plan_add_event(plan, DC_EVENT_RELOADED, visit->entity, write->component);
        }
    }
    for (uint32_t i = 0; move && i < move->gains.count; i++) {
        dc__plan_add_event(plan, DC_EVENT_ADDED, visit->entity, move->gains.items[i].component);
    }
}

static void count_visit(dc__reload_plan *plan, const dc__visit *visit) {
    bool changed = dc__batch_moves(&visit->batch);
    for (uint32_t i = 0; i < visit->write_count; i++) {
        changed |= plan->writes.items[visit->first_write + i].is_change;
    }
    plan->changed += changed;
    count_move(&visit->batch);
}

/* Values come first, while the batches' rows are still where they were. */
static void edit_rows(dc__reload_plan *plan, bool write) {
    for (uint32_t i = 0; i < plan->batches.count; i++) {
        dc__batch_apply(plan, &plan->batches.items[i], write);
        count_move(&plan->batches.items[i]);
    }
    if (write && plan->departures) {
        move_batches(plan);
    }
    for (uint32_t i = 0; i < plan->visits.count; i++) {
        count_visit(plan, &plan->visits.items[i]);
        if (write) {
            write_visit(plan, &plan->visits.items[i]);
        }
    }
}

/* The whole */

/* The old definitions are released last, since the differences point into them. */
static void switch_origins(dc__reload_plan *plan, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        dc__origin *origin = &plan->stage->origins.items[i];
        dc__origin_change *change = &plan->origins[i];
        origin->values_key = 0;
        origin->orphaned = !change->target;
        if (change->given) {
            dc__region_retain(change->given->region);
            change->retired_given = origin->given->region;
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

static void commit(dc__reload_plan *plan) {
    dc__stage *stage = plan->stage;
    const dc__stage before = *stage;
    plan->committed = true;
    dc__store_commit_layouts(stage->store);
    dc__region_retain(plan->layouts.region);
    dc__region_retain(plan->project->region);
    stage->layouts = plan->layouts;
    stage->project = plan->project;
    stage->has_scene = plan->has_scene;
    switch_origins(plan, before.origins.count);
    dc__commit_reassignments(plan);
    edit_rows(plan, true);
    dc__commit_tree(plan);
    /* Not after any other reload, so that a restored world iterates as the one that was saved. */
    if (plan->moves_rows || plan->destroyed > 0) {
        dc__store_drop_empty_archetypes(stage->store);
        stage->epoch++;
    }
    notify_events(plan);
    for (uint32_t i = 1; i < before.origins.count; i++) {
        dc__region_release(plan->origins[i].retired);
        dc__region_release(plan->origins[i].retired_given);
    }
    dc__stage_sweep(stage);
    dc__stage_set_preview(stage, NULL);
    dc__region_release(before.layouts.region);
    dc__region_release(before.project ? before.project->region : NULL);
}

void dc__commit_alone(dc__reload_plan *plan) {
    plan->committed = true;
    dc__commit_reassignments(plan);
    edit_rows(plan, true);
    dc__commit_tree(plan);
    notify_events(plan);
}

void dc__reload_finish(dc__reload_plan *plan, bool dry_run) {
    const dc__change_log *log = &plan->transitions->change_log;
    if (dry_run) {
        edit_rows(plan, false);
    } else {
        commit(plan);
    }
    dc__change_log_settle(log);
    log->report->summary.changed = plan->changed;
    log->report->summary.spawned = plan->spawned;
    log->report->summary.destroyed = plan->destroyed;
}
