#include "run/loop.h"

#include <inttypes.h>
#include <math.h>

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
    } while (loop->ticks != goal && status == DC_OK &&
             !cli_signals_received(&loop->session->signals));
    return status;
}

/* Runs the ticks that are due, and returns the milliseconds to sleep. */
static uint64_t advance(cli_loop *loop) {
    const uint64_t now = uv_hrtime();
    if (is_paused(loop) || !loop->session->started) {
        loop->rate = 0; /* the pace starts afresh on resuming */
        return LONGEST_SLEEP_MS;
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

static bool is_over(cli_loop *loop) {
    cli_session *session = loop->session;
    return loop->ended || session->failure != CLI_FINE || session->call->out.error ||
           (session->started && loop->limited && loop->ticks == loop->limit) ||
           cli_signals_received(&session->signals);
}

static void turn(cli_loop *loop);

static void on_timer(uv_timer_t *timer) {
    turn(timer->data);
}

static void on_idle(uv_idle_t *idle) {
    turn(idle->data);
}

static void turn(cli_loop *loop) {
    uv_idle_stop(&loop->idle);
    if (is_over(loop)) {
        cli_loop_end(loop);
        return;
    }
    cli_session_poll(loop->session);
    cli_session_serve(loop->session, NULL);
    const uint64_t sleep = advance(loop);
    if (!loop->session->serves_rpc && loop->session->started) {
        cli_status_draw(&loop->status, loop->session, loop->ticks, loop->limit, is_paused(loop));
    }
    if (sleep == 0) {
        uv_idle_start(&loop->idle, on_idle);
    } else {
        uv_update_time(&loop->events);
        uv_timer_start(&loop->timer, on_timer, sleep, 0);
    }
}

int cli_loop_open(cli_loop *loop) {
    const int error = uv_loop_init(&loop->events);
    if (error) {
        return cli_call_fail(loop->session->call, "cannot start: %s", uv_strerror(error));
    }
    uv_timer_init(&loop->events, &loop->timer);
    uv_idle_init(&loop->events, &loop->idle);
    loop->timer.data = loop;
    loop->idle.data = loop;
    return CLI_FINE;
}

void cli_loop_run(cli_loop *loop) {
    uv_idle_start(&loop->idle, on_idle);
    uv_run(&loop->events, UV_RUN_DEFAULT);
    cli_session_log(loop->session);
}

void cli_loop_end(cli_loop *loop) {
    loop->ended = true;
    uv_stop(&loop->events);
}

static void close_handle(uv_handle_t *handle, void *user) {
    (void)user;
    if (!uv_is_closing(handle)) {
        uv_close(handle, NULL);
    }
}

void cli_loop_close(cli_loop *loop) {
    uv_walk(&loop->events, close_handle, NULL);
    while (uv_run(&loop->events, UV_RUN_DEFAULT)) {
        /* A pending uv_stop ends a run early. */
    }
    uv_loop_close(&loop->events);
}
