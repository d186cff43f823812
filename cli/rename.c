/* `diecast rename`: a new name at a definition and at every use. */
#include <string.h>

#include "commands.h"
#include "common/edits.h"
#include "common/project.h"
#include "common/workspace.h"

/* In the order of dc__symbol_kind, from DC__SYMBOL_PREFAB on. */
static const char *const KINDS[] = {"prefab", "component", "field", "child", "constant"};

/* "Health.limit" for "Health.max" means "limit", and likewise for a child's path. */
static const char *new_name(const cli_call *call, dc__symbol_kind kind) {
    const char *old = call->arguments[1];
    const char *name = call->arguments[2];
    const bool has_steps = kind == DC__SYMBOL_FIELD || kind == DC__SYMBOL_CHILD;
    const char *last = has_steps ? strrchr(old, kind == DC__SYMBOL_FIELD ? '.' : '/') : NULL;
    const size_t length = last ? (size_t)(last - old) + 1 : 0;
    return strncmp(old, name, length) == 0 ? name + length : name;
}

static int rename_in(cli_call *call, const cli_editing *editing, dc__symbol_kind kind) {
    dc__workspace *workspace = NULL;
    cli_require(dc__workspace_open_edit(editing->edit, &workspace));
    dc__symbol symbol;
    dc_status renamed = dc__workspace_find(workspace, kind, call->arguments[1], &symbol);
    if (renamed == DC_OK) {
        renamed = dc__workspace_rename(workspace, editing->edit, symbol, new_name(call, kind));
    }
    if (renamed != DC_OK) {
        cli_editing_write_errors(call, editing);
    }
    const int status = renamed == DC_OK ? cli_edit_finish(call, editing->edit)
                                        : cli_workspace_fail(call, workspace, renamed);
    dc__workspace_close(workspace);
    return status;
}

static int run(cli_call *call) {
    size_t kind = 0;
    while (kind < CLI_COUNT(KINDS) && strcmp(KINDS[kind], call->arguments[0]) != 0) {
        kind++;
    }
    if (kind == CLI_COUNT(KINDS)) {
        return cli_call_unknown(call, "kind", call->arguments[0], KINDS, CLI_COUNT(KINDS));
    }
    cli_editing editing;
    int status = cli_editing_open(call, cli_call_folder(call, 3), &editing);
    if (status == CLI_FINE) {
        status = rename_in(call, &editing, (dc__symbol_kind)(DC__SYMBOL_PREFAB + kind));
    }
    cli_editing_close(&editing);
    return status;
}

const cli_command cli_rename_command = {
    .name = "rename",
    .usage = "KIND OLD NEW [DIR]",
    .summary = "Rename something at its definition and at every use",
    .details = "KIND is prefab, component, field, child or constant. The old name is kept in\n"
               "\"was\" or \"x-was\", so that saves, live entities and code follow.\n"
               "\n"
               "  diecast rename prefab Orc Brute\n"
               "  diecast rename field Health.max limit\n"
               "  diecast rename child Tank/Turret Gun\n",
    .least_arguments = 3,
    .most_arguments = 4,
    .options = {CLI_DRY_RUN_OPTION, CLI_NO_PLUGINS_OPTION, CLI_PROJECT_OPTIONS},
    .run = run};
