#include "common/writer.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "common/memory.h"

enum {
    FLUSH_BYTES = 1 << 16,
    LARGEST_WRITE = 1 << 30
};

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value;
}

cli_writer cli_writer_to(int file) {
    const char *kind = getenv("TERM");
    const bool terminal = uv_guess_handle(file) == UV_TTY && !(kind && strcmp(kind, "dumb") == 0);
    return (cli_writer){.has_file = true,
                        .file = file,
                        .terminal = terminal,
                        .colour = terminal && !is_set("NO_COLOR")};
}

bool cli_writer_flush(cli_writer *writer) {
    if (!writer->has_file) {
        return true;
    }
    size_t done = 0;
    while (done < writer->length && !writer->error) {
        const size_t left = writer->length - done;
        const uv_buf_t piece =
            uv_buf_init(writer->data + done, left < LARGEST_WRITE ? (unsigned)left : LARGEST_WRITE);
        uv_fs_t request;
        const int written = uv_fs_write(NULL, &request, writer->file, &piece, 1, -1, NULL);
        uv_fs_req_cleanup(&request);
        if (written == UV_EAGAIN) {
            uv_sleep(1); /* whoever shares the file has made it non-blocking */
        } else if (written < 0) {
            writer->error = written;
        } else {
            done += (size_t)written;
        }
    }
    writer->length = 0;
    return !writer->error;
}

const char *cli_writer_text(const cli_writer *writer) {
    return writer->length ? writer->data : "";
}

void cli_writer_free(cli_writer *writer) {
    free(writer->data);
    writer->data = NULL;
    writer->length = 0;
    writer->capacity = 0;
}

static void note_line(cli_writer *writer, const char *bytes, size_t length) {
    while (length > 0 && bytes[length - 1] == ' ') {
        length--;
    }
    if (length > 0) {
        writer->line_has_text = bytes[length - 1] != '\n';
    }
}

void cli_write_bytes(cli_writer *writer, const char *bytes, size_t length) {
    if (length == 0) {
        return;
    }
    writer->data = cli_reserve(writer->data, &writer->capacity, writer->length + length + 1, 1);
    memcpy(writer->data + writer->length, bytes, length);
    writer->length += length;
    writer->data[writer->length] = '\0';
    note_line(writer, bytes, length);
    if (writer->length >= FLUSH_BYTES || (writer->by_line && bytes[length - 1] == '\n')) {
        cli_writer_flush(writer);
    }
}

void cli_write_raw(cli_writer *writer, const char *text) {
    cli_write_bytes(writer, text, strlen(text));
}

static bool is_blank(cli_letter letter) {
    const uint32_t code = letter.code;
    return code == ' ' || code == 0xa0 || code == 0x1680 || (code >= 0x2000 && code <= 0x200a) ||
           code == 0x202f || code == 0x205f || code == 0x3000;
}

/* Returns the part of the text that was not written. */
static const char *write_letters(cli_writer *writer, cli_syntax syntax, const char *text,
                                 size_t letters) {
    const char *unwritten = text;
    bool line_is_blank = !writer->line_has_text;
    for (; *text && letters > 0; letters--) {
        char spelling[CLI_ESCAPE_SIZE];
        const cli_letter letter = cli_letter_read(text);
        const size_t length = cli_escape(syntax, text, letter, line_is_blank, spelling);
        if (length > 0) {
            cli_write_bytes(writer, unwritten, (size_t)(text - unwritten));
            cli_write_bytes(writer, spelling, length);
            unwritten = text + letter.length;
        }
        line_is_blank = line_is_blank && is_blank(letter);
        text += letter.length;
    }
    cli_write_bytes(writer, unwritten, (size_t)(text - unwritten));
    return text;
}

void cli_write_escaped(cli_writer *writer, cli_syntax syntax, const char *text) {
    write_letters(writer, syntax, text, SIZE_MAX);
}

void cli_write_brief(cli_writer *writer, const char *text, size_t letters) {
    if (*write_letters(writer, writer->syntax, text, letters)) {
        cli_write_raw(writer, "...");
    }
}

/* Writes the conversion that starts at `format`, and returns what follows it. */
static const char *write_conversion(cli_writer *writer, const char *format, va_list *arguments) {
    const size_t length = 2 + strcspn(format + 1, "%sduxfg");
    const char kind = format[length - 1];
    char conversion[16];
    char number[384] = "%";
    (void)snprintf(conversion, sizeof conversion, "%.*s", (int)length, format);
    if (kind == 's') {
        cli_write_escaped(writer, writer->syntax, va_arg(*arguments, const char *));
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
    cli_write_raw(writer, number);
    return format + length;
}

void cli_write_list(cli_writer *writer, const char *format, va_list arguments) {
    va_list rest;
    va_copy(rest, arguments);
    while (*format) {
        const size_t length = strcspn(format, "%");
        cli_write_bytes(writer, format, length);
        format += length;
        if (*format) {
            format = write_conversion(writer, format, &rest);
        }
    }
    va_end(rest);
}

void cli_write(cli_writer *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    cli_write_list(writer, format, arguments);
    va_end(arguments);
}

void cli_write_styled(cli_writer *writer, cli_style style, const char *format, ...) {
    static const char *const codes[] = {"\033[0m",  "\033[1m",    "\033[2m", "\033[1;31m",
                                        "\033[32m", "\033[1;33m", "\033[36m"};
    const bool styled = writer->colour && style != CLI_PLAIN;
    va_list arguments;
    va_start(arguments, format);
    cli_write_raw(writer, styled ? codes[style] : "");
    cli_write_list(writer, format, arguments);
    cli_write_raw(writer, styled ? codes[CLI_PLAIN] : "");
    va_end(arguments);
}

void cli_write_repeated(cli_writer *writer, char letter, size_t count) {
    for (size_t i = 0; i < count; i++) {
        cli_write_bytes(writer, &letter, 1);
    }
}

void cli_write_json_string(cli_writer *writer, const char *text) {
    if (!text) {
        cli_write_raw(writer, "null");
        return;
    }
    cli_write_raw(writer, "\"");
    cli_write_escaped(writer, CLI_SYNTAX_JSON, text);
    cli_write_raw(writer, "\"");
}

void cli_write_count(cli_writer *writer, uint64_t count, const char *one, const char *many) {
    cli_write(writer, "%" PRIu64 " %s", count, count == 1 ? one : many);
}

size_t cli_text_width(const char *text) {
    size_t width = 0;
    while (*text) {
        const cli_letter letter = cli_letter_read(text);
        width += cli_letter_width(letter);
        text += letter.length;
    }
    return width;
}
