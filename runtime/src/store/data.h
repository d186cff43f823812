/* What a store is made of. Other modules use store.h, whose hot functions are inline over this.
 *
 * An archetype keeps each column in a few large blocks, so that a loop streams through memory as it
 * would through a plain array. A chunk is a range of rows across those blocks. It has a slice for
 * each column, which says where its values are and when they were last written. */
#ifndef DIECAST_STORE_DATA_H
#define DIECAST_STORE_DATA_H

#include "base/block.h"
#include "base/entity.h"
#include "diecast/host.h"
#include "schema/schema.h"
#include "store/id_map.h"
#include "store/table.h"

/** Two numbers that the store keeps in each row for whoever made the entity. Zero means nobody. */
typedef struct dc__tag {
    uint32_t owner;
    uint32_t detail;
} dc__tag;

/** What the store knows of a component. */
typedef struct dc__layout {
    const dc_type *type;  /**< null if there is no such component */
    const void *initial;  /**< its default value, with counted blocks; null means all zero */
    dc__id_list required; /**< as in dc__schemas */
    uint32_t successor;   /**< if it has no type: the component that it was merged into, or 0 */
} dc__layout;

/** Layouts by component id. Borrowed until they are replaced. */
typedef struct dc__layouts {
    const dc__layout *items;
    uint32_t count;
} dc__layouts;

/** A component that the host has registered. Its columns point to `type`, and so to the whole. */
typedef struct dc__host_component {
    dc_type type;
    dc__layout layout;
    dc_component_desc desc;
    void *scratch; /**< aligned room for one value */
} dc__host_component;

/** Where an entity is. Archetypes are numbered from 0 in order of creation; a reload may renumber
 * them. */
typedef struct dc__row {
    uint32_t archetype;
    uint32_t index;
} dc__row;

enum {
    DC__CHUNK_ROWS = 1024,
    DC__FIRST_HOST_ID = 1 << 30,
    DC__NO_ARCHETYPE = INT32_MAX
};

/** Before the components' columns come two of the store's own. */
enum {
    DC__ENTITY_SLICE,
    DC__TAG_SLICE,
    DC__FIRST_SLICE
};

/** One column of one chunk. The entity slice's version stands for all the chunk's columns. */
typedef struct dc__slice {
    char *data;                    /**< null for a label */
    atomic_uint_least64_t version; /**< atomic, since workers may write to one chunk's entities */
} dc__slice;

typedef struct dc__column {
    const dc_type *type; /**< null if the component has no layout */
    uint32_t size;
    uint32_t capacity;        /**< rows; ahead of the archetype's if growth failed halfway */
    uint32_t previous_holder; /**< the latest earlier archetype with the component, or DC__NONE */
    uint32_t component;
} dc__column;

/** All that a look-up by entity needs of a column, so that few instructions wait for its record. */
typedef struct dc__shortcut {
    uint64_t component; /**< UINT64_MAX, which is no id, in an empty one */
    uint32_t size;      /**< never 0 */
    uint32_t offset;    /**< of its slice among a chunk's, in bytes */
} dc__shortcut;

typedef struct dc__archetype {
    dc__slice *slices; /**< chunk by chunk, `width` for each */
    dc__column
        *columns; /**< `width` of them, in step with a chunk's slices; then one for DC__NONE */
    dc__id_map column_of;
    dc__shortcut *shortcuts; /**< by id & column_of.mask; of ids that collide, one has it */
    size_t chunk_bytes;      /**< of a chunk's slices */
    uint32_t width;          /**< DC__FIRST_SLICE, plus the number of components */
    uint32_t count;
    uint32_t capacity;
    bool has_blocks;         /**< some column's values hold references */
    bool has_hooks;          /**< some host component has a `destroy` or a `move` */
    bool bits_are_set_up;    /**< until one is needed, `disabled` is untouched memory */
    uint64_t disabled_count; /**< of set bits */
    uint64_t *disabled;      /**< for each 64 rows, a word for each component */
    const uint32_t *components;
    dc__id_map edges;  /**< where adding an absent component, or removing a present one, leads */
    dc__slice *staged; /**< as `slices`, with data for the columns whose layout is changing */
    uint32_t chunk_capacity;
    uint32_t hash;
    uint32_t host_count; /**< of its last components, which are the host's */
    uint32_t padding; /**< to 128 bytes, so that finding an archetype by its number is one shift */
} dc__archetype;

/** By an entity's index. A free one has the generation that it will be given out with. */
typedef struct dc__record {
    uint32_t generation;
    uint32_t row;                /**< in a free record, the index of the next free one */
    unsigned int archetype : 31; /**< DC__NO_ARCHETYPE unless it is alive */
    unsigned int has_node : 1;   /**< until then, its node is untouched memory */
} dc__record;

/** An entity's place in the tree. Links are indexes, or DC__NONE. */
typedef struct dc__tree_node {
    const dc__block *key;
    uint32_t copy;
    uint32_t parent;
    uint32_t first_child;
    uint32_t next;
    uint32_t previous; /**< the first child's is the last child */
    bool defined;
    bool indexed; /**< its named children are in the name index */
} dc__tree_node;

typedef struct dc__name_index {
    struct dc__named_child *entries;
    size_t count;
    size_t capacity;
} dc__name_index;

/** All that dc__store_exchange exchanges. */
typedef struct dc__contents {
    dc__table records;
    uint32_t index_count;
    uint32_t entity_count;
    uint32_t first_free;
    uint32_t free_count;

    dc__archetype *archetypes;
    uint32_t archetype_count;
    uint32_t archetype_capacity;
    uint32_t *by_components; /**< a hash set of archetypes, at most half full */
    uint32_t by_components_size;
    dc__id_map last_holder; /**< by component: the latest archetype that has it */

    dc__layouts layouts;
    dc__layouts staged_layouts;
    bool is_staged;

    dc__table nodes;
    dc__name_index names;
    dc_entity root;
} dc__contents;

typedef struct dc__store {
    dc__contents contents;
    const dc_allocator *allocator;
    uint64_t clock; /**< what writes are stamped with; from 1 */
    uint64_t tree_version;
    uint32_t locks;

    void (*erase_hook)(void *user, dc__tag tag);
    void *erase_user;

    struct dc__query *queries;
    uint32_t query_count;
    uint32_t query_capacity;
    bool queries_lag; /**< some query has not seen every archetype */

    struct dc__lookup *lookups; /**< a list */

    dc__host_component **hosts; /**< by id, from DC__FIRST_HOST_ID */
    uint32_t host_count;
    uint32_t host_capacity;

    struct dc__observer *observers;
    uint32_t observer_count;
    uint32_t observer_capacity;
    uint32_t last_observer_id;
} dc__store;

static inline dc__record *dc__record_at(const dc__store *store, uint32_t index) {
    return dc__table_at(&store->contents.records, index, sizeof(dc__record));
}

/** Null unless the entity is alive. */
static inline dc__record *dc__record_find(const dc__store *store, dc_entity entity) {
    if (dc__entity_index(entity) >= store->contents.index_count) {
        return NULL;
    }
    dc__record *record = dc__record_at(store, dc__entity_index(entity));
    const bool alive = record->generation == dc__entity_generation(entity) &&
                       record->archetype != DC__NO_ARCHETYPE;
    return alive ? record : NULL;
}

static inline dc__tree_node *dc__tree_node_at(const dc__store *store, uint32_t index) {
    return dc__table_at(&store->contents.nodes, index, sizeof(dc__tree_node));
}

static inline dc__archetype *dc__archetype_at(const dc__store *store, uint32_t archetype) {
    return &store->contents.archetypes[archetype];
}

/** The slices of the chunk that holds a row. */
static inline dc__slice *dc__archetype_slices(const dc__archetype *archetype, uint32_t row) {
    return archetype->slices + (size_t)(row / DC__CHUNK_ROWS) * archetype->width;
}

/** The word that holds a row's disabled bit for a component's column. */
static inline uint64_t *dc__archetype_bits(const dc__archetype *archetype, uint32_t row,
                                           uint32_t column) {
    return &archetype->disabled[(size_t)(row / 64) * (archetype->width - DC__FIRST_SLICE) + column];
}

/** A row's value in its chunk's slice, which is not a label's. */
static inline char *dc__slice_cell(const dc__slice *slice, uint32_t row, size_t size) {
    return slice->data + (row % DC__CHUNK_ROWS) * size;
}

static inline void dc__slice_stamp(dc__slice *slice, uint64_t version) {
    atomic_store_explicit(&slice->version, version, memory_order_relaxed);
}

#endif
