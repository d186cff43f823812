/* The keys of a stored list that has an x-key. A key is text, spelt as a layer spells it. */
#ifndef DIECAST_SCHEMA_ROWS_H
#define DIECAST_SCHEMA_ROWS_H

#include "base/block.h"
#include "schema/type.h"

/** A stored string, enum, prefab or integer as a key. It borrows from the value or the names, or
 *  else lies in the arena. */
const char *dc__key_text(dc__arena *arena, const dc__names *prefabs, const dc_type *type,
                         const void *value);

/** Whether the rows are unions whose key lies in the alternative, and is not the tag. */
static inline bool dc__key_is_held(const dc_type *list) {
    return list->item->kind == DC_KIND_UNION && list->key != &list->item->fields[0];
}

/** The key of one stored row of a list of this type. */
const char *dc__row_key(dc__arena *arena, const dc__names *prefabs, const dc_type *list,
                        const void *row);

typedef struct dc__row_index {
    const char **keys; /**< of each row */
    dc__map positions; /**< by key: the index of its first row, plus one */
    uint32_t count;
} dc__row_index;

/** `rows` is null for an empty list. */
dc__row_index dc__rows_index(dc__arena *arena, const dc__names *prefabs, const dc_type *list,
                             const dc__block *rows);

/** The first row with this key, or DC__NONE. */
uint32_t dc__rows_find(const dc__row_index *index, const char *key);

#endif
