/* The file that an option names. A regular one is replaced whole or not at all; "-" is standard
 * output, and a device or a pipe is written to as it is. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "common/call.h"

typedef struct cli_output {
    cli_stream *stream;
    cli_stream file;
    const char *path;
} cli_output;

/* If the file cannot be made, what is written is dropped, and cli_output_close says why. */
cli_stream *cli_output_open(cli_output *output, cli_call *call, const char *path,
                            cli_syntax syntax);

/* CLI_FINE, or CLI_PROBLEM with a message. */
int cli_output_close(cli_output *output, cli_call *call);

/* Says before a long job whether its output could be opened, and changes nothing. A null path is
 * fine. Returns as cli_output_close does. */
int cli_output_check(cli_call *call, const char *path);

/* Why no regular file could be put at a path, or null. */
const char *cli_output_obstacle(const char *path);

#endif
