/* The stage: a store, and where each of its entities came from. */
#ifndef DIECAST_SPAWN_STAGE_H
#define DIECAST_SPAWN_STAGE_H

#include "project/project.h"
#include "store/store.h"

typedef struct dc__stage dc__stage;

/** Null if memory ran out. The allocator is borrowed. */
dc__stage *dc__stage_create(const dc_allocator *allocator);

/** Null is allowed. */
void dc__stage_free(dc__stage *stage);

/** The same object for the stage's whole life. */
dc__store *dc__stage_store(const dc__stage *stage);

/** Null until the first good load. */
const dc__project *dc__stage_project(const dc__stage *stage);

/** Explains the latest failure of a call here that took a name, a path or JSON. */
const char *dc__stage_error(const dc__stage *stage);

/** As dc_entity_spawn_with, for a descriptor that is whole. */
dc_status dc__stage_spawn(dc__stage *stage, const dc_spawn_desc *desc, dc_entity *out);

/** As dc_entity_merge. */
dc_status dc__stage_merge(dc__stage *stage, dc_entity entity, uint32_t component, const char *json);

#endif
