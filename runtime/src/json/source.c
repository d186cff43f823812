/* From bytes in any of the accepted encodings to a source. */
#include "base/scope.h"
#include "json/reader.h"
#include "json/unicode.h"

typedef struct adoption {
    const char *path;
    dc__source *source;
} adoption;

dc__source *dc__source_new(dc__scope *scope, const char *path) {
    dc__region *region = dc__region_new(scope);
    dc__source *source = DC__NEW(&region->arena, dc__source);
    source->region = region;
    source->path = dc__arena_strdup(&region->arena, path);
    source->text = dc__arena_strdup(&region->arena, "");
    source->faulty = true;
    return source;
}

static bool has_mark(const dc__source *source, const char *mark, size_t length) {
    return source->length >= length && memcmp(source->text, mark, length) == 0;
}

/* Turns the source's text into UTF-8 without a byte order mark. */
static bool decode(dc__scope *scope, dc__source *source, bool plain) {
    if (has_mark(source, "\xef\xbb\xbf", 3)) {
        source->text += 3;
        source->length -= 3;
        return true;
    }
    if (has_mark(source, "\xff\xfe\0\0", 4) || has_mark(source, "\0\0\xfe\xff", 4)) {
        source->length = 0;
        dc__error(scope, DC_INVALID_ENCODING, source->text, "this is UTF-32; save it as UTF-8");
        return false;
    }
    const bool big_endian = has_mark(source, "\xfe\xff", 2);
    if (plain || !(big_endian || has_mark(source, "\xff\xfe", 2))) {
        return true;
    }
    char *text = dc__arena_take(&source->region->arena, source->length / 2 * 3 + 1);
    const bool whole =
        dc__utf16_convert(source->text + 2, source->length - 2, big_endian, text, &source->length);
    source->text = text;
    if (!whole) {
        dc__error(scope, DC_INVALID_ENCODING, text + source->length,
                  "this UTF-16 text is damaged here; save the file again, as UTF-8");
    }
    return whole;
}

typedef struct parsing {
    dc__source *source;
    dc__read_options options;
} parsing;

static void decode_and_read(dc__scope *scope, void *context) {
    const parsing *job = context;
    dc__source *source = job->source;
    if (decode(scope, source, job->options.plain) && !job->options.is_code) {
        source->root =
            dc__json_read(&source->region->arena, source->text, source->length, job->options);
    }
}

void dc__source_raise(dc__scope *scope, const dc__source *source) {
    for (uint32_t i = 0; i < source->problems.count; i++) {
        dc__diagnose(scope, source->problems.items[i]);
    }
}

static void parse(dc__scope *scope, dc__source *source, char *bytes, size_t length,
                  dc__read_options options) {
    bytes[length] = '\0';
    source->text = bytes;
    source->length = length;
    source->problems = dc__scope_collect(scope, decode_and_read, &(parsing){source, options});
    source->faulty = source->problems.count > 0;
    if (!options.quiet) {
        dc__source_raise(scope, source);
    }
}

static void make_source(dc__scope *scope, void *context) {
    adoption *job = context;
    job->source = dc__source_new(scope, job->path);
}

dc__source *dc__source_adopt(dc__scope *scope, const char *path, char *bytes, size_t length,
                             dc__read_options options) {
    adoption job = {.path = path};
    const dc_status status = dc__scope_try(scope, make_source, &job);
    if (status != DC_OK) {
        dc__free(scope->allocator, bytes);
        dc__scope_abandon(scope, status);
    }
    dc__arena_defer(&job.source->region->arena, dc__free, bytes);
    parse(scope, job.source, bytes, length, options);
    return job.source;
}

dc__source *dc__source_parse(dc__scope *scope, const char *path, const char *bytes, size_t length,
                             dc__read_options options) {
    dc__source *source = dc__source_new(scope, path);
    parse(scope, source, dc__arena_strndup(&source->region->arena, bytes, length), length, options);
    return source;
}
