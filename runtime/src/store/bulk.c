#include "store/bulk.h"

#include "schema/value.h"
#include "store/host.h"
#include "store/private.h"

static char *cell_of(const dc__archetype *archetype, uint32_t slice, uint32_t row) {
    return dc__slice_cell(&dc__archetype_slices(archetype, row)[slice], row,
                          archetype->columns[slice].size);
}

/* The slice of `other` that has what one of `archetype` has; or DC__NONE. */
static uint32_t counterpart(const dc__archetype *archetype, uint32_t slice,
                            const dc__archetype *other) {
    if (slice < DC__FIRST_SLICE) {
        return slice;
    }
    const uint32_t column =
        dc__id_map_get(&other->column_of, archetype->components[slice - DC__FIRST_SLICE]);
    return column == DC__NONE ? DC__NONE : column + DC__FIRST_SLICE;
}

static uint32_t smaller(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static uint32_t left_in_chunk(uint32_t row) {
    return DC__CHUNK_ROWS - row % DC__CHUNK_ROWS;
}

/* Within one chunk on each side. The rows that are left have no entity. */
static void transfer(dc__store *store, dc__row from, dc__row to, uint32_t count) {
    const dc__archetype *source = dc__archetype_at(store, from.archetype);
    const dc__archetype *target = dc__archetype_at(store, to.archetype);
    for (uint32_t slice = 0; slice < target->width; slice++) {
        const size_t bytes = (size_t)count * target->columns[slice].size;
        const uint32_t had = counterpart(target, slice, source);
        if (bytes > 0 && had == DC__NONE) {
            memset(cell_of(target, slice, to.index), 0, bytes);
        } else if (bytes > 0) {
            dc__column_move_values(&target->columns[slice], cell_of(target, slice, to.index),
                                   cell_of(source, had, from.index), count);
        }
    }
    dc_entity *entities = (dc_entity *)cell_of(source, DC__ENTITY_SLICE, from.index);
    for (uint32_t i = 0; i < count; i++) {
        dc__record *record = dc__record_at(store, dc__entity_index(entities[i]));
        record->archetype = to.archetype & DC__NO_ARCHETYPE;
        record->row = to.index + i;
        entities[i] = (dc_entity){0};
    }
    for (uint32_t i = 0; source->disabled_count > 0 && i < count; i++) {
        dc__rows_carry_bits(store, (dc__row){from.archetype, from.index + i},
                            (dc__row){to.archetype, to.index + i});
    }
    dc__slice_stamp(dc__archetype_slices(source, from.index), store->clock);
    dc__slice_stamp(dc__archetype_slices(target, to.index), store->clock);
    store->tree_version++;
}

dc__row dc__store_move_rows(dc__store *store, dc__row from, uint32_t count, uint32_t archetype) {
    const dc__archetype *source = dc__archetype_at(store, from.archetype);
    dc__archetype *target = dc__archetype_at(store, archetype);
    for (uint32_t slice = DC__FIRST_SLICE; source->has_blocks && slice < source->width; slice++) {
        const dc__column *column = &source->columns[slice];
        if (column->size > 0 && counterpart(source, slice, target) == DC__NONE) {
            dc__values_release(store->allocator, column->type, cell_of(source, slice, from.index),
                               column->size, count);
        }
    }
    dc__host_destroy_rows(source, from.index, count, target);
    const dc__row first = {archetype, target->count};
    for (uint32_t done = 0; done < count;) {
        const uint32_t run = smaller(count - done, left_in_chunk(target->count));
        transfer(store, (dc__row){from.archetype, from.index + done},
                 (dc__row){archetype, target->count}, run);
        target->count += run;
        done += run;
    }
    return first;
}

void dc__bulk_close_gap(dc__store *store, dc__row gap) {
    dc__archetype *home = dc__archetype_at(store, gap.archetype);
    if (gap.index != home->count - 1) {
        transfer(store, (dc__row){gap.archetype, home->count - 1}, gap, 1);
    }
    dc__slice_stamp(dc__archetype_slices(home, gap.index), store->clock);
    home->count--;
}

static bool is_gap(const dc__archetype *archetype, uint32_t row) {
    return ((const dc_entity *)cell_of(archetype, DC__ENTITY_SLICE, row))->bits == 0;
}

void dc__store_close_gaps(dc__store *store, uint32_t archetype) {
    dc__archetype *home = dc__archetype_at(store, archetype);
    for (uint32_t row = 0; row < home->count;) {
        const uint32_t last = home->count - 1;
        if (is_gap(home, last)) {
            home->count--;
        } else if (is_gap(home, row)) {
            transfer(store, (dc__row){archetype, last}, (dc__row){archetype, row}, 1);
        } else {
            row++;
        }
    }
}

static void take_column(dc__archetype *target, uint32_t slice, dc__archetype *source,
                        uint32_t had) {
    for (size_t chunk = 0; chunk < source->chunk_capacity; chunk++) {
        dc__slice *old = &source->slices[chunk * source->width + had];
        target->slices[chunk * target->width + slice].data = old->data;
        old->data = NULL;
    }
    target->columns[slice].capacity = source->columns[had].capacity;
}

static void clear_column(const dc__archetype *archetype, uint32_t slice) {
    const size_t size = archetype->columns[slice].size;
    for (uint32_t row = 0; size > 0 && row < archetype->count; row += DC__CHUNK_ROWS) {
        memset(cell_of(archetype, slice, row), 0,
               smaller(DC__CHUNK_ROWS, archetype->count - row) * size);
    }
}

void dc__store_reshape(dc__store *store, uint32_t from, uint32_t to) {
    dc__archetype *source = dc__archetype_at(store, from);
    dc__archetype *target = dc__archetype_at(store, to);
    target->count = source->count;
    target->capacity = source->capacity;
    for (uint32_t row = 0; source->disabled_count > 0 && row < source->count; row++) {
        dc__rows_carry_bits(store, (dc__row){from, row}, (dc__row){to, row});
    }
    for (uint32_t slice = 0; slice < target->width; slice++) {
        const uint32_t had = counterpart(target, slice, source);
        if (had == DC__NONE) {
            clear_column(target, slice);
        } else {
            take_column(target, slice, source, had);
        }
    }
    for (uint32_t slice = 0; slice < source->width; slice++) {
        const dc__column *column = &source->columns[slice];
        dc__column_free(store->allocator, source, source->slices, slice, column->type,
                        column->size);
    }
    for (uint32_t row = 0; row < target->count; row += DC__CHUNK_ROWS) {
        dc__slice_stamp(dc__archetype_slices(target, row), store->clock);
    }
    source->count = 0;
    const dc__archetype emptied = *source;
    *source = *target;
    *target = emptied;
    dc__lookups_rewind(store, smaller(from, to));
    store->tree_version++;
}
