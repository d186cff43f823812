#include "rpc/server.h"

#include <string.h>

#include "rpc/results.h"

enum {
    LONGEST_LINE = 64 << 20
};

static void send_line(cli_writer *out) {
    cli_write(out, "\n");
    cli_writer_flush(out);
}

void cli_server_notify(void *out, const dc_report *report) {
    cli_write(out, "{\"jsonrpc\":\"2.0\",\"method\":\"project.reloaded\",\"params\":");
    cli_result_write_report(out, report);
    cli_write(out, "}");
    send_line(out);
}

static void answer_line(cli_server *server) {
    cli_session *session = server->rpc.session;
    cli_writer *out = &session->call->out;
    const char *line = cli_writer_text(&server->line);
    if (server->is_too_long) {
        cli_rpc_reject(out, CLI_RPC_INVALID_REQUEST, "the line is longer than 64 MiB");
        send_line(out);
    } else if (strspn(line, " \t\r") < server->line.length) {
        cli_session_retry(session); /* a client that has just fixed a file need not wait */
        if (cli_rpc_answer(&server->rpc, line, server->line.length, out)) {
            send_line(out);
        }
    }
    cli_writer_free(&server->line);
    server->is_too_long = false;
}

static bool is_serving(const cli_server *server) {
    const cli_session *session = server->rpc.session;
    return !server->loop->ended && !session->signals.received && !session->call->out.error &&
           session->failure == CLI_FINE;
}

static void take_bytes(cli_server *server, const char *bytes, size_t length) {
    while (length > 0 && is_serving(server)) {
        const char *end = memchr(bytes, '\n', length);
        const size_t piece = end ? (size_t)(end - bytes) : length;
        server->is_too_long = server->is_too_long || server->line.length + piece > LONGEST_LINE;
        if (!server->is_too_long) {
            cli_write_bytes(&server->line, bytes, piece);
        }
        if (!end) {
            return;
        }
        answer_line(server);
        bytes += piece + 1;
        length -= piece + 1;
    }
}

static void end_input(cli_server *server, int reason) {
    cli_session *session = server->rpc.session;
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
    const uv_buf_t piece = uv_buf_init(server->bytes, sizeof server->bytes);
    uv_fs_t request;
    const int length = uv_fs_read(NULL, &request, 0, &piece, 1, -1, NULL);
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
    server->rpc = (cli_rpc){.session = loop->session};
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
    cli_writer_free(&server->line);
}
