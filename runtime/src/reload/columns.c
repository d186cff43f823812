/* A batch's edited values, a column at a time. It touches nothing but the edited columns. */
#include "reload/plan.h"

enum {
    BUFFER_BYTES = 4096
};

/* One component of a batch's rows. */
typedef struct column {
    dc__reload_plan *plan;
    const dc__batch *batch;
    const dc__part_change *change;
    char *cells;
    size_t stride;
    bool write;
    uint8_t *hits; /* which rows it changed in */
} column;

static bool open_column(column *work, const dc__part_change *change, uint32_t *index) {
    const dc__store *store = work->plan->stage->store;
    if (!change->differences && !change->enabled) {
        return false;
    }
    *index = dc__store_column(store, work->batch->row.archetype, change->id);
    if (*index == DC__NONE) {
        return false;
    }
    work->change = change;
    work->cells = dc__store_next_cell(store, work->batch->row, *index);
    work->stride = change->size;
    return true;
}

/* Scalars */

/* The old and the new definition's values for some rows, each `step` bytes after the last. */
typedef struct defined_values {
    const char *before;
    const char *after;
    size_t step;
    uint32_t first;
    uint32_t count;
} defined_values;

/* The usual case: rows that still hold the one old value. Returns how many of the first do. */
static inline uint32_t take_untouched(char *live, size_t stride, defined_values values,
                                      size_t size) {
    uint64_t before = 0;
    uint64_t after = 0;
    memcpy(&before, values.before, size);
    memcpy(&after, values.after, size);
    const uint32_t count = before != after ? values.count : 0;
    char *at = live;
    DC__UNROLL_8
    for (uint32_t i = 0; i < count; i++, at += stride) {
        if (memcmp(at, &before, size) != 0) {
            break;
        }
        memcpy(at, &after, size);
    }
    return (uint32_t)((size_t)(at - live) / stride);
}

static inline void take_each(const column *work, const dc__difference *difference,
                             defined_values values, size_t size) {
    const bool always = difference->rule == DC__TAKE;
    const bool if_untouched = difference->rule == DC__TAKE_IF_UNTOUCHED;
    const bool write = work->write;
    const size_t stride = work->stride;
    char *live = work->cells + difference->offset + values.first * stride;
    uint8_t *hits = work->hits + values.first;
    uint32_t taken = 0;
    if (write && values.step == 0 && (size == 4 || size == 8) && (always || if_untouched)) {
        taken = take_untouched(live, stride, values, size);
        memset(hits, 1, taken);
        live += taken * stride;
    }
    uint32_t edited = taken;
    for (uint32_t i = taken; i < values.count; i++, live += stride) {
        const char *before = values.before + i * values.step;
        const char *after = values.after + i * values.step;
        if (memcmp(live, after, size) == 0 || memcmp(before, after, size) == 0) {
            continue;
        }
        edited++;
        if (always || (if_untouched && memcmp(live, before, size) == 0)) {
            taken++;
            hits[i] = 1;
            if (write) {
                memcpy(live, after, size);
            }
        }
    }
    difference->change->taken += taken;
    dc__change_count_kept(difference->change, difference->rule, edited - taken);
}

static void take_scalars(const column *work, const dc__difference *difference,
                         defined_values values) {
    if (difference->type->size == sizeof(uint32_t)) {
        take_each(work, difference, values, sizeof(uint32_t));
    } else {
        take_each(work, difference, values, difference->type->size);
    }
}

/* Values that depend on the node */

typedef struct node_values {
    _Alignas(uint64_t) char before[BUFFER_BYTES];
    _Alignas(uint64_t) char after[BUFFER_BYTES];
} node_values;

static bool may_differ(const column *work, const dc__difference *difference) {
    return difference->form == DC__DIFFERS_BY_NODE &&
           (difference->is_edited || work->batch->run->nodes_differ);
}

/* Works out both definitions' values, for as many rows from `first` on as the buffers hold. */
static defined_values work_out(const column *work, const dc__difference *difference, uint32_t first,
                               node_values *buffers) {
    const dc__batch *batch = work->batch;
    const uint32_t size = difference->type->size;
    const uint32_t count =
        batch->count - first < BUFFER_BYTES / size ? batch->count - first : BUFFER_BYTES / size;
    dc__node_range_fill(&batch->run->before,
                        (dc__range_values){work->change->before, difference->old_offset, size,
                                           batch->first + first, count},
                        buffers->before, size);
    dc__node_range_fill(&batch->run->after,
                        (dc__range_values){work->change->after, difference->offset, size,
                                           batch->first + first, count},
                        buffers->after, size);
    return (defined_values){buffers->before, buffers->after, size, first, count};
}

/* The report shows the first entity whose two values differ. */
static void find_sample(const column *work, dc__difference *difference) {
    const dc_type *type = difference->type;
    node_values buffers;
    for (uint32_t first = 0; type->size > 0 && !difference->change && first < work->batch->count;) {
        const defined_values values = work_out(work, difference, first, &buffers);
        for (size_t at = 0; !difference->change && at < values.count * values.step;
             at += values.step) {
            if (memcmp(values.before + at, values.after + at, type->size) != 0) {
                difference->change = dc__change_log_entry(
                    &work->plan->transitions->change_log,
                    work->batch->run->transition->after->label, difference->field_path,
                    (dc__typed){type, values.before + at}, (dc__typed){type, values.after + at},
                    true);
            }
        }
        first += values.count;
    }
}

static void note_whether_it_varies(dc_change *change, const dc_type *type, defined_values values) {
    const dc__typed sample = dc__change_sample(change);
    for (size_t at = 0; sample.type == type && !change->varies && at < values.count * values.step;
         at += values.step) {
        change->varies = memcmp(values.before + at, values.after + at, type->size) != 0 &&
                         memcmp(sample.value, values.after + at, type->size) != 0;
    }
}

static void take_by_node(const column *work, const dc__difference *difference) {
    node_values buffers;
    for (uint32_t first = 0; first < work->batch->count;) {
        const defined_values values = work_out(work, difference, first, &buffers);
        note_whether_it_varies(difference->change, difference->type, values);
        take_scalars(work, difference, values);
        first += values.count;
    }
}

/* Strings, lists and maps, which neighbours mostly share */

/* What one live map becomes. */
typedef struct new_map {
    const dc__difference *difference;
    const dc__block *before;
    const dc__block *after;
    uint32_t holders; /* that are yet to be counted */
} new_map;

typedef DC__LIST(new_map *) new_map_list;

static new_map *find_new_map(const dc__reload_plan *plan, const dc__difference *difference,
                             const dc__block *live) {
    const void *const key[] = {difference, live};
    const dc__map_entry *entry = dc__map_find(&plan->new_maps, key, sizeof key);
    return entry ? entry->pointer : NULL;
}

/* The live block is retained, so that its address cannot come to mean another. */
static new_map *add_new_map(dc__reload_plan *plan, const dc__difference *difference,
                            const dc__block *live) {
    dc__arena *arena = &plan->scope->arena;
    const void *const key[] = {difference, live};
    new_map *map = dc__arena_copy(arena, &(new_map){difference, live, live}, sizeof *map);
    dc__block_retain(live);
    dc__block_defer(arena, live);
    dc__map_put_copy(arena, &plan->new_maps, key, sizeof key)->pointer = map;
    return map;
}

static void list_maps(const column *work, const dc__difference *difference, new_map_list *held) {
    for (uint32_t row = 0; row < work->batch->count;) {
        const char *field = work->cells + difference->offset + row * work->stride;
        const uint32_t repeats = dc__block_repeats(field, work->stride, work->batch->count - row);
        new_map *map = find_new_map(work->plan, difference, dc__block_at(field));
        map = map ? map : add_new_map(work->plan, difference, dc__block_at(field));
        if (map->holders == 0) {
            DC__PUSH(&work->plan->scope->arena, held, map);
        }
        map->holders += repeats;
        row += repeats;
    }
}

static void make_map(dc__scope *scope, new_map *map) {
    const dc__arena_mark mark = dc__arena_save(&scope->temp);
    const dc__block *block = map->before;
    if (dc__difference_apply_to_map(&scope->temp, map->difference, (void *)&block, map->holders)) {
        dc__value_keep(&scope->arena, map->difference->type, (void *)&block);
    }
    map->after = block;
    map->holders = 0;
    dc__arena_rewind(&scope->temp, mark);
}

/* The value that `holders` equal ones become, or null if they stay. */
static const void *next_value(const column *work, const dc__difference *difference,
                              const char *live, uint32_t holders) {
    if (difference->form == DC__DIFFERS_WHOLE) {
        return dc__difference_is_taken(difference, live, holders) ? difference->after : NULL;
    }
    const new_map *map = find_new_map(work->plan, difference, dc__block_at(live));
    return map && map->after != map->before ? &map->after : NULL;
}

static void take_others(const column *work, const dc__difference *difference) {
    const dc_type *type = difference->type;
    for (uint32_t row = 0; row < work->batch->count;) {
        char *live = work->cells + difference->offset + row * work->stride;
        const uint32_t repeats =
            dc__kind_is_block(type->kind)
                ? dc__block_repeats(live, work->stride, work->batch->count - row)
                : 1;
        const void *value = next_value(work, difference, live, repeats);
        if (value) {
            memset(work->hits + row, 1, repeats);
        }
        if (value && work->write) {
            dc__values_retain(type, value, 0, repeats);
            dc__values_release(work->plan->stage->allocator, type, live, work->stride, repeats);
            dc__copy_strided(live, work->stride, value, 0, type->size, repeats);
        }
        row += repeats;
    }
}

/* A difference at a variant, or within what one holds, for one row. */
static void take_held(const column *work, const dc__difference *difference, char *value,
                      uint32_t row) {
    char *live = value + difference->offset;
    if (difference->form == DC__DIFFERS_HELD) {
        const bool is_held = dc__difference_is_held(difference, live, 1);
        for (const dc__difference *at = difference->inner; is_held && at; at = at->next) {
            take_held(work, at, live, row);
        }
    } else if (dc__difference_is_taken(difference, live, 1)) {
        work->hits[row] = 1;
        if (work->write) {
            dc__value_retain(difference->type, difference->after);
            dc__value_release(work->plan->stage->allocator, difference->type, live);
            memcpy(live, difference->after, difference->type->size);
        }
    }
}

/* The two passes */

static void prepare_batch(dc__reload_plan *plan, const dc__batch *batch, new_map_list *held) {
    const dc__transition *transition = batch->run->transition;
    column work = {plan, batch};
    for (uint32_t i = 0, index = 0; i < transition->parts.count; i++) {
        if (!open_column(&work, &transition->parts.items[i], &index)) {
            continue;
        }
        for (const dc__difference *at = work.change->differences; at; at = at->next) {
            if (at->form == DC__DIFFERS_ENTRIES) {
                list_maps(&work, at, held);
            } else if (may_differ(&work, at)) {
                find_sample(&work, (dc__difference *)at);
            }
        }
    }
}

void dc__plan_columns(dc__reload_plan *plan) {
    new_map_list held = {0};
    for (uint32_t i = 0; i < plan->batches.count; i++) {
        const dc__run *run = plan->batches.items[i].run;
        if (run &&
            (run->nodes_differ || run->transition->needs_keys || run->transition->edits_maps)) {
            prepare_batch(plan, &plan->batches.items[i], &held);
        }
    }
    for (uint32_t i = 0; i < held.count; i++) {
        make_map(plan->scope, held.items[i]);
    }
}

static void apply_difference(const column *work, const dc__difference *difference) {
    if (difference->form == DC__DIFFERS_BY_NODE) {
        if (difference->change && may_differ(work, difference)) {
            take_by_node(work, difference);
        }
    } else if (difference->form == DC__DIFFERS_HELD) {
        for (uint32_t row = 0; row < work->batch->count; row++) {
            take_held(work, difference, work->cells + row * work->stride, row);
        }
    } else if (difference->before && dc__type_is_scalars(difference->type)) {
        take_scalars(
            work, difference,
            (defined_values){difference->before, difference->after, .count = work->batch->count});
    } else {
        take_others(work, difference);
    }
}

static void apply_enabled(const column *work, uint32_t index) {
    dc__store *store = work->plan->stage->store;
    dc__row row = work->batch->row;
    for (uint32_t i = 0; i < work->batch->count; i++, row.index++) {
        const bool enabled = dc__store_is_enabled(store, row, index);
        if (dc__difference_is_taken(work->change->enabled, &enabled, 1)) {
            work->hits[i] = 1;
            if (work->write) {
                dc__store_set_enabled(store, row, index, !enabled);
            }
        }
    }
}

static void record_hits(const column *work, uint32_t index) {
    dc__reload_plan *plan = work->plan;
    const dc__batch *batch = work->batch;
    if (work->write && memchr(work->hits, 1, batch->count)) {
        dc__store_touch(plan->stage->store, batch->row, index);
    }
    for (uint32_t i = 0; plan->events.capacity > 0 && i < batch->count; i++) {
        if (work->hits[i]) {
            dc__plan_add_event(plan, DC_EVENT_RELOADED,
                               dc__store_entity_at(plan->stage->store, batch->row)[i],
                               work->change->id);
        }
    }
}

void dc__batch_apply(dc__reload_plan *plan, const dc__batch *batch, bool write) {
    const uint32_t count = batch->count;
    uint8_t hits[DC__CHUNK_ROWS];
    uint8_t changed[DC__CHUNK_ROWS];
    column work = {plan, batch, .write = write, .hits = hits};
    memset(changed, dc__batch_moves(batch), count);
    for (uint32_t i = 0, index = 0; batch->run && i < batch->run->transition->parts.count; i++) {
        if (!open_column(&work, &batch->run->transition->parts.items[i], &index)) {
            continue;
        }
        memset(hits, 0, count);
        for (const dc__difference *at = work.change->differences; at; at = at->next) {
            apply_difference(&work, at);
        }
        if (work.change->enabled) {
            apply_enabled(&work, index);
        }
        record_hits(&work, index);
        for (uint32_t row = 0; row < count; row++) {
            changed[row] |= hits[row];
        }
    }
    uint16_t total = 0; /* narrow, so that a vector holds more of them */
    for (uint32_t row = 0; row < count; row++) {
        total = (uint16_t)(total + changed[row]);
    }
    plan->changed += total;
}
