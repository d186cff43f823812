#include "run/server.h"

#include <string.h>

#include "common/json.h"
#include "common/memory.h"

enum {
    LONGEST_LINE = 64 << 20,
    INVALID_REQUEST = -32600 /* JSON-RPC's code */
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
    cli_session *session = server->loop->session;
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

static bool is_serving(const cli_server *server) {
    const cli_session *session = server->loop->session;
    return !server->loop->ended && !session->signals.received && !session->call->out.error &&
           session->failure == CLI_FINE;
}

static void take_bytes(cli_server *server, const char *bytes, size_t length) {
    while (length > 0 && is_serving(server)) {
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

static void end_input(cli_server *server, int reason) {
    cli_session *session = server->loop->session;
    if (!is_serving(server)) {
        return;
    }
    if (reason == UV_EOF) {
        answer_line(server); /* the last line needs no line end */
    } else {
        session->failure =
            cli_call_fail(session->call, "cannot read standard input: %s", uv_strerror(reason));
    }
    cli_loop_end(server->loop);
}

static void lend_bytes(uv_handle_t *handle, size_t wanted, uv_buf_t *out) {
    cli_server *server = handle->data;
    (void)wanted;
    *out = uv_buf_init(server->bytes, sizeof server->bytes);
}

static void on_read(uv_stream_t *stream, ssize_t length, const uv_buf_t *bytes) {
    if (length < 0) {
        end_input(stream->data, (int)length);
    } else {
        take_bytes(stream->data, bytes->base, (size_t)length);
    }
}

static void read_file(uv_idle_t *idle) {
    cli_server *server = idle->data;
    const uv_buf_t chunk = uv_buf_init(server->bytes, sizeof server->bytes);
    uv_fs_t request;
    const int length = uv_fs_read(NULL, &request, 0, &chunk, 1, -1, NULL);
    uv_fs_req_cleanup(&request);
    if (length > 0) {
        take_bytes(server, server->bytes, (size_t)length);
    } else {
        end_input(server, length == 0 ? UV_EOF : length);
    }
}

static int open_stream(cli_server *server, uv_handle_type type) {
    uv_loop_t *events = &server->loop->events;
    int error = 0;
    if (type == UV_TTY) {
        error = uv_tty_init(events, &server->input.tty, 0, 1);
    } else {
        uv_pipe_init(events, &server->input.pipe, 0);
        error = uv_pipe_open(&server->input.pipe, 0);
    }
    server->is_stream = !error;
    server->input.stream.data = server;
    return error ? error : uv_read_start(&server->input.stream, lend_bytes, on_read);
}

void cli_server_open(cli_server *server, cli_loop *loop) {
    const uv_handle_type type = uv_guess_handle(0);
    server->loop = loop;
    if (type == UV_TTY || type == UV_NAMED_PIPE || type == UV_TCP) {
        const int error = open_stream(server, type);
        if (error) {
            end_input(server, error);
        }
        return;
    }
    uv_idle_init(&loop->events, &server->input.idle);
    server->input.idle.data = server;
    uv_idle_start(&server->input.idle, read_file);
}

void cli_server_close(cli_server *server) {
    if (server->is_stream) {
        uv_stream_set_blocking(&server->input.stream, 1); /* as the next reader will expect */
    }
    cli_stream_free(&server->line);
}
