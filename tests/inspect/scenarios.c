/* Scenarios as a host runs them, with its own system. The steps are in cli/test_scenarios.py. */
#include "diecast/scenario.h"
#include "support/project.h"

#include <string.h>

static test_project *project;
static int32_t kept_outside; /* what a careless system counts in */
static int worlds_made;
static dc_scenario_result latest; /* its pointers are stale */
static char message[256];

static void *forget(const dc_call *call) {
    if (call->user) {
        kept_outside = 0;
    }
    return NULL;
}

static void wound(const dc_call *call, dc_entity entity, void *const *data) {
    (void)entity;
    *(int32_t *)data[0] -= call->user ? ++kept_outside : 1;
}

static dc_status make_world(void *careless, dc_world **world) {
    const dc_system_desc system = {sizeof system,
                                   "wound",
                                   DC_NEEDS({DC_WRITE_FIELD("Health", "current", DC_KIND_INT32)}),
                                   .entity = wound,
                                   .start = forget,
                                   .user = careless};
    const dc_world_desc desc = project_desc(project);
    const dc_status status = dc_world_create(&desc, world);
    worlds_made++;
    return status == DC_OK ? dc_system_register(*world, &system) : status;
}

static void note(void *user, const dc_scenario_result *result) {
    (void)user;
    latest = *result;
    (void)snprintf(message, sizeof message, "%s",
                   result->diagnostics[0] ? result->diagnostics[0]->message : "");
}

static void set_up(void) {
    project = project_new();
    project_write(project, "manifest.json", "{'scene': 'Orc', 'systems': ['wound']}");
    project_write(project, "prefabs/Orc.json",
                  "{'components': {'Health': {'max': 50, 'current': {'$random': [10, 19]}}}}");
    project_write(
        project, "scenarios/s.json",
        "{'seeds': 40, 'pass_rate': {'$between': [0.2, 0.8]}, 'steps': ["
        "{'measure': 'start', 'of': '/', 'field': 'Health.current'},"
        "{'until': {'expect_all': {'prefab': 'Orc'},"
        "           'components': {'Health': {'current': {'$max': 12}}}}, 'within': 2}]}");
}

static void tear_down(void) {
    project_free(project);
}

static void load(void *careless) {
    assert_ok(make_world(careless, &project->world));
    assert_ok(project_reload(project));
}

START_TEST(any_number_of_worlds_gives_the_same_result) {
    load(NULL);
    dc_scenarios_desc desc = {sizeof desc, .result = note};
    assert_ok(dc_scenarios_run(project->world, &desc));
    const uint64_t alone = latest.passed;
    worlds_made = 0;
    desc.create_world = make_world;
    desc.worlds = 4;
    assert_ok(dc_scenarios_run(project->world, &desc));
    ck_assert_int_eq(worlds_made, 3);
    ck_assert_uint_eq(latest.runs, 40);
    ck_assert_uint_eq(latest.passed, alone);
}

static dc_status step_twice(void *user, dc_world *world) {
    (void)user;
    const dc_status status = dc_world_step(world);
    return status == DC_OK ? dc_world_step(world) : status;
}

START_TEST(the_hosts_step_stands_for_a_tick) {
    load(NULL);
    project_write(project, "scenarios/s.json",
                  "{'steps': [{'set': '/', 'components': {'Health': {'current': 9}}}, {'tick': 2},"
                  "{'expect': '/', 'components': {'Health': {'current': 5}}}]}");
    assert_status(dc_scenarios_run(project->world, NULL), DC_EXPECTATION_FAILED);
    const dc_scenarios_desc desc = {sizeof desc, .step = step_twice};
    assert_ok(dc_scenarios_run(project->world, &desc));
}

START_TEST(manual_groups_run_after_each_tick_as_in_the_command) {
    project_write(project, "manifest.json",
                  "{'scene': 'Orc', 'groups': [{'name': 'frame', 'manual': true}],"
                  " 'systems': [{'name': 'wound', 'group': 'frame', 'every': 2}]}");
    project_write(project, "scenarios/s.json",
                  "{'steps': [{'set': '/', 'components': {'Health': {'current': 9}}}, {'tick': 4},"
                  "{'expect': '/', 'components': {'Health': {'current': 7}}}]}");
    load(NULL);
    const dc_scenarios_desc desc = {sizeof desc, .resume = true};
    assert_ok(dc_scenarios_run(project->world, &desc));
    const uint64_t runs = dc_world_system(project->world, 0)->runs;
    assert_ok(step_twice(NULL, project->world));
    ck_assert_uint_eq(dc_world_system(project->world, 0)->runs, runs);
}

START_TEST(resuming_finds_state_outside_components) {
    load(_i ? &kept_outside : NULL);
    project_write(
        project, "scenarios/s.json",
        "{'steps': [{'set': '/', 'components': {'Health': {'current': 9}}}, {'tick': 3}]}");
    const dc_scenarios_desc desc = {sizeof desc, .result = note, .resume = true};
    assert_ok(dc_scenarios_run(project->world, NULL));
    assert_status(dc_scenarios_run(project->world, &desc), _i ? DC_HIDDEN_STATE : DC_OK);
    if (_i) {
        ck_assert_ptr_nonnull(strstr(message, "tick 2 "));
        ck_assert_ptr_nonnull(strstr(message, "Health.current of \"/\" is 7 instead of 6"));
    }
}

START_TEST(a_check_needs_no_load_and_runs_nothing) {
    project_write(project, "scenarios/s.json", "{'steps': [{'tick': 1}, {'spawn': 'Ork'}]}");
    assert_ok(make_world(NULL, &project->world));
    assert_ok(dc_scenarios_check(project->world, NULL));
    assert_status(dc_scenarios_run(project->world, NULL), DC_NO_PROJECT);
    assert_ok(project_reload(project));
    assert_status(dc_scenarios_check(project->world, NULL), DC_UNKNOWN_PREFAB);
    ck_assert_uint_eq(dc_world_tick_count(project->world), 0);
    assert_status(dc_scenarios_check(NULL, NULL), DC_INVALID_ARGUMENT);
    assert_status(dc_scenarios_run(project->world, &(dc_scenarios_desc){0}), DC_INVALID_ARGUMENT);
}

START_TEST(a_failed_allocation_is_never_taken_for_a_verdict) {
    load(&kept_outside);
    project_write(
        project, "scenarios/s.json",
        "{'seeds': 2, 'steps': [{'measure': 'm', 'of': '/', 'field': 'Health.max'},"
        "{'until': {'expect_all': {'prefab': 'Orc'}, 'components': {'Health': {'max': 1}}},"
        " 'within': 2}, {'expect': '/Nobody'}]}");
    const dc_scenarios_desc desc = {sizeof desc, .result = note, .resume = true};
    bool failed = true;
    for (long nth = 1; failed; nth++) {
        counting_allocator_fail(&project->memory, nth);
        const dc_status status = dc_scenarios_run(project->world, &desc);
        failed = counting_allocator_failed(&project->memory);
        ck_assert_msg(status == DC_EXPECTATION_FAILED || (failed && status == DC_OUT_OF_MEMORY),
                      "allocation %ld: %s", nth, dc_status_name(status));
    }
}

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, any_number_of_worlds_gives_the_same_result);
    tcase_add_test(tests, the_hosts_step_stands_for_a_tick);
    tcase_add_test(tests, manual_groups_run_after_each_tick_as_in_the_command);
    tcase_add_loop_test(tests, resuming_finds_state_outside_components, 0, 2);
    tcase_add_test(tests, a_check_needs_no_load_and_runs_nothing);
    tcase_add_test(tests, a_failed_allocation_is_never_taken_for_a_verdict);
}
