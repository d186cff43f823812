/* Entities and their components, in archetypes. It knows types, and nothing of prefabs or files. */
#ifndef DIECAST_STORE_STORE_H
#define DIECAST_STORE_STORE_H

#include "store/data.h"

/** A name in the tree: a counted key, and for a copy its index. A null key is no name. */
typedef struct dc__child_name {
    const dc__block *key;
    uint32_t copy; /**< DC__NONE unless it is called key[copy] */
} dc__child_name;

/** Null if memory ran out. The allocator is borrowed. */
dc__store *dc__store_create(const dc_allocator *allocator);

/** Announces nothing and calls no hook. Null is allowed. */
void dc__store_free(dc__store *store);

/** `hook` hears the tag of each erased entity whose tag has an owner. */
void dc__store_set_erase_hook(dc__store *store, void (*hook)(void *user, dc__tag tag), void *user);

/** Exchanges entities, archetypes, the tree and layouts. Queries, observers and hooks stay where
 * they are, and every chunk then counts as changed. Cannot fail. */
void dc__store_exchange(dc__store *a, dc__store *b);

/** True during iteration and announcements, when structural changes are refused. Locks nest. */
static inline bool dc__store_is_locked(const dc__store *store) {
    return store->locks > 0;
}

void dc__store_lock(dc__store *store);
void dc__store_unlock(dc__store *store);

/* Reading */

static inline bool dc__store_is_alive(const dc__store *store, dc_entity entity) {
    return dc__record_find(store, entity) != NULL;
}

static inline uint32_t dc__store_entity_count(const dc__store *store) {
    return store->contents.entity_count;
}

/** In order of index, from and to the null handle. */
dc_entity dc__store_next_entity(const dc__store *store, dc_entity previous);

/** The entity must be alive. */
static inline dc__row dc__store_row(const dc__store *store, dc_entity entity) {
    const dc__record *record = dc__record_at(store, dc__entity_index(entity));
    return (dc__row){record->archetype, record->row};
}

/** Never null: an id that names nothing has a layout with no type. */
static inline const dc__layout *dc__store_layout(const dc__store *store, uint32_t component) {
    static const dc__layout none = {0};
    const dc__layouts *layouts = &store->contents.layouts;
    return component < layouts->count ? &layouts->items[component] : &none;
}

/** Null unless the id is that of a host component. */
static inline const dc__host_component *dc__store_host(const dc__store *store, uint32_t component) {
    const uint32_t index = component - DC__FIRST_HOST_ID;
    return index < store->host_count ? store->hosts[index] : NULL;
}

/** As dc__store_layout, which knows only the project's components, for the host's too. */
static inline const dc__layout *dc__store_any_layout(const dc__store *store, uint32_t component) {
    const dc__host_component *host =
        component < store->contents.layouts.count ? NULL : dc__store_host(store, component);
    return host ? &host->layout : dc__store_layout(store, component);
}

/** The id that a component goes by now: its own, unless it was merged into another. */
static inline uint32_t dc__store_follow(const dc__store *store, uint32_t component) {
    const dc__layout *layout = dc__store_layout(store, component);
    return !layout->type && layout->successor ? layout->successor : component;
}

/** The type of a host's handle, or null if it names no component. */
static inline const dc_type *dc__store_type(const dc__store *store, dc_component component) {
    return dc__store_any_layout(store, dc__store_follow(store, component.id))->type;
}

static inline uint32_t dc__store_archetype_count(const dc__store *store) {
    return store->contents.archetype_count;
}

static inline uint32_t dc__store_row_count(const dc__store *store, uint32_t archetype) {
    return dc__archetype_at(store, archetype)->count;
}

/** Sorted by id, labels included. A component's place in this list is its column. */
static inline dc__id_list dc__store_all_components(const dc__store *store, uint32_t archetype) {
    const dc__archetype *found = dc__archetype_at(store, archetype);
    return (dc__id_list){found->components, found->width - DC__FIRST_SLICE};
}

/** The start of that list, without the host's. Whoever moves an entity must keep those too. */
static inline dc__id_list dc__store_components(const dc__store *store, uint32_t archetype) {
    const dc__id_list all = dc__store_all_components(store, archetype);
    return (dc__id_list){all.items, all.count - dc__archetype_at(store, archetype)->host_count};
}

/** DC__NONE if the archetype lacks the component. */
static inline uint32_t dc__store_column(const dc__store *store, uint32_t archetype,
                                        uint32_t component) {
    return dc__id_map_get(&dc__archetype_at(store, archetype)->column_of, component);
}

/** As dc__store_column, for a host's handle, which may be from before a merge. */
static inline uint32_t dc__store_find_column(const dc__store *store, uint32_t archetype,
                                             dc_component component) {
    const uint32_t column = dc__store_column(store, archetype, component.id);
    return column != DC__NONE
               ? column
               : dc__store_column(store, archetype, dc__store_follow(store, component.id));
}

/** How many rows from this one on, itself included, lie in its chunk and so follow it in memory. */
static inline uint32_t dc__store_run(const dc__store *store, dc__row row) {
    const uint32_t in_chunk = DC__CHUNK_ROWS - row.index % DC__CHUNK_ROWS;
    const uint32_t in_use = dc__store_row_count(store, row.archetype) - row.index;
    return in_chunk < in_use ? in_chunk : in_use;
}

static inline const dc_entity *dc__store_entity_at(const dc__store *store, dc__row row) {
    const dc__slice *slices =
        dc__archetype_slices(dc__archetype_at(store, row.archetype), row.index);
    return (dc_entity *)dc__slice_cell(&slices[DC__ENTITY_SLICE], row.index, sizeof(dc_entity));
}

static inline dc__tag *dc__store_tag_at(const dc__store *store, dc__row row) {
    const dc__slice *slices =
        dc__archetype_slices(dc__archetype_at(store, row.archetype), row.index);
    return (dc__tag *)dc__slice_cell(&slices[DC__TAG_SLICE], row.index, sizeof(dc__tag));
}

/** Null for a label. Whoever writes through it must call dc__store_touch. */
static inline void *dc__store_cell(const dc__store *store, dc__row row, uint32_t column) {
    const dc__archetype *archetype = dc__archetype_at(store, row.archetype);
    const size_t slice = (size_t)column + DC__FIRST_SLICE;
    const uint32_t size = archetype->columns[slice].size;
    const dc__slice *slices = dc__archetype_slices(archetype, row.index);
    return size ? dc__slice_cell(&slices[slice], row.index, size) : NULL;
}

/** A short cut from any handle to a cell. False means only that the long way must be taken. */
static inline bool dc__store_try_cell(const dc__store *store, dc_entity entity, uint32_t component,
                                      const void **out) {
    const dc__record *record = dc__record_find(store, entity);
    if (!record) {
        return false;
    }
    const dc__archetype *archetype = dc__archetype_at(store, record->archetype);
    const dc__shortcut *shortcut = &archetype->shortcuts[component & archetype->column_of.mask];
    if (shortcut->component != component) {
        return false;
    }
    const char *slices =
        (const char *)archetype->slices + record->row / DC__CHUNK_ROWS * archetype->chunk_bytes;
    *out =
        dc__slice_cell((const dc__slice *)(slices + shortcut->offset), record->row, shortcut->size);
    return true;
}

/** A row's value to read; never null, even for a label. */
static inline const void *dc__store_value(const dc__store *store, dc__row row, uint32_t column) {
    const void *cell = dc__store_cell(store, row, column);
    return cell ? cell : "";
}

/** Marks a column of the row's chunk as changed. */
static inline void dc__store_touch(dc__store *store, dc__row row, uint32_t column) {
    dc__slice *slices = dc__archetype_slices(dc__archetype_at(store, row.archetype), row.index);
    dc__slice_stamp(&slices[DC__FIRST_SLICE + column], store->clock);
}

static inline bool dc__store_is_enabled(const dc__store *store, dc__row row, uint32_t column) {
    const dc__archetype *archetype = dc__archetype_at(store, row.archetype);
    return archetype->disabled_count == 0 ||
           (*dc__archetype_bits(archetype, row.index, column) >> (row.index % 64) & 1U) == 0;
}

/** As dc_entity_singleton. */
dc_status dc__store_singleton(const dc__store *store, uint32_t component, dc_entity *out);

/* Reserving. These may fail, and change nothing that an entity or a query could tell. Room that has
 * been reserved stays until it is used. */

/** Finds or makes the archetype of sorted component ids. A component that has no layout yet, as
 *  while a reload is prepared, is allowed: dc__store_stage_layouts gives it memory. */
dc_status dc__store_archetype(dc__store *store, dc__id_list components, uint32_t *out);

/** Forgets the archetypes from `count` on, which no entity or query has seen: a failed reload's. */
void dc__store_drop_archetypes(dc__store *store, uint32_t count);

/** The slow halves of the two functions below. */
dc_status dc__store_grow_rows(dc__store *store, uint32_t archetype, size_t more);
dc_status dc__store_grow_entities(dc__store *store, size_t fresh, bool in_tree);

/** Room for `more` rows beyond those in use. */
static inline dc_status dc__store_reserve_rows(dc__store *store, uint32_t archetype, size_t more) {
    const dc__archetype *found = dc__archetype_at(store, archetype);
    return more <= found->capacity - found->count ? DC_OK
                                                  : dc__store_grow_rows(store, archetype, more);
}

/** Room for `more` new ids; with `in_tree`, also for any entity, new or old, to join the tree. */
static inline dc_status dc__store_reserve_entities(dc__store *store, size_t more, bool in_tree) {
    const dc__contents *contents = &store->contents;
    const size_t fresh = more > contents->free_count ? more - contents->free_count : 0;
    if (fresh <= contents->records.capacity - contents->index_count &&
        (!in_tree || contents->index_count + fresh <= contents->nodes.capacity)) {
        return DC_OK;
    }
    return dc__store_grow_entities(store, fresh, in_tree);
}

/** The ids that the next `count` calls of dc__store_take_id will give, if none is freed before. */
void dc__store_peek_ids(const dc__store *store, size_t count, dc_entity *out);

/* Changing, within reserved room. These cannot fail, check nothing and announce nothing. */

/** An id that must be placed before the store is read again. */
static inline dc_entity dc__store_take_id(dc__store *store) {
    dc__contents *contents = &store->contents;
    if (contents->free_count == 0) {
        *dc__record_at(store, contents->index_count) =
            (dc__record){.generation = 1, .archetype = DC__NO_ARCHETYPE};
        return dc__entity_make(contents->index_count++, 1);
    }
    const uint32_t index = contents->first_free;
    const dc__record *record = dc__record_at(store, index);
    contents->first_free = record->row;
    contents->free_count--;
    return dc__entity_make(index, record->generation);
}

/** Appends a row with every component enabled, and copies images[column] into each column with
 *  data, retaining its blocks. */
dc__row dc__store_place(dc__store *store, dc_entity entity, uint32_t archetype,
                        const void *const *images, dc__tag tag);

/** As dc__store_take_id and dc__store_place, `count` times, with `tag.detail` going up by one each
 *  time. Returns the first of the new rows. `out` may be null. */
dc__row dc__store_place_many(dc__store *store, uint32_t count, uint32_t archetype,
                             const void *const *images, dc__tag tag, dc_entity *out);

/** The value of a component that is gained, or null for zero. It lies in no row. */
typedef struct dc__new_value {
    uint32_t component;
    const void *value; /**< the caller retains its blocks for the row */
} dc__new_value;

/** Moves an entity to another archetype. Components that it loses are released; those that it gains
 *  are enabled, and zero but for `gain`. */
dc__row dc__store_move_gaining(dc__store *store, dc_entity entity, uint32_t archetype,
                               dc__new_value gain);

static inline dc__row dc__store_move(dc__store *store, dc_entity entity, uint32_t archetype) {
    return dc__store_move_gaining(store, entity, archetype, (dc__new_value){0});
}

/** Replaces a component by a value whose blocks are counted, retaining them, and marks it changed.
 */
void dc__store_assign(dc__store *store, dc__row row, uint32_t column, const void *value);

/** Needs no reserved room. */
void dc__store_set_enabled(dc__store *store, dc__row row, uint32_t column, bool enabled);

/** Destroys an entity and its descendants. */
void dc__store_erase(dc__store *store, dc_entity entity);

/* Layouts, when schemas change. No rows may be reserved, placed, moved or erased between staging
 * and the commit. */

/** Allocates columns, as roomy as the old ones and zero in the rows in use, for each component
 *  whose `type` differs. */
dc_status dc__store_stage_layouts(dc__store *store, dc__layouts layouts);

/** Where a row's value goes in the staged layout; null if that is a label or no component. The
 * staged column owns the references of the blocks put there. */
void *dc__store_staged_cell(const dc__store *store, dc__row row, uint32_t column);

/** The staged cell if there is one, and else the row's own. */
void *dc__store_next_cell(const dc__store *store, dc__row row, uint32_t column);

/** Releases the old values and switches to the staged ones, marked changed. A component that has no
 *  type any more stays as a label until its entities are moved. */
void dc__store_commit_layouts(dc__store *store);

/** Releases whatever is staged, if anything is. */
void dc__store_discard_layouts(dc__store *store);

/* Ids, for saves */

/** The number of ids that the free list holds. dc__store_peek_ids gives them in order. */
uint32_t dc__store_free_id_count(const dc__store *store);

/** Whether a handle is of an entity that has been destroyed, and not one that is yet to come. */
bool dc__store_is_past(const dc__store *store, dc_entity entity);

/** One past the highest index in use, free, or retired after its last generation. */
uint32_t dc__store_index_count(const dc__store *store);

/** Sets up the ids of a new store. `free_ids` are as dc__store_peek_ids gave them, and each of
 *  `live_ids` must then be placed. DC_INVALID_SAVE if an index repeats or is out of range, or a
 *  generation is 0. */
dc_status dc__store_restore_ids(dc__store *store, uint32_t index_count, const dc_entity *live_ids,
                                uint32_t live_count, const dc_entity *free_ids,
                                uint32_t free_count);

#endif
