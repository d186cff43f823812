/* Changing the types of columns: the new ones are filled beside the old, and then take their place.
 */
#include "store/private.h"

static const dc_type *staged_type(const dc__store *store, const dc__archetype *archetype,
                                  uint32_t slice) {
    const dc__layouts *layouts = &store->contents.staged_layouts;
    const uint32_t component = archetype->components[slice - DC__FIRST_SLICE];
    if (component >= DC__FIRST_HOST_ID) {
        return archetype->columns[slice].type;
    }
    return component < layouts->count ? layouts->items[component].type : NULL;
}

static bool stage_column(dc__store *store, dc__archetype *archetype, uint32_t slice,
                         uint32_t size) {
    if (!archetype->staged) {
        archetype->staged =
            dc__alloc_zeroed(store->allocator, (size_t)archetype->chunk_capacity *
                                                   archetype->width * sizeof(dc__slice));
        if (!archetype->staged) {
            return false;
        }
    }
    dc__column column = {.size = size};
    const bool grown = dc__column_grow(store->allocator, archetype, archetype->staged, slice,
                                       &column, archetype->capacity);
    const uint32_t rows = grown ? archetype->count : column.capacity;
    const dc__slice *staged = archetype->staged + slice;
    for (uint32_t row = 0; row < rows; row += DC__CHUNK_ROWS) {
        const uint32_t run = rows - row < DC__CHUNK_ROWS ? rows - row : DC__CHUNK_ROWS;
        memset(staged[(size_t)(row / DC__CHUNK_ROWS) * archetype->width].data, 0,
               (size_t)run * size);
    }
    return grown;
}

dc_status dc__store_stage_layouts(dc__store *store, dc__layouts layouts) {
    dc__store_discard_layouts(store);
    store->contents.staged_layouts = layouts;
    store->contents.is_staged = true;
    for (uint32_t i = 0; i < store->contents.archetype_count; i++) {
        dc__archetype *archetype = dc__archetype_at(store, i);
        for (uint32_t slice = DC__FIRST_SLICE; slice < archetype->width; slice++) {
            const dc_type *type = staged_type(store, archetype, slice);
            const bool needs_memory = type != archetype->columns[slice].type && type &&
                                      type->size > 0 && archetype->capacity > 0;
            if (needs_memory && !stage_column(store, archetype, slice, type->size)) {
                dc__store_discard_layouts(store);
                return DC_OUT_OF_MEMORY;
            }
        }
    }
    return DC_OK;
}

void *dc__store_staged_cell(const dc__store *store, dc__row row, uint32_t column) {
    const dc__archetype *archetype = dc__archetype_at(store, row.archetype);
    if (!archetype->staged) {
        return NULL;
    }
    const uint32_t slice = DC__FIRST_SLICE + column;
    const dc__slice *staged =
        &archetype->staged[(size_t)(row.index / DC__CHUNK_ROWS) * archetype->width + slice];
    return staged->data
               ? dc__slice_cell(staged, row.index, staged_type(store, archetype, slice)->size)
               : NULL;
}

void *dc__store_next_cell(const dc__store *store, dc__row row, uint32_t column) {
    void *staged = dc__store_staged_cell(store, row, column);
    return staged ? staged : dc__store_cell(store, row, column);
}

static void commit_column(dc__store *store, dc__archetype *archetype, uint32_t slice,
                          const dc_type *type) {
    dc__column *column = &archetype->columns[slice];
    dc__column_free(store->allocator, archetype, archetype->slices, slice, column->type,
                    column->size);
    for (size_t chunk = 0; chunk < archetype->chunk_capacity; chunk++) {
        const size_t at = chunk * archetype->width + slice;
        archetype->slices[at].data = archetype->staged ? archetype->staged[at].data : NULL;
        dc__slice_stamp(&archetype->slices[at], store->clock);
    }
    dc__archetype_set_type(archetype, slice, type);
    column->capacity = archetype->capacity;
}

void dc__store_commit_layouts(dc__store *store) {
    dc__contents *contents = &store->contents;
    if (!contents->is_staged) {
        return;
    }
    for (uint32_t i = 0; i < contents->archetype_count; i++) {
        dc__archetype *archetype = dc__archetype_at(store, i);
        for (uint32_t slice = DC__FIRST_SLICE; slice < archetype->width; slice++) {
            const dc_type *type = staged_type(store, archetype, slice);
            if (type != archetype->columns[slice].type) {
                commit_column(store, archetype, slice, type);
            }
        }
        dc__free(store->allocator, archetype->staged);
        archetype->staged = NULL;
    }
    contents->layouts = contents->staged_layouts;
    contents->is_staged = false;
    /* Components may require others now, or have been merged. */
    dc__archetype_forget_edges(store);
    dc__queries_rewind(store, 0);
}

void dc__layouts_unstage(dc__store *store, dc__archetype *archetype) {
    if (!archetype->staged) {
        return;
    }
    for (uint32_t slice = DC__FIRST_SLICE; slice < archetype->width; slice++) {
        if (archetype->staged[slice].data) {
            const dc_type *type = staged_type(store, archetype, slice);
            dc__column_free(store->allocator, archetype, archetype->staged, slice, type,
                            type->size);
        }
    }
    dc__free(store->allocator, archetype->staged);
    archetype->staged = NULL;
}

void dc__store_discard_layouts(dc__store *store) {
    for (uint32_t i = 0; store->contents.is_staged && i < store->contents.archetype_count; i++) {
        dc__layouts_unstage(store, dc__archetype_at(store, i));
    }
    store->contents.is_staged = false;
}
