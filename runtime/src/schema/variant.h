/* Optionals and unions, together called variants. Field 0 of one, the flag or the tag, says which
 * other field it holds. As JSON a variant is what it holds, or null. */
#ifndef DIECAST_SCHEMA_VARIANT_H
#define DIECAST_SCHEMA_VARIANT_H

#include "schema/type.h"

/** The index of the field that is held; 0 for null. A tag that is out of range, as a system might
 *  leave, is the first. */
static inline uint32_t dc__variant_held(const dc_type *type, const void *value) {
    if (type->kind == DC_KIND_OPTIONAL) {
        return *(const uint8_t *)value != 0;
    }
    uint32_t tag = 0;
    memcpy(&tag, value, sizeof tag);
    return tag < type->count - 1 ? tag + 1 : 1;
}

/** Zeroes a variant, and makes it hold a field, or with 0 nothing. Returns that field's bytes. */
void *dc__variant_hold(const dc_type *type, uint32_t held, void *value);

/** The value's type if it is an optional; otherwise itself. */
static inline const dc_type *dc__type_unless_null(const dc_type *type) {
    return type->kind == DC_KIND_OPTIONAL ? type->fields[1].base.type : type;
}

/** The two fields of an optional, to be laid out. */
dc__field *dc__optional_fields(dc__arena *arena, const dc_type *value);

/** A union's fields, to be laid out. Each alternative is a struct that has the tag. */
dc__field *dc__union_fields(dc__arena *arena, dc_field tag, const dc_type *const *alternatives);

/** The member of a JSON object that is a union's tag, or null. */
const dc_json *dc__union_tag(const dc_type *type, const dc_json *object);

/** The field of a union that a tag names, or 0. `name` may be null. */
uint32_t dc__union_named(const dc_type *type, const char *name);

/** The field that plain JSON makes a variant hold: `untagged` if it has no tag, and 0 for null or
 *  an unknown tag. */
uint32_t dc__variant_stated(const dc_type *type, const dc_json *json, uint32_t untagged);

/** The field of the variant `to` that continues one of `from`, which is of the same kind; or 0. */
uint32_t dc__variant_successor(const dc_type *from, uint32_t held, const dc_type *to);

/** As dc__type_field_named, but also in an optional struct, or any of a union's alternatives. */
const dc__field *dc__type_any_field(const dc_type *type, const char *name);

#endif
