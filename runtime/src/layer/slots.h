/* The children of a definition: slots in order, each a member of one group.
 *
 * Children that differ only in a few plain values, such as a scene's placed trees, share a group:
 * one shape, resolved once, and packed values for each. Any other child is a group of its own. */
#ifndef DIECAST_LAYER_SLOTS_H
#define DIECAST_LAYER_SLOTS_H

#include "base/block.h"
#include "base/dictionary.h"
#include "json/json.h"

typedef struct dc__shape dc__shape;
typedef struct dc__counts dc__counts;

/** A field that each member of a group has its own value for. */
typedef struct dc__placed_field {
    uint32_t component;
    uint32_t offset; /**< in the component */
    uint32_t size;
    uint32_t source; /**< in a member's packed values */
} dc__placed_field;

typedef struct dc__placement {
    const dc__placed_field *fields;
    uint32_t field_count;
    uint32_t stride;
    const char *values;
} dc__placement;

typedef struct dc__slot {
    const dc__block *key; /**< counted, since entities borrow it as their name */
    const dc_json *json;  /**< its member of `children`; null in a slot that came from a save */
    uint32_t group;
    uint32_t rank; /**< among the group's members */
    uint32_t row;  /**< in the group's packed values */
} dc__slot;

typedef struct dc__slots {
    const dc__slot *items;
    uint32_t count;
    uint32_t mask;
    const uint32_t *table;   /**< open addressing over the keys; null among few */
    const uint32_t *members; /**< the slots group by group; null if each is its own, in order */
    const uint32_t *starts;  /**< of each group in `members` */
} dc__slots;

typedef struct dc__group {
    const dc__shape *shape;
    const dc__placement *placement; /**< null unless it is shared */
    uint32_t members;
    uint32_t slot;  /**< its first member */
    uint32_t count; /**< the copies of its one member, or DC__NONE */
    uint32_t first; /**< where its entities start in an instance, from their parent's index */
    uint32_t size; /**< its shape's, so that a walk over thousands of groups stays in their array */
    bool count_is_faulty;
    const char *count_at;
    const char *count_author; /**< if an override gave the count */
    const char *author;       /**< the prefab whose layer brought it */
    const dc__counts *counts; /**< null unless an expression gives the count */
    dc__name_list was;
} dc__group;

/** Borrows the items, which must last as long as the arena. */
const dc__slots *dc__slots_new(dc__arena *arena, const dc__slot *items, uint32_t count);

/** The index of the slot with this key, or DC__NONE. `slots` may be null. */
uint32_t dc__slots_find(const dc__slots *slots, const char *key, size_t length);

/** The keys of some slots, to suggest from. A slot may have none. */
dc__candidates dc__slot_keys(const dc__slot *items, uint32_t count);

/** The key that `key` may be a misspelling of, or null. `slots` may be null. */
const char *dc__slots_suggest(dc__scope *scope, const dc__slots *slots, const char *key);

static inline bool dc__slot_has_key(const dc__slot *slot, const char *key, size_t length) {
    return slot->key->count == length && memcmp(slot->key->data, key, length) == 0;
}

static inline uint32_t dc__slots_count(const dc__slots *slots) {
    return slots ? slots->count : 0;
}

/** The slot of a group's member. */
static inline const dc__slot *dc__slots_member(const dc__slots *slots, uint32_t group,
                                               uint32_t rank) {
    return &slots->items[slots->members ? slots->members[slots->starts[group] + rank] : group];
}

static inline const char *dc__slot_at(const dc__slot *slot) {
    return slot->json ? dc__json_key_at(slot->json) : NULL;
}

/** A member's packed values. */
static inline const char *dc__placement_row(const dc__placement *placement, const dc__slot *slot) {
    return placement->values + (size_t)slot->row * placement->stride;
}

/** The entities that one member stands for, descendants aside. */
static inline uint32_t dc__group_copies(const dc__group *group) {
    return group->count == DC__NONE ? 1 : group->count;
}

#endif
