#include "common/repository.h"

#include <stdlib.h>
#include <string.h>

#include "common/files.h"

char *cli_repository_root(const char *folder) {
    char *root = cli_real_path(folder);
    for (char *end = root ? root + strlen(root) : NULL; end; end = strrchr(root, '/')) {
        *end = '\0';
        char *marker = cli_format("%s/.git", root);
        const bool is_root = *root && cli_file_exists(marker);
        free(marker);
        if (is_root) {
            return root;
        }
    }
    free(root);
    return NULL;
}

cli_repository cli_repository_open(const char *project) {
    const char *workspace = getenv("GITHUB_WORKSPACE");
    char *real = cli_real_path(project);
    cli_repository repository = {.project = real ? real : cli_copy(project)};
    char *roots[] = {cli_repository_root("."), cli_repository_root(project),
                     workspace ? cli_real_path(workspace) : NULL, cli_real_path("."),
                     cli_copy(repository.project)};
    for (size_t i = 0; i < CLI_COUNT(roots); i++) {
        if (!repository.root && roots[i] && cli_path_below(roots[i], repository.project)) {
            repository.root = roots[i];
        } else {
            free(roots[i]);
        }
    }
    return repository;
}

/* A file that is missing, or that a link takes out of the repository, keeps the name it has. */
const char *cli_repository_path(cli_repository *repository, const char *file) {
    if (repository->file && strcmp(repository->file, file) == 0) {
        return repository->path;
    }
    char *named = cli_path_is_absolute(file) ? cli_copy(file)
                                             : cli_format("%s/%s", repository->project, file);
    char *real = cli_real_path(named);
    const char *path = real ? cli_path_below(repository->root, real) : NULL;
    path = path ? path : cli_path_below(repository->root, named);
    free(repository->file);
    free(repository->path);
    repository->file = cli_copy(file);
    repository->path = cli_copy(path && *path ? path : file);
    free(real);
    free(named);
    return repository->path;
}

void cli_repository_close(cli_repository *repository) {
    free(repository->root);
    free(repository->project);
    free(repository->file);
    free(repository->path);
}
