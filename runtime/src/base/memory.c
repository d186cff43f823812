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

void dc_text_free(dc_text *text) {
    if (text) {
        dc__free(&text->allocator, text->data);
        *text = (dc_text){0};
    }
}
