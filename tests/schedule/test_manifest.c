/* What the manifest's `systems` may say, and the order that it gives. */
#include "schedule/fixture.h"

typedef struct settings {
    int32_t damage;
    dc_prefab ammo;
} settings;

static test_project *project;
static dc_world *world;
static char trace[64];
static settings last_settings;
static float last_dt;

static void note(const dc_call *call) {
    trace[strlen(trace)] = *(const char *)call->user;
    last_dt = call->dt;
    if (call->params) {
        last_settings = *(const settings *)call->params;
    }
}

static void set_up(void) {
    project = project_new();
    write_scene(project, "");
    world = create_world(project, 1);
    memset(trace, 0, sizeof trace);
    register_system(world, "a", .tick = note, .user = "a");
    register_system(world, "b", .tick = note, .user = "b");
    register_system(world, "c", .tick = note, .user = "c");
    register_system(world, "hit", .queries = DC_QUERIES({"shots"}), .tick = note, .user = "h",
                    .params_size = sizeof(settings),
                    .params = quoted("{'properties': {'damage': {'type': 'integer', 'default': 3, "
                                     "'minimum': 0}, 'ammo': {'type': 'string', 'format': "
                                     "'prefab'}}}"));
}

static void tear_down(void) {
    project_free(project);
}

static const char *const ORDERS[][2] = {
    {"", ""},
    {"'c', 'a', 'b'", "cab"},
    {"{'name': 'a', 'after': ['c']}, 'b', 'c'", "bca"},
    {"{'name': 'a', 'after': ['b']}, 'b', 'c'", "bac"},
    {"'a', 'b', {'name': 'c', 'before': ['a']}", "bca"},
    {"{'name': 'a', 'group': 'late'}, {'name': 'b', 'before': ['a']}, 'c'", "bca"},
    {"{'name': 'a', 'after': ['b']}, {'name': 'b', 'after': ['c'], 'enabled': false}, 'c'", "ca"},
    {"'a', {'name': 'again', 'use': 'a', '$comment': 1}", "aa"},
};

START_TEST(next_system_is_the_first_listed_that_is_free_to_run) {
    write_systems(project, ORDERS[_i][0]);
    step(reload_well(project), 1);
    ck_assert_str_eq(trace, ORDERS[_i][1]);
}
END_TEST

static const char *const PROBLEMS[][2] = {
    {"'movment'", "unknown-system"},
    {"{'name': 'x', 'use': 'y', 'enabled': false}", "unknown-system"},
    {"{'name': 'a', 'after': ['b']}", "unknown-system"},
    {"{'name': 'a', 'group': 'lat', 'after': ['b']}, 'b'", "unknown-group"},
    {"'a', 'a'", "duplicate-name"},
    {"'a/b'", "invalid-value"},
    {"3", "type-mismatch"},
    {"{'use': 'a'}", "missing-field"},
    {"{'nmae': 'a'}", "unknown-key"},
    {"{'name': 'a', 'every': 0}", "invalid-value"},
    {"{'name': 'a', 'every': 1.5}", "type-mismatch"},
    {"{'name': 'a', 'enabled': 1, 'query': [], 'params': 2}",
     "type-mismatch type-mismatch type-mismatch"},
    {"{'name': 'a', 'after': ['a']}", "cycle"},
    {"{'name': 'a', 'after': ['b']}, {'name': 'b', 'after': ['a']}, {'name': 'c', 'after': ['a']}",
     "cycle"},
    {"{'name': 'a', 'after': ['b'], 'before': ['b']}, 'b', {'name': 'c', 'before': ['c']}",
     "cycle cycle"},
    {"{'name': 'a', 'after': ['b']}, {'name': 'b', 'group': 'late'}", "cycle"},
    {"{'name': 'a', 'query': {'all': ['Enmy'], 'optional': []}}", "unknown-component unknown-key"},
    {"{'name': 'hit', 'queries': {'shot': {}}}", "unknown-key"},
    {"{'name': 'hit', 'queries': {'shots': {'none': ['Enmy']}}}", "unknown-component"},
    {"{'name': 'movement', 'params': {'speed': 1}}", "unknown-field"},
    {"{'name': 'hit', 'params': {'damge': 1}}", "unknown-field"},
    {"{'name': 'hit', 'params': {'damage': -1}}", "invalid-value"},
    {"{'name': 'hit', 'params': {'ammo': 'Arrow'}}", "unknown-prefab"},
    {"'lifetime', 'spawner'", "layout-mismatch layout-mismatch"},
};

START_TEST(problem_is_reported_once_in_the_manifest) {
    write_systems(project, PROBLEMS[_i][0]);
    project_reload(project);
    ck_assert_str_eq(project_codes(project), PROBLEMS[_i][1]);
    ck_assert_str_eq(dc_report_diagnostic(project->report, 0)->location.file, "manifest.json");
    assert_status(dc_world_step(world), DC_NO_PROJECT);
}
END_TEST

START_TEST(layout_mismatch_is_one_for_each_component) {
    project_write(project, "schemas/Position.json",
                  "{'properties': {'x': {'type': 'number', 'format': 'double'}}}");
    project_remove(project, "schemas/Velocity.json");
    write_systems(project, "'movement'");
    project_reload(project);
    ck_assert_str_eq(project_codes(project), "layout-mismatch layout-mismatch");
}
END_TEST

START_TEST(broken_schema_has_no_follow_on_errors) {
    project_write(project, "schemas/Position.json", "{");
    project_write(project, "schemas/Velocity.json", "{'type': 'string'}");
    write_systems(project, "{'name': 'movement', 'query': {'all': ['Position']}}");
    project_reload(project);
    ck_assert_str_eq(project_codes(project), "invalid-json invalid-schema");
}
END_TEST

START_TEST(every_skips_ticks_and_scales_dt) {
    write_systems(project, "'a', {'name': 'b', 'every': 3}");
    step(reload_well(project), 4);
    ck_assert_str_eq(trace, "abaaab");
    ck_assert_float_eq(last_dt, 3);
}
END_TEST

START_TEST(parameters_have_defaults_and_follow_edits) {
    write_systems(project, "'hit'");
    step(reload_well(project), 1);
    ck_assert_int_eq(last_settings.damage, 3);
    write_systems(project, "{'name': 'hit', 'params': {'damage': 8, 'ammo': 'Scene'}}");
    step(reload_well(project), 1);
    ck_assert_int_eq(last_settings.damage, 8);
    ck_assert_uint_eq(last_settings.ammo.id, prefab_named(world, "Scene").id);
}
END_TEST

START_TEST(dry_run_and_rejected_reload_leave_the_schedule) {
    write_systems(project, "'a'");
    reload_well(project);
    write_systems(project, "'b'");
    assert_ok(dc_world_reload(world, &(dc_reload_desc){sizeof(dc_reload_desc), true}, NULL));
    step(world, 1);
    write_systems(project, "'b', 'z'");
    assert_status(project_reload(project), DC_UNKNOWN_SYSTEM);
    step(world, 1);
    ck_assert_str_eq(trace, "aa");
}
END_TEST

START_TEST(systems_are_listed_in_run_order_and_keep_their_counts) {
    write_systems(project, "{'name': 'x', 'use': 'a', 'group': 'late'}");
    step(reload_well(project), 2);
    write_systems(project, "{'name': 'x', 'use': 'a', 'group': 'late'}, "
                           "{'name': 'b', 'enabled': false, 'every': 4}");
    step(reload_well(project), 1);
    const dc_system_info *first = dc_world_system(world, 0);
    const dc_system_info *second = dc_world_system(world, 1);
    ck_assert_str_eq(first->name, "b");
    ck_assert(!first->enabled && first->runs == 0 && first->every == 4);
    ck_assert_str_eq(second->name, "x");
    ck_assert_str_eq(second->use, "a");
    ck_assert_str_eq(second->group, "late");
    ck_assert_uint_eq(second->runs, 3);
    ck_assert_ptr_null(dc_world_system(world, 2));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, next_system_is_the_first_listed_that_is_free_to_run, 0,
                        sizeof ORDERS / sizeof ORDERS[0]);
    tcase_add_loop_test(tests, problem_is_reported_once_in_the_manifest, 0,
                        sizeof PROBLEMS / sizeof PROBLEMS[0]);
    tcase_add_test(tests, layout_mismatch_is_one_for_each_component);
    tcase_add_test(tests, broken_schema_has_no_follow_on_errors);
    tcase_add_test(tests, every_skips_ticks_and_scales_dt);
    tcase_add_test(tests, parameters_have_defaults_and_follow_edits);
    tcase_add_test(tests, dry_run_and_rejected_reload_leave_the_schedule);
    tcase_add_test(tests, systems_are_listed_in_run_order_and_keep_their_counts);
}
