/* One pass over a designer's scenario, on one world. format.c checks how it is written, and names.c
 * and types.c check it against the definitions. steps.c runs it, with expect.c, matches.c and
 * measure.c to look at the world. seeds.c and resume.c make many passes, and files.c starts them.
 */
#ifndef DIECAST_SCENARIO_SCENARIO_H
#define DIECAST_SCENARIO_SCENARIO_H

#include "diecast/diecast.h"
#include "diecast/scenario.h"
#include "scenario/pool.h"
#include "shared/message.h"

/* Finding a place changes the document, which threads share. So that waits until they are done. */
typedef struct dc__problem {
    dc_diagnostic diagnostic;
    const dc_json *at; /* if not null, its place is this value's, */
    bool key;          /* or its key's */
    struct dc__problem *next;
} dc__problem;

typedef struct dc__problems {
    dc__pool pool;
    dc__problem *first;
    dc__problem *last;
    size_t unmet;  /* expectations */
    size_t misses; /* paths that lead nowhere, which may depend on the seed */
    size_t errors; /* all others */
} dc__problems;

typedef struct dc__scenario dc__scenario;

/* Stands in for a tick, which it runs with dc__scenario_tick. False ends the run. */
typedef bool dc__tick_fn(dc__scenario *scenario, const dc_json *at);

struct dc__scenario {
    const dc_scenarios_desc *desc;
    const char *file;
    dc_json_document *document;
    dc_world *world;
    dc__problems problems;
    dc__pool scratch;    /* released after each step, or sooner */
    const char *context; /* starts each message; may be null */
    bool probing;        /* problems are counted, and not kept */
    /* While it runs: */
    const uint64_t *seed;   /* null for the world's own */
    const dc_json **unseen; /* the steps that expect an entity gone that has yet to be */
    size_t unseen_count;
    double *measured; /* where the next `measure` step writes; may be null */
    dc__tick_fn *tick;
    void *tick_state;
};

/* The kinds of step, each named by one key. A step with two such keys is of the earlier kind. */
typedef enum dc__step_kind {
    DC__STEP_TICK,
    DC__STEP_SET,
    DC__STEP_SPAWN,
    DC__STEP_DESTROY,
    DC__STEP_SWITCH,
    DC__STEP_UNTIL,
    DC__STEP_MEASURE,
    DC__STEP_EXPECT,
    DC__STEP_EXPECT_ALL,
    DC__STEP_COUNT,
    DC__STEP_NONE
} dc__step_kind;

/* A new pass over the same file. */
dc__scenario dc__scenario_again(const dc__scenario *scenario, dc_world *world);

/* Frees a pass. DC_OUT_OF_MEMORY if it ran out. */
dc_status dc__scenario_close(dc__scenario *scenario);

static inline const dc_json *dc__scenario_key(const dc__scenario *scenario, const char *key) {
    return dc_json_find(dc_json_root(scenario->document), key);
}

static inline size_t dc__problems_count(const dc__problems *problems) {
    return problems->unmet + problems->misses + problems->errors;
}

/* How it is written */

/* The kind of a step; `*object` is the value of its key. */
dc__step_kind dc__scenario_step_kind(const dc_json *step, const dc_json **object);

bool dc__scenario_is_comment(const dc_json *member);

/* True for an expected value such as {"$between": [1, 50]}. */
bool dc__scenario_is_condition(const dc_json *expected);

/* Reports every mistake that shows without a world. What follows assumes that there is none. */
void dc__scenario_check(dc__scenario *scenario);

/* Reports the prefabs, components, fields, enum names and states that the scenario's world lacks.
 */
void dc__scenario_check_names(dc__scenario *scenario);

/* Reports whatever in an expected component no value of its type could be, and then gives false.
 * Paths start from `holder`, and are not checked if that is null. */
bool dc__scenario_check_types(dc__scenario *scenario, dc_entity holder, dc_component component,
                              const dc_json *expected);

/* Likewise for what a step sets or spawns with, apart from its operators. */
void dc__scenario_check_layer(dc__scenario *scenario, dc_component component, const dc_json *layer);

/* Likewise for an object of expected components, or with `is_layer` of given ones. */
bool dc__scenario_check_components(dc__scenario *scenario, const dc_json *components,
                                   bool is_layer);

/* The state that a member of `states` names. False, with a report, if no prefab has it. */
bool dc__scenario_state(dc__scenario *scenario, const dc_json *choice, dc_state *out);

/* Likewise for all of a step's `states`, which it may lack. */
typedef struct dc__step_states {
    dc_state *items; /* in the scratch pool */
    size_t count;
} dc__step_states;

bool dc__scenario_states(dc__scenario *scenario, const dc_json *step, dc__step_states *out);

/* Reports whatever in a `measure` step's field cannot lead to a number. */
void dc__scenario_check_measure(dc__scenario *scenario, const dc_json *field);

/* A struct's field by its name or an earlier one, or null. */
const dc_field *dc__scenario_field(const dc_type *type, const char *name);

/* Running it */

/* Starts the world afresh, with the scenario's scene and the pass's seed. */
bool dc__scenario_restart(dc__scenario *scenario);

/* Restarts, and runs the steps up to the first that cannot be done. */
void dc__scenario_run(dc__scenario *scenario);

bool dc__scenario_tick(dc__scenario *scenario, const dc_json *at);

/* Finds the entity at a path, or reports that there is none. */
bool dc__scenario_find(dc__scenario *scenario, const dc_json *path, dc_entity *out);

/* The entities that meet a query. */
typedef struct dc__matches {
    dc_entity *entities; /* in the scratch pool; only if they were asked for */
    size_t count;
} dc__matches;

/* False, with a report, if a name is wrong. */
bool dc__scenario_match(dc__scenario *scenario, const dc_json *terms, bool listed,
                        dc__matches *out);

void dc__scenario_expect(dc__scenario *scenario, const dc_json *step);
void dc__scenario_expect_all(dc__scenario *scenario, const dc_json *step);
void dc__scenario_expect_count(dc__scenario *scenario, const dc_json *step);
void dc__scenario_measure(dc__scenario *scenario, const dc_json *step);

/* Whether a share of the runs meets a `pass_rate`. */
bool dc__scenario_meets_rate(dc__scenario *scenario, double share, const dc_json *rate);

/* An expected value in words, such as "between 1 and 50". */
const char *dc__scenario_expectation(dc__scenario *scenario, const dc_json *expected);

/* Problems */

/* Keeps a copy. With `at`, the diagnostic's own location is ignored. */
void dc__scenario_report(dc__scenario *scenario, const dc_diagnostic *diagnostic, const dc_json *at,
                         bool key);

/* An error at a value or its key; with a null one, at the start of the file. */
void dc__scenario_error(dc__scenario *scenario, dc_status code, const dc_json *at, bool key,
                        const char *format, ...) DC__PRINTF(5, 6);

/* The world's latest error, at a value or its key, unless `status` is DC_OK. True for DC_OK. */
bool dc__scenario_succeeds(dc__scenario *scenario, dc_status status, const dc_json *at, bool key);

/* Says that there is no such entity, and suggests a path. */
const char *dc__scenario_explain_miss(dc__scenario *scenario, const char *path);

/* The end of a message about a word that is none of `names`. */
const char *dc__scenario_hint(dc__scenario *scenario, const char *word, const char *const *names,
                              size_t count);

/* The end of a message about a word that is none of a struct's fields. */
const char *dc__scenario_hint_field(dc__scenario *scenario, const char *word, const dc_type *type);

#endif
