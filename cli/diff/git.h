/* A repository's objects, read through one `git cat-file`. */
#ifndef CLI_GIT_H
#define CLI_GIT_H

#include "common/stream.h"
#include "diecast/world.h"

enum {
    CLI_GIT_ID_SIZE = 65 /* SHA-256 in hexadecimal */
};

typedef struct cli_git cli_git;

/* Opens the repository whose work tree holds `folder`, an absolute path without links. Returns
 * libuv's code if git cannot be run. Otherwise `*git` is null if git, which has said why, finds
 * no such repository. GIT_DIR never names a submodule. */
int cli_git_open(const char *folder, bool is_submodule, cli_git **git);

/* The top of the work tree. */
const char *cli_git_root(const cli_git *git);

/* False if there is no such revision, or it has no tree. */
bool cli_git_find_tree(cli_git *git, const char *revision, char id[CLI_GIT_ID_SIZE]);

/* Appends an object's bytes. False if it is not there. */
bool cli_git_read(cli_git *git, const char *id, cli_stream *out);

/* Gives a file as a checkout would, if it is in Git LFS and can be had, and else as it is stored.
 * `path` is from the top of the work tree. False if the object is not there. */
bool cli_git_read_file(cli_git *git, const char *id, const char *path, dc_bytes_fn *bytes,
                       void *sink);

/* Null is allowed. */
void cli_git_close(cli_git *git);

#endif
