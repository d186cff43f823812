/* The reader that Diecast uses for its own files: strict, exact, and aware of positions. */
#ifndef DIECAST_JSON_H
#define DIECAST_JSON_H

#include "diecast/base.h"
#include "diecast/report.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct dc_json_document dc_json_document;

/** A value inside a document, valid as long as the document is. Every function that takes one
 *  accepts null or a value of another kind, and then returns null, zero or false. */
typedef struct dc_json dc_json;

typedef enum dc_json_kind {
    DC_JSON_ABSENT, /**< the kind of a null pointer */
    DC_JSON_NULL,
    DC_JSON_BOOL,
    DC_JSON_NUMBER,
    DC_JSON_STRING,
    DC_JSON_ARRAY,
    DC_JSON_OBJECT
} dc_json_kind;

typedef struct dc_json_desc {
    size_t size;
    const char *bytes;
    size_t length;
    const char *file; /**< the name that locations carry */
    bool plain;       /**< RFC 8259 in UTF-8 only: no comments, trailing commas or UTF-16 */
    dc_allocator allocator;
} dc_json_desc;

/** Reads a document. On failure `*document` is null and the first error's code is returned.
 *  `report` may be null; otherwise it gets the diagnostics, unless memory ran out. */
DC_API dc_status dc_json_parse(const dc_json_desc *desc, dc_json_document **document,
                               dc_report **report);

/** Null is allowed. */
DC_API void dc_json_free(dc_json_document *document);

DC_API const dc_json *dc_json_root(const dc_json_document *document);

/** Finds a value, or with `key` its key, in the text. The location's strings belong to the
 *  document and last until the next call of this function. */
DC_API dc_location dc_json_locate(dc_json_document *document, const dc_json *value, bool key);

DC_API dc_json_kind dc_json_kind_of(const dc_json *value);
DC_API bool dc_json_bool(const dc_json *value);
DC_API double dc_json_number(const dc_json *value);
DC_API const char *dc_json_string(const dc_json *value);

/** False unless the value is a whole number that the type holds exactly. */
DC_API bool dc_json_int64(const dc_json *value, int64_t *out);
DC_API bool dc_json_uint64(const dc_json *value, uint64_t *out);

/** The items of an array or the members of an object, in the order written. */
DC_API size_t dc_json_count(const dc_json *value);
DC_API const dc_json *dc_json_item(const dc_json *value, size_t index);

/** The key of an object's member. */
DC_API const char *dc_json_key(const dc_json *member);

/** An object's member by key, in time proportional to the number of members. */
DC_API const dc_json *dc_json_find(const dc_json *object, const char *key);

/** Compares by value: 2 equals 2.0, and the order of members does not count. */
DC_API bool dc_json_equal(const dc_json *a, const dc_json *b);

/** Writes a value as plain JSON on one line, with exact numbers, in the C library's memory. */
DC_API dc_status dc_json_print(const dc_json *value, dc_text *out);

#ifdef __cplusplus
}
#endif

#endif
