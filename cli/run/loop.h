/* The loop of `diecast run`. It ticks at the project's rate, and between ticks it polls the watcher
 * and the inspector, draws the status line and serves the RPC. */
#ifndef CLI_LOOP_H
#define CLI_LOOP_H

#include "run/session.h"
#include "run/status.h"

typedef struct cli_loop {
    cli_session *session;
    bool real_time; /* false: as fast as possible */
    bool limited;
    uint64_t limit; /* the ticks to run, if limited */

    uint64_t ticks; /* that the loop has run */
    /* The next tick is due `paced` ticks at `rate` after `epoch`, so that errors do not add up. */
    uint64_t epoch;
    uint64_t paced;
    double rate;
    dc_status logged; /* the latest failure of a tick that was reported */
    cli_status status;
} cli_loop;

/* Runs until the limit, the end of the RPC's input, or the session's end. Set the fields above
 * `ticks` first. */
void cli_loop_run(cli_loop *loop);

/* The inspector's `step`: its ticks count towards the limit, and a signal ends them. */
dc_status cli_loop_step(void *user, uint64_t ticks);

#endif
