/* Checks how a scenario is written, by scenario.schema.json. This file picks the definition
 * for each step and condition, so that a mistake is not reported as a failure of every alternative,
 * and holds the rules that relate one value to another. */
#include <stdlib.h>
#include <string.h>

#include "scenario/scenario.h"
#include "shared/embedded.h"
#include "tools/reading.h"

extern const dc__embedded dc__scenario_schema[];

/* The key that makes each kind of step, which is also the name of its definition. */
static const char *const STEP_KEYS[DC__STEP_NONE] = {"tick",       "set",   "spawn",   "destroy",
                                                     "switch",     "until", "measure", "expect",
                                                     "expect_all", "count"};

typedef struct checker {
    dc__scenario *scenario;
    dc_json_document *schemas;
} checker;

bool dc__scenario_is_comment(const dc_json *member) {
    const char *name = dc_json_key(member);
    return strcmp(name, "$schema") == 0 || strcmp(name, "$comment") == 0 ||
           strncmp(name, "//", 2) == 0;
}

bool dc__scenario_is_condition(const dc_json *expected) {
    for (size_t i = 0; dc_json_key(dc_json_item(expected, i)); i++) {
        const dc_json *member = dc_json_item(expected, i);
        const char *name = dc_json_key(member);
        if (name[0] == '$' && name[1] != '$' && strcmp(name, "$enabled") != 0 &&
            !dc__scenario_is_comment(member)) {
            return true;
        }
    }
    return false;
}

dc__step_kind dc__scenario_step_kind(const dc_json *step, const dc_json **object) {
    dc__step_kind kind = DC__STEP_TICK;
    while (kind < DC__STEP_NONE && !(*object = dc_json_find(step, STEP_KEYS[kind]))) {
        kind++;
    }
    return kind;
}

/* Messages call the value by its definition's `title`. */
static bool check(const checker *work, const dc_json *value, const char *definition) {
    const dc_json *schema =
        dc_json_find(dc_json_find(dc_json_root(work->schemas), "definitions"), definition);
    const dc__json_check_desc desc = {.size = sizeof desc,
                                      .schemas = work->schemas,
                                      .schema = schema,
                                      .value = value,
                                      .name = dc_json_string(dc_json_find(schema, "title"))};
    dc_report *report = NULL;
    const dc_status status = dc__json_check(work->scenario->document, &desc, &report);
    dc__pool_require(&work->scenario->scratch, report ? DC_OK : status);
    for (size_t i = 0; dc_report_diagnostic(report, i); i++) {
        dc_diagnostic problem = *dc_report_diagnostic(report, i);
        /* In a scenario, a number's bounds count as part of its type. */
        problem.code = problem.code == DC_INVALID_VALUE ? DC_TYPE_MISMATCH : problem.code;
        dc__scenario_report(work->scenario, &problem, NULL, false);
    }
    dc_report_free(report);
    return status == DC_OK;
}

/* Finds the conditions in an expected value, at any depth. */
static void check_conditions(const checker *work, const dc_json *expected) {
    const dc_json *range = dc_json_find(expected, "$between");
    if (dc__scenario_is_condition(expected) && check(work, expected, "condition") &&
        dc_json_number(dc_json_item(range, 0)) > dc_json_number(dc_json_item(range, 1))) {
        dc__scenario_error(work->scenario, DC_TYPE_MISMATCH, range, false,
                           "\"$between\" must be two numbers, the lower first");
    }
    for (size_t i = 0; i < dc_json_count(expected); i++) {
        const dc_json *item = dc_json_item(expected, i);
        if (!dc_json_key(item) || !dc__scenario_is_comment(item)) {
            check_conditions(work, item);
        }
    }
}

static void report_unknown_step(dc__scenario *scenario, const dc_json *step) {
    if (dc_json_kind_of(step) != DC_JSON_OBJECT) {
        dc__scenario_error(scenario, DC_TYPE_MISMATCH, step, false,
                           "this must be a step, such as {\"tick\": 60}");
        return;
    }
    for (size_t i = 0; i < dc_json_count(step); i++) {
        const dc_json *member = dc_json_item(step, i);
        const char *best = dc_name_suggest(dc_json_key(member), STEP_KEYS, DC__STEP_NONE);
        if (best) {
            dc__scenario_error(scenario, DC_UNKNOWN_KEY, member, true,
                               "a step takes no \"%s\"; did you mean \"%s\"?", dc_json_key(member),
                               best);
            return;
        }
    }
    dc__scenario_error(scenario, DC_MISSING_FIELD, step, false, "a step needs a key for its kind%s",
                       dc__scenario_hint(scenario, "", STEP_KEYS, DC__STEP_NONE));
}

static bool is_expectation(dc__step_kind kind) {
    return kind == DC__STEP_EXPECT || kind == DC__STEP_EXPECT_ALL || kind == DC__STEP_COUNT;
}

static void check_measure(dc__scenario *scenario, const dc_json *step) {
    const dc_json *terms = dc_json_find(step, "count");
    const bool has_entity = dc_json_find(step, "of") != NULL;
    const bool has_field = dc_json_find(step, "field") != NULL;
    if (terms && (has_entity || has_field)) {
        dc__scenario_error(scenario, DC_INVALID_VALUE, terms, true,
                           "a measure has \"count\", or \"of\" and \"field\", but not both");
    } else if (!terms && !(has_entity && has_field)) {
        dc__scenario_error(scenario, DC_MISSING_FIELD, step, false,
                           "a measure needs \"of\" and \"field\", or \"count\"");
    }
}

static void check_step(const checker *work, const dc_json *step);

static void check_awaited(const checker *work, const dc_json *step) {
    const dc_json *object = NULL;
    const dc__step_kind kind = dc__scenario_step_kind(step, &object);
    if (kind != DC__STEP_NONE && !is_expectation(kind)) {
        dc__scenario_error(work->scenario, DC_INVALID_VALUE, object, true,
                           "\"until\" waits for an \"expect\", \"expect_all\" or \"count\" step");
    } else if (dc_json_kind_of(step) == DC_JSON_OBJECT) {
        check_step(work, step);
    }
}

static void check_step(const checker *work, const dc_json *step) {
    const dc_json *object = NULL;
    const dc__step_kind kind = dc__scenario_step_kind(step, &object);
    if (kind == DC__STEP_NONE) {
        report_unknown_step(work->scenario, step);
        return;
    }
    check(work, step, STEP_KEYS[kind]);
    if (kind == DC__STEP_UNTIL) {
        check_awaited(work, object);
    } else if (kind == DC__STEP_MEASURE) {
        check_measure(work->scenario, step);
    }
    const dc_json *components = dc_json_find(step, "components");
    for (size_t i = 0; is_expectation(kind) && i < dc_json_count(components); i++) {
        const dc_json *component = dc_json_item(components, i);
        for (size_t j = 0; j < dc_json_count(component); j++) {
            const dc_json *field = dc_json_item(component, j);
            if (dc_json_key(field) && !dc__scenario_is_comment(field)) {
                check_conditions(work, field);
            }
        }
    }
    const dc_json *amount = kind == DC__STEP_COUNT ? dc_json_find(step, "is") : NULL;
    if (dc__scenario_is_condition(amount)) {
        check_conditions(work, amount);
    } else if (dc_json_kind_of(amount) == DC_JSON_OBJECT) {
        check(work, amount, "whole");
    }
    const dc_json *exists = dc_json_find(step, "exists");
    const dc_json *name = dc_json_find(step, "name");
    if (dc_json_kind_of(exists) == DC_JSON_BOOL && !dc_json_bool(exists) &&
        (components || dc_json_find(step, "states"))) {
        dc__scenario_error(work->scenario, DC_INVALID_VALUE, exists, false,
                           "an entity that does not exist has no \"%s\" to expect",
                           components ? "components" : "states");
    }
    if (name && dc_json_number(dc_json_find(step, "times")) > 1) {
        dc__scenario_error(work->scenario, DC_INVALID_VALUE, name, true,
                           "\"name\" is for a single entity, and does not go with \"times\"");
    }
}

/* A bound of 40 for 40% would never be met, or always. */
static void check_shares(dc__scenario *scenario, const dc_json *rate) {
    if (dc_json_number(rate) < 0 || dc_json_number(rate) > 1) {
        dc__scenario_error(scenario, DC_INVALID_VALUE, rate, false,
                           "a pass rate is a share from 0 to 1, such as 0.4 for 40%%");
    }
    for (size_t i = 0; i < dc_json_count(rate); i++) {
        const dc_json *item = dc_json_item(rate, i);
        if (!dc_json_key(item) || !dc__scenario_is_comment(item)) {
            check_shares(scenario, item);
        }
    }
}

static void check_rate(const checker *work, const dc_json *rate) {
    if (dc__scenario_is_condition(rate)) {
        check_conditions(work, rate);
    } else if (dc_json_kind_of(rate) == DC_JSON_OBJECT) {
        dc__scenario_error(work->scenario, DC_TYPE_MISMATCH, rate, false,
                           "a pass rate is a number or a condition, such as {\"$min\": 0.9}");
    }
    check_shares(work->scenario, rate);
}

typedef struct measure_name {
    const dc_json *value;
    size_t step;
} measure_name;

static int by_name(const void *first, const void *second) {
    const measure_name *a = first;
    const measure_name *b = second;
    const int order = strcmp(dc_json_string(a->value), dc_json_string(b->value));
    return order ? order : (a->step > b->step) - (a->step < b->step);
}

static void check_measure_names(dc__scenario *scenario, const dc_json *steps) {
    measure_name *names =
        dc__pool_allocate(&scenario->scratch, dc_json_count(steps), sizeof *names);
    if (!names) {
        return;
    }
    size_t count = 0;
    for (size_t i = 0; i < dc_json_count(steps); i++) {
        names[count] = (measure_name){dc_json_find(dc_json_item(steps, i), "measure"), i};
        count += dc_json_string(names[count].value) != NULL;
    }
    qsort(names, count, sizeof *names, by_name);
    for (size_t i = 1; i < count; i++) {
        if (dc_json_equal(names[i].value, names[i - 1].value)) {
            dc__scenario_error(scenario, DC_DUPLICATE_NAME, names[i].value, false,
                               "an earlier measure is called \"%s\" too",
                               dc_json_string(names[i].value));
        }
    }
}

void dc__scenario_check(dc__scenario *scenario) {
    const dc_json_desc desc = {sizeof desc, dc__scenario_schema->bytes,
                               dc__scenario_schema->length};
    checker work = {scenario};
    if (!dc__pool_require(&scenario->scratch, dc_json_parse(&desc, &work.schemas, NULL))) {
        return;
    }
    check(&work, dc_json_root(scenario->document), "scenario");
    check_rate(&work, dc__scenario_key(scenario, "pass_rate"));
    const dc_json *steps = dc__scenario_key(scenario, "steps");
    for (size_t i = 0; dc_json_kind_of(steps) == DC_JSON_ARRAY && i < dc_json_count(steps); i++) {
        check_step(&work, dc_json_item(steps, i));
    }
    check_measure_names(scenario, steps);
    dc_json_free(work.schemas);
}
