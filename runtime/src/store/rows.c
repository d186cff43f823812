/* Placing, moving and erasing rows. An archetype stays dense: its last row fills any gap.
 *
 * These are the hottest loops of the store. Each keeps what it needs in locals, since a write to a
 * cell could alias anything, and leaves references and disabled bits to a pass of their own. */
#include "schema/value.h"
#include "store/bulk.h"
#include "store/host.h"
#include "store/private.h"

#include <assert.h>

/* Copies a value of one to two words as its first word and its last, which may overlap. */
static inline void copy_ends(char *to, const char *from, size_t size, size_t word) {
    uint64_t ends[2];
    memcpy(&ends[0], from, word);
    memcpy(&ends[1], from + size - word, word);
    memcpy(to, &ends[0], word);
    memcpy(to + size - word, &ends[1], word);
}

static inline bool is_two_words(size_t size) {
    return DC__LIKELY(size - 8 <= 8);
}

/* As memmove. Most components are a few words, for which a call costs more than the copy. */
static inline void copy_value(char *to, const char *from, size_t size) {
    if (is_two_words(size)) {
        copy_ends(to, from, size, 8);
    } else if (size - 4 < 4) {
        copy_ends(to, from, size, 4);
    } else {
        memmove(to, from, size);
    }
}

static inline dc_entity *entity_cell(const dc__slice *slices, uint32_t row) {
    return (dc_entity *)dc__slice_cell(&slices[DC__ENTITY_SLICE], row, sizeof(dc_entity));
}

static inline dc__tag *tag_cell(const dc__slice *slices, uint32_t row) {
    return (dc__tag *)dc__slice_cell(&slices[DC__TAG_SLICE], row, sizeof(dc__tag));
}

static void retain_images(const dc__archetype *archetype, const void *const *images,
                          uint32_t times) {
    for (uint32_t slice = DC__FIRST_SLICE; slice < archetype->width; slice++) {
        const dc_type *type = archetype->columns[slice].type;
        for (uint32_t i = 0; type && i < type->block_count; i++) {
            const char *image = images[slice - DC__FIRST_SLICE];
            dc__block_retain_many(dc__block_at(image + type->blocks[i]), times);
        }
    }
}

static inline void settle(dc__store *store, dc_entity entity, dc__row row) {
    *dc__record_at(store, dc__entity_index(entity)) =
        (dc__record){dc__entity_generation(entity), row.index, row.archetype & DC__NO_ARCHETYPE};
}

dc__row dc__store_place(dc__store *store, dc_entity entity, uint32_t archetype,
                        const void *const *images, dc__tag tag) {
    dc__archetype *home = dc__archetype_at(store, archetype);
    const dc__row row = {archetype, home->count++};
    const dc__column *columns = home->columns;
    const size_t width = home->width;
    dc__slice *slices = dc__archetype_slices(home, row.index);
    store->contents.entity_count++;
    settle(store, entity, row);
    dc__slice_stamp(&slices[DC__ENTITY_SLICE], store->clock);
    *entity_cell(slices, row.index) = entity;
    *tag_cell(slices, row.index) = tag;
    for (size_t slice = DC__FIRST_SLICE; slice < width; slice++) {
        const size_t size = columns[slice].size;
        if (size > 0) {
            copy_value(dc__slice_cell(&slices[slice], row.index, size),
                       images[slice - DC__FIRST_SLICE], size);
        }
    }
    if (home->has_blocks) {
        retain_images(home, images, 1);
    }
    return row;
}

/* Gives new entities to `count` rows of one chunk. */
static void place_ids(dc__store *store, dc__row row, uint32_t count, dc__tag tag) {
    dc__slice *slices = dc__archetype_slices(dc__archetype_at(store, row.archetype), row.index);
    dc_entity *entities = entity_cell(slices, row.index);
    dc__tag *tags = tag_cell(slices, row.index);
    dc__slice_stamp(&slices[DC__ENTITY_SLICE], store->clock);
    dc__ids_take_many(store, count, entities);
    for (uint32_t i = 0; i < count; i++) {
        settle(store, entities[i], (dc__row){row.archetype, row.index + i});
        tags[i] = (dc__tag){tag.owner, tag.detail + i};
    }
}

/* Fills a column from `row` to the last row in use. */
static void fill_column(dc__store *store, dc__row row, uint32_t column, const void *image) {
    const dc__archetype *home = dc__archetype_at(store, row.archetype);
    const size_t size = home->columns[DC__FIRST_SLICE + column].size;
    while (size > 0 && row.index < home->count) {
        const uint32_t run = dc__store_run(store, row);
        dc__copy_strided(dc__store_cell(store, row, column), size, image, 0, size, run);
        row.index += run;
    }
}

dc__row dc__store_place_many(dc__store *store, uint32_t count, uint32_t archetype,
                             const void *const *images, dc__tag tag, dc_entity *out) {
    dc__archetype *home = dc__archetype_at(store, archetype);
    const dc__row first = {archetype, home->count};
    home->count += count;
    store->contents.entity_count += count;
    for (uint32_t done = 0; done < count;) {
        const dc__row row = {archetype, first.index + done};
        const uint32_t run = dc__store_run(store, row);
        place_ids(store, row, run, (dc__tag){tag.owner, tag.detail + done});
        if (out) {
            memcpy(out + done, dc__store_entity_at(store, row), run * sizeof *out);
        }
        done += run;
    }
    /* A column at a time, so that its pages are first touched in order and tend to lie together. */
    for (uint32_t column = 0; column < home->width - DC__FIRST_SLICE; column++) {
        fill_column(store, first, column, images[column]);
    }
    if (home->has_blocks) {
        retain_images(home, images, count);
    }
    return first;
}

void dc__store_assign(dc__store *store, dc__row row, uint32_t column, const void *value) {
    const dc__column *held =
        &dc__archetype_at(store, row.archetype)->columns[DC__FIRST_SLICE + column];
    char *cell = dc__store_cell(store, row, column);
    if (cell && cell != value) {
        if (held->type->block_count > 0) {
            dc__value_retain(held->type, value);
            dc__value_release(store->allocator, held->type, cell);
        }
        copy_value(cell, value, held->size);
    }
    dc__store_touch(store, row, column);
}

/* Releases the values of a row, but for those of the components that `kept` has, if it is given. */
static void release_values(dc__store *store, dc__row row, const dc__archetype *kept) {
    const dc__archetype *home = dc__archetype_at(store, row.archetype);
    for (uint32_t column = 0; column < home->width - DC__FIRST_SLICE; column++) {
        const dc_type *type = home->columns[DC__FIRST_SLICE + column].type;
        if (type && type->block_count > 0 &&
            (!kept || dc__id_map_get(&kept->column_of, home->components[column]) == DC__NONE)) {
            dc__value_release(store->allocator, type, dc__store_cell(store, row, column));
        }
    }
}

void dc__rows_carry_bits(dc__store *store, dc__row from, dc__row to) {
    const dc__id_list components = dc__store_all_components(store, from.archetype);
    for (uint32_t column = 0; column < components.count; column++) {
        if (!dc__store_is_enabled(store, from, column)) {
            const uint32_t kept = dc__store_column(store, to.archetype, components.items[column]);
            if (kept != DC__NONE) {
                dc__store_set_enabled(store, to, kept, false);
            }
            dc__store_set_enabled(store, from, column, true);
        }
    }
}

/* Gives a row the bits of the last one, which is left with none set. */
static void close_gap_in_bits(dc__store *store, dc__row gap) {
    const dc__row last = {gap.archetype, dc__store_row_count(store, gap.archetype) - 1};
    for (uint32_t column = 0; column < dc__store_all_components(store, gap.archetype).count;
         column++) {
        dc__store_set_enabled(store, gap, column, dc__store_is_enabled(store, last, column));
        dc__store_set_enabled(store, last, column, true);
    }
}

/* A row that is going, and the last one, which takes its place. They may be the same. */
typedef struct gap {
    const dc__slice *slices;
    const dc__slice *last_slices;
    size_t row; /* these two are within their chunks */
    size_t last_row;
} gap;

/* Removes a row, but for its components' values, which the caller brings from the last row. */
static inline gap close_gap(dc__store *store, dc__archetype *home, dc__row row) {
    if (home->disabled_count > 0) {
        close_gap_in_bits(store, row);
    }
    const uint32_t last = --home->count;
    dc__slice *to = dc__archetype_slices(home, row.index);
    dc__slice *from = dc__archetype_slices(home, last);
    const uint64_t clock = store->clock;
    dc__slice_stamp(&from[DC__ENTITY_SLICE], clock);
    if (row.index != last) {
        dc__slice_stamp(&to[DC__ENTITY_SLICE], clock);
        const dc_entity moved = *entity_cell(from, last);
        dc__record *record = dc__record_at(store, dc__entity_index(moved));
        record->row = row.index;
        store->tree_version += record->has_node;
        *entity_cell(to, row.index) = moved;
        *tag_cell(to, row.index) = *tag_cell(from, last);
    }
    return (gap){to, from, row.index % DC__CHUNK_ROWS, last % DC__CHUNK_ROWS};
}

static inline void fill_gap(gap left, size_t slice, size_t size) {
    if (size > 0) {
        copy_value(left.slices[slice].data + left.row * size,
                   left.last_slices[slice].data + left.last_row * size, size);
    }
}

/* Takes a value out of the gap, to a row of a chunk's cells, and fills the gap. */
static inline void shift_value(char *cells, size_t row, gap left, size_t size) {
    if (size > 0) {
        char *cell = left.slices->data + left.row * size;
        const char *last = left.last_slices->data + left.last_row * size;
        copy_value(cells + row * size, cell, size);
        copy_value(cell, last, size);
    }
}

static inline void start_value(char *cells, size_t row, const dc__column *column,
                               const dc__new_value *gain) {
    const size_t size = column->size;
    if (size > 0 && column->component == gain->component && gain->value) {
        copy_value(cells + row * size, gain->value, size);
    } else if (size > 0) {
        memset(cells + row * size, 0, size);
    }
}

/* One walk over both sorted lists of columns fills the new row and the gap. */
static inline void shift_values(const dc__column *source, gap left, const dc__column *target,
                                const dc__slice *slices, size_t row, const dc__new_value *gain) {
    source += DC__FIRST_SLICE;
    target += DC__FIRST_SLICE;
    slices += DC__FIRST_SLICE;
    left.slices += DC__FIRST_SLICE;
    left.last_slices += DC__FIRST_SLICE;
    for (;; source++, left.slices++, left.last_slices++) {
        while (DC__UNLIKELY(target->component < source->component)) {
            start_value((slices++)->data, row, target++, gain);
        }
        if (source->component == DC__NONE) {
            return;
        }
        if (DC__LIKELY(target->component == source->component)) {
            shift_value((slices++)->data, row, left, (target++)->size);
        } else {
            fill_gap(left, 0, source->size);
        }
    }
}

/* The loops above move bytes. Where the host has functions to call, rows go the way of many. */
static dc__row move_with_hooks(dc__store *store, dc__row from, uint32_t archetype,
                               dc__new_value gain) {
    const dc__row to = dc__store_move_rows(store, from, 1, archetype);
    dc__bulk_close_gap(store, from);
    void *cell = gain.value
                     ? dc__store_cell(store, to, dc__store_column(store, archetype, gain.component))
                     : NULL;
    if (cell) {
        const dc_type *type = dc__store_any_layout(store, gain.component)->type;
        assert(type);
        memcpy(cell, gain.value, type->size);
    }
    return to;
}

static void erase_with_hooks(dc__store *store, dc__row row) {
    dc__host_destroy_rows(dc__archetype_at(store, row.archetype), row.index, 1, NULL);
    for (uint32_t i = 0; i < dc__store_all_components(store, row.archetype).count; i++) {
        dc__store_set_enabled(store, row, i, true);
    }
    dc__bulk_close_gap(store, row);
}

dc__row dc__store_move_gaining(dc__store *store, dc_entity entity, uint32_t archetype,
                               dc__new_value gain) {
    dc__record *record = dc__record_at(store, dc__entity_index(entity));
    const dc__row from = {record->archetype, record->row};
    if (from.archetype == archetype) {
        return from;
    }
    dc__archetype *source = dc__archetype_at(store, from.archetype);
    if (source->has_hooks) {
        return move_with_hooks(store, from, archetype, gain);
    }
    dc__archetype *target = dc__archetype_at(store, archetype);
    const dc__row to = {archetype, target->count++};
    store->tree_version += record->has_node;
    record->archetype = archetype & DC__NO_ARCHETYPE;
    record->row = to.index;
    if (source->has_blocks) {
        release_values(store, from, target);
    }
    if (source->disabled_count > 0) {
        dc__rows_carry_bits(store, from, to);
    }
    dc__slice *slices = dc__archetype_slices(target, to.index);
    dc__slice_stamp(&slices[DC__ENTITY_SLICE], store->clock);
    *entity_cell(slices, to.index) = entity;
    *tag_cell(slices, to.index) = *tag_cell(dc__archetype_slices(source, from.index), from.index);
    const gap left = close_gap(store, source, from);
    shift_values(source->columns, left, target->columns, slices, to.index % DC__CHUNK_ROWS, &gain);
    return to;
}

static inline void erase_bytes(dc__store *store, dc__archetype *home, dc__row row) {
    const gap left = close_gap(store, home, row);
    const dc__column *columns = home->columns;
    const size_t width = row.index < home->count ? home->width : 0;
    for (size_t slice = DC__FIRST_SLICE; slice < width; slice++) {
        fill_gap(left, slice, columns[slice].size);
    }
}

/* Erases an entity that is not in the tree. */
static void erase_row(dc__store *store, uint32_t index, dc__record *record) {
    const dc__row row = {record->archetype, record->row};
    dc__archetype *home = dc__archetype_at(store, row.archetype);
    const dc__tag tag = *tag_cell(dc__archetype_slices(home, row.index), row.index);
    if (home->has_blocks) {
        release_values(store, row, NULL);
    }
    dc__ids_release(store, index, record);
    if (home->has_hooks) {
        erase_with_hooks(store, row);
    } else {
        erase_bytes(store, home, row);
    }
    if (tag.owner != 0 && store->erase_hook) {
        store->erase_hook(store->erase_user, tag);
    }
}

/* Children go before their parent, and siblings in order. */
static void erase_subtree(dc__store *store, uint32_t top) {
    for (uint32_t index = top; index != DC__NONE;) {
        const dc__tree_node *node = dc__tree_node_at(store, index);
        if (node->first_child != DC__NONE) {
            index = node->first_child;
            continue;
        }
        const uint32_t next = index == top ? DC__NONE : node->parent;
        dc__tree_leave(store, index);
        erase_row(store, index, dc__record_at(store, index));
        index = next;
    }
}

void dc__store_erase(dc__store *store, dc_entity entity) {
    const uint32_t index = dc__entity_index(entity);
    dc__record *record = dc__record_at(store, index);
    if (record->has_node) {
        erase_subtree(store, index);
    } else {
        erase_row(store, index, record);
    }
}
