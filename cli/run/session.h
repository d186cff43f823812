/* The world that `diecast run` keeps, and what the loop and the RPC both do to it. */
#ifndef CLI_SESSION_H
#define CLI_SESSION_H

#include "common/call.h"
#include "diecast/inspect.h"
#include "diecast/world.h"
#include "run/signals.h"

typedef struct cli_session {
    cli_call *call;
    const char *folder;
    const char *save; /* to start from; null for the scene */
    bool watching;
    bool serves_rpc; /* its client hears of each reload that no request asked for */

    dc_world *world;
    dc_inspector *inspector; /* for the page or the RPC; it takes over each report. May be null */
    dc_report *latest;       /* the latest report, while there is no inspector */
    bool has_waited;         /* for a broken project to be fixed */
    bool started;            /* false while a watched project that was broken at start waits */
    int failure;             /* the exit status, once the session cannot go on */
    bool status_shown;       /* the status line is on the terminal */
} cli_session;

/* Makes the world and loads it, once the fields above `world` are set. Returns an exit status; a
 * broken project is no failure if it is watched. Close the session in either case. */
int cli_session_open(cli_session *session, dc_world_desc desc);

void cli_session_close(cli_session *session);

/* True once the session has failed, lost its output or been interrupted. */
bool cli_session_is_over(const cli_session *session);

/* Applies what the watcher has found. */
void cli_session_poll(cli_session *session);

/* Tries again, without waiting for the watcher, to start a project that was broken. */
void cli_session_retry(cli_session *session);

/* Lets the inspector serve its page, and hands it `report`, which may be null. */
void cli_session_serve(cli_session *session, dc_report *report);

/* Standard error, cleared of the status line. */
cli_stream *cli_session_log(cli_session *session);

#endif
