/* The standard systems, `transform` aside, on the schemas that ship with them. */
#include "schedule/fixture.h"
#include "systems/advance.h"

static test_project *project;
static char trace[16];

static void set_up(void) {
    project = shipped_project();
    memset(trace, 0, sizeof trace);
}

static void tear_down(void) {
    project_free(project);
}

static dc_world *run(const char *systems, const char *children, int ticks) {
    write_systems(project, systems);
    write_scene(project, children);
    step(reload_well(project), ticks);
    return project->world;
}

enum {
    FLOATS = 99
};

START_TEST(every_vector_width_gives_the_bits_of_the_plain_loop) {
    float start[FLOATS];
    float rates[FLOATS];
    dc_random random = {1};
    for (size_t i = 0; i < FLOATS; i++) {
        const float size = i % 7 == 0 ? 1e-38F : 1e3F;
        start[i] = dc_random_range(&random, -size, size);
        rates[i] = dc_random_range(&random, -size, size);
    }
    for (size_t count = 0; count < FLOATS; count++) {
        float expected[FLOATS];
        memcpy(expected, start, sizeof start);
        for (size_t i = 1; i <= count; i++) {
            const volatile float product = rates[i] * (1.0F / 60);
            expected[i] += product;
        }
        for (int width = DC__VECTOR_NONE; width <= (int)dc__vector_widest(); width++) {
            float actual[FLOATS];
            memcpy(actual, start, sizeof start);
            dc__advance((dc__vector_width)width, actual + 1, rates + 1, count, 1.0F / 60);
            ck_assert_mem_eq(actual, expected, sizeof actual);
        }
    }
}
END_TEST

#define FIELD(name) "'" #name "': {'type': 'number'},"

static const char *const POSITIONS[] = {FIELD(x) FIELD(y) FIELD(z), FIELD(z) FIELD(y) FIELD(x),
                                        FIELD(x) FIELD(y) FIELD(z) FIELD(w)};

START_TEST(movement_is_the_same_in_any_layout) {
    project_write(project, "schemas/Position.json", "{'properties': {%s}}", POSITIONS[_i]);
    dc_world *world = run("'movement'",
                          "'M': {'count': 50, 'components': {'Position': {'x': 1}, 'Velocity': "
                          "{'x': 0.1, 'y': {'$step': [0, 1]}, 'z': -2}}}",
                          3);
    assert_entity(world, entity_at(world, "/M[49]"), "components.Position.x", "1.3000001");
    assert_entity(world, entity_at(world, "/M[49]"), "components.Position.y", "147");
    assert_entity(world, entity_at(world, "/M[0]"), "components.Position.z", "-6");
}
END_TEST

START_TEST(lifetime_destroys_at_zero) {
    dc_world *world =
        run("'lifetime'",
            "'L': {'count': 3, 'components': {'Lifetime': {'seconds': {'$step': [1.5, 0.5]}}}}", 2);
    ck_assert_uint_eq(dc_entity_count(world), 2);
    assert_entity(world, entity_at(world, "/L[2]"), "components.Lifetime.seconds", "0.5");
}
END_TEST

static const char *const HEALTHS[] = {"'integer', 'format': 'uint8'",
                                      "'integer', 'format': 'int64'", "'number'",
                                      "'number', 'format': 'double'"};

START_TEST(death_takes_any_kind_of_number) {
    project_write(project, "schemas/Health.json", "{'properties': {'current': {'type': %s}}}",
                  HEALTHS[_i]);
    dc_world *world =
        run("'death'",
            "'H': {'count': 3, 'components': {'Health': {'current': {'$step': [0, 100]}}}}", 1);
    ck_assert_uint_eq(dc_entity_count(world), 3);
    assert_entity(world, entity_at(world, "/H[2]"), "components.Health.current", "200");
}
END_TEST

static dc_entity only(dc_world *world, const char *component) {
    dc_entity entity = {0};
    assert_ok(dc_entity_singleton(world, component_named(world, component), &entity));
    return entity;
}

START_TEST(spawner_gives_only_its_place_in_the_world) {
    project_write(project, "schemas/Position.json",
                  "{'properties': {'x': {'type': 'number'}, 'layer': {'type': 'integer'}, "
                  "'y': {'type': 'number'}, 'z': {'type': 'number'}}}");
    const char *bullet = "{'components': {'Enemy': {}, 'Position': {'y': %d, 'layer': %d}}}";
    project_write(project, "prefabs/Bullet.json", bullet, 1, 1);
    dc_world *world = run("'spawner'",
                          "'Ship': {'components': {'Position': {'x': 10}, 'Scale': {'z': 3}},"
                          "  'children': {'Gun': {'components': {'Position': {'z': 2},"
                          "    'Spawner': {'prefab': 'Bullet', 'interval': 1.5}}}}}",
                          2);
    assert_entity(world, entity_at(world, "/Ship/Gun"), "components.Spawner.timer", "0.5");
    project_write(project, "prefabs/Bullet.json", bullet, 2, 2);
    reload_well(project);
    assert_entity(world, only(world, "Enemy"), "parent", "null");
    assert_entity(world, only(world, "Enemy"), "components.Position",
                  "{'x': 10, 'layer': 2, 'y': 0, 'z': 6}");
}
END_TEST

START_TEST(spawner_in_a_manual_group_follows_its_parent_between_ticks) {
    project_write(project, "prefabs/Bullet.json", "{'components': {'Enemy': {}, 'Position': {}}}");
    project_write(project, "prefabs/Ship.json",
                  "{'components': {'Position': {}}, 'children': {'Gun': {'components': "
                  "{'Position': {}, 'Spawner': {'prefab': 'Bullet', 'interval': 1}}}}}");
    project_write(project, "manifest.json",
                  "{'scene': 'Ship', 'groups': ['sim', {'name': 'frame', 'manual': true}],"
                  " 'systems': [{'name': 'spawner', 'group': 'frame'}]}");
    dc_world *world = reload_well(project);
    step(world, _i);
    for (int frame = 0; frame < 3; frame++) {
        const char x[] = {(char)('1' + frame), '\0'};
        merge_json(world, entity_at(world, "/"), "Position", "{'x': {'$add': 1}}");
        assert_ok(dc_world_run_group(world, "frame", 1));
        assert_entity(world, only(world, "Enemy"), "components.Position.x", x);
        assert_ok(dc_entity_destroy(world, only(world, "Enemy")));
    }
}
END_TEST

START_TEST(spawner_gives_no_place_unless_both_have_one) {
    project_write(project, "prefabs/all.json",
                  "[{'name': 'Ghost', 'components': {'Enemy': {}}},"
                  " {'name': 'Rock', 'components': {'Player': {}, 'Position': {'y': 4}}}]");
    dc_world *world = run("'spawner'",
                          "'A': {'components': {'Spawner': {'prefab': 'Ghost'}, 'Position': {}}},"
                          "'B': {'components': {'Spawner': {'prefab': 'Rock'}}}",
                          1);
    assert_entity(world, only(world, "Enemy"), "components", "{'Enemy': {}}");
    assert_entity(world, only(world, "Player"), "components.Position.y", "4");
}
END_TEST

START_TEST(spawner_timer_runs_with_a_null_or_deleted_prefab) {
    project_write(project, "prefabs/Gone.json", "{}");
    dc_world *world =
        run("'spawner'", "'S': {'count': 2, 'components': {'Spawner': {'interval': 2}}}", 0);
    merge_json(world, entity_at(world, "/S[1]"), "Spawner", "{'prefab': 'Gone'}");
    project_remove(project, "prefabs/Gone.json");
    step(reload_well(project), 3);
    ck_assert_uint_eq(dc_entity_count(world), 3);
    assert_entity(world, entity_at(world, "/S[0]"), "components.Spawner.timer", "1");
    assert_entity(world, entity_at(world, "/S[1]"), "components.Spawner.timer", "1");
}
END_TEST

static void note(const dc_call *call, dc_entity entity, void *const *data) {
    (void)entity;
    (void)data;
    trace[strlen(trace)] = *(const char *)call->user;
}

static void quit(const dc_call *call, dc_entity entity, void *const *data) {
    *(int32_t *)data[0] += 1;
    assert_ok(dc_entity_set_list(call->world, entity, component_named(call->world, "Script"),
                                 "names", NULL, 0));
}

static void register_scripts(void) {
    const dc_script_desc scripts[] = {
        {sizeof(dc_script_desc), "a", NULL, note, "a"},
        {sizeof(dc_script_desc), "b", NULL, note, "b"},
        {sizeof(dc_script_desc), "quit",
         DC_NEEDS({DC_WITH("Armor"), .writes = true, .field = "value"}), quit},
    };
    dc_world *world = create_world(project, 1);
    for (size_t i = 0; i < 3; i++) {
        assert_ok(dc_script_register(world, &scripts[i]));
    }
}

START_TEST(scripts_run_in_order_for_entities_that_meet_their_needs) {
    register_scripts();
    dc_world *world =
        run("'scripts'", "'E': {'components': {'Script': {'names': ['b', 'quit', 'a', 'b']}}}", 1);
    ck_assert_str_eq(trace, "bab");
    merge_json(world, entity_at(world, "/E"), "Armor", "{}");
    step(world, 2);
    ck_assert_str_eq(trace, "babb");
    assert_entity(world, entity_at(world, "/E"), "components.Armor.value", "2");
}
END_TEST

static const char *const STATEMENTS[][2] = {
    {"{'names': ['a', 'x', 'y']}", "unknown-system unknown-system"},
    {"{'names': {'$append': ['x']}}", "unknown-system"},
    {"{'names': {'$replace': ['x']}}", "unknown-system"},
    {"{'$replace': {'names': ['x']}}", "unknown-system"},
    {"{'names': {'$remove': ['x']}}", ""},
    {"{'names': [3]}", "type-mismatch"},
    {"null", ""},
};

START_TEST(unknown_script_is_found_in_any_statement) {
    register_scripts();
    run("'scripts'", "", 0);
    project_write(project, "prefabs/Unused.json",
                  "{'abstract': true, 'children': {'C': {'components': {'Script': %s}}}}",
                  STATEMENTS[_i][0]);
    project_reload(project);
    ck_assert_str_eq(project_codes(project), STATEMENTS[_i][1]);
}
END_TEST

START_TEST(script_names_are_checked_only_while_scripts_is_listed) {
    project_write(project, "schemas/Script.json",
                  "{'properties': {'names': {'type': 'array', 'items': {'type': 'string'}, "
                  "'default': ['x']}}}");
    run("", "'E': {'components': {'Script': {'names': ['y']}}}", 1);
    write_systems(project, "{'name': 'scripts', 'enabled': false}");
    project_reload(project);
    ck_assert_str_eq(project_codes(project), "unknown-system unknown-system");
    ck_assert_str_eq(dc_report_diagnostic(project->report, 0)->location.file, "prefabs/Scene.json");
    ck_assert_str_eq(dc_report_diagnostic(project->report, 1)->location.file,
                     "schemas/Script.json");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, every_vector_width_gives_the_bits_of_the_plain_loop);
    tcase_add_loop_test(tests, movement_is_the_same_in_any_layout, 0,
                        sizeof POSITIONS / sizeof POSITIONS[0]);
    tcase_add_test(tests, lifetime_destroys_at_zero);
    tcase_add_loop_test(tests, death_takes_any_kind_of_number, 0,
                        sizeof HEALTHS / sizeof HEALTHS[0]);
    tcase_add_test(tests, spawner_gives_only_its_place_in_the_world);
    tcase_add_loop_test(tests, spawner_in_a_manual_group_follows_its_parent_between_ticks, 0, 2);
    tcase_add_test(tests, spawner_gives_no_place_unless_both_have_one);
    tcase_add_test(tests, spawner_timer_runs_with_a_null_or_deleted_prefab);
    tcase_add_test(tests, scripts_run_in_order_for_entities_that_meet_their_needs);
    tcase_add_loop_test(tests, unknown_script_is_found_in_any_statement, 0,
                        sizeof STATEMENTS / sizeof STATEMENTS[0]);
    tcase_add_test(tests, script_names_are_checked_only_while_scripts_is_listed);
}
