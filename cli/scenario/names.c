/* The names in a scenario that the definitions alone can vouch for. Entity paths need a run. */
#include "diecast/diecast.h"
#include "scenario/scenario.h"
#include "shared/query.h"

/* `name` may be null. */
static void check_prefab(cli_scenario *scenario, const dc_json *name) {
    dc_prefab prefab = {0};
    if (name &&
        cli_scenario_succeeds(scenario,
                              dc_prefab_find(scenario->world, dc_json_string(name), &prefab), name,
                              false) &&
        dc_prefab_is_abstract(scenario->world, prefab)) {
        cli_scenario_error(scenario, DC_ABSTRACT_PREFAB, name, false,
                           "the prefab \"%s\" is abstract: it can be extended, but not spawned",
                           dc_json_string(name));
    }
}

static void check_components(cli_scenario *scenario, const dc_json *components, bool is_layer) {
    for (size_t i = 0; i < dc_json_count(components); i++) {
        const dc_json *value = dc_json_item(components, i);
        dc_component component = {0};
        if (cli_scenario_is_comment(value) ||
            !cli_scenario_succeeds(
                scenario, dc_component_find(scenario->world, dc_json_key(value), &component), value,
                true)) {
            continue;
        }
        if (is_layer) {
            cli_scenario_check_layer(scenario, component, value);
        } else {
            cli_scenario_check_types(scenario, (dc_entity){0}, component, value);
        }
    }
}

static void check_query(cli_scenario *scenario, const dc_json *terms) {
    const dc_json *culprit = NULL;
    const dc_status status = dc__query_from_json(scenario->world, terms, &(dc_query){0}, &culprit);
    cli_scenario_succeeds(scenario, status, culprit, false);
}

void cli_scenario_check_names(cli_scenario *scenario) {
    const dc_json *root = dc_json_root(scenario->document);
    const dc_json *steps = dc_json_find(root, "steps");
    check_prefab(scenario, dc_json_find(root, "scene"));
    for (size_t i = 0; i < dc_json_count(steps); i++) {
        const dc_json *step = dc_json_item(steps, i);
        const dc_json *object = NULL;
        const cli_step_kind kind = cli_scenario_step_kind(step, &object);
        if (kind == CLI_STEP_SPAWN) {
            check_prefab(scenario, object);
        } else if (kind == CLI_STEP_COUNT) {
            check_query(scenario, object);
        }
        check_components(scenario, dc_json_find(step, "components"), kind != CLI_STEP_EXPECT);
    }
}
