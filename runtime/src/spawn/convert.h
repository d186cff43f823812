/* Carries a value from an old type to a new one: by field name, enum name, and whatever fits. */
#ifndef DIECAST_SPAWN_CONVERT_H
#define DIECAST_SPAWN_CONVERT_H

#include "base/field_path.h"
#include "merge/context.h"
#include "schema/value.h"
#include "spawn/given.h"

/** Set the context, whose region keeps defaults, and zero the rest. */
typedef struct dc__converter {
    dc__context context;
    bool restoring;   /**< transient fields start afresh, even if they were saved before they became
                         so */
    dc__map defaults; /**< by type */
    dc__map layout_maps; /**< by pair of types */
    dc__map warned;
} dc__converter;

/** A value of the old type, and what stands in for those of its pieces that cannot be kept. */
typedef struct dc__conversion {
    const dc_type *from;
    const void *value;
    const dc_type *to;
    const void *fallback;
    bool is_resolved; /**< the fallback is the entity's own resolved value, and no mere default */
    const dc__field_path *field_path; /**< for the warning DC_VALUE_RESET; null gives none */
    const dc__given *given;           /**< what of it was given at spawn, or null */
} dc__conversion;

/** Writes the new value, with blocks borrowed from the old, the fallback or the arena. False if it
 *  cannot be kept as a whole; a struct or a map always can. */
bool dc__convert(dc__converter *converter, dc__arena *arena, dc__conversion conversion, void *out);

/** Gives DC_VALUE_RESET, once for each field. Null gives none. */
void dc__converter_warn(dc__converter *converter, const dc__field_path *field_path);

/** A type's default, which lasts as long as the scope. */
const void *dc__converter_default(void *converter, const dc_type *type);

#endif
