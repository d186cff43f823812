/* `diecast run --inspect`: a page that shows the running world, and the methods that it calls. */
#ifndef CLI_INSPECTOR_H
#define CLI_INSPECTOR_H

#include "inspect/http.h"
#include "run/loop.h"

typedef struct cli_inspector {
    cli_loop *loop;
    cli_rpc rpc;
    cli_http http;
    uv_timer_t release; /* lets go of the keys of a page that has fallen silent */
    char *title;        /* the name of the project's folder */
} cli_inspector;

/* Starts serving, and writes the address to `out`. Returns an exit status. `inspector` must outlive
 * cli_loop_close. */
int cli_inspector_open(cli_inspector *inspector, cli_loop *loop, uint16_t port, cli_writer *out);

/* Call before cli_loop_close. Zero may be closed. */
void cli_inspector_close(cli_inspector *inspector);

#endif
