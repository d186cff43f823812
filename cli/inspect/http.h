/* The inspector's HTTP server: the page's files, and the RPC at "rpc". It runs on the event loop
 * between ticks, and never waits for a client. */
#ifndef CLI_HTTP_H
#define CLI_HTTP_H

#include "rpc/rpc.h"

enum {
    CLI_HTTP_TOKEN_BYTES = 16
};

typedef struct cli_http {
    const cli_rpc *rpc;
    struct MHD_Daemon *daemon;
    uv_timer_t timer;
    uint16_t port;
    char token[2 * CLI_HTTP_TOKEN_BYTES + 1]; /* the first part of every path */
    uint64_t heard_at;                        /* the latest request that was let in */
} cli_http;

/* Listens on loopback; port 0 takes any that is free. Returns libuv's error, or 0. `http` must
 * outlive the handles of `events`. */
int cli_http_open(cli_http *http, uv_loop_t *events, const cli_rpc *rpc, uint16_t port);

/* Zero may be closed. */
void cli_http_close(cli_http *http);

#endif
