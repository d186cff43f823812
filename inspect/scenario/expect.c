/* The `expect`, `expect_all` and `count` steps: compares the world with what a scenario expects. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "scenario/scenario.h"
#include "shared/held.h"
#include "tools/describe.h"

/* Floats gather rounding errors with every tick. Relative, but absolute below 1. */
static const double TOLERANCE = 1e-4;

/* A live value that is being compared. */
typedef struct live_value {
    dc__scenario *scenario;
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

const char *dc__scenario_expectation(dc__scenario *scenario, const dc_json *expected) {
    static const char *const words[][2] = {{"$between", "between "},
                                           {"$min", "at least "},
                                           {"$max", "at most "},
                                           {"$not", "not "},
                                           {"$contains", "a list that contains "}};
    dc__pool *pool = &scenario->scratch;
    if (!dc__scenario_is_condition(expected)) {
        return dc__pool_show(pool, expected);
    }
    const char *text = "";
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        const dc_json *operand = dc_json_find(expected, words[i][0]);
        if (!operand) {
            continue;
        }
        text = dc__pool_format(pool, "%s%s%s", text, *text ? " and " : "", words[i][1]);
        if (strcmp(words[i][0], "$between") == 0) {
            text = dc__pool_format(pool, "%s%s and ", text,
                                   dc__pool_show(pool, dc_json_item(operand, 0)));
            operand = dc_json_item(operand, 1);
        }
        text = dc__pool_format(pool, "%s%s", text, dc__scenario_expectation(scenario, operand));
    }
    return text;
}

/* Its path, or else its id. */
static const char *name_entity(dc__scenario *scenario, dc_entity entity) {
    dc__pool *pool = &scenario->scratch;
    dc_text path = {0};
    char id[DC_ENTITY_ID_SIZE];
    dc__pool_require(pool, dc_entity_path(scenario->world, entity, &path));
    return path.data ? dc__pool_take(pool, &path) : dc__pool_copy(pool, dc_entity_id(entity, id));
}

static const char *show_actual(const live_value *live) {
    dc__scenario *scenario = live->scenario;
    const char *id = is_kind(live, DC_KIND_ENTITY) ? dc_json_string(live->value) : NULL;
    dc_entity target = {0};
    if (id && dc_entity_find(scenario->world, live->entity, id, &target) == DC_OK) {
        return dc__pool_format(&scenario->scratch, "\"%s\"", name_entity(scenario, target));
    }
    return dc__pool_show(&scenario->scratch, live->value);
}

/* Returns `holds`, after reporting it if it is false. */
static bool judge(const live_value *live, const dc_json *expected, bool holds) {
    dc__scenario *scenario = live->scenario;
    if (holds || live->quiet) {
        return holds;
    }
    if (scenario->probing) {
        scenario->problems.unmet++;
        return false;
    }
    const char *owner =
        live->owner ? dc__pool_format(&scenario->scratch, " of \"%s\"", live->owner) : "";
    dc__scenario_error(scenario, DC_EXPECTATION_FAILED, expected, false,
                       "%s%s is %s at tick %" PRIu64 "; expected %s", live->label, owner,
                       show_actual(live), dc_world_tick_count(scenario->world),
                       dc__scenario_expectation(scenario, expected));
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
        const dc_field *field = dc__scenario_field(live.type, name);
        name = field ? field->name : name; /* or it is another alternative's */
        live.type = field ? field->type : NULL;
    } else {
        name += strncmp(name, "$$", 2) == 0;
        live.type = is_kind(&live, DC_KIND_MAP) ? dc_type_item(live.type) : NULL;
    }
    live.label = dc__pool_format(&live.scenario->scratch, "%s.%s", live.label, name);
    live.value = dc_json_find(live.value, name);
    return matches(live, member);
}

static bool matches_members(const live_value *live, const dc_json *expected, bool is_component) {
    bool same = true;
    for (size_t i = 0; i < dc_json_count(expected); i++) {
        const dc_json *member = dc_json_item(expected, i);
        const bool is_switch = is_component && strcmp(dc_json_key(member), "$enabled") == 0;
        if (!is_switch && !dc__scenario_is_comment(member)) {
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
    if (dc__scenario_is_condition(expected)) {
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
    dc__scenario_error(live->scenario, DC_EXPECTATION_FAILED, at, false,
                       "%s of \"%s\" is %s at tick %" PRIu64 "; expected it to be %s", live->label,
                       live->owner, actual, dc_world_tick_count(live->scenario->world), wanted);
}

static void expect_component(live_value live, const dc_json *components, const dc_json *expected) {
    dc_world *world = live.scenario->world;
    dc_component component = {0};
    const dc_status status = dc_component_find(world, dc_json_key(expected), &component);
    if (!dc__scenario_succeeds(live.scenario, status, expected, true) ||
        !dc__scenario_check_types(live.scenario, live.entity, component, expected)) {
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

static void expect_choice(live_value live, const dc_json *expected) {
    const dc_world *world = live.scenario->world;
    dc_state state = {0};
    if (dc__scenario_state(live.scenario, expected, &state) &&
        !dc_entity_is_in(world, live.entity, state)) {
        const char *actual = dc_entity_state(world, live.entity, dc_json_key(expected));
        live.label = dc_json_key(expected);
        report_state(&live, expected, actual ? actual : "absent", dc_json_string(expected));
    }
}

/* The step's components and states. */
static void expect_entity(live_value live, const dc_json *step) {
    dc_json_document *description = NULL;
    if (!dc__pool_require(
            &live.scenario->scratch,
            dc__entity_describe_document(live.scenario->world, live.entity, &description))) {
        return;
    }
    const dc_json *expected = dc_json_find(step, "components");
    const dc_json *components = dc_json_find(dc_json_root(description), "components");
    for (size_t i = 0; i < dc_json_count(expected); i++) {
        if (!dc__scenario_is_comment(dc_json_item(expected, i))) {
            expect_component(live, components, dc_json_item(expected, i));
        }
    }
    dc_json_free(description);
    const dc_json *states = dc_json_find(step, "states");
    for (size_t i = 0; i < dc_json_count(states); i++) {
        if (!dc__scenario_is_comment(dc_json_item(states, i))) {
            expect_choice(live, dc_json_item(states, i));
        }
    }
}

static bool is_unseen(const dc__scenario *scenario, const dc_json *step) {
    for (size_t i = 0; i < scenario->unseen_count; i++) {
        if (scenario->unseen[i] == step) {
            return true;
        }
    }
    return false;
}

void dc__scenario_expect(dc__scenario *scenario, const dc_json *step) {
    const dc_json *path = dc_json_find(step, "expect");
    const dc_json *exists = dc_json_find(step, "exists");
    const bool wanted = !exists || dc_json_bool(exists);
    const uint64_t tick = dc_world_tick_count(scenario->world);
    live_value live = {.scenario = scenario, .owner = dc_json_string(path)};
    if (live.owner[0] != '/') {
        dc__scenario_error(scenario, DC_INVALID_VALUE, path, false,
                           "a path starts at the scene's root; did you mean \"/%s\"?", live.owner);
        return;
    }
    const bool found =
        dc_entity_find(scenario->world, live.entity, live.owner, &live.entity) == DC_OK;
    const char *miss = found ? NULL : dc__scenario_explain_miss(scenario, live.owner);
    if (found && wanted) {
        expect_entity(live, step);
    } else if (found) {
        dc__scenario_error(scenario, DC_EXPECTATION_FAILED, exists, false,
                           "\"%s\" is there at tick %" PRIu64 "; expected it to be gone",
                           live.owner, tick);
    } else if (wanted) {
        dc__scenario_error(scenario, DC_EXPECTATION_FAILED, path, false, "at tick %" PRIu64 ", %s",
                           tick, miss);
    } else if (is_unseen(scenario, step)) {
        dc__scenario_error(scenario, DC_UNKNOWN_ENTITY, path, false,
                           "it was never there, so it cannot be gone: %s", miss);
    }
}

static bool entity_meets(dc__scenario *scenario, dc_entity entity, const dc_json *step) {
    dc__scenario probe = dc__scenario_again(scenario, scenario->world);
    probe.probing = true;
    expect_entity((live_value){&probe, entity, .owner = ""}, step);
    dc__pool_require(&scenario->scratch, dc__scenario_close(&probe));
    return dc__problems_count(&probe.problems) == 0;
}

void dc__scenario_expect_all(dc__scenario *scenario, const dc_json *step) {
    dc__pool *pool = &scenario->scratch;
    const dc_json *terms = dc_json_find(step, "expect_all");
    dc__matches all = {0};
    if (!dc__scenario_match(scenario, terms, true, &all) ||
        !dc__scenario_check_components(scenario, dc_json_find(step, "components"), false) ||
        !dc__scenario_states(scenario, step, &(dc__step_states){0})) {
        return;
    }
    if (all.count == 0) {
        dc__scenario_error(scenario, DC_EXPECTATION_FAILED, terms, false,
                           "nothing matches %s at tick %" PRIu64 "; expected at least one entity",
                           dc__pool_show(pool, terms), dc_world_tick_count(scenario->world));
    }
    dc_entity first = {0};
    size_t unmet = 0;
    for (size_t i = 0; i < all.count && !(unmet && scenario->probing); i++) {
        if (!entity_meets(scenario, all.entities[i], step)) {
            first = unmet++ ? first : all.entities[i];
        }
    }
    if (unmet) {
        const char *outer = scenario->context;
        scenario->context =
            dc__pool_format(pool, "%s%zu of %zu differ: ", outer ? outer : "", unmet, all.count);
        expect_entity((live_value){scenario, first, .owner = name_entity(scenario, first)}, step);
        scenario->context = outer;
    }
}

/* `live` has all but its value. */
static bool number_matches(live_value live, const char *number, const dc_json *expected) {
    const dc_json_desc desc = {sizeof desc, number, strlen(number)};
    dc_json_document *document = NULL;
    if (!dc__pool_require(&live.scenario->scratch, dc_json_parse(&desc, &document, NULL))) {
        return false;
    }
    live.value = dc_json_root(document);
    const bool same = matches(live, expected);
    dc_json_free(document);
    return same;
}

void dc__scenario_expect_count(dc__scenario *scenario, const dc_json *step) {
    dc__pool *pool = &scenario->scratch;
    const dc_json *terms = dc_json_find(step, "count");
    dc__matches all = {0};
    if (dc__scenario_match(scenario, terms, false, &all)) {
        const char *label = scenario->probing ? ""
                                              : dc__pool_format(pool, "the count of %s",
                                                                dc__pool_show(pool, terms));
        number_matches((live_value){scenario, .label = label},
                       dc__pool_format(pool, "%zu", all.count), dc_json_find(step, "is"));
    }
}

bool dc__scenario_meets_rate(dc__scenario *scenario, double share, const dc_json *rate) {
    /* Whole numbers, so that the host's locale has no say. */
    const char *number =
        dc__pool_format(&scenario->scratch, "%" PRIu64 "e-12", (uint64_t)llround(share * 1e12));
    return number_matches((live_value){scenario, .label = "", .quiet = true}, number, rate);
}
