/* The RPC on standard input and output, one message a line. */
#ifndef CLI_SERVER_H
#define CLI_SERVER_H

#include "run/loop.h"

typedef struct cli_server {
    cli_loop *loop;
    union {
        uv_stream_t stream;
        uv_pipe_t pipe;
        uv_tty_t tty;
        uv_idle_t idle; /* for a file, which is always ready and cannot be polled */
    } input;
    bool is_stream;
    cli_stream line;  /* what has come of the current line */
    bool is_too_long; /* the rest of the line is being dropped */
    char bytes[1 << 16];
} cli_server;

/* Starts serving, and ends the loop when the input ends. `server` must outlive cli_loop_close. */
void cli_server_open(cli_server *server, cli_loop *loop);

/* Call before cli_loop_close. */
void cli_server_close(cli_server *server);

#endif
