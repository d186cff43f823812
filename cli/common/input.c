#include "common/input.h"

#include <stdlib.h>
#include <uv.h>

#include "common/console.h"
#include "common/memory.h"

struct cli_input {
    cli_input_fn *take;
    void *user;
    uv_loop_t events;
    uv_timer_t timer; /* ends a wait */
    union {
        uv_stream_t stream;
        uv_pipe_t pipe;
        uv_tty_t tty;
    } from;
    bool has_events;
    bool is_stream; /* false for a file, which is always ready and cannot be polled */
    int error;
    char bytes[1 << 16];
};

/* `result` is that of a read: a length, or libuv's error. */
static void take_result(cli_input *input, ssize_t result) {
    if (result >= 0) {
        input->take(input->user, input->bytes, (size_t)result);
    } else {
        input->error = (int)result;
    }
}

static void lend_bytes(uv_handle_t *handle, size_t wanted, uv_buf_t *out) {
    cli_input *input = handle->data;
    (void)wanted;
    *out = uv_buf_init(input->bytes, sizeof input->bytes);
}

static void on_read(uv_stream_t *stream, ssize_t result, const uv_buf_t *bytes) {
    (void)bytes;
    take_result(stream->data, result);
}

/* A timer that is due before libuv waits would otherwise leave it waiting for input alone. */
static void on_timeout(uv_timer_t *timer) {
    uv_stop(timer->loop);
}

static int open_stream(cli_input *input, uv_handle_type type) {
    int error = 0;
    if (type == UV_TTY) {
        error = uv_tty_init(&input->events, &input->from.tty, CLI_STANDARD_INPUT, 1);
    } else {
        uv_pipe_init(&input->events, &input->from.pipe, 0);
        const int pipe = cli_console_input_pipe();
        error = pipe < 0 ? pipe : uv_pipe_open(&input->from.pipe, pipe);
    }
    input->is_stream = !error;
    input->from.stream.data = input;
    return error ? error : uv_read_start(&input->from.stream, lend_bytes, on_read);
}

cli_input *cli_input_open(cli_input_fn *take, void *user) {
    const uv_handle_type type = uv_guess_handle(CLI_STANDARD_INPUT);
    cli_input *input = cli_allocate(1, sizeof *input);
    input->take = take;
    input->user = user;
    input->error = uv_loop_init(&input->events);
    input->has_events = !input->error;
    if (input->has_events && (type == UV_TTY || type == UV_NAMED_PIPE || type == UV_TCP)) {
        uv_timer_init(&input->events, &input->timer);
        input->error = open_stream(input, type);
    }
    return input;
}

int cli_input_wait(cli_input *input, uint64_t milliseconds) {
    if (input->error) {
        return input->error;
    }
    if (input->is_stream) {
        uv_update_time(&input->events);
        uv_timer_start(&input->timer, on_timeout, milliseconds, 0);
        uv_run(&input->events, UV_RUN_ONCE);
    } else {
        const uv_buf_t chunk = uv_buf_init(input->bytes, sizeof input->bytes);
        uv_fs_t request;
        const int length = uv_fs_read(NULL, &request, CLI_STANDARD_INPUT, &chunk, 1, -1, NULL);
        uv_fs_req_cleanup(&request);
        take_result(input, length == 0 ? UV_EOF : length);
    }
    return input->error;
}

static void close_handle(uv_handle_t *handle, void *user) {
    (void)user;
    uv_close(handle, NULL);
}

void cli_input_close(cli_input *input) {
    if (input->is_stream) {
        uv_stream_set_blocking(&input->from.stream, 1); /* as the next reader will expect */
    }
    if (input->has_events) {
        uv_walk(&input->events, close_handle, NULL);
        uv_run(&input->events, UV_RUN_DEFAULT);
        uv_loop_close(&input->events);
    }
    free(input);
}
