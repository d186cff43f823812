/* The GitHub Actions workflow that `diecast init` writes, made to fit a project. */
#ifndef CLI_WORKFLOW_H
#define CLI_WORKFLOW_H

#include <stdbool.h>

/* The caller frees both texts. */
typedef struct cli_workflow {
    char *path; /* below the repository's root, or below the project if there is no repository */
    char *text;
    bool lacks_plugins; /* the project has plugins, and nothing shows how they are built */
} cli_workflow;

/* `folder` is the project's, and exists. */
cli_workflow cli_workflow_for(const char *folder);

#endif
