/* The `expect` and `count` steps: compares the world with what a scenario expects. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/json.h"
#include "common/memory.h"
#include "diecast/diecast.h"
#include "scenario/scenario.h"
#include "shared/held.h"
#include "shared/query.h"

/* Floats gather rounding errors with every tick. Relative, but absolute below 1. */
static const double TOLERANCE = 1e-4;

/* A live value that is being compared. */
typedef struct live_value {
    cli_scenario *scenario;
    dc_entity entity;
    const char *label;   /* "Health.current of /Hero" is `label`, " of ", `owner` */
    const char *owner;   /* null for a count */
    const dc_type *type; /* null inside a `json` value, and for a count */
    const dc_json *value;
    bool quiet; /* a difference is no failure in itself, as under $not */
} live_value;

static bool matches(live_value live, const dc_json *expected);

static bool is_kind(const live_value *live, dc_kind kind) {
    return live->type && dc_type_kind(live->type) == kind;
}

static void write_expectation(cli_stream *out, const dc_json *expected) {
    static const char *const words[][2] = {{"$between", "between "},
                                           {"$min", "at least "},
                                           {"$max", "at most "},
                                           {"$not", "not "},
                                           {"$contains", "a list that contains "}};
    if (!cli_scenario_is_condition(expected)) {
        cli_json_show(out, expected);
        return;
    }
    const char *joint = "";
    for (size_t i = 0; i < CLI_COUNT(words); i++) {
        const dc_json *operand = dc_json_find(expected, words[i][0]);
        if (!operand) {
            continue;
        }
        cli_write(out, "%s%s", joint, words[i][1]);
        joint = " and ";
        if (strcmp(words[i][0], "$between") == 0) {
            cli_json_show(out, dc_json_item(operand, 0));
            cli_write(out, " and ");
            operand = dc_json_item(operand, 1);
        }
        write_expectation(out, operand);
    }
}

static void write_actual(cli_stream *out, const live_value *live) {
    dc_world *world = live->scenario->world;
    const char *id = is_kind(live, DC_KIND_ENTITY) ? dc_json_string(live->value) : NULL;
    dc_entity target = {0};
    dc_text path = {0};
    if (id && dc_entity_find(world, live->entity, id, &target) == DC_OK) {
        cli_require(dc_entity_path(world, target, &path));
    }
    if (path.data) {
        cli_write(out, "\"%s\"", path.data);
    } else {
        cli_json_show(out, live->value);
    }
    dc_text_free(&path);
}

/* Returns `holds`, after reporting it if it is false. */
static bool judge(const live_value *live, const dc_json *expected, bool holds) {
    if (holds || live->quiet) {
        return holds;
    }
    cli_stream message = {.syntax = CLI_SYNTAX_NONE};
    cli_write(&message, "%s", live->label);
    if (live->owner) {
        cli_write(&message, " of \"%s\"", live->owner);
    }
    cli_write(&message, " is ");
    write_actual(&message, live);
    cli_write(&message, " at tick %" PRIu64 "; expected ",
              dc_world_tick_count(live->scenario->world));
    write_expectation(&message, expected);
    cli_scenario_error(live->scenario, DC_OK, expected, false, "%s", cli_stream_text(&message));
    cli_stream_free(&message);
    return false;
}

static bool is_at_most(const dc_json *low, const dc_json *high) {
    int64_t a = 0;
    int64_t b = 0;
    if (dc_json_int64(low, &a) && dc_json_int64(high, &b)) {
        return a <= b;
    }
    return dc_json_kind_of(low) == DC_JSON_NUMBER && dc_json_kind_of(high) == DC_JSON_NUMBER &&
           dc_json_number(low) <= dc_json_number(high);
}

static live_value item_of(live_value live, size_t index) {
    const bool has_items = is_kind(&live, DC_KIND_ARRAY) || is_kind(&live, DC_KIND_LIST);
    live.type = has_items ? dc_type_item(live.type) : NULL;
    live.value = dc_json_item(live.value, index);
    live.quiet = true;
    return live;
}

static bool contains(const live_value *live, const dc_json *expected) {
    const bool is_array = dc_json_kind_of(live->value) == DC_JSON_ARRAY;
    for (size_t i = 0; is_array && i < dc_json_count(live->value); i++) {
        if (matches(item_of(*live, i), expected)) {
            return true;
        }
    }
    return false;
}

static bool meets_condition(live_value live, const dc_json *condition) {
    const dc_json *range = dc_json_find(condition, "$between");
    const dc_json *least = dc_json_find(condition, "$min");
    const dc_json *most = dc_json_find(condition, "$max");
    const dc_json *unwanted = dc_json_find(condition, "$not");
    const dc_json *item = dc_json_find(condition, "$contains");
    live.quiet = true;
    return (!range || (is_at_most(dc_json_item(range, 0), live.value) &&
                       is_at_most(live.value, dc_json_item(range, 1)))) &&
           (!least || is_at_most(least, live.value)) && (!most || is_at_most(live.value, most)) &&
           (!unwanted || !matches(live, unwanted)) && (!item || contains(&live, item));
}

static bool matches_items(const live_value *live, const dc_json *expected) {
    bool same = dc_json_kind_of(live->value) == DC_JSON_ARRAY &&
                dc_json_count(live->value) == dc_json_count(expected);
    for (size_t i = 0; same && i < dc_json_count(expected); i++) {
        same = matches(item_of(*live, i), dc_json_item(expected, i));
    }
    return same;
}

static bool matches_member(live_value live, const dc_json *member) {
    const char *name = dc_json_key(member);
    if (is_kind(&live, DC_KIND_STRUCT)) {
        const dc_field *field = cli_scenario_field(live.type, name);
        name = field ? field->name : name; /* or it is another alternative's */
        live.type = field ? field->type : NULL;
    } else {
        name += strncmp(name, "$$", 2) == 0;
        live.type = is_kind(&live, DC_KIND_MAP) ? dc_type_item(live.type) : NULL;
    }
    char *label = cli_format("%s.%s", live.label, name);
    live.label = label;
    live.value = dc_json_find(live.value, name);
    const bool same = matches(live, member);
    free(label);
    return same;
}

static bool matches_members(const live_value *live, const dc_json *expected, bool is_component) {
    bool same = true;
    for (size_t i = 0; i < dc_json_count(expected); i++) {
        const dc_json *member = dc_json_item(expected, i);
        const bool is_switch = is_component && strcmp(dc_json_key(member), "$enabled") == 0;
        if (!is_switch && !cli_scenario_is_comment(member)) {
            same = matches_member(*live, member) && same;
        }
    }
    return same;
}

static bool is_same_entity(const live_value *live, const char *path) {
    dc_entity target = {0};
    char id[DC_ENTITY_ID_SIZE];
    return dc_json_string(live->value) &&
           dc_entity_find(live->scenario->world, live->entity, path, &target) == DC_OK &&
           strcmp(dc_entity_id(target, id), dc_json_string(live->value)) == 0;
}

static bool matches_scalar(const live_value *live, const dc_json *expected) {
    if (!live->value) {
        return dc_json_kind_of(expected) == DC_JSON_NULL;
    }
    if (is_kind(live, DC_KIND_ENTITY) && dc_json_string(expected)) {
        return is_same_entity(live, dc_json_string(expected));
    }
    dc_prefab prefab = {0};
    if (is_kind(live, DC_KIND_PREFAB) && dc_json_string(live->value) &&
        dc_prefab_find(live->scenario->world, dc_json_string(expected), &prefab) == DC_OK) {
        return strcmp(dc_prefab_name(live->scenario->world, prefab), dc_json_string(live->value)) ==
               0;
    }
    if ((is_kind(live, DC_KIND_FLOAT) || is_kind(live, DC_KIND_DOUBLE)) &&
        dc_json_kind_of(live->value) == DC_JSON_NUMBER &&
        dc_json_kind_of(expected) == DC_JSON_NUMBER) {
        const double wanted = dc_json_number(expected);
        return fabs(dc_json_number(live->value) - wanted) / fmax(1, fabs(wanted)) <= TOLERANCE;
    }
    return dc_json_equal(live->value, expected);
}

static bool matches(live_value live, const dc_json *expected) {
    const dc_json_kind kind = dc_json_kind_of(expected);
    live.type = dc__type_held(live.type, live.value);
    if (cli_scenario_is_condition(expected)) {
        return judge(&live, expected, meets_condition(live, expected));
    }
    if (kind == DC_JSON_ARRAY) {
        return judge(&live, expected, matches_items(&live, expected));
    }
    if (kind == DC_JSON_OBJECT && dc_json_kind_of(live.value) == DC_JSON_OBJECT) {
        return matches_members(&live, expected, false);
    }
    return judge(&live, expected, matches_scalar(&live, expected));
}

static void report_state(const live_value *live, const dc_json *at, const char *actual,
                         const char *wanted) {
    cli_scenario_error(live->scenario, DC_OK, at, false,
                       "%s of \"%s\" is %s at tick %" PRIu64 "; expected it to be %s", live->label,
                       live->owner, actual, dc_world_tick_count(live->scenario->world), wanted);
}

static void expect_component(live_value live, const dc_json *components, const dc_json *expected) {
    dc_world *world = live.scenario->world;
    dc_component component = {0};
    const dc_status status = dc_component_find(world, dc_json_key(expected), &component);
    if (!cli_scenario_succeeds(live.scenario, status, expected, true) ||
        !cli_scenario_check_types(live.scenario, live.entity, component, expected)) {
        return;
    }
    live.label = dc_component_name(world, component);
    live.type = dc_component_type(world, component);
    live.value = dc_json_find(components, live.label);
    const bool wanted = dc_json_kind_of(expected) != DC_JSON_NULL;
    if (wanted != (live.value != NULL)) {
        report_state(&live, expected, wanted ? "absent" : "there", wanted ? "there" : "absent");
        return;
    }
    const dc_json *switched = dc_json_find(expected, "$enabled");
    const bool enabled = dc_entity_is_enabled(world, live.entity, component);
    if (switched && dc_json_bool(switched) != enabled) {
        report_state(&live, switched, enabled ? "enabled" : "disabled",
                     enabled ? "disabled" : "enabled");
    }
    matches_members(&live, expected, true);
}

static void expect_components(live_value live, const dc_json *expected) {
    dc_json_document *description = NULL;
    cli_require(dc_entity_describe_document(live.scenario->world, live.entity, &description));
    const dc_json *components = dc_json_find(dc_json_root(description), "components");
    for (size_t i = 0; i < dc_json_count(expected); i++) {
        if (!cli_scenario_is_comment(dc_json_item(expected, i))) {
            expect_component(live, components, dc_json_item(expected, i));
        }
    }
    dc_json_free(description);
}

static bool is_unseen(const cli_scenario *scenario, const dc_json *step) {
    for (size_t i = 0; i < scenario->unseen_count; i++) {
        if (scenario->unseen[i] == step) {
            return true;
        }
    }
    return false;
}

void cli_scenario_expect(cli_scenario *scenario, const dc_json *step) {
    const dc_json *path = dc_json_find(step, "expect");
    const dc_json *exists = dc_json_find(step, "exists");
    const bool wanted = !exists || dc_json_bool(exists);
    const uint64_t tick = dc_world_tick_count(scenario->world);
    live_value live = {.scenario = scenario, .owner = dc_json_string(path)};
    if (live.owner[0] != '/') {
        cli_scenario_error(scenario, DC_INVALID_VALUE, path, false,
                           "a path starts at the scene's root; did you mean \"/%s\"?", live.owner);
        return;
    }
    const bool found =
        dc_entity_find(scenario->world, live.entity, live.owner, &live.entity) == DC_OK;
    char *miss = found ? NULL : cli_scenario_explain_miss(scenario, live.owner);
    if (found && wanted) {
        expect_components(live, dc_json_find(step, "components"));
    } else if (found) {
        cli_scenario_error(scenario, DC_OK, exists, false,
                           "\"%s\" is there at tick %" PRIu64 "; expected it to be gone",
                           live.owner, tick);
    } else if (wanted) {
        cli_scenario_error(scenario, DC_OK, path, false, "at tick %" PRIu64 ", %s", tick, miss);
    } else if (is_unseen(scenario, step)) {
        cli_scenario_error(scenario, DC_UNKNOWN_ENTITY, path, false,
                           "it was never there, so it cannot be gone: %s", miss);
    }
    free(miss);
}

void cli_scenario_expect_count(cli_scenario *scenario, const dc_json *step) {
    const dc_json *terms = dc_json_find(step, "count");
    const dc_json *culprit = NULL;
    dc_query query = {0};
    const dc_status status = dc__query_from_json(scenario->world, terms, &query, &culprit);
    if (!cli_scenario_succeeds(scenario, status, culprit, false)) {
        return;
    }
    cli_stream label = {.syntax = CLI_SYNTAX_NONE};
    cli_write(&label, "the count of ");
    cli_json_show(&label, terms);
    char *number = cli_format("%zu", dc_query_count(scenario->world, query));
    dc_json_document *count = NULL;
    cli_require(
        dc_json_parse(&(dc_json_desc){sizeof(dc_json_desc), number, strlen(number)}, &count, NULL));
    matches((live_value){scenario, .label = cli_stream_text(&label), .value = dc_json_root(count)},
            dc_json_find(step, "is"));
    dc_json_free(count);
    free(number);
    cli_stream_free(&label);
}
