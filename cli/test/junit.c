/* Scenarios' results as JUnit XML. */
#include "common/diagnostics.h"
#include "common/output.h"
#include "test/results.h"

cli_junit cli_junit_open(const char *folder) {
    return (cli_junit){cli_repository_open(folder), {.syntax = CLI_SYNTAX_XML}};
}

static void write_problems(cli_junit *junit, const dc_scenario_result *result) {
    cli_stream text = {0};
    const char *first = NULL;
    bool is_error = false;
    for (const dc_diagnostic *const *each = result->diagnostics; *each; each++) {
        dc_diagnostic rooted = **each;
        if (rooted.severity != DC_SEVERITY_ERROR) {
            continue;
        }
        if (rooted.location.file) {
            rooted.location.file = cli_repository_path(&junit->repository, rooted.location.file);
        }
        cli_diagnostic_write(&text, &rooted, NULL);
        first = first ? first : rooted.message;
        is_error |= rooted.code != DC_EXPECTATION_FAILED && rooted.code != DC_HIDDEN_STATE;
    }
    const char *tag = is_error ? "error" : "failure";
    cli_write(&junit->cases, ">\n      <%s message=\"%s\">%s</%s>\n    </testcase>\n", tag, first,
              cli_stream_text(&text), tag);
    junit->errors += is_error;
    junit->failures += !is_error;
    cli_stream_free(&text);
}

void cli_junit_add(cli_junit *junit, const dc_scenario_result *result) {
    junit->count++;
    junit->seconds += result->seconds;
    cli_write(&junit->cases,
              "    <testcase classname=\"scenarios\" name=\"%s\" file=\"%s\" time=\"%.3f\"",
              result->file, cli_repository_path(&junit->repository, result->file), result->seconds);
    if (result->ok) {
        cli_write(&junit->cases, "/>\n");
    } else {
        write_problems(junit, result);
    }
}

static void write_suite(cli_stream *out, const cli_junit *junit) {
    cli_write(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    cli_write(out, "  <testsuite name=\"scenarios\" tests=\"%zu\" failures=\"%zu\"", junit->count,
              junit->failures);
    cli_write(out, " errors=\"%zu\" time=\"%.3f\">\n", junit->errors, junit->seconds);
    cli_write_raw(out, cli_stream_text(&junit->cases));
    cli_write(out, "  </testsuite>\n</testsuites>\n");
}

int cli_junit_close(cli_junit *junit, cli_call *call, const char *path) {
    int status = CLI_FINE;
    if (path) {
        cli_output output;
        write_suite(cli_output_open(&output, call, path, CLI_SYNTAX_XML), junit);
        status = cli_output_close(&output, call);
    }
    cli_stream_free(&junit->cases);
    cli_repository_close(&junit->repository);
    return status;
}
