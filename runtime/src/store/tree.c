#include "store/tree.h"

#include "store/private.h"

static const dc__tree_node lone_node = {.copy = DC__NONE,
                                        .parent = DC__NONE,
                                        .first_child = DC__NONE,
                                        .next = DC__NONE,
                                        .previous = DC__NONE};

static const dc__tree_node *read_node(const dc__store *store, dc_entity entity) {
    const uint32_t index = dc__entity_index(entity);
    return dc__record_at(store, index)->has_node ? dc__tree_node_at(store, index) : &lone_node;
}

static inline dc__tree_node *join(dc__store *store, uint32_t index) {
    dc__record *record = dc__record_at(store, index);
    dc__tree_node *node = dc__tree_node_at(store, index);
    if (!record->has_node) {
        record->has_node = true;
        *node = lone_node;
    }
    return node;
}

static dc_entity entity_of(const dc__store *store, uint32_t index) {
    return index == DC__NONE ? (dc_entity){0}
                             : dc__entity_make(index, dc__record_at(store, index)->generation);
}

dc_entity dc__tree_parent(const dc__store *store, dc_entity entity) {
    return entity_of(store, read_node(store, entity)->parent);
}

dc_entity dc__tree_first_child(const dc__store *store, dc_entity entity) {
    return entity_of(store, read_node(store, entity)->first_child);
}

dc_entity dc__tree_last_child(const dc__store *store, dc_entity entity) {
    const uint32_t first = read_node(store, entity)->first_child;
    return entity_of(store,
                     first == DC__NONE ? DC__NONE : dc__tree_node_at(store, first)->previous);
}

dc_entity dc__tree_next_sibling(const dc__store *store, dc_entity entity) {
    return entity_of(store, read_node(store, entity)->next);
}

dc__child_name dc__tree_name(const dc__store *store, dc_entity entity) {
    const dc__tree_node *node = read_node(store, entity);
    return (dc__child_name){node->key, node->copy};
}

bool dc__tree_is_defined(const dc__store *store, dc_entity entity) {
    return read_node(store, entity)->defined;
}

dc_entity dc__tree_next_below(const dc__store *store, dc_entity root, dc_entity entity) {
    const dc__tree_node *node = read_node(store, entity);
    if (node->first_child != DC__NONE) {
        return entity_of(store, node->first_child);
    }
    for (uint32_t index = dc__entity_index(entity); index != dc__entity_index(root);) {
        if (node->next != DC__NONE || node->parent == DC__NONE) {
            return entity_of(store, node->next);
        }
        index = node->parent;
        node = dc__tree_node_at(store, index);
    }
    return (dc_entity){0};
}

/* The walk down only counts: a descendant is fewer steps from `root` than the subtree has nodes. */
bool dc__tree_contains(const dc__store *store, dc_entity root, dc_entity entity) {
    dc_entity up = entity;
    for (dc_entity down = root; up.bits && down.bits;
         down = dc__tree_next_below(store, root, down)) {
        if (up.bits == root.bits) {
            return true;
        }
        up = dc__tree_parent(store, up);
    }
    return false;
}

dc_entity dc__tree_find_child(dc__store *store, dc_entity parent, const char *key,
                              size_t key_length, uint32_t copy) {
    if (read_node(store, parent)->first_child == DC__NONE) {
        return (dc_entity){0};
    }
    return entity_of(store,
                     dc__name_index_find(store, dc__entity_index(parent), key, key_length, copy));
}

dc_entity dc__tree_root(const dc__store *store) {
    const dc_entity root = store->contents.root;
    return dc__store_is_alive(store, root) ? root : (dc_entity){0};
}

void dc__tree_set_root(dc__store *store, dc_entity entity) {
    store->contents.root = entity;
}

uint64_t dc__tree_version(const dc__store *store) {
    return store->tree_version;
}

static void detach(dc__store *store, uint32_t index, dc__tree_node *node) {
    dc__tree_node *parent = dc__tree_node_at(store, node->parent);
    if (parent->indexed) {
        dc__name_index_remove(store, index);
    }
    const uint32_t behind = node->next != DC__NONE ? node->next : parent->first_child;
    dc__tree_node_at(store, behind)->previous = node->previous;
    if (parent->first_child == index) {
        parent->first_child = node->next;
    } else {
        dc__tree_node_at(store, node->previous)->next = node->next;
    }
    node->parent = DC__NONE;
    node->next = DC__NONE;
    store->tree_version++;
}

/* Makes a node for the entity if it has none, and takes it from its parent if it has one. */
static inline dc__tree_node *set_loose(dc__store *store, uint32_t index, bool defined) {
    dc__tree_node *node = join(store, index);
    if (node->parent != DC__NONE) {
        detach(store, index, node);
    }
    node->defined = defined;
    return node;
}

/* Puts a loose node after the sibling `after`, or first if that is DC__NONE. */
static inline void attach(dc__store *store, uint32_t parent_index, uint32_t index, uint32_t after) {
    dc__tree_node *parent = dc__tree_node_at(store, parent_index);
    dc__tree_node *node = dc__tree_node_at(store, index);
    uint32_t *link =
        after == DC__NONE ? &parent->first_child : &dc__tree_node_at(store, after)->next;
    node->parent = parent_index;
    node->next = *link;
    node->previous = index;
    *link = index;
    dc__tree_node *behind =
        dc__tree_node_at(store, node->next != DC__NONE ? node->next : parent->first_child);
    node->previous = behind->previous;
    behind->previous = index;
    store->tree_version++;
    if (parent->indexed) {
        dc__name_index_add(store, index);
    }
}

/* As attach, at the end, where every spawned child goes. */
static inline void attach_last(dc__store *store, uint32_t parent_index, uint32_t index,
                               dc__tree_node *node) {
    dc__tree_node *parent = join(store, parent_index);
    node->parent = parent_index;
    if (parent->first_child == DC__NONE) {
        parent->first_child = index;
        node->previous = index;
    } else {
        dc__tree_node *first = dc__tree_node_at(store, parent->first_child);
        node->previous = first->previous;
        dc__tree_node_at(store, first->previous)->next = index;
        first->previous = index;
    }
    store->tree_version++;
    if (parent->indexed) {
        dc__name_index_add(store, index);
    }
}

void dc__tree_append(dc__store *store, dc_entity parent, dc_entity child, bool defined) {
    dc__tree_node *node = set_loose(store, dc__entity_index(child), defined);
    if (parent.bits) {
        attach_last(store, dc__entity_index(parent), dc__entity_index(child), node);
    }
}

void dc__tree_adopt(dc__store *store, dc_entity parent, dc_entity child, dc__child_name name) {
    dc__tree_node *node = join(store, dc__entity_index(child));
    dc__block_retain_unshared(name.key);
    node->key = name.key;
    node->copy = name.copy;
    node->defined = true;
    attach_last(store, dc__entity_index(parent), dc__entity_index(child), node);
}

void dc__tree_insert(dc__store *store, dc_entity parent, dc_entity child, dc_entity after) {
    set_loose(store, dc__entity_index(child), true);
    join(store, dc__entity_index(parent));
    attach(store, dc__entity_index(parent), dc__entity_index(child),
           after.bits ? dc__entity_index(after) : DC__NONE);
}

void dc__tree_rename(dc__store *store, dc_entity entity, dc__child_name name) {
    const uint32_t index = dc__entity_index(entity);
    dc__tree_node *node = join(store, index);
    const bool indexed = node->parent != DC__NONE && dc__tree_node_at(store, node->parent)->indexed;
    if (indexed) {
        dc__name_index_remove(store, index);
    }
    dc__block_retain(name.key);
    if (node->key) {
        dc__block_release(store->allocator, node->key);
    }
    node->key = name.key;
    node->copy = name.key ? name.copy : DC__NONE;
    if (indexed) {
        dc__name_index_add(store, index);
    }
}

void dc__tree_leave(dc__store *store, uint32_t index) {
    dc__block_release(store->allocator, set_loose(store, index, false)->key);
    store->tree_version++;
}

void dc__tree_free(dc__store *store) {
    dc__contents *contents = &store->contents;
    for (uint32_t index = 0; index < contents->index_count; index++) {
        if (dc__record_at(store, index)->has_node) {
            dc__block_release(store->allocator, dc__tree_node_at(store, index)->key);
        }
    }
    dc__table_free(store->allocator, &contents->nodes);
    dc__free(store->allocator, contents->names.entries);
}
