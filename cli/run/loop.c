#include "run/loop.h"

#include <inttypes.h>
#include <math.h>
#include <uv.h>

#include "run/server.h"

enum {
    LONGEST_SLEEP_MS = 10,       /* how soon an edit or a signal is noticed */
    SLICE_NS = 10 * 1000 * 1000, /* the longest run of ticks between two looks at the events */
    LONGEST_LAG_MS = 250         /* time lost beyond this is not made up for */
};

static void restart_pace(cli_loop *loop, uint64_t now) {
    loop->epoch = now;
    loop->paced = 0;
    loop->rate = dc_world_tick_rate(loop->session->world);
}

/* Milliseconds until the next tick is due; negative if it is late. */
static double time_to_tick(const cli_loop *loop, uint64_t now) {
    return (double)(loop->paced + 1) * 1e3 / loop->rate - (double)(now - loop->epoch) / 1e6;
}

static uint64_t count_due(cli_loop *loop, uint64_t now) {
    if (loop->rate != dc_world_tick_rate(loop->session->world)) {
        restart_pace(loop, now);
    }
    const double late = -time_to_tick(loop, now);
    if (late < 0) {
        return 0;
    }
    const double lag = fmin(late, LONGEST_LAG_MS);
    loop->epoch += (uint64_t)((late - lag) * 1e6);
    return 1 + (uint64_t)fmin(lag * loop->rate / 1e3, UINT32_MAX);
}

/* A watched world goes on, since an edit may cure it; it does not repeat itself every tick. */
static void report_failure(cli_loop *loop, dc_status status) {
    cli_session *session = loop->session;
    if (status != loop->logged) {
        cli_session_log(session);
        cli_call_fail(session->call, "tick %" PRIu64 ": %s [%s]",
                      dc_world_tick_count(session->world), dc_world_error(session->world),
                      dc_status_name(status));
    }
    loop->logged = status;
    if (!session->watching) {
        session->failure = CLI_PROBLEM;
    }
}

static bool is_paused(const cli_loop *loop) {
    return loop->session->inspector && loop->session->inspector->paused;
}

static uint64_t within_limit(const cli_loop *loop, uint64_t ticks) {
    return loop->limited && ticks > loop->limit - loop->ticks ? loop->limit - loop->ticks : ticks;
}

/* Runs at most `ticks` ticks, and counts them. It stops at one that fails, or after a slice. */
static dc_status run_slice(cli_loop *loop, uint64_t ticks) {
    const uint64_t deadline = uv_hrtime() + SLICE_NS;
    dc_status status = DC_OK;
    for (bool in_time = true; ticks > 0 && status == DC_OK && in_time; ticks--) {
        status = dc_world_step(loop->session->world);
        loop->ticks++;
        in_time = uv_hrtime() < deadline;
    }
    return status;
}

dc_status cli_loop_step(void *user, uint64_t ticks) {
    cli_loop *loop = user;
    const uint64_t goal = loop->ticks + within_limit(loop, ticks);
    dc_status status = DC_OK;
    do {
        status = run_slice(loop, goal - loop->ticks);
    } while (loop->ticks != goal && status == DC_OK && !cli_is_interrupted());
    return status;
}

/* Runs the ticks that are due, and returns the milliseconds to sleep. */
static uint64_t advance(cli_loop *loop) {
    const uint64_t now = uv_hrtime();
    if (is_paused(loop) || !loop->session->started) {
        loop->rate = 0; /* the pace starts afresh on resuming */
        return LONGEST_SLEEP_MS;
    }
    dc_run_error earlier;
    if (!dc_world_run_error(loop->session->world, 0, &earlier)) {
        loop->logged = DC_OK; /* after a reload, a failure is news again */
    }
    const uint64_t before = loop->ticks;
    const uint64_t due = loop->real_time ? count_due(loop, now) : UINT64_MAX;
    const dc_status status = run_slice(loop, within_limit(loop, due));
    loop->paced += loop->ticks - before;
    if (status != DC_OK) {
        report_failure(loop, status);
    }
    if (!loop->real_time) {
        return 0;
    }
    return (uint64_t)ceil(fmax(0, fmin(time_to_tick(loop, uv_hrtime()), LONGEST_SLEEP_MS)));
}

void cli_loop_run(cli_loop *loop) {
    cli_session *session = loop->session;
    cli_server *server = session->serves_rpc ? cli_server_open(session) : NULL;
    bool has_input = true;
    while (has_input && !cli_session_is_over(session) &&
           !(session->started && loop->limited && loop->ticks == loop->limit)) {
        cli_session_poll(session);
        cli_session_serve(session, NULL);
        const uint64_t sleep = advance(loop);
        if (server) {
            has_input = cli_server_wait(server, sleep);
            continue;
        }
        if (session->started) {
            cli_status_draw(&loop->status, session, loop->ticks, loop->limit, is_paused(loop));
        }
        if (sleep > 0) {
            uv_sleep((unsigned)sleep);
        }
    }
    cli_server_close(server);
    cli_session_log(session);
}
