/* Finding a child by name. A parent's children enter one hash set, shared by the whole store, when
 * a search among them first proves long. So spawning pays for no hashing. */
#include "base/hash.h"
#include "store/private.h"

enum {
    LONG_SEARCH = 32,
    FIRST_CAPACITY = 128
};

typedef struct dc__named_child {
    uint32_t hash;
    uint32_t child; /* DC__NONE in an empty entry */
} dc__named_child;

typedef struct child_name {
    uint32_t parent;
    const char *key;
    size_t key_length;
    uint32_t copy;
} child_name;

static uint32_t hash_name(child_name name) {
    const uint64_t place = dc__hash_mix(name.parent, name.copy);
    return (uint32_t)dc__hash_bytes(place, name.key, name.key_length);
}

static uint32_t hash_node(const dc__tree_node *node) {
    return hash_name((child_name){node->parent, node->key->data, node->key->count, node->copy});
}

static bool is_named(const dc__tree_node *node, child_name name) {
    return node->key && node->copy == name.copy && node->parent == name.parent &&
           node->key->count == name.key_length &&
           memcmp(node->key->data, name.key, name.key_length) == 0;
}

static void put(dc__name_index *index, dc__named_child entry) {
    const size_t mask = index->capacity - 1;
    size_t at = entry.hash & mask;
    while (index->entries[at].child != DC__NONE) {
        at = (at + 1) & mask;
    }
    index->entries[at] = entry;
    index->count++;
}

static bool reserve(dc__store *store, size_t more) {
    dc__name_index *index = &store->contents.names;
    dc__name_index grown = {.capacity = index->capacity ? index->capacity : FIRST_CAPACITY};
    while (grown.capacity / 2 < index->count + more) {
        grown.capacity *= 2;
    }
    if (grown.capacity == index->capacity) {
        return true;
    }
    grown.entries = dc__alloc(store->allocator, grown.capacity * sizeof *grown.entries);
    if (!grown.entries) {
        return false;
    }
    memset(grown.entries, 0xff, grown.capacity * sizeof *grown.entries);
    for (size_t i = 0; i < index->capacity; i++) {
        if (index->entries[i].child != DC__NONE) {
            put(&grown, index->entries[i]);
        }
    }
    dc__free(store->allocator, index->entries);
    *index = grown;
    return true;
}

void dc__name_index_remove(dc__store *store, uint32_t child) {
    const dc__tree_node *node = dc__tree_node_at(store, child);
    if (!node->key) {
        return;
    }
    dc__named_child *entries = store->contents.names.entries;
    const size_t mask = store->contents.names.capacity - 1;
    size_t gap = hash_node(node) & mask;
    while (entries[gap].child != child) {
        gap = (gap + 1) & mask;
    }
    /* Later entries whose search passes over the gap move back into it. */
    for (size_t at = (gap + 1) & mask; entries[at].child != DC__NONE; at = (at + 1) & mask) {
        if (((at - entries[at].hash) & mask) >= ((at - gap) & mask)) {
            entries[gap] = entries[at];
            gap = at;
        }
    }
    entries[gap].child = DC__NONE;
    store->contents.names.count--;
}

void dc__name_index_add(dc__store *store, uint32_t child) {
    const dc__tree_node *node = dc__tree_node_at(store, child);
    if (!node->key) {
        return;
    }
    if (reserve(store, 1)) {
        put(&store->contents.names, (dc__named_child){hash_node(node), child});
        return;
    }
    dc__tree_node *parent = dc__tree_node_at(store, node->parent);
    for (uint32_t at = parent->first_child; at != DC__NONE;
         at = dc__tree_node_at(store, at)->next) {
        if (at != child) {
            dc__name_index_remove(store, at);
        }
    }
    parent->indexed = false;
}

static bool index_children(dc__store *store, dc__tree_node *parent) {
    size_t named = 0;
    for (uint32_t at = parent->first_child; at != DC__NONE;
         at = dc__tree_node_at(store, at)->next) {
        named += dc__tree_node_at(store, at)->key != NULL;
    }
    if (!reserve(store, named)) {
        return false;
    }
    for (uint32_t at = parent->first_child; at != DC__NONE;
         at = dc__tree_node_at(store, at)->next) {
        dc__name_index_add(store, at);
    }
    parent->indexed = true;
    return true;
}

static uint32_t look_up(const dc__store *store, child_name name) {
    const dc__named_child *entries = store->contents.names.entries;
    const size_t mask = store->contents.names.capacity - 1;
    const uint32_t hash = hash_name(name);
    size_t at = hash & mask;
    while (
        entries[at].child != DC__NONE &&
        !(entries[at].hash == hash && is_named(dc__tree_node_at(store, entries[at].child), name))) {
        at = (at + 1) & mask;
    }
    return entries[at].child;
}

uint32_t dc__name_index_find(dc__store *store, uint32_t parent, const char *key, size_t key_length,
                             uint32_t copy) {
    const child_name name = {parent, key, key_length, copy};
    dc__tree_node *node = dc__tree_node_at(store, parent);
    if (node->indexed) {
        return look_up(store, name);
    }
    uint32_t child = node->first_child;
    for (uint32_t seen = 0; child != DC__NONE && !is_named(dc__tree_node_at(store, child), name);
         seen++) {
        if (seen == LONG_SEARCH && !dc__store_is_locked(store) && index_children(store, node)) {
            return look_up(store, name);
        }
        child = dc__tree_node_at(store, child)->next;
    }
    return child;
}
