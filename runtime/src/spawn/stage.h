/* The stage: a store, and where each of its entities came from. */
#ifndef DIECAST_SPAWN_STAGE_H
#define DIECAST_SPAWN_STAGE_H

#include "base/suggest.h"
#include "project/project.h"
#include "schema/value.h"
#include "shape/path.h"
#include "spawn/origins.h"

/** What the store knows of the project's components. */
typedef struct dc__stage_layouts {
    dc__region *region;
    dc__layouts layouts;
    const char *const *names; /**< by id */
    const void *made_from;    /**< the catalog's defaults */
} dc__stage_layouts;

/** How many rows each archetype is about to gain. See emit.h. */
typedef struct dc__reservation {
    uint64_t *rows; /**< by archetype */
    uint32_t *touched;
    uint32_t size;
    uint32_t capacity;
    uint32_t touched_count;
    uint32_t touched_capacity;
} dc__reservation;

typedef struct dc__stage {
    const dc_allocator *allocator;
    dc__store *store;
    const dc__project *project; /**< retained; null until the first good load */
    dc__stage_layouts layouts;  /**< retained */
    dc__origins origins;

    uint64_t epoch;  /**< changes when the archetypes that shapes remember are no longer valid */
    uint32_t serial; /**< of the latest run-time spawn */
    uint32_t entity_limit;
    uint32_t refusals; /**< spawns that would have passed it; wraps */
    bool has_scene;    /**< one was spawned, whatever has become of it */
    dc__reservation reservation;
    /** What reload/shortcut.h remembers, until the origins are swept. */
    struct {
        dc__scope *scope;
        struct dc__shortcuts *shortcuts;
    } switches;
    const dc__prefab *preview; /**< the latest of dc__prefab_preview, retained; or null */
    char error[512];
    /** If the error is a name that was not found, its status and the name; else DC_OK. The nearest
     *  name is costly to find, so that waits until someone asks for the error. */
    dc_status miss;
    char missed_name[DC__LONGEST_SUGGESTION + 1];
} dc__stage;

/** Null if memory ran out. The allocator is borrowed. */
dc__stage *dc__stage_create(const dc_allocator *allocator, uint32_t entity_limit);

/** Null is allowed. */
void dc__stage_free(dc__stage *stage);

/** Frees the origins that nothing uses, and forgets the switches that led to them. */
void dc__stage_sweep(dc__stage *stage);

/** Retains it, and releases the last. Null is allowed. */
void dc__stage_set_preview(dc__stage *stage, const dc__prefab *preview);

/** Exchanges all that is on two stages. Each keeps its store object, queries and observers. */
void dc__stage_exchange(dc__stage *a, dc__stage *b);

/** The same object for the stage's whole life. */
static inline dc__store *dc__stage_store(const dc__stage *stage) {
    return stage->store;
}

/** Null until the first good load. */
static inline const dc__project *dc__stage_project(const dc__stage *stage) {
    return stage->project;
}

static inline uint64_t dc__stage_seed(const dc__stage *stage) {
    return stage->project ? stage->project->seed : 0;
}

/** Whether `more` entities would stay within the limit. */
static inline bool dc__stage_has_room(const dc__stage *stage, uint64_t more) {
    return dc__store_entity_count(stage->store) + more <= stage->entity_limit;
}

/** Explains the latest failure of a call here that took a name, a path or JSON. */
static inline const char *dc__stage_error(const dc__stage *stage) {
    return stage->error;
}

/** Sets that explanation and returns `status`. While the store is locked, threads may race, and so
 * it only returns. */
dc_status dc__stage_fail(dc__stage *stage, dc_status status, const char *format, ...)
    DC__PRINTF(3, 4);

/** Runs a task in a scope of its own. Its first error is the result, and the explanation. */
dc_status dc__stage_try(dc__stage *stage, dc__task_fn *task, void *context);

/** For writing the stage's values: prefabs by name, and dead entities as null. */
dc__value_style dc__stage_style(const dc__stage *stage);

/** Where one step of a path leads from a live entity; or null. */
dc_entity dc__stage_step(const dc__stage *stage, dc_entity from, dc__step step);

/** As dc_entity_find, without a word. Null if there is no such entity. */
dc_entity dc__stage_find(const dc__stage *stage, dc_entity from, const char *path);

/** As dc_entity_spawn. */
dc_status dc__stage_spawn_one(dc__stage *stage, dc_prefab prefab, dc_entity *out);

/** As dc_entity_spawn_with, for a descriptor that is whole. */
dc_status dc__stage_spawn(dc__stage *stage, const dc_spawn_desc *desc, uint32_t count,
                          dc_entity *out);

/** As dc_entity_merge. */
dc_status dc__stage_merge(dc__stage *stage, dc_entity entity, uint32_t component, const char *json);

/** As dc_entity_revert. */
dc_status dc__stage_revert(dc__stage *stage, dc_entity entity, uint32_t component,
                           const char *const *keys, size_t key_count);

/** The id of a live entity's prefab, as dc_entity_prefab gives it. */
uint32_t dc__stage_prefab_of(const dc__stage *stage, dc_entity entity);

#endif
