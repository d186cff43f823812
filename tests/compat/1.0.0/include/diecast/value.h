/* Strings, lists and maps inside components.
 *
 * They are immutable, and shared with the prefab until they are replaced through entity.h. Never
 * assign one through a data pointer. Zero is empty. What these functions return is valid until the
 * field is replaced, its component is removed, or the next reload. */
#ifndef DIECAST_VALUE_H
#define DIECAST_VALUE_H

#include "diecast/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The header from `diecast export header` stands alone, so it may have defined these three. */
#ifndef DC_VALUES_DEFINED
#define DC_VALUES_DEFINED

typedef struct dc_string {
    const void *block;
} dc_string;

typedef struct dc_list {
    const void *block;
} dc_list;

typedef struct dc_map {
    const void *block;
} dc_map;

#endif

/** Never null. */
DC_API const char *dc_string_text(dc_string string);

DC_API uint32_t dc_list_count(dc_list list);

/** A C array of the list's item type. */
DC_API const void *dc_list_items(dc_list list);

DC_API uint32_t dc_map_count(dc_map map);

/** Entries are sorted by key, bytewise. Null past the last. */
DC_API const char *dc_map_key(dc_map map, uint32_t index);
DC_API const void *dc_map_value(dc_map map, uint32_t index);

/** The value under a key, or null. */
DC_API const void *dc_map_find(dc_map map, const char *key);

#ifdef __cplusplus
}
#endif

#endif
