#include "systems/frame_cache.h"

#include "diecast/system.h"

enum {
    PAGE_MATRICES = 256,
    FIRST_CAPACITY = 64
};

struct dc__frame_page {
    float matrices[PAGE_MATRICES][DC__MATRIX_ITEMS];
    dc__frame_page *next;
};

void dc__frame_cache_begin(dc__frame_cache *cache, dc__frames frames) {
    if (++cache->pass == 0) {
        cache->note_count = 0;
        cache->pass = 1;
    }
    cache->frames = frames;
    cache->failed = false;
    cache->page = NULL;
}

void dc__frame_cache_free(dc__frame_cache *cache) {
    while (cache->pages) {
        dc__frame_page *page = cache->pages;
        cache->pages = page->next;
        dc_world_realloc(cache->world, page, 0);
    }
    dc_world_realloc(cache->world, cache->notes, 0);
    dc_world_realloc(cache->world, cache->chain, 0);
}

static void *resize(dc__frame_cache *cache, void *block, size_t size) {
    void *resized = cache->failed ? NULL : dc_world_realloc(cache->world, block, size);
    cache->failed = !resized;
    return resized;
}

dc__frame_note *dc__frame_cache_grow(dc__frame_cache *cache, size_t index) {
    const size_t count = index + index / 2 + FIRST_CAPACITY;
    dc__frame_note *notes = resize(cache, cache->notes, count * sizeof *notes);
    if (!notes) {
        cache->spare = (dc__frame_note){0};
        return &cache->spare;
    }
    memset(notes + cache->note_count, 0, (count - cache->note_count) * sizeof *notes);
    cache->notes = notes;
    cache->note_count = count;
    return &notes[index];
}

static float *new_matrix(dc__frame_cache *cache) {
    if (!cache->page || cache->page_used == PAGE_MATRICES) {
        dc__frame_page **link = cache->page ? &cache->page->next : &cache->pages;
        if (!*link) {
            *link = resize(cache, NULL, sizeof **link);
            if (!*link) {
                return NULL;
            }
            (*link)->next = NULL;
        }
        cache->page = *link;
        cache->page_used = 0;
    }
    return cache->page->matrices[cache->page_used++];
}

static bool extend_chain(dc__frame_cache *cache, size_t length, dc_entity entity) {
    if (length == cache->chain_capacity) {
        const size_t capacity = 2 * length + FIRST_CAPACITY;
        dc_entity *chain = resize(cache, cache->chain, capacity * sizeof *chain);
        if (!chain) {
            return false;
        }
        cache->chain = chain;
        cache->chain_capacity = capacity;
    }
    cache->chain[length] = entity;
    return true;
}

const float *dc__frame_cache_climb(dc__frame_cache *cache, dc_entity entity) {
    const float *frame = NULL;
    size_t length = 0;
    for (; entity.bits != 0; entity = dc_entity_parent(cache->world, entity)) {
        const dc__frame_note *note = dc__frame_cache_note(cache, entity);
        if (note->framed == cache->pass) {
            frame = note->matrix;
            break;
        }
        if (cache->failed || !extend_chain(cache, length++, entity)) {
            return NULL;
        }
    }
    while (length-- > 0) {
        dc__pose pose;
        if (dc__frames_pose(&cache->frames, cache->world, cache->chain[length], &pose)) {
            float *matrix = new_matrix(cache);
            if (!matrix) {
                return NULL;
            }
            dc__frames_compose(&cache->frames, frame, pose, matrix);
            frame = matrix;
        }
        dc__frame_cache_put(cache, cache->chain[length], frame);
    }
    return frame;
}
