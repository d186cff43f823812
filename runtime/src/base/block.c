#include "base/block.h"

#include "diecast/value.h"

dc__block *dc__block_new(dc__arena *arena, size_t count, size_t stride) {
    if (count == 0) {
        return NULL;
    }
    if (count >= UINT32_MAX || stride >= UINT32_MAX || stride > SIZE_MAX / 2 / count) {
        dc__scope_abandon(arena->scope, DC_OUT_OF_MEMORY);
    }
    dc__block *block = dc__arena_alloc(arena, sizeof *block + count * stride + 1);
    block->count = (uint32_t)count;
    block->stride = (uint32_t)stride;
    return block;
}

const dc__block *dc__block_new_text(dc__arena *arena, const char *text, size_t length) {
    dc__block *block = dc__block_new(arena, length, 1);
    if (block) {
        memcpy(block->data, text, length);
    }
    return block;
}

const dc__block *dc__block_own_text(const dc_allocator *allocator, const char *text,
                                    size_t length) {
    dc__block *block =
        length < UINT32_MAX ? dc__alloc(allocator, sizeof *block + length + 1) : NULL;
    if (block) {
        atomic_init(&block->references, 1);
        block->count = (uint32_t)length;
        block->stride = 1;
        block->spare = 0;
        memcpy(block->data, text, length);
        block->data[length] = '\0';
    }
    return block;
}

void dc__block_retain_many(const dc__block *block, uint32_t times) {
    if (block) {
        atomic_fetch_add_explicit(&((dc__block *)block)->references, times, memory_order_relaxed);
    }
}

void dc__block_release_many(const dc_allocator *allocator, const dc__block *block, uint32_t times) {
    dc__block *counted = (dc__block *)block;
    if (counted &&
        atomic_fetch_sub_explicit(&counted->references, times, memory_order_acq_rel) == times) {
        dc__free(allocator, counted);
    }
}

void dc__block_release(const dc_allocator *allocator, const dc__block *block) {
    dc__block_release_many(allocator, block, 1);
}

uint32_t dc__block_repeats(const char *field, size_t stride, uint32_t count) {
    uint32_t repeats = 1;
    while (repeats < count && dc__block_at(field + repeats * stride) == dc__block_at(field)) {
        repeats++;
    }
    return repeats;
}

static void release_deferred(const dc_allocator *allocator, void *block) {
    dc__block_release(allocator, block);
}

void dc__block_defer(dc__arena *arena, const dc__block *block) {
    if (block) {
        dc__arena_defer(arena, release_deferred, (void *)block);
    }
}

const char *dc__block_map_find(const dc__block *map, const char *key) {
    uint32_t low = 0;
    uint32_t high = dc__block_count(map);
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        const int order = strcmp(dc__block_map_key(map, middle), key);
        if (order == 0) {
            return dc__block_map_value(map, middle);
        }
        if (order < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return NULL;
}

const char *dc_string_text(dc_string string) {
    return dc__block_text(string.block);
}

uint32_t dc_list_count(dc_list list) {
    return dc__block_count(list.block);
}

const void *dc_list_items(dc_list list) {
    return list.block ? dc__block_item(list.block, 0) : NULL;
}

uint32_t dc_map_count(dc_map map) {
    return dc__block_count(map.block);
}

const char *dc_map_key(dc_map map, uint32_t index) {
    return index < dc_map_count(map) ? dc__block_map_key(map.block, index) : NULL;
}

const void *dc_map_value(dc_map map, uint32_t index) {
    return index < dc_map_count(map) ? dc__block_map_value(map.block, index) : NULL;
}

const void *dc_map_find(dc_map map, const char *key) {
    return key ? dc__block_map_find(map.block, key) : NULL;
}
