/* `diecast init`: writes the starter project, and the settings for editors and CI. */
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "commands.h"
#include "common/files.h"
#include "common/output.h"
#include "common/project.h"
#include "editor/settings.h"
#include "export/export.h"
#include "shared/embedded.h"
#include "workflow.h"

extern const dc__embedded cli_starter_schemas[];
extern const dc__embedded cli_starter_project[];
extern const dc__embedded cli_starter_systems[];
extern const dc__embedded cli_lua_settings[];
extern const dc__embedded cli_editor_schemas[];
extern const dc__embedded cli_neovim_settings[];
extern const dc__embedded dc__scenario_schema[];

/* Where .vscode/settings.json looks for the editor's schemas. */
static const char EDITOR_FOLDER[] = ".diecast/";

/* Is there while the starter project is being written, so that the next `init` finishes it. */
static const char UNFINISHED[] = "unfinished";

/* The caller frees it. */
static char *path_of(const cli_call *call, const char *prefix, const char *name) {
    const char *folder = call->arguments[0];
    const bool has_slash = folder[strlen(folder) - 1] == '/';
    return cli_format("%s%s%s%s", folder, has_slash ? "" : "/", prefix, name);
}

static bool create(cli_call *call, const char *path, const char *bytes, size_t length) {
    cli_output output;
    cli_folders_make(path);
    cli_write_bytes(cli_output_open(&output, call, path, CLI_SYNTAX_NONE), bytes, length);
    return cli_output_close(&output, call) == CLI_FINE;
}

static bool keep_or_create(cli_call *call, const char *path, const char *bytes, size_t length) {
    const bool is_kept = cli_file_exists(path);
    if (!is_kept && !create(call, path, bytes, length)) {
        return false;
    }
    cli_write_styled(&call->out, is_kept ? CLI_YELLOW : CLI_GREEN, is_kept ? "kept " : "wrote");
    cli_write(&call->out, " %s\n", path);
    return true;
}

static bool write_file(cli_call *call, const char *prefix, const dc__embedded *file) {
    char *path = path_of(call, prefix, file->path);
    const bool written = keep_or_create(call, path, file->bytes, file->length);
    free(path);
    return written;
}

static bool write_files(cli_call *call, const char *prefix, const dc__embedded *files) {
    while (files->path && write_file(call, prefix, files)) {
        files++;
    }
    return !files->path;
}

static bool write_export(cli_call *call, cli_export_fn *export, const char *name) {
    char *text = NULL;
    cli_stream_flush(&call->out);
    const bool written = cli_export_project(call, call->arguments[0], export, &text) == CLI_FINE &&
                         write_file(call, EDITOR_FOLDER, &(dc__embedded){name, text, strlen(text)});
    free(text);
    return written;
}

static bool write_editor_settings(cli_call *call) {
    char *text = cli_editor_settings(call->arguments[0]);
    const bool written =
        write_file(call, "", &(dc__embedded){".vscode/settings.json", text, strlen(text)});
    free(text);
    return written && write_files(call, "", cli_neovim_settings);
}

static bool write_lua_settings(cli_call *call) {
    dc_json_document *manifest = cli_project_read_manifest(call->arguments[0]);
    const bool has_lua = dc_json_find(dc_json_root(manifest), "lua") != NULL;
    dc_json_free(manifest);
    return !has_lua || (write_files(call, "", cli_lua_settings) &&
                        write_export(call, cli_export_lua_types, "types.lua"));
}

static bool write_project(cli_call *call, const char *marker) {
    if (!create(call, marker, NULL, 0) || !write_files(call, "", cli_starter_systems) ||
        !write_files(call, "", cli_starter_project) ||
        !write_files(call, "", cli_starter_schemas)) {
        return false;
    }
    uv_fs_t request;
    const int error = uv_fs_unlink(NULL, &request, marker, NULL);
    uv_fs_req_cleanup(&request);
    if (error) {
        cli_call_fail(call, "cannot remove \"%s\": %s", marker, uv_strerror(error));
    }
    return !error;
}

static bool write_workflow(cli_call *call) {
    const cli_workflow workflow = cli_workflow_for(call->arguments[0]);
    const bool is_new = !cli_file_exists(workflow.path);
    const bool written = keep_or_create(call, workflow.path, workflow.text, strlen(workflow.text));
    if (written && is_new && workflow.lacks_plugins) {
        cli_write(&call->out, "      Set BUILD_PLUGINS there to what builds the plugins.\n");
    }
    free(workflow.path);
    free(workflow.text);
    return written;
}

static int init(cli_call *call) {
    if (!*call->arguments[0]) {
        return cli_call_wrong(call, "the folder's name is empty");
    }
    char *marker = path_of(call, EDITOR_FOLDER, UNFINISHED);
    const bool is_new = !cli_project_is_in(call->arguments[0]) || cli_file_exists(marker);
    if (!is_new) {
        cli_write(&call->out, "A project is there already, so it gets only the settings.\n");
    }
    const bool has_project = !is_new || write_project(call, marker);
    free(marker);
    if (!has_project || !write_workflow(call) || !write_editor_settings(call) ||
        !write_files(call, EDITOR_FOLDER, cli_editor_schemas) ||
        !write_files(call, EDITOR_FOLDER, dc__scenario_schema) ||
        !write_export(call, cli_export_editor_schema, "prefab.schema.json") ||
        !write_lua_settings(call)) {
        return CLI_PROBLEM;
    }
    if (is_new) {
        cli_write(&call->out, "\nIn that folder, start \"diecast run --watch\", then edit "
                              "prefabs/Orc.json and save.\n");
    }
    return CLI_FINE;
}

const cli_command cli_init_command = {
    .name = "init",
    .usage = "DIR",
    .summary = "Write a small project that runs",
    .details = "It has a scene, a Lua system, a scenario, settings for VS Code and Neovim, and a\n"
               "GitHub Actions workflow. No file is overwritten. A project that exists gets only\n"
               "the last two.\n"
               "Inside a git repository, the workflow goes to the repository's root.\n",
    .least_arguments = 1,
    .most_arguments = 1,
    .run = init};
