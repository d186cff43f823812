/* Stored types: what a schema becomes. They are immutable, and belong to their component's region.
 */
#ifndef DIECAST_SCHEMA_TYPE_H
#define DIECAST_SCHEMA_TYPE_H

#include "diecast/schema.h"
#include "json/json.h"

/** The compiled assertions of a schema. See check.h. */
typedef struct dc__rule dc__rule;

typedef enum dc__policy {
    DC__RELOAD_ALWAYS,
    DC__RELOAD_UNTOUCHED,
    DC__RELOAD_NEVER
} dc__policy;

typedef struct dc__field {
    dc_field base;
    dc__name_list was;
    uint64_t salt;         /**< dc__hash_text(0, ...) of its first earlier name, or else its name */
    uint32_t default_from; /**< the index of a sibling, or DC__NONE */
    bool is_followed;      /**< a sibling's `default_from` */
    bool transient;
} dc__field;

/** Fields, items and map values share a type only if its schema and its policy are the same. */
struct dc_type {
    dc_kind kind;
    uint32_t size; /**< a multiple of the alignment, as in C; 0 for a struct without fields */
    uint32_t alignment;
    uint32_t count;           /**< of fields, enum names or a fixed array's items */
    const dc__field *fields;  /**< of a struct, an optional or a union */
    const char *const *names; /**< of an enum; at least one */
    const dc_type *item;      /**< of an array, a list or a map */
    const uint32_t
        *blocks;          /**< the offset of each block pointer, through structs and fixed arrays */
    uint32_t block_count; /**< 0 for plain data; a string, list, map or json itself has 1 */
    dc__policy policy;    /**< the nearest x-reload */
    bool asserts_itself;  /**< its schema asserts something of its own, apart from its members' */
    bool asserts_jointly; /**< and that is more than a struct's `required` */
    const dc_json *fallback;      /**< its `default`, poisoned if it is wrong; or null */
    const dc__rule *rule;         /**< null in a type that came from a save */
    const dc__name_list *earlier; /**< of an enum: null, or each name's earlier spellings */
    /** Of a fixed array: null, or each item's own type, which is laid out as `item`. */
    const dc_type *const *items;
    bool has_default;     /**< `fallback` is no mere first constant */
    bool needs_tag;       /**< of a union that is a list's or a map's item */
    const dc__map *index; /**< from names to their indices, if there are many */
    const dc__field *key; /**< of a list's rows, by x-key; or null */
    const char *folder;   /**< of a string that names a file; or null */
    dc__name_list has;    /**< the components that a reference's target needs, by x-has */
    bool has_targets;     /**< it, or some member, has `folder` or `has` */
};

static inline bool dc__kind_is_integer(dc_kind kind) {
    return kind >= DC_KIND_INT8 && kind <= DC_KIND_UINT64;
}

static inline bool dc__kind_is_number(dc_kind kind) {
    return kind >= DC_KIND_INT8 && kind <= DC_KIND_DOUBLE;
}

static inline bool dc__kind_is_block(dc_kind kind) {
    return kind >= DC_KIND_STRING && kind <= DC_KIND_JSON;
}

/** See variant.h. */
static inline bool dc__kind_is_variant(dc_kind kind) {
    return kind == DC_KIND_OPTIONAL || kind == DC_KIND_UNION;
}

static inline bool dc__kind_has_fields(dc_kind kind) {
    return kind == DC_KIND_STRUCT || dc__kind_is_variant(kind);
}

/** The type of one item of an array or a list. */
static inline const dc_type *dc__type_item_at(const dc_type *type, size_t index) {
    return type->items && index < type->count ? type->items[index] : type->item;
}

/** Whether it is a scalar or fixed arrays of one, so that equal values have equal bytes. */
static inline bool dc__type_is_scalars(const dc_type *type) {
    while (type->kind == DC_KIND_ARRAY) {
        type = type->item;
    }
    return type->kind < DC_KIND_ARRAY;
}

/** Whether layers edit its members by key: it is a map, or a list with an x-key. */
static inline bool dc__type_has_keys(const dc_type *type) {
    return type->kind == DC_KIND_MAP || type->key;
}

/** Whether an error in its schema leaves open what it was meant to be. */
bool dc__type_is_in_doubt(const dc_type *type);

/** Whether it is known to come from a project of format 2. */
bool dc__type_is_format_2(const dc_type *type);

/** "int32", "float", "list" and so on. */
const char *dc__kind_name(dc_kind kind);

/** Given the kind, the count, and the fields' or item's finished types: sets the size, alignment
 * and blocks, and the offsets in `fields`, which becomes the type's. An enum's names come first
 * too. False if it is larger than `limit`. */
bool dc__type_lay_out(dc__arena *arena, dc_type *type, dc__field *fields, uint32_t limit);

/** The field with this name, or else with this earlier name; or null. */
const dc__field *dc__type_field_named(const dc_type *type, const char *name);

/** The field of `from` that a field of `to` continues, or null. */
const dc__field *dc__field_predecessor(const dc_type *from, const dc_type *to,
                                       const dc__field *field);

/** The index of an enum's name, or DC__NONE. */
uint32_t dc__type_enum_index(const dc_type *type, const char *name);

/** The field or enum name that `name` may be a misspelling of, or null. */
const char *dc__type_suggest(dc__scope *scope, const dc_type *type, const char *name);

/** Whether this is the type's fingerprint, or was before some of its fields were renamed. */
bool dc__type_had_fingerprint(const dc_type *type, uint64_t wanted);

/** Whether bytes of one type mean the same in the other: equal kinds, names, layout and transient
 * fields throughout. */
bool dc__type_same_layout(const dc_type *a, const dc_type *b);

#endif
