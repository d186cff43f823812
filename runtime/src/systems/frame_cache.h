/* What a system knows of each entity during one pass. */
#ifndef DIECAST_SYSTEMS_FRAME_CACHE_H
#define DIECAST_SYSTEMS_FRAME_CACHE_H

#include "diecast/entity.h"
#include "systems/frames.h"

/** Each number is that of the latest pass in which it held. */
typedef struct dc__frame_note {
    const float *matrix; /**< null is the world's frame */
    uint32_t framed;     /**< `matrix` is the entity's frame */
    uint32_t carried;    /**< it or an ancestor may have moved */
} dc__frame_note;

typedef struct dc__frame_page dc__frame_page;

/** Set `world`, and zero the rest. It keeps its room from pass to pass. */
typedef struct dc__frame_cache {
    const dc_world *world;
    dc__frames frames;
    uint32_t pass;
    bool failed;           /**< memory ran out in this pass, so its results may be wrong */
    dc__frame_note *notes; /**< by dc_entity_index */
    size_t note_count;
    dc__frame_note spare; /**< stands in for a note that there was no memory for */
    dc_entity *chain;     /**< ancestors whose frames are being worked out */
    size_t chain_capacity;
    dc__frame_page *pages; /**< for the matrices of those ancestors */
    dc__frame_page *page;  /**< the one being filled; null before the first */
    size_t page_used;
} dc__frame_cache;

/** Forgets every frame. */
void dc__frame_cache_begin(dc__frame_cache *cache, dc__frames frames);

void dc__frame_cache_free(dc__frame_cache *cache);

dc__frame_note *dc__frame_cache_grow(dc__frame_cache *cache, size_t index);
const float *dc__frame_cache_climb(dc__frame_cache *cache, dc_entity entity);

/** Valid until the next call on the cache. */
static inline dc__frame_note *dc__frame_cache_note(dc__frame_cache *cache, dc_entity entity) {
    const size_t index = dc_entity_index(entity);
    return index < cache->note_count ? &cache->notes[index] : dc__frame_cache_grow(cache, index);
}

/** An entity's frame, worked out from its ancestors' if this pass has not met it. Null for the
 *  world's frame, which a null entity has. Valid during the pass. */
static inline const float *dc__frame_cache_get(dc__frame_cache *cache, dc_entity entity) {
    if (entity.bits == 0) {
        return NULL;
    }
    const dc__frame_note *note = dc__frame_cache_note(cache, entity);
    return note->framed == cache->pass ? note->matrix : dc__frame_cache_climb(cache, entity);
}

static inline void dc__frame_cache_put(dc__frame_cache *cache, dc_entity entity,
                                       const float *matrix) {
    dc__frame_note *note = dc__frame_cache_note(cache, entity);
    note->matrix = matrix;
    note->framed = cache->pass;
}

#endif
