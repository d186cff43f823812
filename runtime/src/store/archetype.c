/* The set of archetypes, and the edges between them. */
#include "base/hash.h"
#include "store/bulk.h"
#include "store/host.h"
#include "store/private.h"

static uint32_t hash_components(dc__id_list components) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < components.count; i++) {
        hash = dc__hash_mix(hash, components.items[i]);
    }
    return (uint32_t)hash;
}

static bool same_components(dc__id_list a, dc__id_list b) {
    return a.count == b.count &&
           (a.count == 0 || memcmp(a.items, b.items, a.count * sizeof *a.items) == 0);
}

/* The entry of `by_components` that has this archetype, or the empty one where it belongs. */
static uint32_t *find_entry(const dc__store *store, dc__id_list components, uint32_t hash) {
    const uint32_t mask = store->contents.by_components_size - 1;
    for (uint32_t at = hash & mask;; at = (at + 1) & mask) {
        uint32_t *entry = &store->contents.by_components[at];
        if (*entry == DC__NONE ||
            (dc__archetype_at(store, *entry)->hash == hash &&
             same_components(dc__store_all_components(store, *entry), components))) {
            return entry;
        }
    }
}

static uint32_t *entry_of(const dc__store *store, uint32_t archetype) {
    return find_entry(store, dc__store_all_components(store, archetype),
                      dc__archetype_at(store, archetype)->hash);
}

static bool reserve_entry(dc__store *store) {
    dc__contents *contents = &store->contents;
    if (contents->archetype_count < contents->by_components_size / 2) {
        return true;
    }
    const uint32_t size = contents->by_components_size ? contents->by_components_size * 2 : 16;
    uint32_t *entries = size ? dc__alloc(store->allocator, size * sizeof *entries) : NULL;
    if (!entries) {
        return false;
    }
    dc__free(store->allocator, contents->by_components);
    contents->by_components = memset(entries, 0xff, size * sizeof *entries);
    contents->by_components_size = size;
    for (uint32_t i = 0; i < contents->archetype_count; i++) {
        *entry_of(store, i) = i;
    }
    return true;
}

void dc__archetype_set_type(dc__archetype *archetype, uint32_t slice, const dc_type *type) {
    archetype->columns[slice].type = type;
    archetype->columns[slice].size = type ? type->size : 0;
    archetype->has_blocks |= type && type->block_count > 0;
    const uint32_t id = archetype->components[slice - DC__FIRST_SLICE];
    dc__shortcut *shortcut = &archetype->shortcuts[id & archetype->column_of.mask];
    if (type && type->size > 0) {
        *shortcut = (dc__shortcut){id, type->size, slice * (uint32_t)sizeof(dc__slice)};
    } else if (shortcut->component == id) {
        shortcut->component = UINT64_MAX;
    }
}

/* An archetype's columns, its shortcuts and its list of components share one allocation. */
static bool set_up(dc__store *store, dc__id_list components, dc__archetype *archetype) {
    const uint32_t width = DC__FIRST_SLICE + components.count;
    *archetype = (dc__archetype){.chunk_bytes = width * sizeof(dc__slice),
                                 .width = width,
                                 .column_of = dc__id_map_empty(),
                                 .edges = dc__id_map_empty()};
    if (!dc__id_map_reserve(store->allocator, &archetype->column_of, components.count)) {
        return false;
    }
    const size_t shortcut_count = (size_t)archetype->column_of.mask + 1;
    archetype->columns = dc__alloc_zeroed(
        store->allocator, (width + 1) * sizeof(dc__column) + shortcut_count * sizeof(dc__shortcut) +
                              components.count * sizeof(uint32_t));
    if (!archetype->columns) {
        dc__id_map_clear(store->allocator, &archetype->column_of);
        return false;
    }
    archetype->shortcuts =
        memset(archetype->columns + width + 1, 0xff, shortcut_count * sizeof(dc__shortcut));
    uint32_t *ids = (uint32_t *)(archetype->shortcuts + shortcut_count);
    archetype->components = ids;
    archetype->columns[DC__ENTITY_SLICE].size = sizeof(dc_entity);
    archetype->columns[DC__TAG_SLICE].size = sizeof(dc__tag);
    archetype->columns[width].component = DC__NONE;
    for (uint32_t i = 0; i < components.count; i++) {
        ids[i] = components.items[i];
        archetype->columns[DC__FIRST_SLICE + i].component = ids[i];
        dc__id_map_put(&archetype->column_of, ids[i], i);
        dc__archetype_set_type(archetype, DC__FIRST_SLICE + i,
                               dc__store_any_layout(store, ids[i])->type);
        const dc__host_component *host = dc__store_host(store, ids[i]);
        archetype->host_count += host != NULL;
        archetype->has_hooks |= host && (host->desc.destroy || host->desc.move);
    }
    return true;
}

/* Lets look-ups find an archetype, which comes after all that they know. */
static void enter(dc__store *store, uint32_t index) {
    const dc__archetype *archetype = dc__archetype_at(store, index);
    dc__id_map *holders = &store->contents.last_holder;
    for (uint32_t i = 0; i < archetype->width - DC__FIRST_SLICE; i++) {
        archetype->columns[DC__FIRST_SLICE + i].previous_holder =
            dc__id_map_get(holders, archetype->components[i]);
        dc__id_map_put(holders, archetype->components[i], index);
    }
    *entry_of(store, index) = index;
}

static dc_status create(dc__store *store, dc__id_list components, uint32_t hash, uint32_t *out) {
    dc__contents *contents = &store->contents;
    dc__id_map *holders = &contents->last_holder;
    const uint32_t index = contents->archetype_count;
    if (!reserve_entry(store) ||
        !dc__reserve(store->allocator, (void *)&contents->archetypes, &contents->archetype_capacity,
                     (size_t)index + 1, sizeof(dc__archetype)) ||
        !dc__id_map_reserve(store->allocator, holders, (size_t)holders->count + components.count) ||
        !set_up(store, components, &contents->archetypes[index])) {
        return DC_OUT_OF_MEMORY;
    }
    dc__archetype *archetype = dc__archetype_at(store, index);
    archetype->hash = hash;
    enter(store, index);
    contents->archetype_count++;
    store->queries_lag = true;
    *out = index;
    return DC_OK;
}

dc_status dc__store_archetype(dc__store *store, dc__id_list components, uint32_t *out) {
    const uint32_t hash = hash_components(components);
    const uint32_t found =
        store->contents.archetype_count ? *find_entry(store, components, hash) : DC__NONE;
    if (found == DC__NONE) {
        return create(store, components, hash, out);
    }
    *out = found;
    return DC_OK;
}

static void free_archetype(dc__store *store, dc__archetype *archetype) {
    dc__host_destroy_rows(archetype, 0, archetype->count, NULL);
    for (uint32_t slice = 0; slice < archetype->width; slice++) {
        const dc__column *column = &archetype->columns[slice];
        dc__column_free(store->allocator, archetype, archetype->slices, slice, column->type,
                        column->size);
    }
    dc__layouts_unstage(store, archetype);
    dc__id_map_clear(store->allocator, &archetype->column_of);
    dc__free(store->allocator, archetype->slices);
    dc__free(store->allocator, archetype->disabled);
    dc__free(store->allocator, archetype->columns);
}

/* Makes the look-ups know just the first `count` archetypes. */
static void keep_first(dc__store *store, uint32_t count) {
    dc__contents *contents = &store->contents;
    contents->archetype_count = count;
    memset(contents->by_components, 0xff, contents->by_components_size * sizeof(uint32_t));
    for (uint32_t i = 0; i <= contents->last_holder.mask; i++) {
        if (contents->last_holder.entries[i].id != 0) {
            dc__id_map_put(&contents->last_holder, contents->last_holder.entries[i].id, DC__NONE);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        enter(store, i);
    }
}

void dc__store_drop_archetypes(dc__store *store, uint32_t count) {
    if (count >= store->contents.archetype_count) {
        return;
    }
    dc__archetype_forget_edges(store);
    dc__queries_rewind(store, count);
    for (uint32_t i = count; i < store->contents.archetype_count; i++) {
        free_archetype(store, dc__archetype_at(store, i));
    }
    keep_first(store, count);
}

static void renumber(dc__store *store, uint32_t from, uint32_t to) {
    *dc__archetype_at(store, to) = *dc__archetype_at(store, from);
    for (dc__row row = {to, 0}; row.index < dc__store_row_count(store, to);) {
        const dc_entity *entities = dc__store_entity_at(store, row);
        const uint32_t run = dc__store_run(store, row);
        for (uint32_t i = 0; i < run; i++) {
            dc__record_at(store, dc__entity_index(entities[i]))->archetype = to & DC__NO_ARCHETYPE;
        }
        row.index += run;
    }
}

void dc__store_drop_empty_archetypes(dc__store *store) {
    dc__archetype_forget_edges(store);
    dc__queries_rewind(store, 0);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < store->contents.archetype_count; i++) {
        if (dc__store_row_count(store, i) == 0) {
            free_archetype(store, dc__archetype_at(store, i));
        } else if (kept++ != i) {
            renumber(store, i, kept - 1);
        }
    }
    if (store->contents.archetype_count > 0) {
        keep_first(store, kept);
    }
    store->tree_version++;
}

void dc__archetype_forget_edges(dc__store *store) {
    for (uint32_t i = 0; i < store->contents.archetype_count; i++) {
        dc__id_map_clear(store->allocator, &dc__archetype_at(store, i)->edges);
    }
}

/* Puts an id in its place in a sorted array, unless it is there. Returns the new count. */
static uint32_t insert_id(uint32_t *ids, uint32_t count, uint32_t id) {
    uint32_t at = 0;
    while (at < count && ids[at] < id) {
        at++;
    }
    if (at < count && ids[at] == id) {
        return count;
    }
    memmove(ids + at + 1, ids + at, (count - at) * sizeof *ids);
    ids[at] = id;
    return count + 1;
}

dc_status dc__archetype_link(dc__store *store, uint32_t from, uint32_t component, uint32_t *out) {
    const dc__id_list had = dc__store_all_components(store, from);
    const dc__id_list required = dc__store_any_layout(store, component)->required;
    dc__id_map *edges = &dc__archetype_at(store, from)->edges;
    if (!dc__id_map_reserve(store->allocator, edges, (size_t)edges->count + 1)) {
        return DC_OUT_OF_MEMORY;
    }
    uint32_t *ids =
        dc__alloc(store->allocator, ((size_t)had.count + required.count + 1) * sizeof *ids);
    if (!ids) {
        return DC_OUT_OF_MEMORY;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < had.count; i++) {
        if (had.items[i] != component) {
            ids[count++] = had.items[i];
        }
    }
    if (count == had.count) {
        count = insert_id(ids, count, component);
        for (uint32_t i = 0; i < required.count; i++) {
            count = insert_id(ids, count, required.items[i]);
        }
    }
    const dc_status status = dc__store_archetype(store, (dc__id_list){ids, count}, out);
    if (status == DC_OK) {
        dc__id_map_put(&dc__archetype_at(store, from)->edges, component, *out);
    }
    dc__free(store->allocator, ids);
    return status;
}

dc_status dc__store_singleton(const dc__store *store, uint32_t component, dc_entity *out) {
    uint32_t found = DC__NONE;
    uint32_t holder = dc__id_map_get(&store->contents.last_holder, component);
    while (holder != DC__NONE) {
        const dc__archetype *archetype = dc__archetype_at(store, holder);
        if (archetype->count > 0) {
            if (archetype->count > 1 || found != DC__NONE) {
                return DC_INVALID_VALUE;
            }
            found = holder;
        }
        const uint32_t column = dc__store_column(store, holder, component);
        holder = archetype->columns[DC__FIRST_SLICE + column].previous_holder;
    }
    if (found == DC__NONE) {
        return DC_UNKNOWN_ENTITY;
    }
    *out = *dc__store_entity_at(store, (dc__row){found, 0});
    return DC_OK;
}
