/* `diecast validate`: loads a project, and prints its problems in one of four formats. */
#include <string.h>

#include "commands.h"
#include "common/console.h"
#include "common/diagnostics.h"
#include "common/edits.h"
#include "common/github.h"
#include "common/json.h"
#include "common/project.h"
#include "common/workspace.h"
#include "diecast/prefab.h"
#include "diecast/scenario.h"
#include "diecast/schema.h"
#include "shared/reports.h"

static void write_totals(cli_stream *out, const dc_world *world) {
    uint64_t prefabs = 0;
    uint64_t components = 0;
    for (dc_prefab prefab = {0}; (prefab = dc_prefab_next(world, prefab)).id;) {
        prefabs++;
    }
    for (dc_component component = {0}; (component = dc_component_next(world, component)).id;) {
        components++;
    }
    cli_write(out, " in ");
    cli_write_count(out, prefabs, "prefab", "prefabs");
    cli_write(out, " and ");
    cli_write_count(out, components, "component", "components");
}

static void write_summary(cli_stream *out, const dc_world *world, const cli_findings *findings,
                          bool ok) {
    const bool loaded = dc_report_summary(findings->report)->ok && findings->count == 0;
    cli_write_styled(out, ok ? CLI_GREEN : CLI_RED, ok ? "Valid: " : "Invalid: ");
    cli_diagnostics_write_count(out, findings);
    if (loaded) {
        write_totals(out, world);
    }
    cli_write(out, loaded && !ok ? " (--strict fails on warnings)\n" : "\n");
}

static int write_result(cli_call *call, const dc_world *world, const cli_findings *findings) {
    const dc_summary *summary = dc_report_summary(findings->report);
    const bool ok = summary->ok && findings->count == 0 &&
                    !(cli_call_option(call, "--strict") && summary->warnings > 0);
    const char *format = cli_call_option(call, "--format");
    cli_stream *out = &call->out;
    if (!format || strcmp(format, "text") == 0) {
        cli_diagnostics_write(out, findings, SIZE_MAX);
        write_summary(out, world, findings, ok);
    } else if (strcmp(format, "github") == 0) {
        cli_github_write_annotations(out, findings, cli_call_folder(call, 0));
        write_summary(out, world, findings, ok);
    } else if (strcmp(format, "sarif") == 0) {
        cli_github_write_sarif(call, findings, cli_call_folder(call, 0));
    } else {
        cJSON *result = cJSON_CreateObject();
        dc__put_bool(result, "ok", ok);
        cJSON *list = dc__put_array(result, "diagnostics");
        cli_selection all = cli_selection_of(findings, SIZE_MAX);
        for (const dc_diagnostic *each = NULL; (each = cli_selection_next(&all));) {
            dc__put_diagnostic(list, each);
        }
        cli_json_send(out, result);
    }
    return ok ? CLI_FINE : CLI_PROBLEM;
}

static bool checks_scenarios(const char *folder) {
    dc_json_document *manifest = cli_project_read_manifest(folder);
    const double format = dc_json_number(dc_json_find(dc_json_root(manifest), "format"));
    dc_json_free(manifest);
    return format == 2;
}

static void add_problems(void *findings, const dc_scenario_result *result) {
    for (size_t i = 0; result->diagnostics[i]; i++) {
        cli_findings_add(findings, result->diagnostics[i]);
    }
}

static int check(cli_call *call) {
    const char *folder = cli_call_folder(call, 0);
    dc_world *world = cli_project_create(call, cli_project_definitions(call, folder));
    if (!world) {
        return CLI_PROBLEM;
    }
    dc_report *report = NULL;
    const dc_status loaded = dc_world_reload(world, NULL, &report);
    int status = cli_project_check_found(call, folder, loaded, report);
    if (status == CLI_FINE) {
        cli_findings findings = {report};
        if (checks_scenarios(folder)) {
            const dc_scenarios_desc desc = {sizeof desc, .result = add_problems, .user = &findings};
            const dc_status checked = dc_scenarios_check(world, &desc);
            cli_require(checked == DC_OUT_OF_MEMORY ? checked : DC_OK);
        }
        status = write_result(call, world, &findings);
        cli_findings_free(&findings);
    }
    dc_report_free(report);
    dc_world_destroy(world);
    return status;
}

static int fix(cli_call *call) {
    cli_editing editing;
    dc__workspace *workspace = NULL;
    int status = cli_editing_open(call, cli_call_folder(call, 0), &editing);
    if (status == CLI_FINE) {
        cli_require(dc__workspace_open_edit(editing.edit, &workspace));
        const dc_status fixed = dc__workspace_fix(workspace, editing.edit);
        status = fixed == DC_OK ? cli_edit_finish(call, editing.edit)
                                : cli_workspace_fail(call, workspace, fixed);
    }
    dc__workspace_close(workspace);
    cli_editing_close(&editing);
    return status;
}

/* The edits go to standard error if standard output is for a program. */
static int fix_aside(cli_call *call) {
    const char *format = cli_call_option(call, "--format");
    const cli_stream out = call->out;
    if (!format || strcmp(format, "text") == 0) {
        return fix(call);
    }
    call->out = cli_stream_to(CLI_STANDARD_ERROR);
    const int status = fix(call);
    cli_stream_flush(&call->out);
    cli_stream_free(&call->out);
    call->out = out;
    return status;
}

static int validate(cli_call *call) {
    if (!cli_call_option(call, "--fix")) {
        return cli_call_option(call, "--dry-run") ? cli_call_wrong(call, "--dry-run needs --fix")
                                                  : check(call);
    }
    const int fixed = fix_aside(call);
    const int checked = fixed == CLI_WRONG_CALL ? fixed : check(call);
    return fixed == CLI_FINE ? checked : fixed;
}

const cli_command cli_validate_command = {
    .name = "validate",
    .usage = "[DIR]",
    .summary = "Check a project without running it",
    .details = "It reports every problem in one pass, and exits with 1 if there is an error.\n"
               "In a project of format 2 it checks the scenarios too; \"diecast test\" runs them.\n"
               "\n"
               "  diecast validate --strict --format github    annotate a pull request\n",
    .most_arguments = 1,
    .options = {{"--format", "text|json|github|sarif", "how to print the problems (default: text)"},
                {"--strict", NULL, "fail on warnings too"},
                {"--fix", NULL, "first put today's names in place of earlier ones"},
                CLI_DRY_RUN_OPTION,
                {"--no-plugins", NULL, "load no code, and skip the systems that are unknown"},
                CLI_PROJECT_OPTIONS},
    .run = validate};
