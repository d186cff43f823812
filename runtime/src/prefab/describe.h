/* Resolved prefabs as JSON, for people and tools. */
#ifndef DIECAST_PREFAB_DESCRIBE_H
#define DIECAST_PREFAB_DESCRIBE_H

#include "prefab/catalog.h"
#include "prefab/site.h"
#include "schema/value.h"

/** As dc_prefab_describe. */
void dc__describe_prefab(dc__scope *scope, dc__writer *writer, const dc__prefab *prefab,
                         const dc__value_style *style);

/** An image, with each draw or step as its operator and each reference as its path. */
void dc__describe_image(dc__writer *writer, const dc_type *type, const dc__image *image,
                        const dc__value_style *style);

/** Sorts the names, and writes them as an array. */
void dc__describe_names(dc__writer *writer, const char **names, size_t count);

#endif
