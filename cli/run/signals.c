#include "run/signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

#include "common/call.h"

enum {
    PATIENCE_MS = 1000 /* wrappers such as timeout pass one signal on twice, within this time */
};

/* Any thread may get a signal. */
static atomic_int current_phase = CLI_PHASE_RUNNING;
static atomic_llong first_signal_ms; /* 0 before there was one */

static void on_signal(int number) {
    static const char MESSAGE[] = "\ndiecast: error: interrupted again, before it could finish\n";
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    const long long now = 1 + time.tv_sec * 1000LL + time.tv_nsec / 1000000;
    long long first = 0;
    const bool is_first = atomic_compare_exchange_strong(&first_signal_ms, &first, now);
    if (current_phase == CLI_PHASE_LOADING) {
        _exit(CLI_FINE);
    }
    if (current_phase == CLI_PHASE_RUNNING && number == SIGINT && !is_first &&
        now - first >= PATIENCE_MS) {
        (void)!write(STDERR_FILENO, MESSAGE, sizeof MESSAGE - 1);
        _exit(CLI_PROBLEM);
    }
}

void cli_signals_catch(void) {
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    struct sigaction inherited;
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    /* Under nohup, the run outlives its terminal. */
    if (sigaction(SIGHUP, NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN) {
        sigaction(SIGHUP, &action, NULL);
    }
}

void cli_signals_enter(cli_phase phase) {
    current_phase = (int)phase;
    if (phase == CLI_PHASE_LOADING && cli_is_interrupted()) {
        _exit(CLI_FINE);
    }
}

bool cli_is_interrupted(void) {
    return first_signal_ms != 0;
}
