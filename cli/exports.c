#include "exports.h"

#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "common/files.h"
#include "common/project.h"
#include "export/export.h"

int cli_export_project(cli_call *call, const char *folder, cli_export_fn *function,
                       cli_writer *out) {
    dc_world_desc desc = cli_project_definitions(call, folder);
    desc.no_plugins = true; /* a plugin may be waiting for this very header */
    dc_world *world = NULL;
    const int status = cli_project_load(call, desc, &world);
    if (status != CLI_FINE) {
        return status;
    }
    char *bytes = NULL;
    size_t length = 0;
    FILE *memory = open_memstream(&bytes, &length);
    if (!memory || function(world, memory) != 0 || fclose(memory) != 0) {
        cli_out_of_memory();
    }
    cli_write_bytes(out, bytes, length);
    free(bytes);
    dc_world_destroy(world);
    return CLI_FINE;
}

static int run_export(cli_call *call) {
    static const char *const names[] = {"header", "editor-schema"};
    static cli_export_fn *const functions[] = {cli_export_header, cli_export_editor_schema};
    size_t kind = 0;
    while (kind < CLI_COUNT(names) && strcmp(names[kind], call->arguments[0]) != 0) {
        kind++;
    }
    if (kind == CLI_COUNT(names)) {
        return cli_call_unknown(call, "export", call->arguments[0], names, CLI_COUNT(names));
    }
    cli_writer text = {0};
    int status = cli_export_project(call, cli_call_folder(call, 1), functions[kind], &text);
    if (status == CLI_FINE) {
        const char *path = cli_call_option(call, "--output");
        cli_output output;
        cli_writer *out = cli_output_open(&output, call, path ? path : "-", CLI_SYNTAX_NONE);
        cli_write_bytes(out, text.data, text.length);
        status = cli_output_close(&output, call);
    }
    cli_writer_free(&text);
    return status;
}

const cli_command cli_export_command = {
    .name = "export",
    .usage = "header|editor-schema [DIR]",
    .summary = "Write the components as C, or a JSON Schema for editors",
    .details = "\n"
               "  header           structs, enums and layout checks, for C and C++\n"
               "  editor-schema    lets an editor complete and check this project's prefabs\n",
    .least_arguments = 1,
    .most_arguments = 2,
    .options = {{"--output", "FILE", "write here; a project with errors leaves it alone"}},
    .run = run_export};
