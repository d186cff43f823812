/* The standard streams, made to behave alike on every system. */
#ifndef CLI_CONSOLE_H
#define CLI_CONSOLE_H

#include <stdbool.h>

enum {
    CLI_STANDARD_INPUT,
    CLI_STANDARD_OUTPUT,
    CLI_STANDARD_ERROR
};

/* Before any file is opened. From then on the streams carry bytes as they are, a terminal shows
 * them as UTF-8, and output that cannot be written is an error like any other. */
void cli_console_open(void);

/* Leaves the terminal as it was found. A signal handler may call it. */
void cli_console_close(void);

/* True for a terminal that takes escape sequences. */
bool cli_console_is_terminal(int file);

/* If standard input is a pipe: the file to give uv_pipe_open for it, or libuv's error. Once. */
int cli_console_input_pipe(void);

#endif
