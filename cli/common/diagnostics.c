#include "common/diagnostics.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "common/memory.h"

static const char *severity_name(const dc_diagnostic *diagnostic) {
    return diagnostic->severity == DC_SEVERITY_ERROR ? "error" : "warning";
}

static void write_excerpt(cli_writer *out, const dc_location *location, cli_style style) {
    char *line = cli_copy(location->excerpt);
    for (char *tab = strchr(line, '\t'); tab; tab = strchr(tab, '\t')) {
        *tab = ' ';
    }
    size_t columns = 0;
    const char *rest = line;
    for (uint32_t i = 0; i < location->caret && *rest; i++) {
        char spelling[CLI_ESCAPE_SIZE];
        const cli_letter letter = cli_letter_read(rest);
        const size_t escaped = cli_escape(CLI_SYNTAX_TERMINAL, rest, letter, false, spelling);
        columns += escaped ? escaped : cli_letter_width(letter);
        rest += letter.length;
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

void cli_diagnostic_write(cli_writer *out, const dc_diagnostic *diagnostic, const char *code) {
    const dc_location *location = &diagnostic->location;
    const cli_style style = diagnostic->severity == DC_SEVERITY_ERROR ? CLI_RED : CLI_YELLOW;
    if (location->file) {
        cli_write_styled(out, CLI_BOLD, "%s:%u:%u: ", location->file, location->line,
                         location->column);
    }
    cli_write_styled(out, style, "%s:", severity_name(diagnostic));
    cli_write(out, " %s ", diagnostic->message);
    cli_write_styled(out, CLI_DIM, "[%s]", code ? code : dc_status_name(diagnostic->code));
    cli_write(out, "\n");
    if (location->file && location->excerpt && *location->excerpt) {
        write_excerpt(out, location, style);
    }
}

void cli_diagnostics_write(cli_writer *out, const dc_report *report, size_t limit) {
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

void cli_diagnostics_write_count(cli_writer *out, const dc_report *report) {
    const dc_summary *summary = dc_report_summary(report);
    cli_write_count(out, summary->errors, "error", "errors");
    cli_write(out, ", ");
    cli_write_count(out, summary->warnings, "warning", "warnings");
}

void cli_diagnostics_write_json(cli_writer *out, const dc_report *report) {
    const dc_diagnostic *diagnostic = NULL;
    cli_write(out, "[");
    for (size_t i = 0; (diagnostic = dc_report_diagnostic(report, i)); i++) {
        const dc_location *location = &diagnostic->location;
        cli_write(out, "%s{\"severity\":\"%s\",\"code\":\"%s\",", i ? "," : "",
                  severity_name(diagnostic), dc_status_name(diagnostic->code));
        if (location->file) {
            cli_write(out, "\"file\":\"%s\",\"line\":%u,\"column\":%u,", location->file,
                      location->line, location->column);
        } else {
            cli_write(out, "\"file\":null,\"line\":null,\"column\":null,");
        }
        cli_write(out, "\"message\":\"%s\"}", diagnostic->message);
    }
    cli_write(out, "]");
}

/* The path from the working folder to the project, with a slash at its end; empty if the project
 * is not below it. */
static char *path_to_project(const char *folder) {
    uv_fs_t here;
    uv_fs_t there;
    const int here_error = uv_fs_realpath(NULL, &here, ".", NULL);
    const int there_error = uv_fs_realpath(NULL, &there, folder, NULL);
    const char *below = NULL;
    if (!here_error && !there_error) {
        const char *project = there.ptr;
        const size_t length = strlen(here.ptr);
        if (strncmp(project, here.ptr, length) == 0 && project[length] == '/') {
            below = project + length + 1;
        }
    }
    char *path = below ? cli_format("%s/", below) : cli_copy("");
    uv_fs_req_cleanup(&here);
    uv_fs_req_cleanup(&there);
    return path;
}

void cli_diagnostics_write_github(cli_writer *out, const dc_report *report, const char *folder) {
    char *prefix = path_to_project(folder);
    const dc_diagnostic *diagnostic = NULL;
    out->syntax = CLI_SYNTAX_GITHUB_PROPERTY;
    for (size_t i = 0; (diagnostic = dc_report_diagnostic(report, i)); i++) {
        const dc_location *location = &diagnostic->location;
        cli_write(out, "::%s ", severity_name(diagnostic));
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

static void write_sarif_rules(cli_writer *out, const dc_report *report) {
    cli_strings codes = {0};
    const dc_diagnostic *diagnostic = NULL;
    for (size_t i = 0; (diagnostic = dc_report_diagnostic(report, i)); i++) {
        cli_strings_take(&codes, cli_copy(dc_status_name(diagnostic->code)));
    }
    cli_strings_sort(&codes);
    for (size_t i = 0; i < codes.count; i++) {
        if (i == 0 || strcmp(codes.items[i], codes.items[i - 1]) != 0) {
            cli_write(out, "%s{\"id\":\"%s\"}", i ? "," : "", codes.items[i]);
        }
    }
    cli_strings_free(&codes);
}

static void write_sarif_result(cli_writer *out, const dc_diagnostic *diagnostic,
                               const char *prefix) {
    const dc_location *location = &diagnostic->location;
    cli_write(out, "{\"ruleId\":\"%s\",\"level\":\"%s\",\"message\":{\"text\":\"%s\"}",
              dc_status_name(diagnostic->code), severity_name(diagnostic), diagnostic->message);
    if (location->file) {
        cli_write(out, ",\"locations\":[{\"physicalLocation\":{\"artifactLocation\":{\"uri\":\"");
        cli_write_escaped(out, CLI_SYNTAX_URI, prefix);
        cli_write_escaped(out, CLI_SYNTAX_URI, location->file);
        cli_write(out, "\"},\"region\":{\"startLine\":%u,\"startColumn\":%u}}}]", location->line,
                  location->column);
    }
    cli_write(out, "}");
}

void cli_diagnostics_write_sarif(cli_writer *out, const dc_report *report, const char *folder) {
    char *prefix = path_to_project(folder);
    const dc_diagnostic *diagnostic = NULL;
    out->syntax = CLI_SYNTAX_JSON;
    cli_write(out, "{\"version\":\"2.1.0\",\"runs\":[{\"tool\":{\"driver\":{\"name\":\"diecast\",");
    cli_write(out, "\"version\":\"%s\",\"rules\":[", dc_version());
    write_sarif_rules(out, report);
    cli_write(out, "]}},\"columnKind\":\"unicodeCodePoints\",\"results\":[");
    for (size_t i = 0; (diagnostic = dc_report_diagnostic(report, i)); i++) {
        cli_write(out, i ? ",\n" : "\n");
        write_sarif_result(out, diagnostic, prefix);
    }
    cli_write(out, "]}]}\n");
    free(prefix);
}
