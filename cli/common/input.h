/* Standard input as it comes, for the commands that serve it between other work. */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct cli_input cli_input;

typedef void cli_input_fn(void *user, const char *bytes, size_t length);

/* Never null. A failure shows at the first wait. */
cli_input *cli_input_open(cli_input_fn *take, void *user);

/* Waits at most so long, and hands over what has come. Returns 0, or libuv's error, which at the
 * end of the input is UV_EOF. */
int cli_input_wait(cli_input *input, uint64_t milliseconds);

void cli_input_close(cli_input *input);

#endif
