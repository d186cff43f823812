/* Uniform writes, done on as many neighbouring rows at a time as follow one definition. This is the
 * path of an edited number, so it touches nothing but the entity list and the edited columns. */
#include "reload/plan.h"
#include "store/notify.h"

/* Neighbouring rows of one chunk. */
typedef struct batch {
    dc__reload_plan *plan;
    dc__store *store;
    bool write;
    dc__row row;
    uint32_t count;
    uint8_t hits[DC__CHUNK_ROWS]; /* which rows the current component changed in */
} batch;

/* The commonest edit, in a loop without branches: a 4-byte field that every entity takes. */
static uint32_t overwrite_words(batch *rows, char *field, size_t stride, const void *value) {
    uint32_t word = 0;
    memcpy(&word, value, sizeof word);
    uint32_t taken = 0;
    for (uint32_t i = 0, count = rows->count; i < count; i++, field += stride) {
        uint32_t live = 0;
        memcpy(&live, field, sizeof live);
        memcpy(field, &word, sizeof word);
        rows->hits[i] |= live != word;
        taken += live != word;
    }
    return taken;
}

static bool apply_difference(batch *rows, const dc__difference *difference, char *cells,
                             size_t stride) {
    const dc_type *type = difference->type;
    char *field = cells + difference->offset;
    if (rows->write && difference->rule == DC__TAKE && type->size == sizeof(uint32_t) &&
        type->block_count == 0 && type->kind != DC_KIND_STRUCT) {
        const uint32_t taken = overwrite_words(rows, field, stride, difference->after);
        difference->change->taken += taken;
        return taken > 0;
    }
    bool any = false;
    for (uint32_t i = 0; i < rows->count; i++, field += stride) {
        if (!dc__difference_is_taken(difference, field)) {
            continue;
        }
        any = true;
        rows->hits[i] = 1;
        if (rows->write) {
            dc__value_retain(type, difference->after);
            dc__value_release(rows->plan->stage->allocator, type, field);
            memcpy(field, difference->after, type->size);
        }
    }
    return any;
}

static bool apply_part(batch *rows, const dc__part_change *change, uint32_t column) {
    bool any = false;
    memset(rows->hits, 0, rows->count);
    for (const dc__difference *difference = change->differences; difference;
         difference = difference->next) {
        any |= apply_difference(rows, difference, dc__store_cell(rows->store, rows->row, column),
                                change->after->type->size);
    }
    if (any && rows->write) {
        dc__store_touch(rows->store, rows->row, column);
    }
    for (dc__row row = rows->row; change->enabled && row.index < rows->row.index + rows->count;
         row.index++) {
        const bool enabled = dc__store_is_enabled(rows->store, row, column);
        if (dc__difference_is_taken(change->enabled, &enabled)) {
            any = true;
            rows->hits[row.index - rows->row.index] = 1;
            if (rows->write) {
                dc__store_set_enabled(rows->store, row, column, !enabled);
            }
        }
    }
    return any;
}

static void apply_rows(batch *rows, const dc__transition *transition) {
    const dc_entity *entities = dc__store_entity_at(rows->store, rows->row);
    const uint32_t count = rows->count;
    uint8_t changed[DC__CHUNK_ROWS];
    memset(changed, 0, count);
    for (uint32_t i = 0; i < transition->parts.count; i++) {
        const dc__part_change *change = &transition->parts.items[i];
        const uint32_t column = dc__store_column(rows->store, rows->row.archetype, change->id);
        if (column == DC__NONE || (!change->differences && !change->enabled) ||
            !apply_part(rows, change, column)) {
            continue;
        }
        for (uint32_t j = 0; j < count; j++) {
            changed[j] |= rows->hits[j];
        }
        for (uint32_t j = 0; rows->write && dc__notify_wanted(rows->store) && j < count; j++) {
            if (rows->hits[j]) {
                dc__notify_changed(rows->store, entities[j], change->id);
            }
        }
    }
    for (uint32_t j = 0; rows->plan->marks && j < count; j++) {
        changed[j] = changed[j] && !dc__plan_is_marked(rows->plan, entities[j], DC__MARK_COUNTED);
    }
    uint32_t total = 0;
    for (uint32_t j = 0; j < count; j++) {
        total += changed[j];
    }
    rows->plan->changed += total;
}

/* How many of the entities lie in the rows from `rows->row` on, and are not about to be destroyed.
 */
static uint32_t count_neighbours(const batch *rows, const dc_entity *entities, size_t most,
                                 size_t stride) {
    const dc_entity *in_rows = dc__store_entity_at(rows->store, rows->row);
    const uint32_t run = dc__store_run(rows->store, rows->row);
    const uint32_t limit = most < run ? (uint32_t)most : run;
    if (stride == 1 && rows->plan->destroyed == 0 &&
        memcmp(in_rows, entities, limit * sizeof *entities) == 0) {
        return limit;
    }
    uint32_t count = 0;
    while (count < limit && in_rows[count].bits == entities[count * stride].bits &&
           !dc__plan_is_marked(rows->plan, in_rows[count], DC__MARK_DESTROYED)) {
        count++;
    }
    return count;
}

static void apply_entities(batch *rows, const dc__transition *transition, const dc_entity *first,
                           size_t count, size_t stride) {
    for (size_t i = 0; transition->has_writes && i < count;) {
        rows->count = 0;
        if (dc__store_is_alive(rows->store, first[i * stride])) {
            rows->row = dc__store_row(rows->store, first[i * stride]);
            rows->count = count_neighbours(rows, first + i * stride, count - i, stride);
        }
        if (rows->count > 0) {
            apply_rows(rows, transition);
        }
        i += rows->count ? rows->count : 1;
    }
}

static void apply_trees(batch *rows, const dc__transition *transition, const dc_entity *first,
                        size_t count, size_t stride) {
    apply_entities(rows, transition, first, count, stride);
    for (uint32_t i = 0; i < transition->groups.count; i++) {
        const dc__group_change *change = &transition->groups.items[i];
        const dc_entity *members = first + change->group->first;
        const size_t size = change->group->shape->size;
        const size_t instances = (size_t)change->group->members * dc__group_copies(change->group);
        /* The longer of the two loops goes innermost. */
        for (size_t j = 0; instances >= count && j < count; j++) {
            apply_trees(rows, change->transition, members + j * stride, instances, size);
        }
        for (size_t j = 0; instances < count && j < instances; j++) {
            apply_trees(rows, change->transition, members + j * size, count, stride);
        }
    }
}

static void apply_lone_entities(batch *rows, uint32_t archetype) {
    const dc__reload_plan *plan = rows->plan;
    for (dc__row row = {archetype, 0}; row.index < dc__store_row_count(rows->store, archetype);) {
        const dc__tag *tags = dc__store_tag_at(rows->store, row);
        const uint32_t run = dc__store_run(rows->store, row);
        const uint32_t owner = tags[0].owner;
        uint32_t count = 1;
        while (count < run && tags[count].owner == owner) {
            count++;
        }
        if (owner && owner < DC__INSTANCE_TAG && plan->origins[owner].is_uniform) {
            apply_entities(rows, plan->origins[owner].transition,
                           dc__store_entity_at(rows->store, row), count, 1);
        }
        row.index += count;
    }
}

void dc__plan_run(dc__reload_plan *plan, bool write) {
    batch rows = {plan, plan->stage->store, write};
    for (uint32_t i = 0; i < plan->runs.count; i++) {
        const dc__run *run = &plan->runs.items[i];
        (run->with_descendants ? apply_trees
                               : apply_entities)(&rows, run->transition, run->entities + run->index,
                                                 run->count, run->transition->after->size);
    }
    for (uint32_t archetype = 0;
         plan->has_lone_runs && archetype < dc__store_archetype_count(rows.store); archetype++) {
        apply_lone_entities(&rows, archetype);
    }
}
