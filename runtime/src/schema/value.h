/* Stored values: bytes of a type. All zero is a valid value of every type. */
#ifndef DIECAST_SCHEMA_VALUE_H
#define DIECAST_SCHEMA_VALUE_H

#include "base/block.h"
#include "schema/scalar.h"
#include "schema/type.h"
#include "json/writer.h"

/** Counts one more, or one less, reference to each block of a value whose blocks are all counted.
 */
void dc__value_retain(const dc_type *type, const void *value);
void dc__value_release(const dc_allocator *allocator, const dc_type *type, const void *value);

/** The same for `count` values that lie a stride apart. Neighbours that share a block count at
 * once. */
void dc__values_retain(const dc_type *type, const void *first, size_t stride, uint32_t count);
void dc__values_release(const dc_allocator *allocator, const dc_type *type, const void *first,
                        size_t stride, uint32_t count);

/** Gives a value a reference of its own to each of its blocks: a counted one is retained, and a
 *  borrowed one is replaced by a packed copy. False if memory ran out, and then it holds none. */
bool dc__value_own(const dc_allocator *allocator, const dc_type *type, void *value);

/** As dc__value_own, but the references belong to the arena. */
void dc__value_keep(dc__arena *arena, const dc_type *type, void *value);

/** Replaces each block of a value, at any depth, by a borrowed copy that the caller may write to.
 */
void dc__value_unshare(dc__arena *arena, const dc_type *type, void *value);

/** Replaces each block of a value by the one that `other` has in its place, if the two are equal.
 */
void dc__value_share(const dc_type *type, void *value, const void *other);

/** An edit within a list or a map that has one reference. It leaves no block empty. */
typedef struct dc__inner_edit {
    const dc_type *home_type;
    void *home; /**< the field that holds that reference */
    const dc_type *type;
    void *place;       /**< that field, or a value at any depth in its block */
    void *value;       /**< replaces that value. Without it, `place` is a list or a map, and */
    dc__block *member; /**< this block's one member goes in at `index`, or the one there goes out */
    uint32_t index;
} dc__inner_edit;

typedef enum dc__inner_result {
    DC__INNER_DONE,
    DC__INNER_MOVED, /**< the block had to move to make room: find `place` anew, and try again */
    DC__INNER_TOO_LARGE
} dc__inner_result;

/** Takes time for what is new and the members after it, and not for the whole block, on average.
 *  What is new may borrow from the block, which the arena keeps if it moves. */
dc__inner_result dc__value_edit_inside(dc__arena *arena, const dc__inner_edit *edit);

/** Deep. Floats compare by their bits, and padding does not count. */
bool dc__value_equal(const dc_type *type, const void *a, const void *b);

/** What writing a value needs to know of its world. */
typedef struct dc__value_style {
    const dc__names *prefabs;
    /** Entities that it refuses are written as null. If it is null itself, none is refused. */
    bool (*is_alive)(const void *user, dc_entity entity);
    const void *user;
    bool skip_transient;
    /** If set, it writes each field that points to a block. An optional's stands in an array, since
     *  it may be written as null. */
    void (*write_block)(const void *user, dc__writer *writer, const dc_type *type,
                        const void *field);
} dc__value_style;

/** Enums and prefabs by name, entities by id, `json` as it is, map keys plain. An enum index that
 *  is out of range, as a system might leave, is written as the first name. */
void dc__value_write(dc__writer *writer, const dc_type *type, const void *value,
                     const dc__value_style *style);

/** The stored form of a `json` value: its canonical text, borrowed; null for JSON's null. */
const dc__block *dc__value_json_block(dc__arena *arena, const dc_json *value);

#endif
