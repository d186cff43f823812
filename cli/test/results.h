/* The results of `diecast test`, as text, JSON, GitHub's annotations and JUnit XML. */
#ifndef CLI_TEST_RESULTS_H
#define CLI_TEST_RESULTS_H

#include "common/call.h"
#include "common/json.h"
#include "common/repository.h"
#include "diecast/scenario.h"

/* The verdict, the share that passed and the measures, without the diagnostics. */
void cli_result_write(cli_stream *out, const dc_scenario_result *result);

void cli_result_put(cJSON *list, const dc_scenario_result *result);

/* Gathers the cases, since the totals come before them. */
typedef struct cli_junit {
    cli_repository repository; /* names the files */
    cli_stream cases;
    size_t count;
    size_t failures;
    size_t errors;
    double seconds;
} cli_junit;

cli_junit cli_junit_open(const char *folder);
void cli_junit_add(cli_junit *junit, const dc_scenario_result *result);

/* Writes the file, unless `path` is null, and frees the rest. Returns the exit status. */
int cli_junit_close(cli_junit *junit, cli_call *call, const char *path);

#endif
