/* The host's allocator, for code that reports failure by its result. */
#ifndef DIECAST_BASE_MEMORY_H
#define DIECAST_BASE_MEMORY_H

#include "diecast/base.h"

/** An index that leads nowhere. */
#define DC__NONE UINT32_MAX

#define DC__COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/** These return null on failure, and dc__resize then leaves the block alone. A size of 0 is 1. */
void *dc__alloc(const dc_allocator *allocator, size_t size);
void *dc__alloc_zeroed(const dc_allocator *allocator, size_t size);
void *dc__resize(const dc_allocator *allocator, void *block, size_t size);
char *dc__strdup(const dc_allocator *allocator, const char *text);

/** Null is allowed. */
void dc__free(const dc_allocator *allocator, void *block);

/** Grows the array whose pointer is at `items` to hold `needed` items. False on failure. */
bool dc__reserve(const dc_allocator *allocator, void *items, uint32_t *capacity, size_t needed,
                 size_t item_size);

/** Copies a caller's descriptor, which starts with its size and may be null or from an older
 *  release, into a zeroed one of ours. False if its size is 0, or it sets fields that we lack. */
bool dc__desc_read(void *ours, size_t our_size, const void *theirs);

/** `alignment` is a power of two. */
static inline size_t dc__align(size_t size, size_t alignment) {
    return (size + alignment - 1) & ~(alignment - 1);
}

/** Copies `count` items of `size` bytes, which lie a stride apart. A `from_stride` of 0 repeats
 * one. */
void dc__copy_strided(void *to, size_t to_stride, const void *from, size_t from_stride, size_t size,
                      size_t count);

#endif
