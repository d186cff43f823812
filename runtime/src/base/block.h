/* A block is the body of a string, a list, a map or a `json` value. Null is empty. It is immutable,
 * except to the holder of its only reference (schema/value.h).
 *
 * A block that a field of a component points to is counted, and is one allocation with everything
 * nested in it. The nested blocks, and those made in an arena, have no count: they are borrowed,
 * and must be packed (schema/value.h) before they are stored. */
#ifndef DIECAST_BASE_BLOCK_H
#define DIECAST_BASE_BLOCK_H

#include "base/arena.h"
#include "compiler.h"

typedef struct dc__block {
    atomic_uint references; /**< 0 if borrowed */
    uint32_t count;         /**< items, entries, or bytes of text before the zero */
    uint32_t stride;        /**< bytes from one to the next */
    uint32_t spare;         /**< unused bytes after the last */
    _Alignas(8) char data[];
} dc__block;

/** A map's entries are sorted by key. Each is a `const dc__block *` key, then the value. */
enum {
    DC__MAP_VALUE_OFFSET = 8
};

/** A borrowed block of zeroed items, or null for a count of 0. */
dc__block *dc__block_new(dc__arena *arena, size_t count, size_t stride);

/** A borrowed string. */
const dc__block *dc__block_new_text(dc__arena *arena, const char *text, size_t length);

/** A counted string, with one reference. Null only if memory ran out. */
const dc__block *dc__block_own_text(const dc_allocator *allocator, const char *text, size_t length);

/** These two take counted blocks, or null. */
static inline void dc__block_retain(const dc__block *block) {
    if (block) {
        atomic_fetch_add_explicit(&((dc__block *)block)->references, 1, memory_order_relaxed);
    }
}

/** As dc__block_retain, for a block that only one thread ever counts, such as a name. It spares the
 *  locked instruction, which waits for every store before it. */
static inline void dc__block_retain_unshared(const dc__block *block) {
    atomic_uint *references = &((dc__block *)block)->references;
    atomic_store_explicit(references, atomic_load_explicit(references, memory_order_relaxed) + 1,
                          memory_order_relaxed);
}

void dc__block_release(const dc_allocator *allocator, const dc__block *block);

/** Whether a counted block has just one reference. */
static inline bool dc__block_is_unshared(const dc__block *block) {
    return atomic_load_explicit(&((dc__block *)block)->references, memory_order_acquire) == 1;
}

/** As dc__block_retain and dc__block_release, `times` times over. */
void dc__block_retain_many(const dc__block *block, uint32_t times);
void dc__block_release_many(const dc_allocator *allocator, const dc__block *block, uint32_t times);

/** How many of `count` fields, which lie a stride apart, point to the first one's block in a row.
 */
uint32_t dc__block_repeats(const char *field, size_t stride, uint32_t count);

/** Hands one reference over to an arena. */
void dc__block_defer(dc__arena *arena, const dc__block *block);

static inline uint32_t dc__block_count(const dc__block *block) {
    return block ? block->count : 0;
}

static inline const char *dc__block_text(const dc__block *block) {
    return block ? block->data : "";
}

static inline const char *dc__block_item(const dc__block *block, uint32_t index) {
    return block->data + (size_t)index * block->stride;
}

/** The block that a field points to. */
static inline const dc__block *dc__block_at(const void *field) {
    return *(const dc__block *const *)field;
}

static inline void dc__block_put(void *field, const dc__block *block) {
    *(const dc__block **)field = block;
}

static inline size_t dc__block_map_stride(size_t value_size) {
    return DC__MAP_VALUE_OFFSET + dc__align(value_size, 8);
}

static inline const char *dc__block_map_key(const dc__block *map, uint32_t index) {
    return dc__block_text(dc__block_at(dc__block_item(map, index)));
}

static inline const char *dc__block_map_value(const dc__block *map, uint32_t index) {
    return dc__block_item(map, index) + DC__MAP_VALUE_OFFSET;
}

/** The value under a key, or null. */
const char *dc__block_map_find(const dc__block *map, const char *key);

#endif
