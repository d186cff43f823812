/* The larger results of the RPC, each written to a writer of JSON. */
#ifndef CLI_RESULTS_H
#define CLI_RESULTS_H

#include "common/writer.h"
#include "diecast/report.h"

/* {"tick", "entities"}, one entity at a time. */
void cli_result_write_dump(cli_writer *out, dc_world *world);

void cli_result_write_report(cli_writer *out, const dc_report *report);

#endif
