/* Runs one of export/'s functions into a writer. */
#ifndef CLI_EXPORTS_H
#define CLI_EXPORTS_H

#include <stdio.h>

#include "common/call.h"
#include "diecast/base.h"

typedef int cli_export_fn(dc_world *world, FILE *out);

/* Loads the project without its code, and appends the export to `out`. Returns an exit status. */
int cli_export_project(cli_call *call, const char *folder, cli_export_fn *function,
                       cli_writer *out);

#endif
