/* Diagnostics, in each form that the command prints. */
#ifndef CLI_DIAGNOSTICS_H
#define CLI_DIAGNOSTICS_H

#include "common/stream.h"
#include "diecast/report.h"

/* The message, the source line and a caret. A `code` that is not null replaces its own. */
void cli_diagnostic_write(cli_stream *out, const dc_diagnostic *diagnostic, const char *code);

/* At most `limit` of a report's diagnostics as text, errors before warnings if some must go. */
void cli_diagnostics_write(cli_stream *out, const dc_report *report, size_t limit);

/* "2 errors, 1 warning", with no line end. */
void cli_diagnostics_write_count(cli_stream *out, const dc_report *report);

/* These two name files by `folder` and their path in it, since CI looks from where it runs. */
void cli_diagnostics_write_github(cli_stream *out, const dc_report *report, const char *folder);
void cli_diagnostics_write_sarif(cli_stream *out, const dc_report *report, const char *folder);

#endif
