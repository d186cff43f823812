/* Resolved prefabs as JSON, for people and tools. */
#ifndef DIECAST_SHAPE_DESCRIBE_H
#define DIECAST_SHAPE_DESCRIBE_H

#include "schema/value.h"
#include "shape/catalog.h"
#include "shape/instance_node.h"

/** As dc_prefab_describe. */
void dc__describe_prefab(dc__scope *scope, dc__writer *writer, const dc__prefab *prefab,
                         const dc__value_style *style);

/** Sorts the names, and writes them as an array. */
void dc__describe_names(dc__writer *writer, const char **names, size_t count);

#endif
