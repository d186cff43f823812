/* `diecast test`: has diecast::inspect run the scenarios, and prints what it hears. */
#include <string.h>
#include <uv.h>

#include "commands.h"
#include "common/github.h"
#include "common/output.h"
#include "common/project.h"
#include "shared/reports.h"
#include "test/results.h"

typedef struct test_run {
    cli_call *call;
    const char *folder;
    const char *format;
    cli_stream *out; /* standard output, unless the XML goes there */
    uv_mutex_t log_lock;
    cli_junit junit;
    cJSON *json; /* null unless that is the format */
    cJSON *json_list;
} test_run;

static void log_diagnostic(void *user, const dc_diagnostic *diagnostic) {
    test_run *run = user;
    uv_mutex_lock(&run->log_lock);
    cli_diagnostic_write(&run->call->err, diagnostic, NULL);
    uv_mutex_unlock(&run->log_lock);
}

static dc_world *create(test_run *run, uint32_t threads) {
    return cli_project_create(run->call, (dc_world_desc){.project = run->folder,
                                                         .threads = threads,
                                                         .definitions_only = true,
                                                         .log = log_diagnostic,
                                                         .log_user = run});
}

static dc_status create_another(void *run, dc_world **world) {
    *world = create(run, 1);
    return *world ? DC_OK : DC_OUT_OF_MEMORY;
}

static bool annotates(const test_run *run) {
    return run->format && strcmp(run->format, "github") == 0;
}

static void take_result(void *user, const dc_scenario_result *result) {
    test_run *run = user;
    cli_junit_add(&run->junit, result);
    if (run->json) {
        cli_result_put(run->json_list, result);
        return;
    }
    cli_result_write(run->out, result);
    for (const dc_diagnostic *const *each = result->diagnostics; *each; each++) {
        if (annotates(run)) {
            cli_github_write_annotation(run->out, *each, &run->junit.repository);
        } else {
            cli_diagnostic_write(run->out, *each, NULL);
        }
    }
    cli_stream_flush(run->out);
}

static void write_totals(const test_run *run) {
    const size_t failed = run->junit.failures + run->junit.errors;
    if (run->junit.count == 0) {
        cli_write(run->out, "No scenarios: they are JSON files in the project's scenarios/.\n");
        return;
    }
    cli_write_styled(run->out, failed ? CLI_RED : CLI_GREEN, "%zu passed, %zu failed",
                     run->junit.count - failed, failed);
    cli_write(run->out, "\n");
}

static int run_scenarios(test_run *run, dc_world *world) {
    const dc_scenarios_desc desc = {.size = sizeof desc,
                                    .only = cli_call_option(run->call, "--only"),
                                    .result = take_result,
                                    .create_world = create_another,
                                    .resume = cli_call_option(run->call, "--resume") != NULL,
                                    .user = run};
    const dc_status status = dc_scenarios_run(world, &desc);
    cli_require(status == DC_OUT_OF_MEMORY ? status : DC_OK);
    if (run->junit.count == 0 && desc.only) {
        return cli_call_wrong(run->call, "no scenario has \"%s\" in its path", desc.only);
    }
    if (!run->json) {
        write_totals(run);
    }
    return status == DC_OK ? CLI_FINE : CLI_PROBLEM;
}

/* An earlier run's results must not be taken for this one's. */
static void report_broken(test_run *run, const dc_report *report) {
    static const dc_diagnostic PROBLEM = {
        DC_SEVERITY_ERROR, DC_NO_PROJECT,
        "the project has errors; \"diecast validate\" lists them"};
    static const dc_diagnostic *const PROBLEMS[] = {&PROBLEM, NULL};
    cli_junit_add(&run->junit, &(dc_scenario_result){".", .diagnostics = PROBLEMS});
    if (run->json) {
        dc__put_diagnostics(run->json, report);
    } else if (report && annotates(run)) {
        cli_github_write_annotations(run->out, &(cli_findings){report}, run->folder);
    }
}

static int test_project(test_run *run) {
    dc_world *world = create(run, 0);
    dc_report *report = NULL;
    int status = CLI_PROBLEM;
    if (world) {
        const dc_status loaded = dc_world_reload(world, NULL, &report);
        status = cli_project_judge(run->call, run->folder, loaded, report);
    }
    if (status == CLI_FINE) {
        status = run_scenarios(run, world);
    } else if (status == CLI_PROBLEM) {
        report_broken(run, report);
    }
    dc_report_free(report);
    dc_world_destroy(world);
    return status;
}

static int test(cli_call *call) {
    const char *xml = cli_call_option(call, "--junit");
    const int writable = cli_output_check(call, xml);
    if (writable != CLI_FINE) {
        return writable;
    }
    test_run run = {call, cli_call_folder(call, 0), cli_call_option(call, "--format"),
                    xml && strcmp(xml, "-") == 0 ? &call->err : &call->out};
    cli_require(uv_mutex_init(&run.log_lock) == 0 ? DC_OK : DC_OUT_OF_MEMORY);
    run.junit = cli_junit_open(run.folder);
    if (run.format && strcmp(run.format, "json") == 0) {
        run.json = cJSON_CreateObject();
        run.json_list = dc__put_array(run.json, "scenarios");
    }
    const int status = test_project(&run);
    if (run.json && status != CLI_WRONG_CALL) {
        cli_json_send(run.out, run.json);
    } else {
        cJSON_Delete(run.json);
    }
    const int written = cli_junit_close(&run.junit, call, status == CLI_WRONG_CALL ? NULL : xml);
    uv_mutex_destroy(&run.log_lock);
    return status == CLI_FINE ? written : status;
}

const cli_command cli_test_command = {
    .name = "test",
    .usage = "[DIR]",
    .summary = "Run the project's scenarios",
    .details =
        "Each file in scenarios/ gets a new world, and says what to do and to expect:\n"
        "\n"
        "  {\"scene\": \"Level1\", \"steps\": [\n"
        "    {\"set\": \"/Hero\", \"components\": {\"Health\": {\"current\": 50}}},\n"
        "    {\"until\": {\"count\": \"Enemy\", \"is\": 0}, \"within\": 600},\n"
        "    {\"expect\": \"/Hero\",\n"
        "     \"components\": {\"Health\": {\"current\": {\"$between\": [1, 50]}}}}]}\n"
        "\n"
        "With \"seeds\": 200 it runs that many times, and \"pass_rate\" says how many must pass.\n",
    .most_arguments = 1,
    .options = {{"--only", "TEXT", "run the scenarios that have this in their path"},
                {"--format", "text|json|github", "how to print the results (default: text)"},
                {"--junit", "FILE", "also write the results as JUnit XML"},
                {"--resume", NULL,
                 "also check that a save and a load between ticks change nothing"},
                CLI_PROJECT_OPTIONS},
    .run = test};
