/* The members of a stored struct, fixed array, list or map, by index. A variant's are all its
 * fields, whichever it holds. */
#ifndef DIECAST_SCHEMA_MEMBER_H
#define DIECAST_SCHEMA_MEMBER_H

#include "base/block.h"
#include "schema/variant.h"

/** 0 for a value of any other kind. */
static inline uint32_t dc__value_member_count(const dc_type *type, const void *value) {
    if (type->kind == DC_KIND_LIST || type->kind == DC_KIND_MAP) {
        return dc__block_count(dc__block_at(value));
    }
    return dc__kind_has_fields(type->kind) || type->kind == DC_KIND_ARRAY ? type->count : 0;
}

/** Steps down to a member of a struct or a fixed array: returns its offset, and changes `*type` to
 *  its type. */
static inline uint32_t dc__type_member(const dc_type **type, uint32_t index) {
    const dc_type *outer = *type;
    const bool is_array = outer->kind == DC_KIND_ARRAY;
    *type = is_array ? outer->item : outer->fields[index].base.type;
    return is_array ? index * outer->item->size : outer->fields[index].base.offset;
}

/** Steps down to a member: returns its bytes, and changes `*type` to its type. */
static inline const char *dc__value_member(const dc_type **type, const void *value,
                                           uint32_t index) {
    const dc_type *outer = *type;
    if (dc__kind_has_fields(outer->kind) || outer->kind == DC_KIND_ARRAY) {
        return (const char *)value + dc__type_member(type, index);
    }
    *type = outer->item;
    const dc__block *block = dc__block_at(value);
    return outer->kind == DC_KIND_MAP ? dc__block_map_value(block, index)
                                      : dc__block_item(block, index);
}

/** A field's name or an entry's key; null for an item. */
static inline const char *dc__value_member_name(const dc_type *type, const void *value,
                                                uint32_t index) {
    if (type->kind == DC_KIND_STRUCT) {
        return type->fields[index].base.name;
    }
    return type->kind == DC_KIND_MAP ? dc__block_map_key(dc__block_at(value), index) : NULL;
}

#endif
