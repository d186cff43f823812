/* Where a project lies in its repository, since CI names files from the repository's root. */
#ifndef CLI_REPOSITORY_H
#define CLI_REPOSITORY_H

typedef struct cli_repository {
    char *root;    /* absolute */
    char *project; /* absolute; the root, or below it */
    char *file;    /* the latest that was asked for, */
    char *path;    /* and its answer */
} cli_repository;

/* The nearest folder at or above `folder` that has a .git, or null. The caller frees it. */
char *cli_repository_root(const char *folder);

/* The root is the first of these that holds the project: the working folder's repository, the
 * project's own, GitHub's workspace, the working folder, and the project. */
cli_repository cli_repository_open(const char *project);

/* A project's file, named from the root and without links. It lasts until the next call. */
const char *cli_repository_path(cli_repository *repository, const char *file);

void cli_repository_close(cli_repository *repository);

#endif
