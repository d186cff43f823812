/* Diagnostics, as text. */
#ifndef CLI_DIAGNOSTICS_H
#define CLI_DIAGNOSTICS_H

#include "common/stream.h"
#include "diecast/report.h"

/* The message, the source line and a caret. A `code` that is not null replaces its own. */
void cli_diagnostic_write(cli_stream *out, const dc_diagnostic *diagnostic, const char *code);

/* At most `limit` of a report's diagnostics, in order. Warnings are the first to be left out. */
typedef struct cli_selection {
    const dc_report *report;
    size_t next;
    size_t errors_left;
    size_t warnings_left;
    size_t hidden; /* so far */
} cli_selection;

cli_selection cli_selection_of(const dc_report *report, size_t limit);

/* Null past the last. */
const dc_diagnostic *cli_selection_next(cli_selection *selection);

/* Writes such a selection, and how many are left out. */
void cli_diagnostics_write(cli_stream *out, const dc_report *report, size_t limit);

/* "2 errors, 1 warning", with no line end. */
void cli_diagnostics_write_count(cli_stream *out, const dc_report *report);

#endif
