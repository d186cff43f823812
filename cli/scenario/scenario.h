/* A designer's scenario: format.c checks how it is written, steps.c runs it, types.c checks what
 * it expects against the schemas, and expect.c compares the world with that. */
#ifndef CLI_SCENARIO_H
#define CLI_SCENARIO_H

#include "common/diagnostics.h"
#include "common/repository.h"
#include "common/stream.h"
#include "compiler.h"
#include "diecast/schema.h"

typedef struct cli_scenario {
    const char *file;
    cli_repository *repository; /* names the files for JUnit */
    dc_json_document *document;
    dc_world *world;
    cli_stream problems;    /* diagnostics as plain text */
    cli_stream *out;        /* gets them too, as they are found */
    cli_findings *findings; /* if set, it gets the errors in place of those two */
    char *first_problem;
    size_t failures; /* expectations that were not met */
    size_t errors;   /* mistakes in the scenario, and steps that could not be done */
    double seconds;
    const dc_json *
        *unseen; /* while it runs: the steps that expect an entity gone that has yet to be */
    size_t unseen_count;
} cli_scenario;

/* The kinds of step, each named by one key. */
typedef enum cli_step_kind {
    CLI_STEP_TICK,
    CLI_STEP_SET,
    CLI_STEP_SPAWN,
    CLI_STEP_DESTROY,
    CLI_STEP_EXPECT,
    CLI_STEP_COUNT,
    CLI_STEP_NONE
} cli_step_kind;

/* The kind of a step; `*object` is the value of its key. */
cli_step_kind cli_scenario_step_kind(const dc_json *step, const dc_json **object);

bool cli_scenario_is_comment(const dc_json *member);

/* True for an expected value such as {"$between": [1, 50]}. */
bool cli_scenario_is_condition(const dc_json *expected);

/* Reports every mistake that shows without a world. What follows assumes that there is none. */
void cli_scenario_check(cli_scenario *scenario);

/* Reports the prefabs, components, fields and enum names that the scenario's world lacks. */
void cli_scenario_check_names(cli_scenario *scenario);

/* Adds what is wrong with a project's scenarios, without running them. Names are checked only if
 * the findings' report is of a good load. */
void cli_scenarios_validate(dc_world *world, const char *folder, cli_findings *findings);

/* Runs the steps on the scenario's world, up to the first that cannot be done. */
void cli_scenario_run(cli_scenario *scenario);

/* Reports whatever in an expected component no value of its type could be, and then gives false.
 * Paths start from `holder`, and are not checked if that is null. */
bool cli_scenario_check_types(cli_scenario *scenario, dc_entity holder, dc_component component,
                              const dc_json *expected);

/* Likewise for what a step sets or spawns with, apart from its operators. */
void cli_scenario_check_layer(cli_scenario *scenario, dc_component component, const dc_json *layer);

/* A struct's field by its name or an earlier one, or null. */
const dc_field *cli_scenario_field(const dc_type *type, const char *name);

void cli_scenario_expect(cli_scenario *scenario, const dc_json *step);
void cli_scenario_expect_count(cli_scenario *scenario, const dc_json *step);

/* The world's latest error, at a value or its key, unless `status` is DC_OK. True for DC_OK. */
bool cli_scenario_succeeds(cli_scenario *scenario, dc_status status, const dc_json *at, bool key);

/* A code of DC_OK is an expectation that was not met. */
void cli_scenario_report(cli_scenario *scenario, const dc_diagnostic *diagnostic);

/* As cli_scenario_report, at a value or its key. */
void cli_scenario_error(cli_scenario *scenario, dc_status code, const dc_json *at, bool key,
                        const char *format, ...) DC__PRINTF(5, 6);

/* Says that there is no such entity, and suggests a path. The caller frees it. */
char *cli_scenario_explain_miss(const cli_scenario *scenario, const char *path);

/* The end of a message about a word that is none of `names`. The caller frees it. */
char *cli_scenario_hint(const char *word, const char *const *names, size_t count);

/* Reports that a member's key is none of `names`, and suggests the nearest. */
void cli_scenario_unknown(cli_scenario *scenario, dc_status code, const dc_json *member,
                          const char *what, const char *const *names, size_t count);

/* Writes JUnit XML. */
void cli_scenarios_write_junit(cli_stream *out, const cli_scenario *scenarios, size_t count);

#endif
