/* All of the command's output. A format is ours and its %s arguments are the user's, so each of
 * those is escaped for the writer's syntax. Zero is a writer of terminal text to memory. */
#ifndef CLI_WRITER_H
#define CLI_WRITER_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/escape.h"

typedef enum cli_style {
    CLI_PLAIN,
    CLI_BOLD,
    CLI_DIM,
    CLI_RED,
    CLI_GREEN,
    CLI_YELLOW,
    CLI_CYAN
} cli_style;

typedef struct cli_writer {
    cli_syntax syntax;
    char *data; /* what has not been flushed; null, or ended by a zero byte */
    size_t length;
    size_t capacity;
    bool has_file;
    int file;
    int error;     /* libuv's code for the first write that failed; later output is dropped */
    bool terminal; /* takes cursor movements */
    bool colour;
    bool by_line;       /* flushes at the end of each line */
    bool line_has_text; /* the current line holds more than blanks */
} cli_writer;

/* A writer to an open file, which stays the caller's. */
cli_writer cli_writer_to(int file);

/* Sends what is waiting to the file, if there is one. False if any write has failed. */
bool cli_writer_flush(cli_writer *writer);

/* What a writer to memory holds. Never null. */
const char *cli_writer_text(const cli_writer *writer);

void cli_writer_free(cli_writer *writer);

/* As printf, without `*`, and with no width or precision on %s. */
void cli_write(cli_writer *writer, const char *format, ...) __attribute__((format(printf, 2, 3)));
void cli_write_list(cli_writer *writer, const char *format, va_list arguments);

/* As cli_write, in a style if the writer has colour. */
void cli_write_styled(cli_writer *writer, cli_style style, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* These two do not escape. */
void cli_write_bytes(cli_writer *writer, const char *bytes, size_t length);
void cli_write_raw(cli_writer *writer, const char *text);

void cli_write_escaped(cli_writer *writer, cli_syntax syntax, const char *text);

/* Escapes at most `letters` of the text, and marks a cut with "...". */
void cli_write_brief(cli_writer *writer, const char *text, size_t letters);

void cli_write_repeated(cli_writer *writer, char letter, size_t count);

/* A JSON string, or null. */
void cli_write_json_string(cli_writer *writer, const char *text);

/* "1 error" or "2 errors". */
void cli_write_count(cli_writer *writer, uint64_t count, const char *one, const char *many);

/* The columns that a text takes on a terminal. */
size_t cli_text_width(const char *text);

#endif
