/* The memory of an archetype's rows.
 *
 * Capacity doubles from a few rows up to one block, and then goes up a block at a time. So a small
 * archetype is cheap, and growth copies at most one block of each column. */
#include "schema/value.h"
#include "store/bulk.h"
#include "store/host.h"
#include "store/private.h"

#include <assert.h>

enum {
    FIRST_ROWS = 2,
    BLOCK_ROWS = 32 * DC__CHUNK_ROWS,
    BLOCK_BYTES = 2 << 20, /* a large component has fewer rows in a block, down to one chunk */
    ALIGNMENT = 64,
    MAX_ROWS = INT32_MAX
};

static uint32_t smaller(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

/* The host's allocator knows nothing of alignment. The byte before a block says how far it is. */
static char *alloc_block(const dc_allocator *allocator, uint32_t rows, uint32_t size) {
    if (rows > (SIZE_MAX - ALIGNMENT) / size) {
        return NULL;
    }
    char *start = dc__alloc(allocator, (size_t)rows * size + ALIGNMENT);
    if (!start) {
        return NULL;
    }
    const size_t distance = ALIGNMENT - (uintptr_t)start % ALIGNMENT;
    start[distance - 1] = (char)distance;
    return start + distance;
}

static void free_block(const dc_allocator *allocator, char *block) {
    if (block) {
        dc__free(allocator, block - block[-1]);
    }
}

static uint32_t rows_per_block(uint32_t size) {
    uint32_t rows = BLOCK_ROWS;
    while (rows > DC__CHUNK_ROWS && (uint64_t)rows * size > BLOCK_BYTES) {
        rows /= 2;
    }
    return rows;
}

static dc__slice *slice_at(const dc__archetype *archetype, dc__slice *slices, uint32_t slice,
                           uint32_t row) {
    return &slices[(size_t)(row / DC__CHUNK_ROWS) * archetype->width + slice];
}

bool dc__column_grow(const dc_allocator *allocator, const dc__archetype *archetype,
                     dc__slice *slices, uint32_t slice, dc__column *column, uint32_t rows) {
    const uint32_t per_block = rows_per_block(column->size);
    while (column->size > 0 && column->capacity < rows) {
        const uint32_t first = column->capacity - column->capacity % per_block;
        const uint32_t length = smaller(per_block, rows - first);
        char *block = alloc_block(allocator, length, column->size);
        if (!block) {
            return false;
        }
        char *old = slice_at(archetype, slices, slice, first)->data;
        if (old && archetype->count > first) {
            dc__column_move_values(column, block, old, archetype->count - first);
        }
        free_block(allocator, old);
        for (uint32_t row = 0; row < length; row += DC__CHUNK_ROWS) {
            slice_at(archetype, slices, slice, first + row)->data =
                block + (size_t)row * column->size;
        }
        column->capacity = first + length;
    }
    return true;
}

void dc__column_free(const dc_allocator *allocator, const dc__archetype *archetype,
                     dc__slice *slices, uint32_t slice, const dc_type *type, uint32_t size) {
    if (archetype->chunk_capacity == 0 || !slices[slice].data) {
        return;
    }
    for (uint32_t row = 0; type && type->block_count > 0 && row < archetype->count;
         row += DC__CHUNK_ROWS) {
        const dc__slice *held = slice_at(archetype, slices, slice, row);
        if (held->data) {
            dc__values_release(allocator, type, held->data, size,
                               smaller(DC__CHUNK_ROWS, archetype->count - row));
        }
    }
    const uint32_t chunks_per_block = rows_per_block(size) / DC__CHUNK_ROWS;
    for (uint32_t chunk = 0; chunk < archetype->chunk_capacity; chunk++) {
        dc__slice *held = &slices[(size_t)chunk * archetype->width + slice];
        if (chunk % chunks_per_block == 0) {
            free_block(allocator, held->data);
        }
        held->data = NULL;
    }
}

static bool grow_slices(const dc_allocator *allocator, dc__archetype *archetype, uint32_t rows) {
    const uint32_t had = archetype->chunk_capacity;
    const uint32_t needed = (rows + DC__CHUNK_ROWS - 1) / DC__CHUNK_ROWS;
    if (needed <= had) {
        return true;
    }
    const uint32_t chunks = needed > had * 2 ? needed : had * 2;
    const size_t chunk_size = archetype->width * sizeof(dc__slice);
    char *slices = dc__resize(allocator, archetype->slices, chunks * chunk_size);
    if (!slices) {
        return false;
    }
    memset(slices + had * chunk_size, 0, (chunks - had) * chunk_size);
    archetype->slices = (dc__slice *)slices;
    archetype->chunk_capacity = chunks;
    return true;
}

static size_t bits_size(const dc__archetype *archetype, uint32_t rows) {
    return (size_t)((rows + 63) / 64) * (archetype->width - DC__FIRST_SLICE) * sizeof(uint64_t);
}

/* The room is there so that disabling cannot fail. It is not touched until that happens. */
static bool grow_bits(const dc_allocator *allocator, dc__archetype *archetype, uint32_t rows) {
    const size_t had = bits_size(archetype, archetype->capacity);
    const size_t size = bits_size(archetype, rows);
    if (size == had) {
        return true;
    }
    char *bits = dc__alloc(allocator, size);
    if (!bits) {
        return false;
    }
    if (archetype->bits_are_set_up) {
        memcpy(bits, archetype->disabled, had);
        memset(bits + had, 0, size - had);
    }
    dc__free(allocator, archetype->disabled);
    archetype->disabled = (uint64_t *)bits;
    return true;
}

void dc__store_set_enabled(dc__store *store, dc__row row, uint32_t column, bool enabled) {
    if (dc__store_is_enabled(store, row, column) == enabled) {
        return;
    }
    dc__archetype *archetype = dc__archetype_at(store, row.archetype);
    if (!archetype->bits_are_set_up) {
        memset(archetype->disabled, 0, bits_size(archetype, archetype->capacity));
        archetype->bits_are_set_up = true;
    }
    *dc__archetype_bits(archetype, row.index, column) ^= (uint64_t)1 << (row.index % 64);
    if (enabled) {
        archetype->disabled_count--;
    } else {
        archetype->disabled_count++;
    }
    dc__store_touch(store, row, column);
}

static uint32_t next_capacity(uint32_t capacity, uint32_t needed) {
    if (needed > BLOCK_ROWS) {
        return (uint32_t)dc__align(needed, BLOCK_ROWS);
    }
    const uint32_t doubled = smaller(capacity ? capacity * 2 : FIRST_ROWS, BLOCK_ROWS);
    return needed > doubled ? needed : doubled;
}

dc_status dc__store_grow_rows(dc__store *store, uint32_t archetype, size_t more) {
    dc__archetype *grown = dc__archetype_at(store, archetype);
    if (more > MAX_ROWS - grown->count) {
        return DC_OUT_OF_MEMORY;
    }
    const uint32_t rows = next_capacity(grown->capacity, grown->count + (uint32_t)more);
    dc__lookups_rewind(store, archetype);
    if (!grow_slices(store->allocator, grown, rows)) {
        return DC_OUT_OF_MEMORY;
    }
    for (uint32_t slice = 0; slice < grown->width; slice++) {
        if (!dc__column_grow(store->allocator, grown, grown->slices, slice, &grown->columns[slice],
                             rows)) {
            return DC_OUT_OF_MEMORY;
        }
    }
    if (!grow_bits(store->allocator, grown, rows)) {
        return DC_OUT_OF_MEMORY;
    }
    grown->capacity = rows;
    return DC_OK;
}

dc_status dc__store_reserve_reshape(dc__store *store, uint32_t from, uint32_t to) {
    const dc__archetype *source = dc__archetype_at(store, from);
    dc__archetype *target = dc__archetype_at(store, to);
    assert(target->capacity == 0);
    if (!grow_slices(store->allocator, target, source->chunk_capacity * DC__CHUNK_ROWS) ||
        !grow_bits(store->allocator, target, source->capacity)) {
        return DC_OUT_OF_MEMORY;
    }
    for (uint32_t slice = DC__FIRST_SLICE; slice < target->width; slice++) {
        const bool is_gained =
            dc__store_column(store, from, target->components[slice - DC__FIRST_SLICE]) == DC__NONE;
        if (is_gained && !dc__column_grow(store->allocator, target, target->slices, slice,
                                          &target->columns[slice], source->capacity)) {
            return DC_OUT_OF_MEMORY;
        }
    }
    return DC_OK;
}
