/* A shape that is being worked on. It copies from the shape that it started as only what a
 * layer touches, and lives in the scope's temporary arena. */
#ifndef DIECAST_RESOLVE_BUILDER_H
#define DIECAST_RESOLVE_BUILDER_H

#include "shape/shape.h"

typedef struct dc__builder dc__builder;

typedef struct dc__builder_part {
    uint32_t id;
    const dc__stack *stack;
    const dc__part *part; /**< the last that was merged, which may be of a lower stack; or null */
    bool is_stated;       /**< by a layer that was applied to this builder */
} dc__builder_part;

typedef struct dc__builder_group {
    dc__group group;
    dc__builder *open; /**< its shape, if an override has reached it */
} dc__builder_group;

struct dc__builder {
    dc__scope *scope;
    const dc__shape *base; /**< or null */
    dc__shape shape; /**< its own facts so far; and its slots and groups, until they are copied */
    DC__LIST(dc__builder_part) parts; /**< those that layers state, sorted */
    DC__LIST(dc__builder_group) groups;
    DC__LIST(dc__slot) slots; /**< a removed one has no key */
    dc__map slot_numbers;     /**< by key: the index in `slots`, plus one */
    dc__map earlier_keys;     /**< by earlier key: the groups that have claimed it, in order */
    uint32_t indexed_groups;  /**< how many are in `earlier_keys` */
    dc__dictionary *keys;     /**< for suggestions; null when a key has come or gone */
    bool owns_groups;
    bool owns_slots;
};

/** `base` may be null. */
dc__builder *dc__builder_open(dc__scope *scope, const dc__shape *base);

/** Adds required components, and seals the shape and those open below it into the context's region.
 */
const dc__shape *dc__builder_finish(dc__context *context, dc__builder *builder);

/** A component's entry, added with an empty stack if it is absent. It moves when another is added.
 */
dc__builder_part *dc__builder_part_for(dc__builder *builder, uint32_t id);
void dc__builder_remove_part(dc__builder *builder, uint32_t id);

/** The index of the slot with this key or, if `earlier` allows, this earlier key; or DC__NONE. */
uint32_t dc__builder_find_slot(dc__builder *builder, const char *key, size_t length, bool earlier);

/** The key that `key` may be a misspelling of, or null. */
const char *dc__builder_suggest_key(dc__builder *builder, const char *key);

const dc__slot *dc__builder_slot(const dc__builder *builder, uint32_t index);

static inline uint32_t dc__builder_group_count(const dc__builder *builder) {
    return builder->owns_groups ? builder->groups.count : builder->shape.group_count;
}

/** A group, to change. It moves when another is added. */
dc__builder_group *dc__builder_group_at(dc__builder *builder, uint32_t index);

/** Returns its index. */
uint32_t dc__builder_add_group(dc__builder *builder, dc__group group);

/** Makes a slot one more member of its group: in place of the slot at `index`, which has the same
 * key, or last for DC__NONE. */
void dc__builder_put_slot(dc__builder *builder, uint32_t index, dc__slot slot);
void dc__builder_remove_slot(dc__builder *builder, uint32_t index);

#endif
