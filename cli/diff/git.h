/* A project as a commit holds it, read through one `git cat-file`. Nothing is checked out. */
#ifndef CLI_GIT_H
#define CLI_GIT_H

#include "common/call.h"
#include "diecast/world.h"

typedef struct cli_git cli_git;

/* `folder` is the project's, anywhere in a work tree. Returns an exit status; `*git` is null unless
 * that is CLI_FINE. */
int cli_git_open(cli_call *call, const char *folder, const char *revision, cli_git **git);

dc_files cli_git_files(cli_git *git);

/* True if git has stopped answering, so that a file that seemed missing may not be. */
bool cli_git_is_broken(const cli_git *git);

/* Null is allowed. */
void cli_git_close(cli_git *git);

#endif
