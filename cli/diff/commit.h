/* A project as a commit holds it: the disk, with the commit in place of the work tree. Links and
 * submodules are followed, and what lies outside the repository is read as it is now. Nothing is
 * checked out. */
#ifndef CLI_COMMIT_H
#define CLI_COMMIT_H

#include "common/call.h"
#include "diecast/world.h"

typedef struct cli_commit cli_commit;

/* `folder` is the project's, anywhere in a work tree. Returns an exit status; `*commit` is null
 * unless that is CLI_FINE. */
int cli_commit_open(cli_call *call, const char *folder, const char *revision, cli_commit **commit);

/* Makes a world read its project from the commit. */
void cli_commit_serve(cli_commit *commit, dc_world_desc *desc);

/* Why something that seemed missing may not be; or null. */
const char *cli_commit_problem(const cli_commit *commit);

/* An absolute path in the project's folder as seen from there, or else a copy. The caller frees it.
 */
char *cli_commit_relative(const cli_commit *commit, const char *path);

/* Null is allowed. */
void cli_commit_close(cli_commit *commit);

#endif
