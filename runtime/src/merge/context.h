/* What resolving anything needs: the names that it may use, and a region for its results. */
#ifndef DIECAST_MERGE_CONTEXT_H
#define DIECAST_MERGE_CONTEXT_H

#include "expression/constants.h"
#include "layer/index.h"

/** A prefab's name that a result depends on, and what it meant. */
typedef struct dc__lookup {
    const char *name;
    uint64_t salt;
    uint32_t id;
    bool abstract;
    bool is_current; /**< the name was the prefab's own, and not an earlier one */
} dc__lookup;

/** The entity paths that $remove compares while one part is merged. */
typedef struct dc__path_comparison {
    dc__map spellings;           /**< from a path with earlier keys to the same with today's */
    DC__LIST(dc__name) compared; /**< in the scope's temporary arena */
} dc__path_comparison;

/** What a path is compared as. */
static inline const char *dc__path_spelling(const dc__map *spellings, const char *path) {
    const dc__map_entry *entry = dc__map_find_text(spellings, path);
    return entry ? entry->constant : path;
}

/** A constant that a result depends on, and a hash of its value. */
typedef struct dc__constant_use {
    const char *name;
    uint64_t hash;
} dc__constant_use;

/** What the expressions in some statements may read. */
typedef struct dc__reads {
    bool has_expressions;
    bool count;
    uint32_t parents; /**< how many levels up */
    DC__LIST(uint32_t) components;
} dc__reads;

static inline bool dc__reads_component(const dc__reads *reads, uint32_t component) {
    bool found = false;
    for (uint32_t i = 0; !found && i < reads->components.count; i++) {
        found = reads->components.items[i] == component;
    }
    return found;
}

typedef struct dc__large_values dc__large_values;
typedef struct dc__effects dc__effects;

typedef struct dc__context {
    dc__scope *scope;
    dc__region *region; /**< null if the result is not kept */
    const dc__schemas *schemas;
    const dc__index *index;
    const dc__constants *constants;
    DC__LIST(dc__lookup) lookups; /**< in the region */
    /** If set, an entity reference is found at once and not left for spawning. It reports failure.
     */
    dc_entity (*find_entity)(void *user, const dc_type *type, dc__name path);
    void *user;
    dc__large_values *large;                  /**< null outside a load */
    dc__effects *effects;                     /**< null unless a load is to warn of what has none */
    dc__path_comparison *paths;               /**< null unless a part is being merged */
    DC__LIST(dc__constant_use) constant_uses; /**< in the region */
    bool has_expressions;                     /**< some were merged for this result */
    bool is_evaluating;                       /**< the statements have been checked before */
    dc__reads *reads;                         /**< null unless they are being noted */
    uint64_t choice; /**< a hash of the choices of $pick that are being merged; 0 outside one */
    uint32_t choice_count; /**< within the outermost of those */
} dc__context;

/** Goes on to another result, with a new region and no look-ups. */
void dc__context_restart(dc__context *context);

/** Finds a prefab, reports an unknown or earlier name, and records the look-up. 0 if unknown. */
uint32_t dc__context_prefab(dc__context *context, dc__name name);

/** As dc__context_prefab, given what the index found for the name. */
uint32_t dc__context_reference(dc__context *context, dc__name name, uint32_t found);

/** As dc__context_prefab, and an abstract prefab is an error. */
uint32_t dc__context_concrete_prefab(dc__context *context, dc__name name);

#endif
