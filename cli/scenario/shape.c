#include <string.h>

#include "common/memory.h"
#include "scenario/scenario.h"

typedef void check_fn(cli_scenario *scenario, const dc_json *value);

typedef struct key {
    const char *name; /* null ends a list */
    check_fn *check;  /* null takes anything */
    bool required;
} key;

enum {
    MOST_KEYS = 8
};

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

static bool require(cli_scenario *scenario, const dc_json *value, bool holds, const char *what) {
    const char *name = dc_json_key(value);
    if (!holds && name) {
        cli_scenario_error(scenario, DC_TYPE_MISMATCH, value, false, "\"%s\" must be %s", name,
                           what);
    } else if (!holds) {
        cli_scenario_error(scenario, DC_TYPE_MISMATCH, value, false, "this must be %s", what);
    }
    return holds;
}

static bool require_kind(cli_scenario *scenario, const dc_json *value, dc_json_kind kind) {
    static const char *const nouns[] = {[DC_JSON_BOOL] = "true or false",
                                        [DC_JSON_NUMBER] = "a number",
                                        [DC_JSON_STRING] = "a string",
                                        [DC_JSON_ARRAY] = "an array",
                                        [DC_JSON_OBJECT] = "an object"};
    return require(scenario, value, dc_json_kind_of(value) == kind, nouns[kind]);
}

static void check_items(cli_scenario *scenario, const dc_json *value, check_fn *check) {
    for (size_t i = 0; i < dc_json_count(value); i++) {
        const dc_json *item = dc_json_item(value, i);
        if (!dc_json_key(item) || !cli_scenario_is_comment(item)) {
            check(scenario, item);
        }
    }
}

static void check_object(cli_scenario *scenario, const dc_json *object, const char *what,
                         const key *keys) {
    const char *names[MOST_KEYS];
    size_t count = 0;
    bool misspelt = false;
    if (!require_kind(scenario, object, DC_JSON_OBJECT)) {
        return;
    }
    for (; keys[count].name; count++) {
        names[count] = keys[count].name;
    }
    for (size_t i = 0; i < dc_json_count(object); i++) {
        const dc_json *member = dc_json_item(object, i);
        const key *match = keys;
        while (match->name && strcmp(match->name, dc_json_key(member)) != 0) {
            match++;
        }
        if (match->check) {
            match->check(scenario, member);
        } else if (!match->name && !cli_scenario_is_comment(member)) {
            cli_scenario_unknown(scenario, DC_UNKNOWN_KEY, member, what, names, count);
            misspelt = true;
        }
    }
    for (size_t i = 0; i < count && !misspelt; i++) {
        if (keys[i].required && !dc_json_find(object, names[i])) {
            cli_scenario_error(scenario, DC_MISSING_FIELD, object, false, "%s needs \"%s\"", what,
                               names[i]);
        }
    }
}

static void check_string(cli_scenario *scenario, const dc_json *value) {
    require_kind(scenario, value, DC_JSON_STRING);
}

static void check_bool(cli_scenario *scenario, const dc_json *value) {
    require_kind(scenario, value, DC_JSON_BOOL);
}

static void check_number(cli_scenario *scenario, const dc_json *value) {
    require_kind(scenario, value, DC_JSON_NUMBER);
}

static void check_whole(cli_scenario *scenario, const dc_json *value) {
    uint64_t number = 0;
    require(scenario, value, dc_json_uint64(value, &number), "a whole number from 0");
}

static void check_times(cli_scenario *scenario, const dc_json *value) {
    uint64_t number = 0;
    require(scenario, value, dc_json_uint64(value, &number) && number > 0 && number <= UINT32_MAX,
            "a whole number from 1 to 4294967295");
}

static void check_range(cli_scenario *scenario, const dc_json *value) {
    const dc_json *low = dc_json_item(value, 0);
    const dc_json *high = dc_json_item(value, 1);
    require(scenario, value,
            dc_json_kind_of(value) == DC_JSON_ARRAY && dc_json_count(value) == 2 &&
                dc_json_kind_of(low) == DC_JSON_NUMBER && dc_json_kind_of(high) == DC_JSON_NUMBER &&
                dc_json_number(low) <= dc_json_number(high),
            "two numbers, the lower first");
}

static void check_expected(cli_scenario *scenario, const dc_json *value) {
    static const key conditions[] = {{"$between", check_range},     {"$min", check_number},
                                     {"$max", check_number},        {"$not", check_expected},
                                     {"$contains", check_expected}, {0}};
    if (cli_scenario_is_condition(value)) {
        check_object(scenario, value, "a condition", conditions);
    } else {
        check_items(scenario, value, check_expected);
    }
}

static void check_component(cli_scenario *scenario, const dc_json *value) {
    const dc_json_kind kind = dc_json_kind_of(value);
    require(scenario, value, kind == DC_JSON_OBJECT || kind == DC_JSON_NULL, "an object or null");
    if (dc_json_find(value, "$enabled")) {
        check_bool(scenario, dc_json_find(value, "$enabled"));
    }
}

static void check_components(cli_scenario *scenario, const dc_json *value) {
    if (require_kind(scenario, value, DC_JSON_OBJECT)) {
        check_items(scenario, value, check_component);
    }
}

static void check_expected_components(cli_scenario *scenario, const dc_json *value) {
    check_components(scenario, value);
    for (size_t i = 0; i < dc_json_count(value); i++) {
        check_items(scenario, dc_json_item(value, i), check_expected);
    }
}

static void check_names(cli_scenario *scenario, const dc_json *value) {
    if (require_kind(scenario, value, DC_JSON_ARRAY)) {
        check_items(scenario, value, check_string);
    }
}

static void check_query(cli_scenario *scenario, const dc_json *value) {
    static const key keys[] = {{"all", check_names},
                               {"any", check_names},
                               {"none", check_names},
                               {"disabled", check_names},
                               {0}};
    if (!dc_json_string(value) && require(scenario, value, dc_json_kind_of(value) == DC_JSON_OBJECT,
                                          "a component's name or a query")) {
        check_object(scenario, value, "a query", keys);
    }
}

static void check_amount(cli_scenario *scenario, const dc_json *value) {
    if (cli_scenario_is_condition(value)) {
        check_expected(scenario, value);
    } else {
        check_whole(scenario, value);
    }
}

/* The first key of each is its verb. */
static const struct {
    const char *what;
    key keys[MOST_KEYS];
} STEPS[CLI_VERB_NONE] = {
    [CLI_VERB_TICK] = {"a \"tick\" step", {{"tick", check_whole}}},
    [CLI_VERB_SET] = {"a \"set\" step",
                      {{"set", check_string}, {"components", check_components, true}}},
    [CLI_VERB_SPAWN] = {"a \"spawn\" step",
                        {{"spawn", check_string},
                         {"name", check_string},
                         {"parent", check_string},
                         {"times", check_times},
                         {"components", check_components}}},
    [CLI_VERB_DESTROY] = {"a \"destroy\" step", {{"destroy", check_string}}},
    [CLI_VERB_EXPECT] = {"an \"expect\" step",
                         {{"expect", check_string},
                          {"exists", check_bool},
                          {"components", check_expected_components}}},
    [CLI_VERB_COUNT] = {"a \"count\" step", {{"count", check_query}, {"is", check_amount, true}}},
};

cli_verb cli_scenario_verb(const dc_json *step, const dc_json **object) {
    cli_verb verb = CLI_VERB_TICK;
    while (verb < CLI_VERB_NONE && !(*object = dc_json_find(step, STEPS[verb].keys[0].name))) {
        verb++;
    }
    return verb;
}

static void report_missing_verb(cli_scenario *scenario, const dc_json *step) {
    const char *verbs[CLI_VERB_NONE];
    for (size_t i = 0; i < CLI_COUNT(verbs); i++) {
        verbs[i] = STEPS[i].keys[0].name;
    }
    for (size_t i = 0; i < dc_json_count(step); i++) {
        const dc_json *member = dc_json_item(step, i);
        if (dc_name_suggest(dc_json_key(member), verbs, CLI_COUNT(verbs))) {
            cli_scenario_unknown(scenario, DC_UNKNOWN_KEY, member, "a step", verbs,
                                 CLI_COUNT(verbs));
            return;
        }
    }
    cli_scenario_error(scenario, DC_MISSING_FIELD, step, false,
                       "a step needs one of \"tick\", \"set\", \"spawn\", \"destroy\", \"expect\" "
                       "and \"count\"");
}

static void check_step(cli_scenario *scenario, const dc_json *step) {
    const dc_json *object = NULL;
    const cli_verb verb = cli_scenario_verb(step, &object);
    if (verb == CLI_VERB_NONE) {
        if (require(scenario, step, dc_json_kind_of(step) == DC_JSON_OBJECT,
                    "a step, such as {\"tick\": 60}")) {
            report_missing_verb(scenario, step);
        }
        return;
    }
    check_object(scenario, step, STEPS[verb].what, STEPS[verb].keys);
    const dc_json *exists = dc_json_find(step, "exists");
    const dc_json *name = dc_json_find(step, "name");
    if (dc_json_kind_of(exists) == DC_JSON_BOOL && !dc_json_bool(exists) &&
        dc_json_find(step, "components")) {
        cli_scenario_error(scenario, DC_INVALID_VALUE, exists, false,
                           "an entity that does not exist has no \"components\" to expect");
    }
    if (name && dc_json_number(dc_json_find(step, "times")) > 1) {
        cli_scenario_error(scenario, DC_INVALID_VALUE, name, true,
                           "\"name\" is for a single entity, and does not go with \"times\"");
    }
}

static void check_steps(cli_scenario *scenario, const dc_json *value) {
    if (require_kind(scenario, value, DC_JSON_ARRAY)) {
        check_items(scenario, value, check_step);
    }
}

void cli_scenario_check(cli_scenario *scenario) {
    static const key keys[] = {{"description", check_string},
                               {"scene", check_string},
                               {"seed", check_whole},
                               {"steps", check_steps, true},
                               {0}};
    check_object(scenario, dc_json_root(scenario->document), "a scenario", keys);
}
