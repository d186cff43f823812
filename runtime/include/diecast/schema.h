/* Components and their types. Types, fields and names are valid until the next reload. */
#ifndef DIECAST_SCHEMA_H
#define DIECAST_SCHEMA_H

#include "diecast/base.h"
#include "diecast/json.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct dc_type dc_type;

/** How a value is stored. */
typedef enum dc_kind {
    DC_KIND_BOOL = 1,
    DC_KIND_INT8,
    DC_KIND_INT16,
    DC_KIND_INT32,
    DC_KIND_INT64,
    DC_KIND_UINT8,
    DC_KIND_UINT16,
    DC_KIND_UINT32,
    DC_KIND_UINT64,
    DC_KIND_FLOAT,
    DC_KIND_DOUBLE,
    DC_KIND_ENUM,   /**< a uint32_t index into the names */
    DC_KIND_PREFAB, /**< dc_prefab */
    DC_KIND_ENTITY, /**< dc_entity */
    DC_KIND_ARRAY,  /**< a fixed number of items, inline */
    DC_KIND_STRUCT, /**< fields, inline */
    DC_KIND_STRING, /**< dc_string */
    DC_KIND_LIST,   /**< dc_list */
    DC_KIND_MAP,    /**< dc_map */
    DC_KIND_JSON,   /**< dc_string that holds JSON; empty means null */
    /** Two fields, inline: the bool "present", and "value". */
    DC_KIND_OPTIONAL,
    /** Fields, inline: the tag, an enum, and then a struct for each of its names. Those all have
     *  one offset, and each repeats the tag as an enum of one name and size 0. */
    DC_KIND_UNION
} dc_kind;

typedef struct dc_field {
    const char *name;
    const dc_type *type;
    uint32_t offset;
} dc_field;

/** Finds a component by its name or an earlier one. Fails with DC_UNKNOWN_COMPONENT. */
DC_API dc_status dc_component_find(dc_world *world, const char *name, dc_component *out);

/** As dc_component_find, for a component that a project need not have: null, and no error. */
DC_API dc_component dc_component_named(const dc_world *world, const char *name);

/** Walks the project's components: pass a null handle first, and stop at a null result. */
DC_API dc_component dc_component_next(const dc_world *world, dc_component previous);

DC_API const char *dc_component_name(const dc_world *world, dc_component component);

/** A struct, of size 0 for a label. Null once the component's schema is deleted. */
DC_API const dc_type *dc_component_type(const dc_world *world, dc_component component);

DC_API dc_kind dc_type_kind(const dc_type *type);
DC_API uint32_t dc_type_size(const dc_type *type);
DC_API uint32_t dc_type_alignment(const dc_type *type);

/** The number of fields, an enum's names or a fixed array's items. */
DC_API uint32_t dc_type_count(const dc_type *type);

/** The fields of a struct, in the order written, of an optional or of a union. Null past the last.
 */
DC_API const dc_field *dc_type_field(const dc_type *type, uint32_t index);

/** Follows a dotted path such as "size.w" through fields. `out->offset` counts from the start of
 *  `type`. Earlier names work. Fails with DC_UNKNOWN_FIELD. */
DC_API dc_status dc_type_find_field(const dc_type *type, const char *path, dc_field *out);

/** The type of an array's or a list's items, or of a map's values. */
DC_API const dc_type *dc_type_item(const dc_type *type);

/** The field that a list's rows are known by, from its x-key; or null. For rows that are unions, it
 *  is that of the first alternative. */
DC_API const dc_field *dc_type_key(const dc_type *type);

/** An enum's names. Null past the last. */
DC_API const char *dc_type_enum_name(const dc_type *type, uint32_t index);

/** A hash of how a type is stored: its kinds, field names, order and enum names, at any depth. It
 *  is the same in every release and on every platform, and is never 0 unless `type` is null. */
DC_API uint64_t dc_type_fingerprint(const dc_type *type);

/** A keyword of the type's schema, such as "description" or "minimum", found through any $ref. */
DC_API const dc_json *dc_type_keyword(const dc_type *type, const char *keyword);

#ifdef __cplusplus
}
#endif

#endif
