#include "common/diagnostics.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/files.h"
#include "common/json.h"
#include "common/memory.h"
#include "shared/reports.h"

static void write_excerpt(cli_stream *out, const dc_location *location, cli_style style) {
    char *line = cli_copy(location->excerpt);
    for (char *tab = strchr(line, '\t'); tab; tab = strchr(tab, '\t')) {
        *tab = ' ';
    }
    size_t columns = 0;
    const char *rest = line;
    for (uint32_t i = 0; i < location->caret && *rest; i++) {
        char spelling[CLI_ESCAPE_SIZE];
        const cli_char character = cli_char_read(rest);
        const size_t escaped = cli_escape(CLI_SYNTAX_TERMINAL, rest, character, false, spelling);
        columns += escaped ? escaped : cli_char_width(character);
        rest += character.length;
    }
    cli_write_styled(out, CLI_DIM, "%5u | ", location->line);
    cli_write(out, "%s\n", line);
    cli_write_repeated(out, ' ', (size_t)snprintf(NULL, 0, "%5u", location->line));
    cli_write_styled(out, CLI_DIM, " | ");
    cli_write_repeated(out, ' ', columns);
    cli_write_styled(out, style, "^");
    cli_write(out, "\n");
    free(line);
}

void cli_diagnostic_write(cli_stream *out, const dc_diagnostic *diagnostic, const char *code) {
    const dc_location *location = &diagnostic->location;
    const cli_style style = diagnostic->severity == DC_SEVERITY_ERROR ? CLI_RED : CLI_YELLOW;
    if (location->file) {
        cli_write_styled(out, CLI_BOLD, "%s:%u:%u: ", location->file, location->line,
                         location->column);
    }
    cli_write_styled(out, style, "%s:", dc__severity_name(diagnostic));
    cli_write(out, " %s ", diagnostic->message);
    cli_write_styled(out, CLI_DIM, "[%s]", code ? code : dc_status_name(diagnostic->code));
    cli_write(out, "\n");
    if (location->file && location->excerpt && *location->excerpt) {
        write_excerpt(out, location, style);
    }
}

void cli_diagnostics_write(cli_stream *out, const dc_report *report, size_t limit) {
    const size_t errors = dc_report_summary(report)->errors;
    size_t errors_left = errors < limit ? errors : limit;
    size_t warnings_left = limit - errors_left;
    size_t hidden = 0;
    const dc_diagnostic *diagnostic = NULL;
    for (size_t i = 0; (diagnostic = dc_report_diagnostic(report, i)); i++) {
        size_t *left = diagnostic->severity == DC_SEVERITY_ERROR ? &errors_left : &warnings_left;
        if (*left > 0) {
            cli_diagnostic_write(out, diagnostic, NULL);
            --*left;
        } else {
            hidden++;
        }
    }
    if (hidden > 0) {
        cli_write(out, "... and %zu more\n", hidden);
    }
}

void cli_diagnostics_write_count(cli_stream *out, const dc_report *report) {
    const dc_summary *summary = dc_report_summary(report);
    cli_write_count(out, summary->errors, "error", "errors");
    cli_write(out, ", ");
    cli_write_count(out, summary->warnings, "warning", "warnings");
}

/* The path from the working folder to the project, with a slash at its end; empty if the project
 * is not below it. */
static char *path_to_project(const char *folder) {
    char *here = cli_real_path(".");
    char *project = cli_real_path(folder);
    const size_t length = here ? strlen(here) : 0;
    const bool is_below =
        here && project && strncmp(project, here, length) == 0 && project[length] == '/';
    char *path = is_below ? cli_format("%s/", project + length + 1) : cli_copy("");
    free(here);
    free(project);
    return path;
}

void cli_diagnostics_write_github(cli_stream *out, const dc_report *report, const char *folder) {
    char *prefix = path_to_project(folder);
    const dc_diagnostic *diagnostic = NULL;
    out->syntax = CLI_SYNTAX_GITHUB_PROPERTY;
    for (size_t i = 0; (diagnostic = dc_report_diagnostic(report, i)); i++) {
        const dc_location *location = &diagnostic->location;
        cli_write(out, "::%s ", dc__severity_name(diagnostic));
        if (location->file) {
            cli_write(out, "file=%s%s,line=%u,col=%u,", prefix, location->file, location->line,
                      location->column);
        }
        cli_write(out, "title=%s::", dc_status_name(diagnostic->code));
        cli_write_escaped(out, CLI_SYNTAX_GITHUB_MESSAGE, diagnostic->message);
        cli_write(out, "\n");
    }
    free(prefix);
}

static void put_sarif_rules(cJSON *rules, const dc_report *report) {
    cli_strings codes = {0};
    const dc_diagnostic *diagnostic = NULL;
    for (size_t i = 0; (diagnostic = dc_report_diagnostic(report, i)); i++) {
        cli_strings_take(&codes, cli_copy(dc_status_name(diagnostic->code)));
    }
    cli_strings_sort(&codes);
    for (size_t i = 0; i < codes.count; i++) {
        if (i == 0 || strcmp(codes.items[i], codes.items[i - 1]) != 0) {
            dc__put_text(dc__put_object(rules, NULL), "id", codes.items[i]);
        }
    }
    cli_strings_free(&codes);
}

static void fill_sarif_result(cJSON *out, const dc_diagnostic *diagnostic, const char *prefix) {
    const dc_location *location = &diagnostic->location;
    dc__put_text(out, "ruleId", dc_status_name(diagnostic->code));
    dc__put_text(out, "level", dc__severity_name(diagnostic));
    dc__put_text(dc__put_object(out, "message"), "text", diagnostic->message);
    if (location->file) {
        cli_stream uri = {.syntax = CLI_SYNTAX_URI};
        cli_write(&uri, "%s%s", prefix, location->file);
        cJSON *place = dc__put_object(dc__put_array(out, "locations"), NULL);
        cJSON *physical = dc__put_object(place, "physicalLocation");
        dc__put_text(dc__put_object(physical, "artifactLocation"), "uri", cli_stream_text(&uri));
        cJSON *region = dc__put_object(physical, "region");
        dc__put_count(region, "startLine", location->line);
        dc__put_count(region, "startColumn", location->column);
        cli_stream_free(&uri);
    }
}

void cli_diagnostics_write_sarif(cli_stream *out, const dc_report *report, const char *folder) {
    char *prefix = path_to_project(folder);
    cJSON *log = cJSON_CreateObject();
    dc__put_text(log, "version", "2.1.0");
    cJSON *run = dc__put_object(dc__put_array(log, "runs"), NULL);
    cJSON *driver = dc__put_object(dc__put_object(run, "tool"), "driver");
    dc__put_text(driver, "name", "diecast");
    dc__put_text(driver, "version", dc_version());
    put_sarif_rules(dc__put_array(driver, "rules"), report);
    dc__put_text(run, "columnKind", "unicodeCodePoints");
    cJSON *results = dc__put_array(run, "results");
    for (size_t i = 0; dc_report_diagnostic(report, i); i++) {
        fill_sarif_result(dc__put_object(results, NULL), dc_report_diagnostic(report, i), prefix);
    }
    cli_json_send(out, log);
    free(prefix);
}
