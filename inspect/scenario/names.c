/* The names in a scenario that the definitions alone can vouch for. Entity paths need a run. */
#include "scenario/scenario.h"

/* `name` may be null. */
static void check_prefab(dc__scenario *scenario, const dc_json *name) {
    dc_prefab prefab = {0};
    if (name &&
        dc__scenario_succeeds(scenario,
                              dc_prefab_find(scenario->world, dc_json_string(name), &prefab), name,
                              false) &&
        dc_prefab_is_abstract(scenario->world, prefab)) {
        dc__scenario_error(scenario, DC_ABSTRACT_PREFAB, name, false,
                           "the prefab \"%s\" is abstract: it can be extended, but not spawned",
                           dc_json_string(name));
    }
}

bool dc__scenario_check_components(dc__scenario *scenario, const dc_json *components,
                                   bool is_layer) {
    const size_t before = dc__problems_count(&scenario->problems);
    for (size_t i = 0; i < dc_json_count(components); i++) {
        const dc_json *value = dc_json_item(components, i);
        dc_component component = {0};
        if (dc__scenario_is_comment(value) ||
            !dc__scenario_succeeds(
                scenario, dc_component_find(scenario->world, dc_json_key(value), &component), value,
                true)) {
            continue;
        }
        if (is_layer) {
            dc__scenario_check_layer(scenario, component, value);
        } else {
            dc__scenario_check_types(scenario, (dc_entity){0}, component, value);
        }
    }
    return dc__problems_count(&scenario->problems) == before;
}

bool dc__scenario_state(dc__scenario *scenario, const dc_json *choice, dc_state *out) {
    const dc_status status =
        dc_state_find(scenario->world, dc_json_key(choice), dc_json_string(choice), out);
    return dc__scenario_succeeds(scenario, status, choice, false);
}

bool dc__scenario_states(dc__scenario *scenario, const dc_json *step, dc__step_states *out) {
    const dc_json *states = dc_json_find(step, "states");
    *out = (dc__step_states){
        dc__pool_allocate(&scenario->scratch, dc_json_count(states), sizeof *out->items)};
    bool found = out->items != NULL;
    for (size_t i = 0; out->items && i < dc_json_count(states); i++) {
        const dc_json *choice = dc_json_item(states, i);
        if (!dc__scenario_is_comment(choice)) {
            found = dc__scenario_state(scenario, choice, &out->items[out->count++]) && found;
        }
    }
    return found;
}

static void check_step(dc__scenario *scenario, const dc_json *step) {
    const dc_json *object = NULL;
    const dc__step_kind kind = dc__scenario_step_kind(step, &object);
    const dc_json *terms = kind == DC__STEP_EXPECT_ALL ? object : dc_json_find(step, "count");
    const dc_json *field = dc_json_find(step, "field");
    if (kind == DC__STEP_SPAWN) {
        check_prefab(scenario, object);
    } else if (kind == DC__STEP_UNTIL) {
        check_step(scenario, object);
    } else if (terms) {
        dc__scenario_match(scenario, terms, false, &(dc__matches){0});
    } else if (field) {
        dc__scenario_check_measure(scenario, field);
    }
    dc__scenario_check_components(scenario, dc_json_find(step, "components"),
                                  kind == DC__STEP_SET || kind == DC__STEP_SPAWN);
    dc__scenario_states(scenario, step, &(dc__step_states){0});
}

void dc__scenario_check_names(dc__scenario *scenario) {
    const dc_json *steps = dc__scenario_key(scenario, "steps");
    check_prefab(scenario, dc__scenario_key(scenario, "scene"));
    for (size_t i = 0; i < dc_json_count(steps); i++) {
        check_step(scenario, dc_json_item(steps, i));
        dc__pool_release(&scenario->scratch, NULL);
    }
}
