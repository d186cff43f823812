/* Which project a file belongs to. */
#ifndef CLI_LSP_HOME_H
#define CLI_LSP_HOME_H

#include "common/memory.h"

/* The caller frees both. They are null if the file is in no project. */
typedef struct lsp_home {
    char *folder;
    char *file; /* as the project's diagnostics name it */
} lsp_home;

/* Looks above the file, beside the nearest folder that looks like a project, and in and just below
 * the `known` folders. A project that lists the file's mod comes first, then one that lists its
 * folder, and then the nearest. */
lsp_home lsp_home_find(const char *path, const cli_strings *known);

#endif
