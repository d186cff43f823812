#include "run/signals.h"

#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <uv.h>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#include "common/call.h"
#include "common/console.h"
#include "compiler.h"

enum {
    PATIENCE_MS = 1000 /* wrappers such as timeout pass one signal on twice, within this time */
};

/* Any thread may get a signal. */
static atomic_int current_phase;
static atomic_llong first_signal_ms; /* 0 before there was one */

static void leave(int status) {
    cli_console_close();
    _exit(status);
}

/* `now` is in milliseconds, and not zero. */
static void interrupt(long long now, bool is_ctrl_c) {
    static const char MESSAGE[] = "\ndiecast: error: interrupted again, before it could finish\n";
    long long first = 0;
    const bool is_first = atomic_compare_exchange_strong(&first_signal_ms, &first, now);
    if (atomic_load(&current_phase) == CLI_PHASE_LOADING) {
        leave(CLI_FINE);
    }
    if (atomic_load(&current_phase) == CLI_PHASE_RUNNING && is_ctrl_c && !is_first &&
        now - first >= PATIENCE_MS) {
        (void)!write(CLI_STANDARD_ERROR, MESSAGE, sizeof MESSAGE - 1);
        leave(CLI_PROBLEM);
    }
}

#ifdef _WIN32

/* It runs on a thread of its own. If the window was closed, Windows ends the process as soon as
 * this returns, and after a few seconds in any case. */
static BOOL WINAPI on_console_event(DWORD event) {
    interrupt(1 + (long long)GetTickCount64(), event == CTRL_C_EVENT);
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) {
        Sleep(INFINITE);
    }
    return TRUE;
}

void cli_signals_catch(void) {
    cli_signals_enter(CLI_PHASE_RUNNING);
    (void)SetConsoleCtrlHandler(on_console_event, TRUE);
}

#else

static void on_signal(int number) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    interrupt(1 + time.tv_sec * 1000LL + time.tv_nsec / 1000000, number == SIGINT);
}

void cli_signals_catch(void) {
    cli_signals_enter(CLI_PHASE_RUNNING);
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    struct sigaction inherited;
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    /* Under nohup, the run outlives its terminal. */
    if (sigaction(SIGHUP, NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN) {
        sigaction(SIGHUP, &action, NULL);
    }
}

#endif

void cli_signals_enter(cli_phase phase) {
    atomic_store(&current_phase, (int)phase);
    if (phase == CLI_PHASE_LOADING && cli_is_interrupted()) {
        leave(CLI_FINE);
    }
}

bool cli_is_interrupted(void) {
    return atomic_load(&first_signal_ms) != 0;
}
