/* Entity ids. The latest one freed is the first to be used again. */
#include "store/private.h"

/* Retiring an index takes four billion entities, so a save with more than this many is damaged. */
enum {
    MAX_RETIRED = 1 << 20
};

dc_status dc__store_grow_entities(dc__store *store, size_t fresh, bool in_tree) {
    dc__contents *contents = &store->contents;
    if (fresh > UINT32_MAX - contents->index_count) {
        return DC_OUT_OF_MEMORY;
    }
    const size_t count = contents->index_count + fresh;
    dc__lookups_rewind(store, contents->archetype_count);
    const bool grown =
        dc__table_reserve(store->allocator, &contents->records, count, sizeof(dc__record)) &&
        (!in_tree ||
         dc__table_reserve(store->allocator, &contents->nodes, count, sizeof(dc__tree_node)));
    return grown ? DC_OK : DC_OUT_OF_MEMORY;
}

void dc__store_peek_ids(const dc__store *store, size_t count, dc_entity *out) {
    const dc__contents *contents = &store->contents;
    size_t given = 0;
    for (uint32_t index = contents->first_free; given < count && given < contents->free_count;) {
        const dc__record *record = dc__record_at(store, index);
        out[given++] = dc__entity_make(index, record->generation);
        index = record->row;
    }
    for (uint32_t index = contents->index_count; given < count; index++) {
        out[given++] = dc__entity_make(index, 1);
    }
}

void dc__ids_take_many(dc__store *store, uint32_t count, dc_entity *out) {
    dc__contents *contents = &store->contents;
    dc__store_peek_ids(store, count, out);
    const uint32_t reused = count < contents->free_count ? count : contents->free_count;
    if (reused > 0) {
        contents->first_free = dc__record_at(store, dc__entity_index(out[reused - 1]))->row;
    }
    contents->free_count -= reused;
    contents->index_count += count - reused;
}

dc_entity dc__store_next_entity(const dc__store *store, dc_entity previous) {
    uint64_t index = previous.bits ? (uint64_t)dc__entity_index(previous) + 1 : 0;
    for (; index < store->contents.index_count; index++) {
        const dc__record *record = dc__record_at(store, (uint32_t)index);
        if (record->archetype != DC__NO_ARCHETYPE) {
            return dc__entity_make((uint32_t)index, record->generation);
        }
    }
    return (dc_entity){0};
}

uint32_t dc__store_free_id_count(const dc__store *store) {
    return store->contents.free_count;
}

bool dc__store_is_past(const dc__store *store, dc_entity entity) {
    if (dc__entity_index(entity) >= store->contents.index_count ||
        dc__entity_generation(entity) == 0) {
        return false;
    }
    const uint32_t generation = dc__record_at(store, dc__entity_index(entity))->generation;
    return generation == 0 || generation > dc__entity_generation(entity);
}

uint32_t dc__store_index_count(const dc__store *store) {
    return store->contents.index_count;
}

/* Gives each id's record its generation, and links it to the next id's. */
static bool claim_ids(dc__store *store, uint32_t index_count, const dc_entity *ids,
                      uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (dc__entity_index(ids[i]) >= index_count || dc__entity_generation(ids[i]) == 0) {
            return false;
        }
        dc__record *record = dc__record_at(store, dc__entity_index(ids[i]));
        if (record->generation != 0) {
            return false;
        }
        record->generation = dc__entity_generation(ids[i]);
        record->row = i + 1 < count ? dc__entity_index(ids[i + 1]) : DC__NONE;
    }
    return true;
}

dc_status dc__store_restore_ids(dc__store *store, uint32_t index_count, const dc_entity *live_ids,
                                uint32_t live_count, const dc_entity *free_ids,
                                uint32_t free_count) {
    if (index_count > (uint64_t)live_count + free_count + MAX_RETIRED) {
        return DC_INVALID_SAVE;
    }
    const dc_status status = dc__store_grow_entities(store, index_count, false);
    if (status != DC_OK) {
        return status;
    }
    for (uint32_t index = 0; index < index_count; index++) {
        *dc__record_at(store, index) = (dc__record){.archetype = DC__NO_ARCHETYPE};
    }
    if (!claim_ids(store, index_count, live_ids, live_count) ||
        !claim_ids(store, index_count, free_ids, free_count)) {
        return DC_INVALID_SAVE;
    }
    store->contents.index_count = index_count;
    store->contents.free_count = free_count;
    store->contents.first_free = free_count ? dc__entity_index(free_ids[0]) : DC__NONE;
    return DC_OK;
}
