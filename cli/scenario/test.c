/* `diecast test`: finds the scenarios, and restarts one world for each. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <uv.h>

#include "commands.h"
#include "common/files.h"
#include "common/json.h"
#include "common/output.h"
#include "common/project.h"
#include "scenario/scenario.h"

enum {
    LARGEST_FILE = 256 << 20
};

static void parse(cli_scenario *scenario, const cli_stream *bytes) {
    const dc_json_desc desc = {.size = sizeof desc,
                               .bytes = cli_stream_text(bytes),
                               .length = bytes->length,
                               .file = scenario->file};
    dc_report *report = NULL;
    const dc_status status = dc_json_parse(&desc, &scenario->document, &report);
    cli_require(report ? DC_OK : status);
    for (size_t i = 0; dc_report_diagnostic(report, i); i++) {
        cli_scenario_report(scenario, dc_report_diagnostic(report, i));
    }
    dc_report_free(report);
}

static void read_scenario(cli_scenario *scenario, const char *folder) {
    char *path = cli_format("%s/%s", folder, scenario->file);
    cli_stream bytes = {0};
    const int error = cli_file_read(path, LARGEST_FILE, &bytes);
    if (error) {
        cli_scenario_error(scenario, error == UV_EFBIG ? DC_LIMIT_EXCEEDED : DC_UNREADABLE_FILE,
                           NULL, false, "cannot read the file: %s", uv_strerror(error));
    } else {
        parse(scenario, &bytes);
    }
    if (scenario->document) {
        cli_scenario_check(scenario);
    }
    cli_stream_free(&bytes);
    free(path);
}

/* The project is known to be sound, so an error without a place is about the scenario's scene. */
static void report_load(cli_scenario *scenario, const dc_report *report) {
    const dc_json *scene = dc_json_find(dc_json_root(scenario->document), "scene");
    const dc_diagnostic *diagnostic = NULL;
    for (size_t i = 0; (diagnostic = dc_report_diagnostic(report, i)); i++) {
        if (diagnostic->severity == DC_SEVERITY_ERROR && diagnostic->location.file) {
            cli_scenario_report(scenario, diagnostic);
        } else if (diagnostic->severity == DC_SEVERITY_ERROR) {
            cli_scenario_error(scenario, diagnostic->code, scene, false, "%s", diagnostic->message);
        }
    }
}

static void play(cli_scenario *scenario) {
    const dc_json *root = dc_json_root(scenario->document);
    uint64_t seed = 0;
    const dc_restart_desc desc = {.size = sizeof desc,
                                  .scene = dc__member_text(root, "scene"),
                                  .seed = dc_json_uint64(dc_json_find(root, "seed"), &seed) ? &seed
                                                                                            : NULL};
    dc_report *report = NULL;
    const dc_status status = dc_world_restart(scenario->world, &desc, &report);
    if (status == DC_OK) {
        cli_scenario_run(scenario);
    } else if (report) {
        report_load(scenario, report);
    }
    if (status != DC_OK && scenario->errors == 0) {
        cli_scenario_error(scenario, status, NULL, false, "the project cannot be loaded");
    }
    dc_report_free(report);
}

/* Standard output, unless the XML goes there. */
static cli_stream *results_of(cli_call *call) {
    const char *junit = cli_call_option(call, "--junit");
    return junit && strcmp(junit, "-") == 0 ? &call->err : &call->out;
}

static void run_scenario(cli_call *call, cli_scenario *scenario) {
    const uint64_t start = uv_hrtime();
    cli_stream *out = results_of(call);
    cli_stream details = {.colour = out->colour};
    scenario->out = &details;
    read_scenario(scenario, cli_call_folder(call, 0));
    if (scenario->errors == 0) {
        play(scenario);
    }
    scenario->seconds = (double)(uv_hrtime() - start) / 1e9;
    scenario->out = NULL;

    const char *description = dc__member_text(dc_json_root(scenario->document), "description");
    const bool failed = scenario->first_problem != NULL;
    cli_write_styled(out, failed ? CLI_RED : CLI_GREEN, failed ? "FAIL" : "pass");
    cli_write(out, " %s", scenario->file);
    if (description) {
        cli_write_styled(out, CLI_DIM, "  %s", description);
    }
    cli_write(out, "\n");
    cli_write_raw(out, cli_stream_text(&details));
    cli_stream_flush(out);
    cli_stream_free(&details);
    dc_json_free(scenario->document);
}

static int write_junit(cli_call *call, const cli_scenario *scenarios, size_t count) {
    const char *path = cli_call_option(call, "--junit");
    if (!path) {
        return CLI_FINE;
    }
    cli_output output;
    cli_scenarios_write_junit(cli_output_open(&output, call, path, CLI_SYNTAX_XML), scenarios,
                              count);
    return cli_output_close(&output, call);
}

static int run_scenarios(cli_call *call, dc_world *world, const cli_strings *files,
                         cli_repository *repository) {
    const char *only = cli_call_option(call, "--only");
    cli_scenario *scenarios = cli_allocate(files->count, sizeof(cli_scenario));
    size_t count = 0;
    size_t failed = 0;
    for (size_t i = 0; i < files->count; i++) {
        if (!only || strstr(files->items[i], only)) {
            scenarios[count] = (cli_scenario){files->items[i], repository, .world = world};
            run_scenario(call, &scenarios[count]);
            failed += scenarios[count++].first_problem != NULL;
        }
    }
    if (count > 0) {
        cli_write_styled(results_of(call), failed ? CLI_RED : CLI_GREEN, "%zu passed, %zu failed",
                         count - failed, failed);
        cli_write(results_of(call), "\n");
    } else if (!only) {
        cli_write(results_of(call),
                  "No scenarios: they are JSON files in the project's scenarios/.\n");
    }
    const int written = write_junit(call, scenarios, count);
    for (size_t i = 0; i < count; i++) {
        cli_stream_free(&scenarios[i].problems);
        free(scenarios[i].first_problem);
    }
    free(scenarios);
    if (count == 0 && only) {
        return cli_call_wrong(call, "no scenario has \"%s\" in its path", only);
    }
    return failed > 0 ? CLI_PROBLEM : written;
}

static void add_file(void *files, const char *path, bool is_folder) {
    (void)is_folder;
    /* A folder of the manifest's `lua` may hold the scenarios. */
    if (strcasecmp(strrchr(path, '.'), ".lua") != 0) {
        cli_strings_take(files, cli_copy(path));
    }
}

void cli_scenarios_validate(dc_world *world, const char *folder, cli_findings *findings) {
    cli_strings files = {0};
    const dc_status listed = dc_world_list_files(world, "scenarios", add_file, &files);
    if (listed != DC_OK) {
        cli_findings_add(findings,
                         &(dc_diagnostic){DC_SEVERITY_ERROR, listed, dc_world_error(world)});
    }
    for (size_t i = 0; i < files.count; i++) {
        cli_scenario scenario = {files.items[i], .world = world, .findings = findings};
        read_scenario(&scenario, folder);
        if (scenario.errors == 0 && dc_report_summary(findings->report)->ok) {
            cli_scenario_check_names(&scenario);
        }
        dc_json_free(scenario.document);
    }
    cli_strings_free(&files);
}

static int test_project(cli_call *call, cli_repository *repository) {
    const char *folder = cli_call_folder(call, 0);
    dc_world *world = NULL;
    int status = cli_project_load(
        call, (dc_world_desc){.project = folder, .definitions_only = true}, &world);
    if (status == CLI_PROBLEM) {
        /* An earlier run's results must not be taken for this one's. */
        char problem[] = "the project has errors; \"diecast validate\" lists them";
        write_junit(call, &(cli_scenario){".", repository, .first_problem = problem, .errors = 1},
                    1);
    }
    if (status != CLI_FINE) {
        return status;
    }
    cli_strings files = {0};
    if (dc_world_list_files(world, "scenarios", add_file, &files) != DC_OK) {
        status = cli_call_fail(call, "cannot list the scenarios: %s", dc_world_error(world));
    }
    if (status == CLI_FINE) {
        status = run_scenarios(call, world, &files, repository);
    }
    dc_world_destroy(world);
    cli_strings_free(&files);
    return status;
}

static int test(cli_call *call) {
    int status = cli_output_check(call, cli_call_option(call, "--junit"));
    if (status == CLI_FINE) {
        cli_repository repository = cli_repository_open(cli_call_folder(call, 0));
        status = test_project(call, &repository);
        cli_repository_close(&repository);
    }
    return status;
}

const cli_command cli_test_command = {
    .name = "test",
    .usage = "[DIR]",
    .summary = "Run the project's scenarios",
    .details = "Each file in scenarios/ gets a new world, and says what to do and to expect:\n"
               "\n"
               "  {\"scene\": \"Level1\", \"steps\": [\n"
               "    {\"set\": \"/Hero\", \"components\": {\"Health\": {\"current\": 50}}},\n"
               "    {\"tick\": 120},\n"
               "    {\"count\": \"Enemy\", \"is\": 0},\n"
               "    {\"expect\": \"/Hero\",\n"
               "     \"components\": {\"Health\": {\"current\": {\"$between\": [1, 50]}}}}]}\n",
    .most_arguments = 1,
    .options = {{"--only", "TEXT", "run the scenarios that have this in their path"},
                {"--junit", "FILE", "also write the results as JUnit XML"},
                CLI_PROJECT_OPTIONS},
    .run = test};
