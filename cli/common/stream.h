/* Buffered text, to a file or to memory. A format is ours and its %s arguments are the user's, so
 * each of those is escaped for the stream's syntax. Zero is terminal text to memory. JSON is not
 * written here: see json.h. */
#ifndef CLI_STREAM_H
#define CLI_STREAM_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/escape.h"
#include "compiler.h"
#include "tools/output.h"

typedef enum cli_style {
    CLI_PLAIN,
    CLI_BOLD,
    CLI_DIM,
    CLI_RED,
    CLI_GREEN,
    CLI_YELLOW,
    CLI_CYAN
} cli_style;

typedef struct cli_stream {
    cli_syntax syntax;
    char *data; /* what has not been flushed; null, or ended by a zero byte */
    size_t length;
    size_t capacity;
    bool has_file;
    int file;
    dc__output *replacement; /* if not null, it stands in for `file` */
    int error;     /* libuv's code for the first write that failed; later output is dropped */
    bool terminal; /* takes cursor movements */
    bool colour;
    bool by_line;       /* flushes at the end of each line */
    bool line_has_text; /* the current line holds more than blanks */
} cli_stream;

/* A stream to an open file, which stays the caller's. */
cli_stream cli_stream_to(int file);

/* Sends what is waiting to the file, if there is one. False if any write has failed. */
bool cli_stream_flush(cli_stream *stream);

/* What a stream to memory holds. Never null. */
const char *cli_stream_text(const cli_stream *stream);

void cli_stream_free(cli_stream *stream);

/* As printf, without `*`, and with no width or precision on %s. */
void cli_write(cli_stream *stream, const char *format, ...) DC__PRINTF(2, 3);
void cli_write_list(cli_stream *stream, const char *format, va_list arguments);

/* As cli_write, in a style if the stream has colour. */
void cli_write_styled(cli_stream *stream, cli_style style, const char *format, ...)
    DC__PRINTF(3, 4);

/* These two do not escape. */
void cli_write_bytes(cli_stream *stream, const char *bytes, size_t length);
void cli_write_raw(cli_stream *stream, const char *text);

void cli_write_escaped(cli_stream *stream, cli_syntax syntax, const char *text);

/* Escapes at most `characters` of the text, and marks a cut with "...". */
void cli_write_brief(cli_stream *stream, const char *text, size_t characters);

void cli_write_repeated(cli_stream *stream, char character, size_t count);

/* "1 error" or "2 errors". */
void cli_write_count(cli_stream *stream, uint64_t count, const char *one, const char *many);

/* The columns that a text takes on a terminal. */
size_t cli_text_width(const char *text);

#endif
