/* The files that the command itself reads and writes. Errors are libuv's codes. */
#ifndef CLI_FILES_H
#define CLI_FILES_H

#include "common/call.h"
#include "common/memory.h"

/* The file that an option names, where "-" is standard output. */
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

/* True for anything of that name, a broken link too. */
bool cli_file_exists(const char *path);

/* The absolute path without links, which the caller frees; null if it leads nowhere. */
char *cli_real_path(const char *path);

/* Appends a regular file of at most `limit` bytes to a stream. */
int cli_file_read(const char *path, size_t limit, cli_stream *out);

/* Makes a new file, and the folders above it. UV_EEXIST if it is there. */
int cli_file_create(const char *path, const char *bytes, size_t length);

#endif
