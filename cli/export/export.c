#include "export/export.h"

#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "common/memory.h"
#include "common/output.h"
#include "common/project.h"
#include "export/identifier.h"

static int load_without_code(cli_call *call, const char *folder, dc_world **world) {
    dc_world_desc desc = cli_project_definitions(call, folder);
    desc.no_plugins = true; /* a plugin may be waiting for this very header */
    return cli_project_load(call, desc, world);
}

static int export_header(cli_call *call, char **text) {
    const char *prefix = cli_call_option(call, "--prefix");
    const cli_header_names names = {prefix ? prefix : "", cli_call_option(call, "--namespace")};
    char *sample = cli_format("%sName", names.prefix);
    const bool is_plain = cli_identifier_is_plain(sample);
    free(sample);
    if (!is_plain) {
        return cli_call_wrong(call, "--prefix \"%s\" cannot start a name of your own in C", prefix);
    }
    if (names.space && !cli_identifier_is_plain(names.space)) {
        return cli_call_wrong(call, "--namespace \"%s\" cannot be a name of your own in C++",
                              names.space);
    }
    dc_world *world = NULL;
    const int status = load_without_code(call, cli_call_folder(call, 1), &world);
    *text = status == CLI_FINE ? cli_export_header(world, names) : NULL;
    dc_world_destroy(world);
    return status;
}

int cli_export_project(cli_call *call, const char *folder, cli_export_fn *function, char **text) {
    dc_world *world = NULL;
    const int status = load_without_code(call, folder, &world);
    *text = status == CLI_FINE ? function(world) : NULL;
    dc_world_destroy(world);
    return status;
}

static int run_export(cli_call *call) {
    static const char *const names[] = {"header", "editor-schema", "lua-types"};
    static cli_export_fn *const functions[] = {NULL, cli_export_editor_schema,
                                               cli_export_lua_types};
    size_t kind = 0;
    while (kind < CLI_COUNT(names) && strcmp(names[kind], call->arguments[0]) != 0) {
        kind++;
    }
    if (kind == CLI_COUNT(names)) {
        return cli_call_unknown(call, "export", call->arguments[0], names, CLI_COUNT(names));
    }
    if (functions[kind] &&
        (cli_call_option(call, "--prefix") || cli_call_option(call, "--namespace"))) {
        return cli_call_wrong(call, "--prefix and --namespace are for the header");
    }
    char *text = NULL;
    int status = functions[kind]
                     ? cli_export_project(call, cli_call_folder(call, 1), functions[kind], &text)
                     : export_header(call, &text);
    if (status == CLI_FINE) {
        const char *path = cli_call_option(call, "--output");
        cli_output output;
        cli_stream *out = cli_output_open(&output, call, path ? path : "-", CLI_SYNTAX_NONE);
        cli_write_raw(out, text);
        status = cli_output_close(&output, call);
    }
    free(text);
    return status;
}

const cli_command cli_export_command = {
    .name = "export",
    .usage = "header|editor-schema|lua-types [DIR]",
    .summary = "Write the components as C, or describe them to editors",
    .details = "\n"
               "  header           structs, enums and layout checks, for C and C++\n"
               "  editor-schema    lets an editor complete and check this project's prefabs\n"
               "  lua-types        likewise its Lua, with the Lua language server\n",
    .least_arguments = 1,
    .most_arguments = 2,
    .options = {{"--output", "FILE", "write here; a project with errors leaves it alone"},
                {"--prefix", "TEXT", "put this before the name of each of the header's types"},
                {"--namespace", "NAME", "put them in this namespace, in C++"},
                CLI_PROJECT_OPTIONS},
    .run = run_export};
