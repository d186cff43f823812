/* Placing, moving and erasing rows. An archetype stays dense: its last row fills any gap.
 *
 * These are the hottest loops of the store. Each keeps what it needs in locals, since a write to a
 * cell could alias anything, and leaves references and disabled bits to a pass of their own. */
#include "schema/value.h"
#include "store/private.h"

/* Most components are a few words, for which a call to memcpy costs more than the copy. */
static inline void copy_value(char *to, const char *from, size_t size) {
    if (size == 12) {
        memcpy(to, from, 12);
    } else if (size == 8) {
        memcpy(to, from, 8);
    } else if (size == 16) {
        memcpy(to, from, 16);
    } else if (size == 4) {
        memcpy(to, from, 4);
    } else {
        memcpy(to, from, size);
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
    const dc__id_list components = dc__store_components(store, from.archetype);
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
    for (uint32_t column = 0; column < dc__store_components(store, gap.archetype).count; column++) {
        dc__store_set_enabled(store, gap, column, dc__store_is_enabled(store, last, column));
        dc__store_set_enabled(store, last, column, true);
    }
}

/* Removes a row whose values have been released or moved. */
static inline void close_gap(dc__store *store, dc__archetype *home, dc__row gap) {
    if (home->disabled_count > 0) {
        close_gap_in_bits(store, gap);
    }
    const uint32_t last = --home->count;
    dc__slice *to = dc__archetype_slices(home, gap.index);
    dc__slice *from = dc__archetype_slices(home, last);
    dc__slice_stamp(&from[DC__ENTITY_SLICE], store->clock);
    if (gap.index == last) {
        return;
    }
    dc__slice_stamp(&to[DC__ENTITY_SLICE], store->clock);
    const dc_entity moved = *entity_cell(from, last);
    dc__record *record = dc__record_at(store, dc__entity_index(moved));
    record->row = gap.index;
    if (record->has_node) {
        store->tree_version++;
    }
    *entity_cell(to, gap.index) = moved;
    *tag_cell(to, gap.index) = *tag_cell(from, last);
    const dc__column *columns = home->columns;
    const size_t width = home->width;
    for (size_t slice = DC__FIRST_SLICE; slice < width; slice++) {
        const size_t size = columns[slice].size;
        if (size > 0) {
            copy_value(dc__slice_cell(&to[slice], gap.index, size),
                       dc__slice_cell(&from[slice], last, size), size);
        }
    }
}

/* Fills a new row from an entity's old one, with zero for what that lacks. */
static inline void copy_row(dc__store *store, const dc__archetype *source, uint32_t from,
                            const dc__archetype *target, uint32_t to) {
    const dc__slice *old = dc__archetype_slices(source, from);
    dc__slice *slices = dc__archetype_slices(target, to);
    dc__slice_stamp(&slices[DC__ENTITY_SLICE], store->clock);
    *entity_cell(slices, to) = *entity_cell(old, from);
    *tag_cell(slices, to) = *tag_cell(old, from);
    const dc__id_map old_columns = source->column_of;
    const dc__column *columns = target->columns + DC__FIRST_SLICE;
    const uint32_t *components = target->components;
    const size_t count = target->width - DC__FIRST_SLICE;
    for (size_t column = 0; column < count; column++) {
        const size_t size = columns[column].size;
        if (size == 0) {
            continue;
        }
        char *cell = dc__slice_cell(&slices[DC__FIRST_SLICE + column], to, size);
        const size_t had = dc__id_map_get(&old_columns, components[column]);
        if (had == DC__NONE) {
            memset(cell, 0, size);
        } else {
            copy_value(cell, dc__slice_cell(&old[DC__FIRST_SLICE + had], from, size), size);
        }
    }
}

dc__row dc__store_move(dc__store *store, dc_entity entity, uint32_t archetype) {
    dc__record *record = dc__record_at(store, dc__entity_index(entity));
    const dc__row from = {record->archetype, record->row};
    if (from.archetype == archetype) {
        return from;
    }
    dc__archetype *source = dc__archetype_at(store, from.archetype);
    dc__archetype *target = dc__archetype_at(store, archetype);
    const dc__row to = {archetype, target->count++};
    if (record->has_node) {
        store->tree_version++;
    }
    record->archetype = archetype & DC__NO_ARCHETYPE;
    record->row = to.index;
    copy_row(store, source, from.index, target, to.index);
    if (source->has_blocks) {
        release_values(store, from, target);
    }
    if (source->disabled_count > 0) {
        dc__rows_carry_bits(store, from, to);
    }
    close_gap(store, source, from);
    return to;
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
    close_gap(store, home, row);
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
