/* Making, freeing, exchanging and locking a store. */
#include "store/host.h"
#include "store/private.h"

dc__store *dc__store_create(const dc_allocator *allocator) {
    dc__store *store = dc__alloc(allocator, sizeof *store);
    if (store) {
        *store = (dc__store){
            .contents.last_holder = dc__id_map_empty(), .allocator = allocator, .clock = 1};
    }
    return store;
}

void dc__store_free(dc__store *store) {
    if (!store) {
        return;
    }
    const dc_allocator *allocator = store->allocator;
    dc__contents *contents = &store->contents;
    dc__store_discard_layouts(store);
    dc__store_drop_archetypes(store, 0);
    dc__hosts_free(store);
    dc__tree_free(store);
    dc__queries_free(store);
    dc__lookups_free(store);
    dc__table_free(allocator, &contents->records);
    dc__id_map_clear(allocator, &contents->last_holder);
    dc__free(allocator, contents->by_components);
    dc__free(allocator, contents->archetypes);
    dc__free(allocator, store->observers);
    dc__free(allocator, store);
}

void dc__store_set_erase_hook(dc__store *store, void (*hook)(void *user, dc__tag tag), void *user) {
    store->erase_hook = hook;
    store->erase_user = user;
}

/* The contents were stamped by another store's clock, and its archetypes were others. */
static void adopt_contents(dc__store *store) {
    for (uint32_t i = 0; i < store->contents.archetype_count; i++) {
        const dc__archetype *archetype = dc__archetype_at(store, i);
        for (size_t slice = 0; slice < (size_t)archetype->chunk_capacity * archetype->width;
             slice++) {
            dc__slice_stamp(&archetype->slices[slice], store->clock);
        }
    }
    store->tree_version++;
    dc__queries_rewind(store, 0);
}

void dc__store_exchange(dc__store *a, dc__store *b) {
    const dc__contents contents = a->contents;
    a->contents = b->contents;
    b->contents = contents;
    adopt_contents(a);
    adopt_contents(b);
}

/* Queries and look-ups catch up here, on the one thread that can change the store, so that workers
 * only read. */
void dc__store_lock(dc__store *store) {
    if (store->locks == 0 && store->queries_lag) {
        dc__queries_catch_up(store);
    }
    if (store->locks == 0 && store->lookups) {
        dc__lookups_catch_up(store);
    }
    store->locks++;
}

void dc__store_unlock(dc__store *store) {
    store->locks--;
}
