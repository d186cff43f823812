/* Writes JSON on one line. Commas are put in for the caller, and a failed allocation is remembered
 * until the end, so that the calls need no checks. No output depends on the locale. */
#ifndef DIECAST_JSON_WRITER_H
#define DIECAST_JSON_WRITER_H

#include "json/builder.h"

typedef struct dc__writer {
    const dc_allocator *allocator; /**< set this and zero the rest; without it, `data` is fixed */
    char *data;
    size_t length;
    size_t capacity;
    bool needs_comma;
    bool failed;
    dc__json_builder *builder; /**< if this alone is set, values go there and no text is made */
} dc__writer;

/** A writer whose memory is freed with the arena. It never needs finishing. */
dc__writer *dc__writer_new(dc__arena *arena);

/** A copy of what has been written, after which the writer is empty. Abandons the task if it
 * failed. */
const char *dc__writer_take(dc__writer *writer, dc__arena *arena);

/** Hands the text over, or frees it and returns DC_OUT_OF_MEMORY. The writer is then empty. */
dc_status dc__writer_finish(dc__writer *writer, dc_text *out);

/** As dc__writer_finish, if the task that wrote ended with DC_OK. Otherwise it gives no text. */
dc_status dc__writer_finish_after(dc_status status, dc__writer *writer, dc_text *out);

/** `bracket` is one of {}[]. */
void dc__write_open(dc__writer *writer, char bracket);
void dc__write_close(dc__writer *writer, char bracket);
void dc__write_key(dc__writer *writer, const char *key);

void dc__write_null(dc__writer *writer);
void dc__write_bool(dc__writer *writer, bool value);
void dc__write_uint(dc__writer *writer, uint64_t value);

/** The shortest text that reads back the same, as a double that is then rounded in the case of a
 *  float. NaN and infinities are the strings "NaN", "Infinity" and "-Infinity". */
void dc__write_float(dc__writer *writer, float value);
void dc__write_double(dc__writer *writer, double value);

/** Null is written as null, and a byte that is not UTF-8 as U+FFFD. */
void dc__write_string(dc__writer *writer, const char *text);

/** An id, or null for the null handle. */
void dc__write_entity(dc__writer *writer, dc_entity entity);

/** A value that is already JSON. */
void dc__write_raw(dc__writer *writer, const char *json, size_t length);

/** Bytes as they are, with no comma: a line end, or text that is not JSON. */
void dc__write_bytes(dc__writer *writer, const char *bytes, size_t length);

/** Members keep their order. */
void dc__write_json(dc__writer *writer, const dc_json *value);

/** Members are sorted by key, so that equal values give equal text. */
void dc__write_canonical(dc__writer *writer, const dc_json *value);

#endif
