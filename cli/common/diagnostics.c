#include "common/diagnostics.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
    cli_write(out, " %s", diagnostic->message);
    if (diagnostic->severity != DC_SEVERITY_NOTE) {
        cli_write(out, " ");
        cli_write_styled(out, CLI_DIM, "[%s]", code ? code : dc_status_name(diagnostic->code));
    }
    cli_write(out, "\n");
    if (location->file && location->excerpt && *location->excerpt) {
        write_excerpt(out, location, style);
    }
}

static const char *keep_text(cli_findings *findings, const char *text) {
    return text ? cli_strings_take(&findings->texts, cli_copy(text)) : NULL;
}

void cli_findings_add(cli_findings *findings, const dc_diagnostic *error) {
    dc_diagnostic copy = *error;
    copy.message = keep_text(findings, copy.message);
    copy.location.file = keep_text(findings, copy.location.file);
    copy.location.excerpt = keep_text(findings, copy.location.excerpt);
    findings->errors =
        cli_reserve(findings->errors, &findings->capacity, findings->count + 1, sizeof copy);
    findings->errors[findings->count++] = copy;
}

void cli_findings_free(cli_findings *findings) {
    free(findings->errors);
    cli_strings_free(&findings->texts);
}

static const dc_diagnostic *next_finding(cli_selection *selection) {
    const cli_findings *findings = selection->findings;
    const dc_diagnostic *reported = dc_report_diagnostic(findings->report, selection->next++);
    return reported || selection->next_error == findings->count
               ? reported
               : &findings->errors[selection->next_error++];
}

cli_selection cli_selection_of(const cli_findings *findings, size_t limit) {
    const size_t errors = dc_report_summary(findings->report)->errors + findings->count;
    const size_t shown = errors < limit ? errors : limit;
    return (cli_selection){findings, .errors_left = shown, .warnings_left = limit - shown};
}

const dc_diagnostic *cli_selection_next(cli_selection *selection) {
    const dc_diagnostic *diagnostic = NULL;
    while ((diagnostic = next_finding(selection))) {
        size_t *left = diagnostic->severity == DC_SEVERITY_ERROR ? &selection->errors_left
                                                                 : &selection->warnings_left;
        if (*left > 0) {
            --*left;
            return diagnostic;
        }
        selection->hidden++;
    }
    return NULL;
}

void cli_diagnostics_write(cli_stream *out, const cli_findings *findings, size_t limit) {
    cli_selection selection = cli_selection_of(findings, limit);
    for (const dc_diagnostic *each = NULL; (each = cli_selection_next(&selection));) {
        cli_diagnostic_write(out, each, NULL);
    }
    if (selection.hidden > 0) {
        cli_write(out, "... and %zu more\n", selection.hidden);
    }
}

void cli_diagnostics_write_count(cli_stream *out, const cli_findings *findings) {
    const dc_summary *summary = dc_report_summary(findings->report);
    cli_write_count(out, summary->errors + findings->count, "error", "errors");
    cli_write(out, ", ");
    cli_write_count(out, summary->warnings, "warning", "warnings");
}
