/* Files and paths, for the command itself. Errors are libuv's codes. */
#ifndef CLI_FILES_H
#define CLI_FILES_H

#include <uv.h>

#include "common/memory.h"
#include "common/stream.h"

/* Returns the file or an error. */
int cli_file_open(const char *path, int flags);
int cli_file_close(int file);

/* Follows links. */
int cli_file_stat(const char *path, uv_stat_t *out);

/* True for anything of that name, a broken link too. */
bool cli_file_exists(const char *path);

/* The absolute path without links and with "/", which the caller frees; null if it leads nowhere.
 */
char *cli_real_path(const char *path);

/* On Windows, turns each "\" into "/". Returns the path, which may be null. */
char *cli_path_with_slashes(char *path);

/* How much of a path on Windows is "C:" or "//server/share". Zero elsewhere. */
size_t cli_path_drive_length(const char *path);

bool cli_path_is_absolute(const char *path);

/* Appends a regular file of at most `limit` bytes to a stream. */
int cli_file_read(const char *path, size_t limit, cli_stream *out);

/* The rest of a path that lies in a folder: "" for the folder itself, null if it is elsewhere. */
const char *cli_path_below(const char *folder, const char *path);

/* Makes the folders above a file. One that cannot be made shows when the file cannot. */
void cli_folders_make(const char *path);

#endif
