/* A piece is a shape being worked on. It copies from the shape that it started as only what a layer
 * touches, and lives in the scope's temporary arena. */
#ifndef DIECAST_PREFAB_PIECE_H
#define DIECAST_PREFAB_PIECE_H

#include "prefab/shape.h"

typedef struct dc__piece dc__piece;

typedef struct dc__piece_part {
    uint32_t id;
    const dc__stack *stack;
    const dc__part *part; /**< null until the stack is merged */
} dc__piece_part;

typedef struct dc__piece_group {
    dc__group group;
    dc__piece *open; /**< its shape, if an override has reached it */
} dc__piece_group;

struct dc__piece {
    dc__scope *scope;
    const dc__shape *base; /**< or null */
    dc__shape shape; /**< its own facts so far; and its slots and groups, until they are copied */
    DC__LIST(dc__piece_part) parts; /**< those that layers state, sorted */
    DC__LIST(dc__piece_group) groups;
    DC__LIST(dc__slot) slots; /**< a removed one has no key */
    dc__map slot_numbers;     /**< by key: the index in `slots`, plus one */
    bool owns_groups;
    bool owns_slots;
};

/** `base` may be null. */
dc__piece *dc__piece_open(dc__scope *scope, const dc__shape *base);

/** Adds required components, and seals the shape and those open below it into the context's unit.
 */
const dc__shape *dc__piece_finish(dc__context *context, dc__piece *piece);

/** A component's entry, added with an empty stack if it is absent. It moves when another is added.
 */
dc__piece_part *dc__piece_part_for(dc__piece *piece, uint32_t id);
void dc__piece_remove_part(dc__piece *piece, uint32_t id);

/** The index of the slot with this key or, if `earlier` allows, this earlier key; or DC__NONE. */
uint32_t dc__piece_find_slot(const dc__piece *piece, const char *key, size_t length, bool earlier);
uint32_t dc__piece_slot_count(const dc__piece *piece);
const dc__slot *dc__piece_slot(const dc__piece *piece, uint32_t index);

/** A group, to change. It moves when another is added. */
dc__piece_group *dc__piece_group_at(dc__piece *piece, uint32_t index);

/** Returns its index. */
uint32_t dc__piece_add_group(dc__piece *piece, dc__group group);

/** Makes a slot one more member of its group: in place of the slot at `index`, or last for
 * DC__NONE. */
void dc__piece_put_slot(dc__piece *piece, uint32_t index, dc__slot slot);
void dc__piece_remove_slot(dc__piece *piece, uint32_t index);

#endif
