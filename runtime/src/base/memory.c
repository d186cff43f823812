#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

void *dc__resize(const dc_allocator *allocator, void *block, size_t size) {
    size = size ? size : 1;
    if (allocator->resize) {
        return allocator->resize(allocator->user, block, size);
    }
    return realloc(block, size);
}

void *dc__alloc(const dc_allocator *allocator, size_t size) {
    return dc__resize(allocator, NULL, size);
}

void *dc__alloc_zeroed(const dc_allocator *allocator, size_t size) {
    void *block = dc__alloc(allocator, size);
    return block ? memset(block, 0, size) : NULL;
}

char *dc__strdup(const dc_allocator *allocator, const char *text) {
    const size_t size = strlen(text) + 1;
    char *copy = dc__alloc(allocator, size);
    return copy ? memcpy(copy, text, size) : NULL;
}

void dc__free(const dc_allocator *allocator, void *block) {
    if (!allocator->resize) {
        free(block);
    } else if (block) {
        allocator->resize(allocator->user, block, 0);
    }
}

bool dc__reserve(const dc_allocator *allocator, void *items, uint32_t *capacity, size_t needed,
                 size_t item_size) {
    if (needed <= *capacity) {
        return true;
    }
    size_t grown = *capacity ? (size_t)*capacity * 2 : 4;
    if (grown < needed || grown >= UINT32_MAX) {
        grown = needed;
    }
    if (grown >= UINT32_MAX || grown > SIZE_MAX / item_size) {
        return false;
    }
    void *block = NULL;
    memcpy(&block, items, sizeof block);
    block = dc__resize(allocator, block, grown * item_size);
    if (!block) {
        return false;
    }
    memcpy(items, &block, sizeof block);
    *capacity = (uint32_t)grown;
    return true;
}

bool dc__desc_read(void *ours, size_t our_size, const void *theirs) {
    memset(ours, 0, our_size);
    if (!theirs) {
        return true;
    }
    const size_t size = *(const size_t *)theirs;
    for (size_t i = our_size; i < size; i++) {
        if (((const unsigned char *)theirs)[i] != 0) {
            return false;
        }
    }
    memcpy(ours, theirs, size < our_size ? size : our_size);
    return size >= sizeof size;
}

static inline void copy_each(char *to, size_t to_stride, const char *from, size_t from_stride,
                             size_t size, size_t count) {
    for (size_t i = 0; i < count; i++) {
        memcpy(to + i * to_stride, from + i * from_stride, size);
    }
}

/* Fills an array with one item, by copying what is already filled. */
static void repeat(char *to, const char *item, size_t size, size_t total) {
    memcpy(to, item, size);
    for (size_t filled = size; filled < total; filled *= 2) {
        memcpy(to + filled, to, filled < total - filled ? filled : total - filled);
    }
}

/* Most items are a word or two, for which a call to memcpy costs more than the copy. */
void dc__copy_strided(void *to, size_t to_stride, const void *from, size_t from_stride, size_t size,
                      size_t count) {
    if (size == 0 || count == 0) {
        return;
    }
    if (to_stride == size && from_stride == 0) {
        repeat(to, from, size, size * count);
    } else if (size == 4) {
        copy_each(to, to_stride, from, from_stride, 4, count);
    } else if (size == 8) {
        copy_each(to, to_stride, from, from_stride, 8, count);
    } else {
        copy_each(to, to_stride, from, from_stride, size, count);
    }
}

void dc_text_free(dc_text *text) {
    if (text) {
        dc__free(&text->allocator, text->data);
        *text = (dc_text){0};
    }
}
