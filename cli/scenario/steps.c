/* Runs a scenario's steps. */
#include <inttypes.h>
#include <stdlib.h>

#include "common/json.h"
#include "common/memory.h"
#include "diecast/diecast.h"
#include "scenario/scenario.h"

static bool find_entity(cli_scenario *scenario, const dc_json *path, dc_entity *out) {
    const dc_status status =
        dc_entity_find(scenario->world, (dc_entity){0}, dc_json_string(path), out);
    if (status != DC_OK) {
        char *miss = cli_scenario_explain_miss(scenario, dc_json_string(path));
        cli_scenario_error(scenario, status, path, false, "%s", miss);
        free(miss);
    }
    return status == DC_OK;
}

/* Notes which of the entities that steps expect to be gone are there now. A misspelt path would
 * otherwise pass for one that is gone. */
static void look_around(cli_scenario *scenario) {
    for (size_t i = 0; i < scenario->unseen_count;) {
        dc_entity entity = {0};
        const char *path = dc__member_text(scenario->unseen[i], "expect");
        if (dc_entity_find(scenario->world, entity, path, &entity) == DC_OK) {
            scenario->unseen[i] = scenario->unseen[--scenario->unseen_count];
        } else {
            i++;
        }
    }
}

static bool tick(cli_scenario *scenario, const dc_json *count) {
    uint64_t ticks = 0;
    dc_json_uint64(count, &ticks);
    for (uint64_t i = 0; i < ticks; i++) {
        const dc_status status = dc_world_step(scenario->world);
        if (status != DC_OK) {
            cli_scenario_error(scenario, status, count, false, "tick %" PRIu64 ": %s",
                               dc_world_tick_count(scenario->world),
                               dc_world_error(scenario->world));
            return false;
        }
        look_around(scenario);
    }
    return true;
}

static bool merge(cli_scenario *scenario, dc_entity entity, const dc_json *value) {
    dc_component component = {0};
    dc_status status = dc_component_find(scenario->world, dc_json_key(value), &component);
    if (!cli_scenario_succeeds(scenario, status, value, true)) {
        return false;
    }
    char *text = cli_json_print(value);
    status = dc_entity_merge(scenario->world, entity, component, text);
    free(text);
    return cli_scenario_succeeds(scenario, status, value, false);
}

static bool set(cli_scenario *scenario, const dc_json *path, const dc_json *components) {
    dc_entity entity = {0};
    if (!find_entity(scenario, path, &entity)) {
        return false;
    }
    bool done = true;
    for (size_t i = 0; i < dc_json_count(components); i++) {
        const dc_json *value = dc_json_item(components, i);
        done = (cli_scenario_is_comment(value) || merge(scenario, entity, value)) && done;
    }
    return done;
}

static bool spawn(cli_scenario *scenario, const dc_json *prefab, const dc_json *step) {
    const dc_json *parent = dc_json_find(step, "parent");
    const dc_json *components = dc_json_find(step, "components");
    dc_spawn_desc desc = {.size = sizeof desc, .name = dc__member_text(step, "name")};
    const dc_json *times = dc_json_find(step, "times");
    dc_status status = dc_prefab_find(scenario->world, dc_json_string(prefab), &desc.prefab);
    if (!cli_scenario_succeeds(scenario, status, prefab, false) ||
        (parent && !find_entity(scenario, parent, &desc.parent))) {
        return false;
    }
    if (desc.name && !parent) {
        /* A name is given so that later steps have a path, and paths start at the scene. */
        status = dc_entity_find(scenario->world, (dc_entity){0}, "/", &desc.parent);
        if (!cli_scenario_succeeds(scenario, status, dc_json_find(step, "name"), false)) {
            return false;
        }
    }
    char *layer = cli_json_print(components);
    desc.components = layer;
    status = dc_entity_spawn_with(scenario->world, &desc,
                                  times ? (uint32_t)dc_json_number(times) : 1, NULL);
    free(layer);
    const bool blames_prefab = !components || status == DC_ABSTRACT_PREFAB;
    const dc_json *culprit = blames_prefab ? prefab : components;
    return cli_scenario_succeeds(scenario, status,
                                 status == DC_DUPLICATE_NAME ? dc_json_find(step, "name") : culprit,
                                 false);
}

static bool destroy(cli_scenario *scenario, const dc_json *path) {
    dc_entity entity = {0};
    return find_entity(scenario, path, &entity) &&
           cli_scenario_succeeds(scenario, dc_entity_destroy(scenario->world, entity), path, false);
}

/* False if the world is not what the steps after this one assume. */
static bool run_step(cli_scenario *scenario, const dc_json *step) {
    const dc_json *object = NULL;
    switch (cli_scenario_step_kind(step, &object)) {
    case CLI_STEP_TICK:
        return tick(scenario, object);
    case CLI_STEP_SET:
        return set(scenario, object, dc_json_find(step, "components"));
    case CLI_STEP_SPAWN:
        return spawn(scenario, object, step);
    case CLI_STEP_DESTROY:
        return destroy(scenario, object);
    case CLI_STEP_EXPECT:
        cli_scenario_expect(scenario, step);
        return true;
    case CLI_STEP_COUNT:
        cli_scenario_expect_count(scenario, step);
        return true;
    case CLI_STEP_NONE:
        break;
    }
    return false;
}

void cli_scenario_run(cli_scenario *scenario) {
    const dc_json *steps = dc_json_find(dc_json_root(scenario->document), "steps");
    scenario->unseen = cli_allocate(dc_json_count(steps), sizeof(dc_json *));
    for (size_t i = 0; i < dc_json_count(steps); i++) {
        const dc_json *exists = dc_json_find(dc_json_item(steps, i), "exists");
        if (exists && !dc_json_bool(exists)) {
            scenario->unseen[scenario->unseen_count++] = dc_json_item(steps, i);
        }
    }
    bool going = true;
    for (size_t i = 0; going && i < dc_json_count(steps); i++) {
        look_around(scenario);
        going = run_step(scenario, dc_json_item(steps, i));
    }
    free(scenario->unseen);
}
