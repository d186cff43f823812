/* SIGINT and SIGTERM. They have a loop of their own, so that long work can look for them. */
#ifndef CLI_SIGNALS_H
#define CLI_SIGNALS_H

#include <stdbool.h>
#include <uv.h>

typedef struct cli_signals {
    uv_loop_t loop;
    uv_signal_t interrupt;
    uv_signal_t terminate;
    bool received;
} cli_signals;

/* Returns libuv's error, or 0. */
int cli_signals_open(cli_signals *signals);

/* True from the first signal on. It costs a system call. */
bool cli_signals_received(cli_signals *signals);

void cli_signals_close(cli_signals *signals);

#endif
