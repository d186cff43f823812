#include "run/server.h"

#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "common/input.h"
#include "common/json.h"
#include "common/memory.h"

enum {
    LONGEST_LINE = 64 << 20,
    INVALID_REQUEST = -32600 /* JSON-RPC's code */
};

struct cli_server {
    cli_session *session;
    cli_input *input;
    cli_stream line;  /* what has come of the current line */
    bool is_too_long; /* the rest of the line is being dropped */
};

static void refuse_long_line(cli_stream *out) {
    cJSON *reply = cJSON_CreateObject();
    dc__put_text(reply, "jsonrpc", "2.0");
    dc__put_text(reply, "id", NULL);
    cJSON *error = dc__put_object(reply, "error");
    dc__put_number(error, "code", "%d", INVALID_REQUEST);
    dc__put_text(error, "message", "the line is longer than 64 MiB");
    cli_json_send(out, reply);
}

static void answer_line(cli_server *server) {
    cli_session *session = server->session;
    cli_stream *out = &session->call->out;
    const char *line = cli_stream_text(&server->line);
    if (server->is_too_long) {
        refuse_long_line(out);
    } else if (strspn(line, " \t\r") < server->line.length) {
        cli_session_retry(session); /* a client that has just fixed a file need not wait */
        dc_text reply = {0};
        cli_require(dc_inspector_answer(session->inspector, line, server->line.length, &reply));
        session->started = session->inspector->started; /* the request may have been a load */
        cli_write_bytes(out, reply.data, reply.length);
        cli_write_raw(out, reply.data ? "\n" : "");
        dc_text_free(&reply);
    }
    cli_stream_flush(out);
    cli_stream_free(&server->line);
    server->is_too_long = false;
}

static void take_bytes(void *user, const char *bytes, size_t length) {
    cli_server *server = user;
    while (length > 0 && !cli_session_is_over(server->session)) {
        const char *end = memchr(bytes, '\n', length);
        const size_t chunk = end ? (size_t)(end - bytes) : length;
        server->is_too_long = server->is_too_long || server->line.length + chunk > LONGEST_LINE;
        if (!server->is_too_long) {
            cli_write_bytes(&server->line, bytes, chunk);
        }
        if (!end) {
            return;
        }
        answer_line(server);
        bytes += chunk + 1;
        length -= chunk + 1;
    }
}

cli_server *cli_server_open(cli_session *session) {
    cli_server *server = cli_allocate(1, sizeof *server);
    server->session = session;
    server->input = cli_input_open(take_bytes, server);
    return server;
}

bool cli_server_wait(cli_server *server, uint64_t milliseconds) {
    cli_session *session = server->session;
    const int error = cli_input_wait(server->input, milliseconds);
    if (error && error != UV_EOF) {
        session->failure =
            cli_call_fail(session->call, "cannot read standard input: %s", uv_strerror(error));
    } else if (error && !cli_session_is_over(session)) {
        answer_line(server); /* the last line needs no line end */
    }
    return !error;
}

void cli_server_close(cli_server *server) {
    if (server) {
        cli_input_close(server->input);
        cli_stream_free(&server->line);
        free(server);
    }
}
