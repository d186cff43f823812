/* A scenario's problems, as diagnostics and as JUnit XML. */
#include <stdlib.h>

#include "common/diagnostics.h"
#include "common/memory.h"
#include "diecast/world.h"
#include "scenario/scenario.h"

void cli_scenario_report(cli_scenario *scenario, const dc_diagnostic *diagnostic) {
    if (scenario->findings) {
        cli_findings_add(scenario->findings, diagnostic);
        scenario->errors++;
        return;
    }
    const char *code = diagnostic->code == DC_OK ? "expectation-failed" : NULL;
    cli_diagnostic_write(scenario->out, diagnostic, code);
    if (diagnostic->severity != DC_SEVERITY_ERROR) {
        return;
    }
    dc_diagnostic rooted = *diagnostic;
    if (rooted.location.file) {
        rooted.location.file = cli_repository_path(scenario->repository, rooted.location.file);
    }
    cli_diagnostic_write(&scenario->problems, &rooted, code);
    if (!scenario->first_problem) {
        scenario->first_problem = cli_copy(diagnostic->message);
    }
    scenario->failures += diagnostic->code == DC_OK;
    scenario->errors += diagnostic->code != DC_OK;
}

void cli_scenario_error(cli_scenario *scenario, dc_status code, const dc_json *at, bool key,
                        const char *format, ...) {
    cli_stream message = {.syntax = CLI_SYNTAX_NONE};
    va_list arguments;
    va_start(arguments, format);
    cli_write_list(&message, format, arguments);
    va_end(arguments);
    const dc_location location =
        at ? dc_json_locate(scenario->document, at, key) : (dc_location){scenario->file, 1, 1};
    cli_scenario_report(
        scenario, &(dc_diagnostic){DC_SEVERITY_ERROR, code, cli_stream_text(&message), location});
    cli_stream_free(&message);
}

char *cli_scenario_hint(const char *word, const char *const *names, size_t count) {
    const char *best = dc_name_suggest(word, names, count);
    cli_stream hint = {.syntax = CLI_SYNTAX_NONE};
    if (best) {
        cli_write(&hint, "; did you mean \"%s\"?", best);
    }
    for (size_t i = 0; !best && i < count; i++) {
        cli_write(&hint, i ? ", \"%s\"" : "; it takes \"%s\"", names[i]);
    }
    return hint.data ? hint.data : cli_copy("");
}

void cli_scenario_unknown(cli_scenario *scenario, dc_status code, const dc_json *member,
                          const char *what, const char *const *names, size_t count) {
    char *hint = cli_scenario_hint(dc_json_key(member), names, count);
    cli_scenario_error(scenario, code, member, true, "%s takes no \"%s\"%s", what,
                       dc_json_key(member), hint);
    free(hint);
}

bool cli_scenario_succeeds(cli_scenario *scenario, dc_status status, const dc_json *at, bool key) {
    if (status != DC_OK) {
        cli_scenario_error(scenario, status, at, key, "%s", dc_world_error(scenario->world));
    }
    return status == DC_OK;
}

static void write_case(cli_stream *out, const cli_scenario *scenario) {
    cli_write(out, "    <testcase classname=\"scenarios\" name=\"%s\" file=\"%s\" time=\"%.3f\"",
              scenario->file, cli_repository_path(scenario->repository, scenario->file),
              scenario->seconds);
    if (!scenario->first_problem) {
        cli_write(out, "/>\n");
        return;
    }
    const char *tag = scenario->errors > 0 ? "error" : "failure";
    cli_write(out, ">\n      <%s message=\"%s\">%s</%s>\n    </testcase>\n", tag,
              scenario->first_problem, cli_stream_text(&scenario->problems), tag);
}

void cli_scenarios_write_junit(cli_stream *out, const cli_scenario *scenarios, size_t count) {
    size_t failures = 0;
    size_t errors = 0;
    double seconds = 0;
    for (size_t i = 0; i < count; i++) {
        errors += scenarios[i].errors > 0;
        failures += scenarios[i].errors == 0 && scenarios[i].failures > 0;
        seconds += scenarios[i].seconds;
    }
    cli_write(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    cli_write(out, "  <testsuite name=\"scenarios\" tests=\"%zu\" failures=\"%zu\"", count,
              failures);
    cli_write(out, " errors=\"%zu\" time=\"%.3f\">\n", errors, seconds);
    for (size_t i = 0; i < count; i++) {
        write_case(out, &scenarios[i]);
    }
    cli_write(out, "  </testsuite>\n</testsuites>\n");
}
