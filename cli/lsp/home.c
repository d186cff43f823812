#include "lsp/home.h"

#include <stdlib.h>
#include <string.h>

#include "common/files.h"
#include "common/project.h"
#include "lsp/paths.h"

enum {
    NEIGHBOUR_LEVELS = 2 /* enough for "../hard" and "../mods/hard" */
};

typedef enum claim {
    NO_CLAIM,
    HOLDS_IT,
    LISTS_ITS_FOLDER,
    LISTS_ITS_MOD
} claim;

typedef struct search {
    const char *path;
    char *real;
    claim best;
    lsp_home home;
} search;

/* Takes over `file`, which is null if there is nothing to the claim. Of equals, the first wins. */
static void consider(search *work, const char *folder, claim strength, char *file) {
    if (!file || strength <= work->best) {
        free(file);
        return;
    }
    free(work->home.folder);
    free(work->home.file);
    work->home = (lsp_home){cli_copy(folder), file};
    work->best = strength;
}

/* The file's name in a project, if it lies in this folder of the manifest's; or null. */
static char *name_within(const search *work, const char *folder, const char *listed) {
    char *real_folder = lsp_path_real(folder);
    char *spelt = lsp_path_join(folder, listed);
    char *reached = lsp_path_join(real_folder, listed);
    char *real = lsp_path_real(reached);
    const char *rest = cli_path_below(spelt, work->path);
    rest = rest ? rest : cli_path_below(real, work->real);
    char *start =
        cli_path_is_absolute(listed) ? lsp_path_between(real_folder, real) : cli_copy(listed);
    char *name = rest ? lsp_path_join(start, rest) : NULL;
    free(start);
    free(real);
    free(reached);
    free(spelt);
    free(real_folder);
    return name;
}

static void consider_listed(search *work, const char *folder, const dc_json *manifest,
                            const char *key, claim strength) {
    const dc_json *listed = dc_json_find(manifest, key);
    if (!listed && strength == LISTS_ITS_FOLDER) {
        consider(work, folder, strength, name_within(work, folder, key));
    }
    for (size_t i = 0; dc_json_string(dc_json_item(listed, i)); i++) {
        consider(work, folder, strength,
                 name_within(work, folder, dc_json_string(dc_json_item(listed, i))));
    }
}

/* Web pages, browser extensions and Unity's packages have a manifest.json too. */
static bool is_foreign(const dc_json *manifest) {
    static const char *const THEIRS[] = {"name", "manifest_version", "dependencies"};
    static const char *const OURS[] = {"format", "scene",   "systems",
                                       "labels", "prefabs", "schemas"};
    bool found = false;
    for (size_t i = 0; i < CLI_COUNT(THEIRS); i++) {
        found = found || dc_json_find(manifest, THEIRS[i]);
    }
    for (size_t i = 0; i < CLI_COUNT(OURS); i++) {
        found = found && !dc_json_find(manifest, OURS[i]);
    }
    return found;
}

static void consider_folder(search *work, const char *folder) {
    dc_json_document *document = cli_project_read_manifest(folder);
    const dc_json *manifest = dc_json_root(document);
    if (manifest) {
        consider_listed(work, folder, manifest, "mods", LISTS_ITS_MOD);
        consider_listed(work, folder, manifest, "prefabs", LISTS_ITS_FOLDER);
        consider_listed(work, folder, manifest, "schemas", LISTS_ITS_FOLDER);
    }
    if (cli_project_is_in(folder) && !is_foreign(manifest)) {
        consider(work, folder, HOLDS_IT, cli_copy(cli_path_below(folder, work->path)));
    }
    dc_json_free(document);
}

static void consider_subfolders(search *work, const char *folder) {
    uv_fs_t request;
    uv_dirent_t entry;
    const bool is_listed = uv_fs_scandir(NULL, &request, folder, 0, NULL) >= 0;
    while (is_listed && uv_fs_scandir_next(&request, &entry) == 0) {
        if (entry.type != UV_DIRENT_FILE && entry.name[0] != '.') {
            char *inner = lsp_path_join(folder, entry.name);
            consider_folder(work, inner);
            free(inner);
        }
    }
    uv_fs_req_cleanup(&request);
}

lsp_home lsp_home_find(const char *path, const cli_strings *known) {
    search work = {path, lsp_path_real(path)};
    cli_strings above = {0};
    size_t nearest = SIZE_MAX;
    for (char *folder = lsp_path_parent(path); folder; folder = lsp_path_parent(folder)) {
        consider_folder(&work, cli_strings_take(&above, folder));
        nearest = nearest == SIZE_MAX && work.best != NO_CLAIM ? above.count : nearest;
    }
    for (size_t i = 0; work.best != LISTS_ITS_MOD && i < known->count; i++) {
        consider_folder(&work, known->items[i]);
        consider_subfolders(&work, known->items[i]);
    }
    for (size_t i = nearest;
         work.best != LISTS_ITS_MOD && i < above.count && i - nearest < NEIGHBOUR_LEVELS; i++) {
        consider_subfolders(&work, above.items[i]);
    }
    cli_strings_free(&above);
    free(work.real);
    return work.home;
}
