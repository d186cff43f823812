/* The keywords of JSON Schema and our own, and what the value of each must look like. */
#ifndef DIECAST_SCHEMA_KEYWORD_H
#define DIECAST_SCHEMA_KEYWORD_H

#include "json/json.h"

/** Assertions come first, in the order that they are applied. */
typedef enum dc__keyword {
    DC__KEY_TYPE,
    DC__KEY_REF,
    DC__KEY_CONST,
    DC__KEY_ENUM,
    DC__KEY_MINIMUM,
    DC__KEY_EXCLUSIVE_MINIMUM,
    DC__KEY_MAXIMUM,
    DC__KEY_EXCLUSIVE_MAXIMUM,
    DC__KEY_MULTIPLE_OF,
    DC__KEY_MIN_LENGTH,
    DC__KEY_MAX_LENGTH,
    DC__KEY_PATTERN,
    DC__KEY_MIN_ITEMS,
    DC__KEY_MAX_ITEMS,
    DC__KEY_UNIQUE_ITEMS,
    DC__KEY_PREFIX_ITEMS,
    DC__KEY_ITEMS,
    DC__KEY_CONTAINS,
    DC__KEY_PROPERTIES,
    DC__KEY_PATTERN_PROPERTIES,
    DC__KEY_ADDITIONAL_PROPERTIES,
    DC__KEY_PROPERTY_NAMES,
    DC__KEY_REQUIRED,
    DC__KEY_MIN_PROPERTIES,
    DC__KEY_MAX_PROPERTIES,
    DC__KEY_DEPENDENT_REQUIRED,
    DC__KEY_DEPENDENT_SCHEMAS,
    DC__KEY_DEPENDENCIES,
    DC__KEY_ALL_OF,
    DC__KEY_ANY_OF,
    DC__KEY_ONE_OF,
    DC__KEY_NOT,
    DC__KEY_IF,
    /* These assert nothing by themselves. */
    DC__KEY_THEN,
    DC__KEY_ELSE,
    DC__KEY_MIN_CONTAINS,
    DC__KEY_MAX_CONTAINS,
    DC__KEY_ADDITIONAL_ITEMS,
    DC__KEY_DEFS,
    DC__KEY_DEFINITIONS,
    DC__KEY_DEFAULT,
    DC__KEY_FORMAT,
    DC__KEY_X_NAME,
    DC__KEY_X_REQUIRES,
    DC__KEY_X_DEFAULT_FROM,
    DC__KEY_X_TRANSIENT,
    DC__KEY_X_WAS,
    DC__KEY_X_RELOAD,
    DC__KEY_COUNT
} dc__keyword;

/** Sets of JSON types. "number" is both kinds of number. */
enum {
    DC__IS_NULL = 1U << DC_JSON_NULL,
    DC__IS_BOOL = 1U << DC_JSON_BOOL,
    DC__IS_FRACTION = 1U << DC_JSON_NUMBER,
    DC__IS_STRING = 1U << DC_JSON_STRING,
    DC__IS_ARRAY = 1U << DC_JSON_ARRAY,
    DC__IS_OBJECT = 1U << DC_JSON_OBJECT,
    DC__IS_INTEGER = DC__IS_OBJECT << 1U,
    DC__IS_NUMBER = DC__IS_FRACTION | DC__IS_INTEGER,
    DC__IS_ANYTHING =
        DC__IS_NULL | DC__IS_BOOL | DC__IS_NUMBER | DC__IS_STRING | DC__IS_ARRAY | DC__IS_OBJECT
};

/** Which parts of a keyword's value are schemas. */
typedef enum dc__nesting {
    DC__NESTS_NOTHING,
    DC__NESTS_ITSELF,
    DC__NESTS_ITEMS /**< each item or member, but for the arrays of names in `dependencies` */
} dc__nesting;

/** The keyword that a member of a schema gives, or DC__KEY_COUNT if it is an annotation or is
 *  unknown, which is a warning. False, with an error, if it is misshapen or unsupported. */
bool dc__keyword_read(dc__scope *scope, const dc_json *member, dc__keyword *keyword);

dc__nesting dc__keyword_nesting(dc__keyword keyword);

/** The JSON types that a keyword has something to say about; none if it is no assertion. */
uint32_t dc__keyword_types(dc__keyword keyword);

/** The set that a well-formed `type` allows. */
uint32_t dc__types_allowed(const dc_json *type);

/** The one type that a value has. */
uint32_t dc__types_of(const dc_json *value);

/** For messages: "a string or null". */
const char *dc__types_describe(dc__scope *scope, uint32_t types);

/** The position of a well-formed `x-reload` among the policies. */
uint32_t dc__policy_index(const char *name);

static inline bool dc__is_schema(const dc_json *value) {
    return value->kind == DC_JSON_OBJECT || value->kind == DC_JSON_BOOL;
}

#endif
