#include "store/lookup.h"

#include "store/private.h"

/* Hosts have these compiled in. To change one, leave each look-up's counts at zero. */
_Static_assert(DC__TABLE_PAGE_ITEMS == 1 << 14 && DC__CHUNK_ROWS == 1 << 10 &&
                   sizeof(dc__record) == 3 * sizeof(uint32_t) && offsetof(dc__record, row) == 4,
               "dc_lookup_read knows the store's layout");

typedef struct dc__lookup {
    dc_lookup base;
    dc__store *store;
    dc_component component;
    uint32_t *first_chunks;
    uint32_t first_chunk_capacity;
    const char **chunks; /* archetype by archetype, from 1 */
    uint32_t chunk_count;
    uint32_t chunk_capacity;
    struct dc__lookup *next;
} dc__lookup;

/* False if memory ran out. */
static bool add_archetype(dc__lookup *lookup, uint32_t archetype) {
    const dc__store *store = lookup->store;
    const dc__archetype *home = dc__archetype_at(store, archetype);
    const uint32_t column = dc__store_find_column(store, archetype, lookup->component);
    const bool has_values = column != DC__NONE && home->columns[DC__FIRST_SLICE + column].size > 0;
    const uint32_t chunks = has_values ? (home->capacity + DC__CHUNK_ROWS - 1) / DC__CHUNK_ROWS : 0;
    if (!dc__reserve(store->allocator, &lookup->first_chunks, &lookup->first_chunk_capacity,
                     (size_t)archetype + 1, sizeof *lookup->first_chunks) ||
        !dc__reserve(store->allocator, (void *)&lookup->chunks, &lookup->chunk_capacity,
                     (size_t)lookup->chunk_count + chunks, sizeof *lookup->chunks)) {
        return false;
    }
    lookup->first_chunks[archetype] = chunks > 0 ? lookup->chunk_count : 0;
    for (uint32_t i = 0; i < chunks; i++) {
        lookup->chunks[lookup->chunk_count++] =
            dc__archetype_slices(home, i * DC__CHUNK_ROWS)[DC__FIRST_SLICE + column].data;
    }
    return true;
}

/* If memory runs out, the archetypes that it has not seen take the long way. */
static void catch_up(dc__lookup *lookup) {
    const dc__contents *contents = &lookup->store->contents;
    const dc_type *type = dc__store_type(lookup->store, lookup->component);
    uint32_t seen = lookup->base.archetype_count;
    while (seen < contents->archetype_count && add_archetype(lookup, seen)) {
        seen++;
    }
    lookup->base = (dc_lookup){.pages = (const void *const *)contents->records.pages,
                               .first_chunks = lookup->first_chunks,
                               .chunks = lookup->chunks,
                               .value_size = type ? type->size : 0,
                               .record_count = contents->index_count,
                               .archetype_count = seen};
}

void dc__lookups_catch_up(dc__store *store) {
    for (dc__lookup *lookup = store->lookups; lookup; lookup = lookup->next) {
        catch_up(lookup);
    }
}

void dc__lookups_rewind(dc__store *store, uint32_t count) {
    for (dc__lookup *lookup = store->lookups; lookup; lookup = lookup->next) {
        lookup->base.record_count = 0;
        while (lookup->base.archetype_count > count) {
            const uint32_t first = lookup->first_chunks[--lookup->base.archetype_count];
            lookup->chunk_count = first ? first : lookup->chunk_count;
        }
    }
}

void dc__lookups_free(dc__store *store) {
    while (store->lookups) {
        dc__lookup *lookup = store->lookups;
        store->lookups = lookup->next;
        dc__free(store->allocator, lookup->first_chunks);
        dc__free(store->allocator, (void *)lookup->chunks);
        dc__free(store->allocator, lookup);
    }
}

dc_status dc__lookup_create(dc__store *store, dc_component component, const dc_lookup **out) {
    dc__lookup *lookup = store->lookups;
    while (lookup && lookup->component.id != component.id) {
        lookup = lookup->next;
    }
    if (!lookup) {
        lookup = dc__alloc(store->allocator, sizeof *lookup);
        if (!lookup) {
            return DC_OUT_OF_MEMORY;
        }
        *lookup = (dc__lookup){
            .store = store, .component = component, .chunk_count = 1, .next = store->lookups};
        store->lookups = lookup;
    }
    *out = &lookup->base;
    return DC_OK;
}

/* While the store is locked, workers may be reading the tables. */
const void *dc_lookup_find(const dc_lookup *lookup, dc_entity entity) {
    dc__lookup *whole = (dc__lookup *)lookup;
    if (!lookup || !dc__store_is_alive(whole->store, entity)) {
        return NULL;
    }
    if (!dc__store_is_locked(whole->store)) {
        catch_up(whole);
    }
    const dc__row row = dc__store_row(whole->store, entity);
    const uint32_t column = dc__store_find_column(whole->store, row.archetype, whole->component);
    return column == DC__NONE ? NULL : dc__store_cell(whole->store, row, column);
}
