#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "commands.h"
#include "common/embedded.h"
#include "common/files.h"
#include "export/export.h"

extern const cli_embedded cli_starter_schemas[];
extern const cli_embedded cli_starter_project[];
extern const cli_embedded cli_starter_settings[];
extern const cli_embedded cli_editor_schemas[];

/* Where .vscode/settings.json looks for the editor's schemas. */
static const char EDITOR_FOLDER[] = ".diecast/";

static bool write_file(cli_call *call, const char *prefix, const cli_embedded *file) {
    const char *folder = call->arguments[0];
    const bool has_slash = folder[strlen(folder) - 1] == '/';
    char *path = cli_format("%s%s%s%s", folder, has_slash ? "" : "/", prefix, file->path);
    const int error = cli_file_create(path, file->bytes, file->length);
    if (error && error != UV_EEXIST) {
        cli_call_fail(call, "cannot write \"%s\": %s", path, uv_strerror(error));
    } else {
        cli_write_styled(&call->out, error ? CLI_YELLOW : CLI_GREEN, error ? "kept " : "wrote");
        cli_write(&call->out, " %s\n", path);
    }
    free(path);
    return !error || error == UV_EEXIST;
}

static bool write_files(cli_call *call, const char *prefix, const cli_embedded *files) {
    while (files->path && write_file(call, prefix, files)) {
        files++;
    }
    return !files->path;
}

static bool write_prefab_schema(cli_call *call) {
    char *text = NULL;
    cli_writer_flush(&call->out);
    const bool written =
        cli_export_project(call, call->arguments[0], cli_export_editor_schema, &text) == CLI_FINE &&
        write_file(call, EDITOR_FOLDER, &(cli_embedded){"prefab.schema.json", text, strlen(text)});
    free(text);
    return written;
}

static bool is_project(const char *folder) {
    static const char *const signs[] = {"manifest.json", "schemas", "prefabs"};
    bool found = false;
    for (size_t i = 0; i < CLI_COUNT(signs); i++) {
        char *path = cli_format("%s/%s", folder, signs[i]);
        found = found || cli_file_exists(path);
        free(path);
    }
    return found;
}

static int init(cli_call *call) {
    if (!*call->arguments[0]) {
        return cli_call_wrong(call, "the folder's name is empty");
    }
    const bool is_new = !is_project(call->arguments[0]);
    if (!is_new) {
        cli_write(&call->out, "A project is there already, so it gets only the settings.\n");
    }
    const bool has_project = !is_new || (write_files(call, "", cli_starter_project) &&
                                         write_files(call, "", cli_starter_schemas));
    if (!has_project || !write_files(call, "", cli_starter_settings) ||
        !write_files(call, EDITOR_FOLDER, cli_editor_schemas) || !write_prefab_schema(call)) {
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
    .details = "It has a scene, a scenario, VS Code settings and a GitHub Actions workflow.\n"
               "No file is overwritten. A project that exists gets only the last two.\n",
    .least_arguments = 1,
    .most_arguments = 1,
    .run = init};
