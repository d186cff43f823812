/* From the bytes of a file to JSON values. */
#ifndef DIECAST_JSON_READER_H
#define DIECAST_JSON_READER_H

#include "base/diagnostics.h"
#include "base/region.h"
#include "json/json.h"

/** A file as it was read. Its region owns all of it. */
typedef struct dc__source {
    dc__region *region;
    const char *path; /**< relative to the project, with "/" */
    const char *text; /**< UTF-8 without a BOM, then a zero byte; never null. Places point here */
    size_t length;
    const dc_json *root; /**< null if the file could not be read or parsed */
    bool faulty; /**< reading it raised an error, which a repeated key does while leaving a root */
    dc__diagnostic_list problems; /**< what reading it found; good only in the scope that read it */
} dc__source;

/** Whether a place is in a source's text, or at its end. */
static inline bool dc__source_holds(const dc__source *source, const char *at) {
    return (uintptr_t)at - (uintptr_t)source->text <= source->length;
}

/** No limit can be set above this, so code may recurse on the depth of a value. */
enum {
    DC__JSON_DEPTH_CEILING = 2048
};

typedef struct dc__read_options {
    uint32_t max_depth; /**< 0 means 512 */
    bool plain;         /**< no comments or trailing commas */
    bool quiet;         /**< a source's problems are left for dc__source_raise */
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
