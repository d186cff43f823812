/* The files that the command itself reads and writes. Errors are libuv's codes. */
#ifndef CLI_FILES_H
#define CLI_FILES_H

#include "common/call.h"
#include "common/memory.h"

/* The file that an option names, where "-" is standard output. */
typedef struct cli_output {
    cli_writer *writer;
    cli_writer file;
    const char *path;
} cli_output;

/* If the file cannot be made, what is written is dropped, and cli_output_close says why. */
cli_writer *cli_output_open(cli_output *output, cli_call *call, const char *path,
                            cli_syntax syntax);

/* CLI_FINE, or CLI_PROBLEM with a message. */
int cli_output_close(cli_output *output, cli_call *call);

/* True for anything of that name, a broken link too. */
bool cli_file_exists(const char *path);

/* Appends a regular file of at most `limit` bytes to a writer. */
int cli_file_read(const char *path, size_t limit, cli_writer *out);

/* Makes a new file, and the folders above it. UV_EEXIST if it is there. */
int cli_file_create(const char *path, const char *bytes, size_t length);

/* Adds the JSON files below `root`/`folder`, sorted and relative to `root`, found as the library
 * finds prefabs. */
int cli_files_find(const char *root, const char *folder, cli_strings *out);

#endif
