/* What a call to spawn asks for, checked and turned into a shape and an origin. */
#ifndef DIECAST_SPAWN_REQUEST_H
#define DIECAST_SPAWN_REQUEST_H

#include "spawn/stage.h"

typedef struct dc__spawn_request {
    const dc__shape *shape; /**< with the call's own layer and components */
    uint32_t origin;        /**< 0 for a bare entity */
    dc__child_name name;    /**< the scope owns its key */
} dc__spawn_request;

static inline uint32_t dc__spawn_value_size(const dc_spawn_value *value, const dc_type *type) {
    return value->size ? value->size : type->size;
}

/** Whether its range lies within the component, and holds no mere part of a string, list or map. */
bool dc__spawn_value_fits(const dc_spawn_value *value, const dc_type *type);

/** The descriptor or, if its values name a component that was merged into another, a copy in the
 *  arena that names the other. */
const dc_spawn_desc *dc__spawn_desc_follow(dc__arena *arena, const dc__store *store,
                                           const dc_spawn_desc *desc);

/** The prefab with this id. Reports one that is gone or abstract. */
const dc__prefab *dc__spawnable_prefab(dc__scope *scope, const dc__project *project, uint32_t id);

/** Reports what is wrong with the call, and then returns no shape. `bare` is an empty shape that
 *  lasts as long as the scope. */
dc__spawn_request dc__spawn_request_read(dc__scope *scope, dc__stage *stage,
                                         const dc_spawn_desc *desc, const dc__shape *bare);

#endif
