#include "common/project.h"

#include "common/diagnostics.h"
#include "common/files.h"

dc_world_desc cli_project_definitions(const cli_call *call, const char *folder) {
    return (dc_world_desc){.project = folder,
                           .threads = 1,
                           .definitions_only = true,
                           .no_plugins = cli_call_option(call, "--no-plugins") != NULL};
}

static void log_diagnostic(void *user, const dc_diagnostic *diagnostic) {
    cli_diagnostic_write(user, diagnostic, NULL);
}

dc_world *cli_project_create(cli_call *call, dc_world_desc desc) {
    desc.size = sizeof desc;
    if (!desc.log) {
        desc.log = log_diagnostic;
        desc.log_user = &call->err;
    }
    dc_world *world = NULL;
    const dc_status status = dc_world_create(&desc, &world);
    if (status != DC_OK) {
        cli_call_fail(call, "cannot make a world [%s]", dc_status_name(status));
        return NULL;
    }
    return world;
}

int cli_project_check_found(cli_call *call, const char *folder, dc_status status,
                            const dc_report *report) {
    if (status == DC_NO_PROJECT) {
        cli_call_fail(call, "no project in \"%s\": %s", folder,
                      cli_file_exists(folder) ? "it has no manifest.json, schemas/ or prefabs/"
                                              : "there is no such folder");
        cli_write(&call->err, "\"diecast init DIR\" makes one.\n");
        return CLI_WRONG_CALL;
    }
    if (!report) {
        return cli_call_fail(call, "cannot load \"%s\" [%s]", folder, dc_status_name(status));
    }
    return CLI_FINE;
}

int cli_project_judge(cli_call *call, const char *folder, dc_status status,
                      const dc_report *report) {
    const int found = cli_project_check_found(call, folder, status, report);
    if (found != CLI_FINE) {
        return found;
    }
    cli_diagnostics_write(&call->err, report, SIZE_MAX);
    if (status == DC_OK) {
        return CLI_FINE;
    }
    cli_diagnostics_write_count(&call->err, report);
    cli_write(&call->err, "\n");
    return CLI_PROBLEM;
}

int cli_project_load(cli_call *call, dc_world_desc desc, dc_world **world) {
    *world = cli_project_create(call, desc);
    if (!*world) {
        return CLI_PROBLEM;
    }
    dc_report *report = NULL;
    const dc_status status = dc_world_reload(*world, NULL, &report);
    const int result = cli_project_judge(call, desc.project, status, report);
    dc_report_free(report);
    if (result != CLI_FINE) {
        dc_world_destroy(*world);
        *world = NULL;
    }
    return result;
}
