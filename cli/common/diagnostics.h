/* Diagnostics, as text. */
#ifndef CLI_DIAGNOSTICS_H
#define CLI_DIAGNOSTICS_H

#include "common/memory.h"
#include "common/stream.h"
#include "diecast/report.h"

/* The message, the source line and a caret. A `code` that is not null replaces its own. */
void cli_diagnostic_write(cli_stream *out, const dc_diagnostic *diagnostic, const char *code);

/* A report's diagnostics, and then errors that the command has found itself. */
typedef struct cli_findings {
    const dc_report *report;
    dc_diagnostic *errors;
    size_t count;
    size_t capacity;
    cli_strings texts;
} cli_findings;

/* Adds a copy of an error. */
void cli_findings_add(cli_findings *findings, const dc_diagnostic *error);

/* Frees what was added. */
void cli_findings_free(cli_findings *findings);

/* At most `limit` of the findings, in order. Warnings are the first to be left out. */
typedef struct cli_selection {
    const cli_findings *findings;
    size_t next;
    size_t next_error;
    size_t errors_left;
    size_t warnings_left;
    size_t hidden; /* so far */
} cli_selection;

cli_selection cli_selection_of(const cli_findings *findings, size_t limit);

/* Null past the last. */
const dc_diagnostic *cli_selection_next(cli_selection *selection);

/* Writes such a selection, and how many are left out. */
void cli_diagnostics_write(cli_stream *out, const cli_findings *findings, size_t limit);

/* "2 errors, 1 warning", with no line end. */
void cli_diagnostics_write_count(cli_stream *out, const cli_findings *findings);

#endif
