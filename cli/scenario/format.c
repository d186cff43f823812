/* Checks how a scenario is written, by editor/scenario.schema.json. This file picks the definition
 * for each step and condition, so that a mistake is not reported as a failure of every alternative,
 * and holds the rules that relate one value to another. */
#include <string.h>

#include "common/memory.h"
#include "scenario/scenario.h"
#include "shared/embedded.h"

extern const dc__embedded cli_scenario_schema[];

/* The key that makes each kind of step, which is also the name of its definition. */
static const char *const STEP_KEYS[CLI_STEP_NONE] = {"tick",    "set",    "spawn",
                                                     "destroy", "expect", "count"};

typedef struct checker {
    cli_scenario *scenario;
    dc_json_document *schemas;
} checker;

bool cli_scenario_is_comment(const dc_json *member) {
    const char *name = dc_json_key(member);
    return strcmp(name, "$schema") == 0 || strcmp(name, "$comment") == 0 ||
           strncmp(name, "//", 2) == 0;
}

bool cli_scenario_is_condition(const dc_json *expected) {
    for (size_t i = 0; dc_json_key(dc_json_item(expected, i)); i++) {
        const dc_json *member = dc_json_item(expected, i);
        const char *name = dc_json_key(member);
        if (name[0] == '$' && name[1] != '$' && strcmp(name, "$enabled") != 0 &&
            !cli_scenario_is_comment(member)) {
            return true;
        }
    }
    return false;
}

cli_step_kind cli_scenario_step_kind(const dc_json *step, const dc_json **object) {
    cli_step_kind kind = CLI_STEP_TICK;
    while (kind < CLI_STEP_NONE && !(*object = dc_json_find(step, STEP_KEYS[kind]))) {
        kind++;
    }
    return kind;
}

/* Messages call the value by its definition's `title`. */
static bool check(const checker *work, const dc_json *value, const char *definition) {
    const dc_json *schema =
        dc_json_find(dc_json_find(dc_json_root(work->schemas), "definitions"), definition);
    const dc_json_check_desc desc = {.size = sizeof desc,
                                     .schemas = work->schemas,
                                     .schema = schema,
                                     .value = value,
                                     .name = dc_json_string(dc_json_find(schema, "title"))};
    dc_report *report = NULL;
    const dc_status status = dc_json_check(work->scenario->document, &desc, &report);
    cli_require(report ? DC_OK : status);
    for (size_t i = 0; dc_report_diagnostic(report, i); i++) {
        dc_diagnostic problem = *dc_report_diagnostic(report, i);
        /* In a scenario, a number's bounds count as part of its type. */
        problem.code = problem.code == DC_INVALID_VALUE ? DC_TYPE_MISMATCH : problem.code;
        cli_scenario_report(work->scenario, &problem);
    }
    dc_report_free(report);
    return status == DC_OK;
}

/* Finds the conditions in an expected value, at any depth. */
static void check_conditions(const checker *work, const dc_json *expected) {
    const dc_json *range = dc_json_find(expected, "$between");
    if (cli_scenario_is_condition(expected) && check(work, expected, "condition") &&
        dc_json_number(dc_json_item(range, 0)) > dc_json_number(dc_json_item(range, 1))) {
        cli_scenario_error(work->scenario, DC_TYPE_MISMATCH, range, false,
                           "\"$between\" must be two numbers, the lower first");
    }
    for (size_t i = 0; i < dc_json_count(expected); i++) {
        const dc_json *item = dc_json_item(expected, i);
        if (!dc_json_key(item) || !cli_scenario_is_comment(item)) {
            check_conditions(work, item);
        }
    }
}

static void report_unknown_step(cli_scenario *scenario, const dc_json *step) {
    if (dc_json_kind_of(step) != DC_JSON_OBJECT) {
        cli_scenario_error(scenario, DC_TYPE_MISMATCH, step, false,
                           "this must be a step, such as {\"tick\": 60}");
        return;
    }
    for (size_t i = 0; i < dc_json_count(step); i++) {
        const dc_json *member = dc_json_item(step, i);
        if (dc_name_suggest(dc_json_key(member), STEP_KEYS, CLI_STEP_NONE)) {
            cli_scenario_unknown(scenario, DC_UNKNOWN_KEY, member, "a step", STEP_KEYS,
                                 CLI_STEP_NONE);
            return;
        }
    }
    cli_scenario_error(scenario, DC_MISSING_FIELD, step, false,
                       "a step needs one of \"tick\", \"set\", \"spawn\", \"destroy\", \"expect\" "
                       "and \"count\"");
}

static void check_step(const checker *work, const dc_json *step) {
    const dc_json *object = NULL;
    const cli_step_kind kind = cli_scenario_step_kind(step, &object);
    if (kind == CLI_STEP_NONE) {
        report_unknown_step(work->scenario, step);
        return;
    }
    check(work, step, STEP_KEYS[kind]);
    const dc_json *components = dc_json_find(step, "components");
    for (size_t i = 0; kind == CLI_STEP_EXPECT && i < dc_json_count(components); i++) {
        const dc_json *component = dc_json_item(components, i);
        for (size_t j = 0; j < dc_json_count(component); j++) {
            const dc_json *field = dc_json_item(component, j);
            if (dc_json_key(field) && !cli_scenario_is_comment(field)) {
                check_conditions(work, field);
            }
        }
    }
    const dc_json *amount = kind == CLI_STEP_COUNT ? dc_json_find(step, "is") : NULL;
    if (cli_scenario_is_condition(amount)) {
        check_conditions(work, amount);
    } else if (dc_json_kind_of(amount) == DC_JSON_OBJECT) {
        check(work, amount, "whole");
    }
    const dc_json *exists = dc_json_find(step, "exists");
    const dc_json *name = dc_json_find(step, "name");
    if (dc_json_kind_of(exists) == DC_JSON_BOOL && !dc_json_bool(exists) && components) {
        cli_scenario_error(work->scenario, DC_INVALID_VALUE, exists, false,
                           "an entity that does not exist has no \"components\" to expect");
    }
    if (name && dc_json_number(dc_json_find(step, "times")) > 1) {
        cli_scenario_error(work->scenario, DC_INVALID_VALUE, name, true,
                           "\"name\" is for a single entity, and does not go with \"times\"");
    }
}

void cli_scenario_check(cli_scenario *scenario) {
    const dc_json_desc desc = {sizeof desc, cli_scenario_schema->bytes,
                               cli_scenario_schema->length};
    checker work = {scenario};
    cli_require(dc_json_parse(&desc, &work.schemas, NULL));
    check(&work, dc_json_root(scenario->document), "scenario");
    const dc_json *steps = dc_json_find(dc_json_root(scenario->document), "steps");
    for (size_t i = 0; dc_json_kind_of(steps) == DC_JSON_ARRAY && i < dc_json_count(steps); i++) {
        check_step(&work, dc_json_item(steps, i));
    }
    dc_json_free(work.schemas);
}
