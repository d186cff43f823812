/* Targets and fields: from the text that names one to what the project has. */
#ifndef DIECAST_EDIT_ADDRESS_H
#define DIECAST_EDIT_ADDRESS_H

#include "edit/edit.h"
#include "tools/statements.h"

/** One step down from a prefab. */
typedef struct dc__descent {
    const dc__shape *parent;
    const dc__slot *slot;
} dc__descent;

typedef struct dc__target {
    dc__edit_target shown; /**< first, so that a tool's pointer is one to this */
    uint32_t prefab;
    const dc__shape *shape; /**< null if errors leave the prefab without one */
    DC__LIST(dc__descent) path;
} dc__target;

/** One step into a value. */
typedef struct dc__member_name {
    const char *key;
    const char *written; /**< as a file spells it */
    dc__name_list was;
    const dc_type *holder; /**< of the value that has it; null for the component itself */
} dc__member_name;

typedef struct dc__field_address {
    dc__edit_field shown;           /**< likewise */
    DC__LIST(dc__member_name) path; /**< the component comes first */
    bool is_switch;                 /**< it is "$enabled" */
} dc__field_address;

/** Within a task, as are the rest. A prefab that the project has. */
dc__target *dc__target_new(dc__edit *edit, uint32_t prefab);

/** Goes down to the child with this key or earlier key. False if there is none. */
bool dc__target_descend(dc__edit *edit, dc__target *target, const char *key, size_t length);

/** Whether a key, as a file has it, means the child that a step leads to. */
bool dc__descent_is(dc__descent step, const char *key, size_t length);

/** A map's key as a file spells it. */
const char *dc__written_key(dc__arena *arena, const char *key);

/** The row of a keyed list's array that has a key, or null. */
const dc_json *dc__row_with_key(dc__arena *arena, const dc_type *list, const dc_json *rows,
                                const char *key);

/** A field's part of a whole component as JSON, or null. */
const dc_json *dc__field_within(dc__arena *arena, const dc__field_address *field,
                                const dc_json *component);

#endif
