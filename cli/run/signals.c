#include "run/signals.h"

static void on_signal(uv_signal_t *handle, int number) {
    (void)number;
    ((cli_signals *)handle->data)->received = true;
}

static void listen_for(cli_signals *signals, uv_signal_t *handle, int number) {
    uv_signal_init(&signals->loop, handle);
    handle->data = signals;
    uv_signal_start(handle, on_signal, number);
}

int cli_signals_open(cli_signals *signals) {
    const int error = uv_loop_init(&signals->loop);
    if (!error) {
        listen_for(signals, &signals->interrupt, SIGINT);
        listen_for(signals, &signals->terminate, SIGTERM);
    }
    return error;
}

bool cli_signals_received(cli_signals *signals) {
    uv_run(&signals->loop, UV_RUN_NOWAIT);
    return signals->received;
}

void cli_signals_close(cli_signals *signals) {
    uv_close((uv_handle_t *)&signals->interrupt, NULL);
    uv_close((uv_handle_t *)&signals->terminate, NULL);
    uv_run(&signals->loop, UV_RUN_DEFAULT);
    uv_loop_close(&signals->loop);
}
