/* What --watch says of each load and reload: a few lines, however large the edit. */
#ifndef CLI_RELOADS_H
#define CLI_RELOADS_H

#include "common/stream.h"
#include "diecast/report.h"

void cli_reload_write_started(cli_stream *out, const dc_report *report, const dc_world *world);

/* For a project that has not started yet. */
void cli_reload_write_broken(cli_stream *out, const dc_report *report);

/* What a reload changed, or why it was rejected. */
void cli_reload_write(cli_stream *out, const dc_report *report);

#endif
