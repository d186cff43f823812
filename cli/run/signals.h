/* How SIGINT, SIGTERM and SIGHUP, or the events of a Windows console, end `diecast run`. */
#ifndef CLI_SIGNALS_H
#define CLI_SIGNALS_H

#include <stdbool.h>

typedef enum cli_phase {
    CLI_PHASE_LOADING, /* there is no world to lose, so a signal ends the process at once */
    CLI_PHASE_RUNNING, /* a signal asks the loop to end; a later Ctrl-C ends the process */
    CLI_PHASE_SAVING   /* no signal ends the process */
} cli_phase;

/* Starts in CLI_PHASE_RUNNING. */
void cli_signals_catch(void);

void cli_signals_enter(cli_phase phase);

/* True from the first signal on. */
bool cli_is_interrupted(void);

#endif
