/* Prefabs and entities as JSON, for people and tools. The public headers give each shape. */
#ifndef DIECAST_DESCRIBE_DESCRIBE_H
#define DIECAST_DESCRIBE_DESCRIBE_H

#include "shape/catalog.h"
#include "spawn/stage.h"

/** A prefab or a live entity. */
typedef struct dc__described {
    const dc__stage *stage;
    const dc__prefab *prefab;
    dc_entity entity;
} dc__described;

typedef void dc__describe_fn(dc__scope *scope, dc__writer *writer, const dc__described *about);

dc__describe_fn dc__describe_prefab;
dc__describe_fn dc__describe_entity;

/** These resolve members again, which counts as a use of their prefabs: not for worker threads. */
dc__describe_fn dc__explain_prefab;
dc__describe_fn dc__explain_removals;
dc__describe_fn dc__explain_entity;

/** Sorts the names, and writes them as an array. */
void dc__describe_names(dc__writer *writer, const char **names, size_t count);

#endif
