/* The inspector's HTTP server: the page's files, and the RPC at "rpc". It works only when it is
 * called, and never waits for a client. Zero is a server that is closed. */
#ifndef DIECAST_INSPECT_HTTP_H
#define DIECAST_INSPECT_HTTP_H

#include "state.h"

enum {
    DC__HTTP_TOKEN_BYTES = 16
};

typedef struct dc__http {
    dc__rpc_state *rpc;
    struct MHD_Daemon *daemon;
    uint16_t port;
    char token[2 * DC__HTTP_TOKEN_BYTES + 1]; /* the first part of every path */
    char address[sizeof "http://127.0.0.1:65535//" + 2 * DC__HTTP_TOKEN_BYTES];
    uint64_t rests_until; /* a time of uv_hrtime */
    dc_status status;     /* of the serving that is under way */
} dc__http;

/* Listens on loopback; port 0 takes any that is free. Returns a value of errno, or 0. */
int dc__http_open(dc__http *http, dc__rpc_state *rpc, uint16_t port);

/* DC_OUT_OF_MEMORY if a request had to be dropped. */
dc_status dc__http_serve(dc__http *http);

void dc__http_close(dc__http *http);

#endif
