#include "run/server.h"

#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "common/console.h"
#include "common/json.h"
#include "common/memory.h"

enum {
    LONGEST_LINE = 64 << 20,
    INVALID_REQUEST = -32600 /* JSON-RPC's code */
};

struct cli_server {
    cli_session *session;
    uv_loop_t events;
    uv_timer_t timer; /* ends a wait */
    union {
        uv_stream_t stream;
        uv_pipe_t pipe;
        uv_tty_t tty;
    } input;
    bool is_stream; /* false for a file, which is always ready and cannot be polled */
    bool ended;
    cli_stream line;  /* what has come of the current line */
    bool is_too_long; /* the rest of the line is being dropped */
    char bytes[1 << 16];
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

static void take_bytes(cli_server *server, const char *bytes, size_t length) {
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

/* `result` is that of a read: a length, or libuv's error. */
static void take_input(cli_server *server, ssize_t result) {
    cli_session *session = server->session;
    if (result >= 0) {
        take_bytes(server, server->bytes, (size_t)result);
    } else if (result != UV_EOF) {
        session->failure = cli_call_fail(session->call, "cannot read standard input: %s",
                                         uv_strerror((int)result));
    } else if (!cli_session_is_over(session)) {
        answer_line(server); /* the last line needs no line end */
    }
    server->ended = result < 0;
}

static void lend_bytes(uv_handle_t *handle, size_t wanted, uv_buf_t *out) {
    cli_server *server = handle->data;
    (void)wanted;
    *out = uv_buf_init(server->bytes, sizeof server->bytes);
}

static void on_read(uv_stream_t *stream, ssize_t result, const uv_buf_t *bytes) {
    (void)bytes;
    take_input(stream->data, result);
}

/* A timer that is due before libuv waits would otherwise leave it waiting for input alone. */
static void on_timeout(uv_timer_t *timer) {
    uv_stop(timer->loop);
}

static int open_stream(cli_server *server, uv_handle_type type) {
    int error = 0;
    if (type == UV_TTY) {
        error = uv_tty_init(&server->events, &server->input.tty, 0, 1);
    } else {
        uv_pipe_init(&server->events, &server->input.pipe, 0);
        const int pipe = cli_console_input_pipe();
        error = pipe < 0 ? pipe : uv_pipe_open(&server->input.pipe, pipe);
    }
    server->is_stream = !error;
    server->input.stream.data = server;
    return error ? error : uv_read_start(&server->input.stream, lend_bytes, on_read);
}

cli_server *cli_server_open(cli_session *session) {
    const uv_handle_type type = uv_guess_handle(0);
    cli_server *server = cli_allocate(1, sizeof *server);
    server->session = session;
    int error = uv_loop_init(&server->events);
    if (error) {
        session->failure = cli_call_fail(session->call, "cannot start: %s", uv_strerror(error));
        free(server);
        return NULL;
    }
    uv_timer_init(&server->events, &server->timer);
    if (type == UV_TTY || type == UV_NAMED_PIPE || type == UV_TCP) {
        error = open_stream(server, type);
    }
    take_input(server, error);
    return server;
}

bool cli_server_wait(cli_server *server, uint64_t milliseconds) {
    if (server->is_stream) {
        uv_update_time(&server->events);
        uv_timer_start(&server->timer, on_timeout, milliseconds, 0);
        uv_run(&server->events, UV_RUN_ONCE);
    } else {
        const uv_buf_t chunk = uv_buf_init(server->bytes, sizeof server->bytes);
        uv_fs_t request;
        const int length = uv_fs_read(NULL, &request, 0, &chunk, 1, -1, NULL);
        uv_fs_req_cleanup(&request);
        take_input(server, length == 0 ? UV_EOF : length);
    }
    return !server->ended;
}

static void close_handle(uv_handle_t *handle, void *user) {
    (void)user;
    uv_close(handle, NULL);
}

void cli_server_close(cli_server *server) {
    if (!server) {
        return;
    }
    if (server->is_stream) {
        uv_stream_set_blocking(&server->input.stream, 1); /* as the next reader will expect */
    }
    uv_walk(&server->events, close_handle, NULL);
    uv_run(&server->events, UV_RUN_DEFAULT);
    uv_loop_close(&server->events);
    cli_stream_free(&server->line);
    free(server);
}
