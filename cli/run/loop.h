/* The event loop of `diecast run`. It ticks, polls the watcher and the inspector, and draws the
 * status line. The RPC's server adds its own handles to `events`, and its callbacks run between
 * ticks. */
#ifndef CLI_LOOP_H
#define CLI_LOOP_H

#include "run/session.h"
#include "run/status.h"

typedef struct cli_loop {
    cli_session *session;
    bool real_time; /* false: as fast as possible */
    bool limited;
    uint64_t limit; /* the ticks to run, if limited */

    uv_loop_t events;
    uv_timer_t timer;
    uv_idle_t idle; /* stands in for a timer of no delay, which would starve all input */
    bool ended;
    uint64_t ticks; /* that the loop has run */
    /* The next tick is due `paced` ticks at `rate` after `epoch`, so that errors do not add up. */
    uint64_t epoch;
    uint64_t paced;
    double rate;
    dc_status logged; /* the latest failure of a tick that was reported */
    cli_status status;
} cli_loop;

/* Call once the fields above `events` are set. Returns an exit status. */
int cli_loop_open(cli_loop *loop);

/* Runs until the limit, a signal, the session's failure or cli_loop_end. */
void cli_loop_run(cli_loop *loop);

/* The inspector's `step`: its ticks count towards the limit, and a signal ends them. */
dc_status cli_loop_step(void *user, uint64_t ticks);

void cli_loop_end(cli_loop *loop);

/* Closes every handle on `events`, whoever made it. */
void cli_loop_close(cli_loop *loop);

#endif
