#include "lsp/wire.h"

#include <stdlib.h>
#include <string.h>

#include "common/memory.h"
#include "compiler.h"

enum {
    LONGEST_HEADER = 4096,
    LONGEST_BODY = 1 << 30,
    ESCAPE_LENGTH = sizeof "\\u0000" - 1
};

/* Reading */

/* The code unit of a \u escape, or -1. */
static long escaped_unit(const char *at, const char *end) {
    if (end - at < ESCAPE_LENGTH || at[0] != '\\' || at[1] != 'u') {
        return -1;
    }
    const char digits[] = {at[2], at[3], at[4], at[5], '\0'};
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? strtol(digits, NULL, 16) : -1;
}

/* Returns the length of the escape, or of the pair, that it has passed. */
static size_t mend_escape(char *at, const char *end) {
    const long unit = escaped_unit(at, end);
    if (unit >> 10 == 0xD800 >> 10 && escaped_unit(at + ESCAPE_LENGTH, end) >> 10 == 0xDC00 >> 10) {
        return (size_t)2 * ESCAPE_LENGTH;
    }
    if (unit == 0 || (unit >= 0xD800 && unit <= 0xDFFF)) {
        memset(at + 2, 'f', 3);
        at[5] = 'd';
    }
    return 2;
}

/* A buffer may hold what our JSON does not: a zero, half a surrogate pair, or a stray byte. Each
 * becomes a character of the same width, so that the edit is not lost and positions still hold. */
static void mend(char *at, const char *end) {
    while (at < end) {
        if (*at == '\\') {
            at += mend_escape(at, end);
        } else if ((unsigned char)*at < 0x80) {
            at++;
        } else if (cli_char_read(at).valid) {
            at += cli_char_read(at).length;
        } else {
            *at++ = '?';
        }
    }
}

static size_t body_length(lsp_inbox *inbox, const char *header, const char *end) {
    static const char KEY[] = "Content-Length:";
    for (const char *line = header; line < end; line = strchr(line, '\n') + 1) {
        if (strncasecmp(line, KEY, strlen(KEY)) == 0) {
            char *stop = NULL;
            const unsigned long long length = strtoull(line + strlen(KEY), &stop, 10);
            if (stop == line + strlen(KEY) || !strchr(" \r", *stop) || length > LONGEST_BODY) {
                inbox->fault = "a Content-Length is not a number of at most 1 GiB";
            }
            return (size_t)length;
        }
    }
    inbox->fault = "a message has no Content-Length";
    return 0;
}

static void drop_taken(lsp_inbox *inbox) {
    cli_stream rest = {0};
    if (inbox->taken > 0) {
        cli_write_bytes(&rest, inbox->bytes.data + inbox->taken,
                        inbox->bytes.length - inbox->taken);
        cli_stream_free(&inbox->bytes);
        *inbox = (lsp_inbox){rest, 0, inbox->fault};
    }
}

bool lsp_inbox_next(lsp_inbox *inbox, dc_json_document **message) {
    const char *header = cli_stream_text(&inbox->bytes) + inbox->taken;
    const size_t waiting = inbox->bytes.length - inbox->taken;
    const char *gap = strstr(header, "\r\n\r\n");
    const size_t header_length = gap ? (size_t)(gap - header) + 4 : waiting;
    const size_t length = gap ? body_length(inbox, header, gap) : 0;
    const char *line_end = strchr(header + strspn(header, "\r\n"), '\n');
    if (line_end && line_end[-1] != '\r') {
        inbox->fault = "a header's line does not end in CR LF";
    } else if (header_length > LONGEST_HEADER) {
        inbox->fault = "a message has no header";
    }
    if (inbox->fault || !gap || waiting - header_length < length) {
        drop_taken(inbox);
        return false;
    }
    char *body = inbox->bytes.data + inbox->taken + header_length;
    inbox->taken += header_length + length;
    mend(body, body + length);
    dc_json_parse(&(dc_json_desc){sizeof(dc_json_desc), body, length, .plain = true}, message,
                  NULL);
    return true;
}

/* Writing */

static cJSON *begin_message(void) {
    cJSON *message = cJSON_CreateObject();
    dc__put_text(message, "jsonrpc", "2.0");
    return message;
}

static void send_message(cli_stream *out, cJSON *message) {
    char *text = cli_json_take(message, false);
    cli_write(out, "Content-Length: %zu\r\n\r\n", strlen(text));
    cli_write_raw(out, text);
    cli_stream_flush(out);
    free(text);
}

void lsp_send_result(cli_stream *out, const dc_json *id, cJSON *result) {
    cJSON *message = begin_message();
    dc__put(message, "id", dc__raw_value(id));
    dc__put(message, "result", result ? result : cJSON_CreateNull());
    send_message(out, message);
}

void lsp_send_error(cli_stream *out, const dc_json *id, int code, const char *message) {
    cJSON *reply = begin_message();
    dc__put(reply, "id", id ? dc__raw_value(id) : cJSON_CreateNull());
    cJSON *error = dc__put_object(reply, "error");
    dc__put_number(error, "code", "%d", code);
    dc__put_text(error, "message", message);
    send_message(out, reply);
}

void lsp_send_notification(cli_stream *out, const char *method, cJSON *params) {
    cJSON *message = begin_message();
    dc__put_text(message, "method", method);
    dc__put(message, "params", params);
    send_message(out, message);
}

void lsp_send_request(cli_stream *out, uint64_t id, const char *method) {
    cJSON *message = begin_message();
    dc__put_count(message, "id", id);
    dc__put_text(message, "method", method);
    send_message(out, message);
}
