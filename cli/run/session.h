/* The world that `diecast run` keeps, and what the loop and the RPC both do to it. */
#ifndef CLI_SESSION_H
#define CLI_SESSION_H

#include "common/call.h"
#include "diecast/world.h"
#include "run/signals.h"

typedef struct cli_session {
    cli_call *call;
    const char *folder;
    const char *save; /* to start from; null for the scene */
    bool watching;
    /* Hears of each reload that no request asked for. May be null. */
    void (*on_reload)(void *listener, const dc_report *report);
    void *listener;

    dc_world *world;
    cli_signals signals;
    dc_report *latest; /* of the latest reload that was no dry run */
    uint64_t reloads;  /* how often `latest` has been replaced */
    bool started;      /* false while a watched project that was broken at start waits */
    int failure;       /* the exit status, once the session cannot go on */
    bool status_shown; /* the status line is on the terminal */
} cli_session;

/* Makes the world and loads it, once the fields above `world` are set. Returns an exit status; a
 * broken project is no failure if it is watched. Close the session in either case. */
int cli_session_open(cli_session *session, dc_world_desc desc);

void cli_session_close(cli_session *session);

/* Applies what the watcher has found. */
void cli_session_poll(cli_session *session);

/* Tries again, without waiting for the watcher, to start a project that was broken. */
void cli_session_retry(cli_session *session);

/* Takes over the report of a reload or a restore. */
void cli_session_keep(cli_session *session, dc_report *report);

/* Runs at most `*ticks` ticks, and counts them off. It stops at a tick that fails, or after the
 * first that ends past `deadline`, a time of uv_hrtime. */
dc_status cli_session_step(cli_session *session, uint64_t *ticks, uint64_t deadline);

/* Standard error, cleared of the status line. */
cli_writer *cli_session_log(cli_session *session);

#endif
