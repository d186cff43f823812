/* The status line of `diecast run`, on a terminal. Zero is a line that has not been drawn. */
#ifndef CLI_STATUS_H
#define CLI_STATUS_H

#include "run/session.h"

typedef struct cli_status {
    uint64_t drawn_at;
    uint64_t measured_at; /* the start of the span over which the rate is being measured */
    uint64_t measured_ticks;
    double rate;
    dc_entity followed; /* something that moves, to show that the world is alive */
} cli_status;

/* Draws the line, if it is time to. `limit` is 0 for a run without an end. */
void cli_status_draw(cli_status *status, cli_session *session, uint64_t ticks, uint64_t limit,
                     bool paused);

#endif
