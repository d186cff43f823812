/* From the bytes of a file to JSON values. */
#ifndef DIECAST_JSON_READER_H
#define DIECAST_JSON_READER_H

#include "base/diagnostics.h"
#include "base/region.h"
#include "json/json.h"

/** The text that one item of a file was read from. See fragment.h. */
typedef struct dc__fragment {
    dc__region *region; /**< owns the text and the item's values */
    const char *text;
    uint32_t length;
    uint32_t offset; /**< of the same bytes in the file as it is now */
} dc__fragment;

/** A file as it was read. Its region owns or holds all of it. */
typedef struct dc__source {
    dc__region *region;
    const char *path; /**< relative to the project, with "/" */
    const char *text; /**< UTF-8 without a BOM, then a zero byte; never null. Places point here */
    size_t length;
    const dc_json *root; /**< null if the file could not be read or parsed, or is code */
    bool faulty; /**< reading it raised an error, which a repeated key does while leaving a root */
    dc__diagnostic_list problems; /**< what reading it found; good only in the scope that read it */
    const dc__fragment *fragments; /**< in order of address; none unless items were kept */
    uint32_t fragment_count;
} dc__source;

/** No limit can be set above this, so code may recurse on the depth of a value. */
enum {
    DC__JSON_DEPTH_CEILING = 2048
};

typedef struct dc__read_options {
    uint32_t max_depth; /**< 0 means 512 */
    bool plain;         /**< no comments or trailing commas */
    bool quiet;         /**< a source's problems are left for dc__source_raise */
    bool is_code;       /**< it is no JSON: the text is decoded, and there is no root */
    uint8_t wrapping;   /**< further levels, for a file that wraps values read under the limit */
} dc__read_options;

/** A faulty source without text, in a new region: a place for errors about a file as a whole. */
dc__source *dc__source_new(dc__scope *scope, const char *path);

/** Decodes and parses bytes into a new region, and reports what is wrong with them. The bytes must
 *  come from the scope's allocator, with one spare byte after `length`: the region takes them over,
 *  also if the task is abandoned. */
dc__source *dc__source_adopt(dc__scope *scope, const char *path, char *bytes, size_t length,
                             dc__read_options options);

/** As dc__source_adopt, for bytes that it must copy. */
dc__source *dc__source_parse(dc__scope *scope, const char *path, const char *bytes, size_t length,
                             dc__read_options options);

void dc__source_raise(dc__scope *scope, const dc__source *source);

/** Parses UTF-8 text that ends with a zero byte, into an arena. Places point into the text, which
 *  is borrowed. Null, with an error, if it is not JSON. */
const dc_json *dc__json_read(dc__arena *arena, const char *text, size_t length,
                             dc__read_options options);

#endif
