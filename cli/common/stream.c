#include "common/stream.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>
#include <uv.h>

#include "common/console.h"
#include "common/memory.h"
#include "tools/output.h"

enum {
    FLUSH_BYTES = 1 << 16,
    LARGEST_WRITE = 1 << 30
};

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value;
}

cli_stream cli_stream_to(int file) {
    const bool terminal = cli_console_is_terminal(file);
    return (cli_stream){.has_file = true,
                        .file = file,
                        .terminal = terminal,
                        .colour = terminal && !is_set("NO_COLOR")};
}

bool cli_stream_flush(cli_stream *stream) {
    if (!stream->has_file) {
        return true;
    }
    size_t done = 0;
    if (stream->replacement) {
        const dc_status status =
            dc__output_write(stream->replacement, stream->data, stream->length);
        stream->error = status == DC_OK ? 0 : UV_EIO; /* the replacement knows the reason */
        done = stream->length;
    }
    while (done < stream->length && !stream->error) {
        const size_t left = stream->length - done;
        const uv_buf_t chunk =
            uv_buf_init(stream->data + done, left < LARGEST_WRITE ? (unsigned)left : LARGEST_WRITE);
        uv_fs_t request;
        const int written = uv_fs_write(NULL, &request, stream->file, &chunk, 1, -1, NULL);
        uv_fs_req_cleanup(&request);
        if (written == UV_EAGAIN) {
            uv_sleep(1); /* whoever shares the file has made it non-blocking */
        } else if (written < 0) {
            stream->error = written;
        } else {
            done += (size_t)written;
        }
    }
    stream->length = 0;
    return !stream->error;
}

const char *cli_stream_text(const cli_stream *stream) {
    return stream->length ? stream->data : "";
}

void cli_stream_free(cli_stream *stream) {
    free(stream->data);
    stream->data = NULL;
    stream->length = 0;
    stream->capacity = 0;
}

static void note_line(cli_stream *stream, const char *bytes, size_t length) {
    while (length > 0 && bytes[length - 1] == ' ') {
        length--;
    }
    if (length > 0) {
        stream->line_has_text = bytes[length - 1] != '\n';
    }
}

static void append(cli_stream *stream, const char *bytes, size_t length) {
    stream->data = cli_reserve(stream->data, &stream->capacity, stream->length + length + 1, 1);
    memcpy(stream->data + stream->length, bytes, length);
    stream->length += length;
    stream->data[stream->length] = '\0';
    note_line(stream, bytes, length);
    if (stream->length >= FLUSH_BYTES || (stream->by_line && bytes[length - 1] == '\n')) {
        cli_stream_flush(stream);
    }
}

/* In pieces, so that a stream to a file never holds a copy of a large text. */
void cli_write_bytes(cli_stream *stream, const char *bytes, size_t length) {
    for (size_t done = 0; done < length; done += FLUSH_BYTES) {
        append(stream, bytes + done, length - done < FLUSH_BYTES ? length - done : FLUSH_BYTES);
    }
}

void cli_write_raw(cli_stream *stream, const char *text) {
    cli_write_bytes(stream, text, strlen(text));
}

/* Returns the part of the text that was not written. */
static const char *write_characters(cli_stream *stream, cli_syntax syntax, const char *text,
                                    size_t characters) {
    const char *unwritten = text;
    bool line_is_blank = !stream->line_has_text;
    for (; *text && characters > 0; characters--) {
        char spelling[CLI_ESCAPE_SIZE];
        const cli_char character = cli_char_read(text);
        const size_t length = cli_escape(syntax, text, character, line_is_blank, spelling);
        if (length > 0) {
            cli_write_bytes(stream, unwritten, (size_t)(text - unwritten));
            cli_write_bytes(stream, spelling, length);
            unwritten = text + character.length;
        }
        line_is_blank = line_is_blank && character.valid &&
                        utf8proc_category(character.code) == UTF8PROC_CATEGORY_ZS;
        text += character.length;
    }
    cli_write_bytes(stream, unwritten, (size_t)(text - unwritten));
    return text;
}

void cli_write_escaped(cli_stream *stream, cli_syntax syntax, const char *text) {
    write_characters(stream, syntax, text, SIZE_MAX);
}

void cli_write_brief(cli_stream *stream, const char *text, size_t characters) {
    if (*write_characters(stream, stream->syntax, text, characters)) {
        cli_write_raw(stream, "...");
    }
}

/* Writes the conversion that starts at `format`, and returns what follows it. */
static const char *write_conversion(cli_stream *stream, const char *format, va_list *arguments) {
    const size_t length = 2 + strcspn(format + 1, "%sduxfg");
    const char kind = format[length - 1];
    char conversion[16];
    char number[384] = "%";
    (void)snprintf(conversion, sizeof conversion, "%.*s", (int)length, format);
    if (kind == 's') {
        cli_write_escaped(stream, stream->syntax, va_arg(*arguments, const char *));
        return format + length;
    }
    // NOLINTBEGIN(bugprone-branch-clone): the branches read arguments of different types
    if (kind == 'f' || kind == 'g') {
        (void)snprintf(number, sizeof number, conversion, va_arg(*arguments, double));
    } else if (strstr(conversion, "ll")) {
        (void)snprintf(number, sizeof number, conversion, va_arg(*arguments, unsigned long long));
    } else if (strchr(conversion, 'l')) {
        (void)snprintf(number, sizeof number, conversion, va_arg(*arguments, unsigned long));
    } else if (strchr(conversion, 'z')) {
        (void)snprintf(number, sizeof number, conversion, va_arg(*arguments, size_t));
    } else if (kind != '%') {
        (void)snprintf(number, sizeof number, conversion, va_arg(*arguments, unsigned));
    }
    // NOLINTEND(bugprone-branch-clone)
    cli_write_raw(stream, number);
    return format + length;
}

void cli_write_list(cli_stream *stream, const char *format, va_list arguments) {
    va_list rest;
    va_copy(rest, arguments);
    while (*format) {
        const size_t length = strcspn(format, "%");
        cli_write_bytes(stream, format, length);
        format += length;
        if (*format) {
            format = write_conversion(stream, format, &rest);
        }
    }
    va_end(rest);
}

void cli_write(cli_stream *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    cli_write_list(stream, format, arguments);
    va_end(arguments);
}

void cli_write_styled(cli_stream *stream, cli_style style, const char *format, ...) {
    static const char *const codes[] = {"\033[0m",  "\033[1m",    "\033[2m", "\033[1;31m",
                                        "\033[32m", "\033[1;33m", "\033[36m"};
    const bool styled = stream->colour && style != CLI_PLAIN;
    va_list arguments;
    va_start(arguments, format);
    cli_write_raw(stream, styled ? codes[style] : "");
    cli_write_list(stream, format, arguments);
    cli_write_raw(stream, styled ? codes[CLI_PLAIN] : "");
    va_end(arguments);
}

void cli_write_repeated(cli_stream *stream, char character, size_t count) {
    char run[64];
    memset(run, character, sizeof run);
    for (size_t done = 0; done < count; done += sizeof run) {
        cli_write_bytes(stream, run, count - done < sizeof run ? count - done : sizeof run);
    }
}

void cli_write_count(cli_stream *stream, uint64_t count, const char *one, const char *many) {
    cli_write(stream, "%" PRIu64 " %s", count, count == 1 ? one : many);
}

size_t cli_text_width(const char *text) {
    size_t width = 0;
    while (*text) {
        const cli_char character = cli_char_read(text);
        width += cli_char_width(character);
        text += character.length;
    }
    return width;
}
