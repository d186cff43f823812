/* The systems and scripts that the host, or one plugin, has registered. */
#ifndef DIECAST_SCHEDULE_REGISTRY_H
#define DIECAST_SCHEDULE_REGISTRY_H

#include "diecast/system.h"
#include "schema/schema.h"

typedef struct dc__need_list {
    const char *name; /**< null for a system's own query */
    const dc_need *items;
    uint32_t count;
} dc__need_list;

/** Immutable, with copies of all its text. A script is a system with only an `entity` function. */
typedef struct dc__system {
    dc__region *region;
    bool is_script;
    dc_system_desc desc;          /**< less its needs, queries and params, which are below */
    const dc__need_list *queries; /**< its own, then the named ones */
    uint32_t query_count;
    const dc__component *params; /**< null if it takes none */
} dc__system;

/** What one call of dc_world_require gave. */
typedef struct dc__requirement {
    dc__region *region;
    dc__need_list needs;
    const struct dc__requirement *next;
} dc__requirement;

typedef struct dc__registries {
    const struct dc__registry *const *items;
    uint32_t count;
} dc__registries;

/** Set `allocator`, and zero the rest. */
typedef struct dc__registry {
    const dc_allocator *allocator;
    const dc__system **systems;
    uint32_t count;
    uint32_t capacity;
    const dc__requirement *requirements;
    dc_status failure;     /**< that of the latest registration that failed */
    char *reason;          /**< null if it was lack of memory */
    dc__registries rivals; /**< others, whose names are taken too */
} dc__registry;

/** Checks a descriptor, which may be null, and adds a copy of it. */
dc_status dc__registry_add_system(dc__registry *registry, const dc_system_desc *desc);
dc_status dc__registry_add_script(dc__registry *registry, const dc_script_desc *desc);

/** A copy of a list, which may be null, in a new region. Needs that make no sense are errors. */
dc__requirement *dc__requirement_new(dc__scope *scope, const dc_need *needs);

void dc__registry_add_requirement(dc__registry *registry, dc__requirement *requirement);

/** Null if there is none. */
const dc__system *dc__registry_find(const dc__registry *registry, const char *name, bool is_script);
const dc__system *dc__registries_find(dc__registries all, const char *name, bool is_script);

void dc__registry_free(dc__registry *registry);

/** "system" or "script". */
static inline const char *dc__system_noun(bool is_script) {
    return is_script ? "script" : "system";
}

#endif
