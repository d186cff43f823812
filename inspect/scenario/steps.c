/* Runs a scenario's steps. */
#include <inttypes.h>

#include "scenario/scenario.h"
#include "tools/step.h"

/* The project is known to be sound, so an error without a place is about the scenario's scene. */
static void report_load(dc__scenario *scenario, const dc_report *report) {
    const dc_diagnostic *diagnostic = NULL;
    for (size_t i = 0; (diagnostic = dc_report_diagnostic(report, i)); i++) {
        if (diagnostic->severity == DC_SEVERITY_ERROR && diagnostic->location.file) {
            dc__scenario_report(scenario, diagnostic, NULL, false);
        } else if (diagnostic->severity == DC_SEVERITY_ERROR) {
            dc__scenario_error(scenario, diagnostic->code, dc__scenario_key(scenario, "scene"),
                               false, "%s", diagnostic->message);
        }
    }
}

bool dc__scenario_restart(dc__scenario *scenario) {
    const dc_restart_desc desc = {sizeof desc, dc_json_string(dc__scenario_key(scenario, "scene")),
                                  scenario->seed};
    const size_t before = dc__problems_count(&scenario->problems);
    dc_report *report = NULL;
    const dc_status status = dc_world_restart(scenario->world, &desc, &report);
    report_load(scenario, report);
    if (status != DC_OK && dc__problems_count(&scenario->problems) == before) {
        dc__scenario_error(scenario, status, NULL, false, "the project cannot be loaded");
    }
    dc_report_free(report);
    return status == DC_OK;
}

/* Notes which of the entities that steps expect to be gone are there now. A misspelt path would
 * otherwise pass for one that is gone. */
static void look_around(dc__scenario *scenario) {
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

bool dc__scenario_tick(dc__scenario *scenario, const dc_json *at) {
    const dc_scenarios_desc *host = scenario->desc;
    dc_world *world = scenario->world;
    const dc_status status = host->step ? host->step(host->user, world) : dc__world_step_all(world);
    if (status != DC_OK) {
        dc__scenario_error(scenario, status, at, false, "tick %" PRIu64 ": %s",
                           dc_world_tick_count(world), dc_world_error(world));
        scenario->problems.errors++; /* whatever its code, no pass rate excuses it */
        return false;
    }
    look_around(scenario);
    return true;
}

static bool tick(dc__scenario *scenario, const dc_json *count) {
    uint64_t ticks = 0;
    dc_json_uint64(count, &ticks);
    for (uint64_t i = 0; i < ticks; i++) {
        if (!scenario->tick(scenario, count)) {
            return false;
        }
    }
    return true;
}

static bool merge(dc__scenario *scenario, dc_entity entity, const dc_json *value) {
    dc_component component = {0};
    dc_status status = dc_component_find(scenario->world, dc_json_key(value), &component);
    if (!dc__scenario_succeeds(scenario, status, value, true)) {
        return false;
    }
    status = dc_entity_merge(scenario->world, entity, component,
                             dc__pool_print(&scenario->scratch, value));
    return dc__scenario_succeeds(scenario, status, value, false);
}

static bool set(dc__scenario *scenario, const dc_json *path, const dc_json *components) {
    dc_entity entity = {0};
    if (!dc__scenario_find(scenario, path, &entity)) {
        return false;
    }
    bool done = true;
    for (size_t i = 0; i < dc_json_count(components); i++) {
        const dc_json *value = dc_json_item(components, i);
        done = (dc__scenario_is_comment(value) || merge(scenario, entity, value)) && done;
    }
    return done;
}

/* What in a `spawn` step to blame for its failure. */
static const dc_json *spawn_culprit(const dc_json *step, dc_status status) {
    const dc_json *name = dc_json_find(step, "name");
    const dc_json *components = dc_json_find(step, "components");
    const dc_json *states = dc_json_find(step, "states");
    if (status == DC_DUPLICATE_NAME && name) {
        return name;
    }
    if (status == DC_ABSTRACT_PREFAB || (!components && !states)) {
        return dc_json_find(step, "spawn");
    }
    return status == DC_UNKNOWN_STATE || !components ? states : components;
}

static bool spawn(dc__scenario *scenario, const dc_json *prefab, const dc_json *step) {
    const dc_json *parent = dc_json_find(step, "parent");
    const dc_json *components = dc_json_find(step, "components");
    dc_spawn_desc desc = {.size = sizeof desc, .name = dc__member_text(step, "name")};
    const dc_json *times = dc_json_find(step, "times");
    dc__step_states states = {0};
    dc_status status = dc_prefab_find(scenario->world, dc_json_string(prefab), &desc.prefab);
    if (!dc__scenario_succeeds(scenario, status, prefab, false) ||
        !dc__scenario_states(scenario, step, &states) ||
        (parent && !dc__scenario_find(scenario, parent, &desc.parent))) {
        return false;
    }
    if (desc.name && !parent) {
        /* A name is given so that later steps have a path, and paths start at the scene. */
        status = dc_entity_find(scenario->world, (dc_entity){0}, "/", &desc.parent);
        if (!dc__scenario_succeeds(scenario, status, dc_json_find(step, "name"), false)) {
            return false;
        }
    }
    desc.components = dc__pool_print(&scenario->scratch, components);
    desc.states = states.items;
    desc.state_count = states.count;
    status = dc_entity_spawn_with(scenario->world, &desc,
                                  times ? (uint32_t)dc_json_number(times) : 1, NULL);
    return dc__scenario_succeeds(scenario, status, spawn_culprit(step, status), false);
}

static bool switch_states(dc__scenario *scenario, const dc_json *path, const dc_json *step) {
    dc_entity entity = {0};
    dc__step_states states = {0};
    if (!dc__scenario_find(scenario, path, &entity) ||
        !dc__scenario_states(scenario, step, &states)) {
        return false;
    }
    const dc_status status = dc_entity_switch(scenario->world, entity, states.items, states.count);
    return dc__scenario_succeeds(scenario, status, dc_json_find(step, "states"), false);
}

static bool destroy(dc__scenario *scenario, const dc_json *path) {
    dc_entity entity = {0};
    return dc__scenario_find(scenario, path, &entity) &&
           dc__scenario_succeeds(scenario, dc_entity_destroy(scenario->world, entity), path, false);
}

static bool run_step(dc__scenario *scenario, const dc_json *step);

/* True if more ticks could not help an expectation: it holds, or it has a mistake. */
static bool is_settled(dc__scenario *scenario, const dc_json *step) {
    dc__scenario probe = dc__scenario_again(scenario, scenario->world);
    probe.probing = true;
    probe.unseen = scenario->unseen;
    probe.unseen_count = scenario->unseen_count;
    run_step(&probe, step);
    return !dc__pool_require(&scenario->scratch, dc__scenario_close(&probe)) ||
           probe.problems.errors > 0 || dc__problems_count(&probe.problems) == 0;
}

static bool wait_until(dc__scenario *scenario, const dc_json *awaited, const dc_json *within) {
    uint64_t most = 0;
    uint64_t ticks = 0;
    dc_json_uint64(within, &most);
    for (; ticks < most && !is_settled(scenario, awaited); ticks++) {
        if (!scenario->tick(scenario, within)) {
            return false;
        }
    }
    if (ticks == most) {
        scenario->context =
            dc__pool_format(&scenario->scratch, "not within %" PRIu64 " ticks: ", most);
    }
    run_step(scenario, awaited);
    scenario->context = NULL;
    return true;
}

/* False if the world is not what the steps after this one assume. */
static bool run_step(dc__scenario *scenario, const dc_json *step) {
    const dc_json *object = NULL;
    switch (dc__scenario_step_kind(step, &object)) {
    case DC__STEP_TICK:
        return tick(scenario, object);
    case DC__STEP_SET:
        return set(scenario, object, dc_json_find(step, "components"));
    case DC__STEP_SPAWN:
        return spawn(scenario, object, step);
    case DC__STEP_DESTROY:
        return destroy(scenario, object);
    case DC__STEP_SWITCH:
        return switch_states(scenario, object, step);
    case DC__STEP_EXPECT:
        dc__scenario_expect(scenario, step);
        return true;
    case DC__STEP_UNTIL:
        return wait_until(scenario, object, dc_json_find(step, "within"));
    case DC__STEP_MEASURE:
        dc__scenario_measure(scenario, step);
        return true;
    case DC__STEP_EXPECT_ALL:
        dc__scenario_expect_all(scenario, step);
        return true;
    case DC__STEP_COUNT:
        dc__scenario_expect_count(scenario, step);
        return true;
    case DC__STEP_NONE:
        break;
    }
    return false;
}

void dc__scenario_run(dc__scenario *scenario) {
    const dc_json *steps = dc__scenario_key(scenario, "steps");
    dc__pool *scratch = &scenario->scratch;
    scenario->unseen = dc__pool_allocate(scratch, dc_json_count(steps), sizeof(dc_json *));
    bool going = scenario->unseen && dc__scenario_restart(scenario);
    for (size_t i = 0; going && i < dc_json_count(steps); i++) {
        const dc_json *awaited = dc_json_find(dc_json_item(steps, i), "until");
        const dc_json *step = awaited ? awaited : dc_json_item(steps, i);
        const dc_json *exists = dc_json_find(step, "exists");
        if (exists && !dc_json_bool(exists)) {
            scenario->unseen[scenario->unseen_count++] = step;
        }
    }
    const union dc__pool_block *mark = scratch->newest;
    for (size_t i = 0; going && i < dc_json_count(steps); i++) {
        look_around(scenario);
        going = run_step(scenario, dc_json_item(steps, i)) && !scratch->exhausted;
        dc__pool_release(scratch, mark);
    }
}
