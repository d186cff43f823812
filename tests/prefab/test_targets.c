/* x-has and "format": "file". These projects lie behind a host's file callbacks. */
#include "support/project.h"

static test_project *project_with(const char *fields) {
    test_project *project = project_new();
    project_write(project, "manifest.json", "{'format': 2}");
    project_write(
        project, "schemas/Gun.json",
        "{'properties': {'shot': {'type': 'string', 'format': 'prefab', 'x-has': 'Velocity'},"
        " 'sight': {'type': 'string', 'format': 'entity', 'x-has': ['Armor']},"
        " 'cap': {'type': ['string', 'null'], 'format': 'file'}, 'use': {'oneOf': ["
        "{'type': 'object', 'properties': {'is': {'const': 'a'}, 'n': {'type': 'integer'}}},"
        "{'type': 'object', 'properties': {'is': {'const': 'b'}, 'f': {'type': 'string', 'format': "
        "'file'}}}]},"
        " 'skins': {'type': 'array', 'items':"
        " {'type': 'string', 'format': 'file', 'x-folder': 'art'}}}}");
    project_write(project, "art/guns/big.png", "x");
    project_write(project, "prefabs/Bullet.json", "{'components': {'Velocity': {}}}");
    project_write(project, "prefabs/Eye.json", "{'components': {'Armor': {}}}");
    project_write(project, "prefabs/Tower.json",
                  "{'components': {'Gun': {%s}}, 'children': {'Eye': {'extends': 'Eye'}}}", fields);
    return project;
}

static const char *const VALUES[][2] = {
    {"'shot': 'Bullet', 'sight': 'Eye', 'skins': ['guns/big.png', '', './guns/big.png']", ""},
    {"'shot': null, 'sight': null", ""},
    {"'cap': 'art/guns/big.png', 'use': {'n': 7}", ""},
    {"'cap': 'no.png', 'use': {'is': 'b', 'f': 'none.png'}", "missing-file missing-file"},
    {"'shot': 'Eye'", "missing-component"},
    {"'shot': {'$pick': ['Bullet', 'Eye']}", "missing-component"},
    {"'shot': {'$expr': '\\u0027Eye\\u0027'}", "missing-component"},
    {"'sight': '.'", "missing-component"},
    {"'sight': {'$pick': ['Eye', '.']}", "missing-component"},
    {"'skins': ['guns/Big.png', 'Guns/big.png']", "missing-file missing-file"},
    {"'skins': ['guns']", "missing-file"},
    {"'skins': ['/art/guns/big.png']", "missing-file"},
    {"'skins': [{'$pick': ['guns/big.png', 'small.png']}]", "missing-file"},
};

START_TEST(each_target_is_checked) {
    test_project *project = project_with(VALUES[_i][0]);
    project_reload(project);
    ck_assert_str_eq(project_codes(project), VALUES[_i][1]);
    project_free(project);
}
END_TEST

static const char *const TARGETS[][2] = {{"prefabs/Bullet.json", "missing-component"},
                                         {"prefabs/Eye.json", "missing-component"},
                                         {"art/guns/big.png", "missing-file"}};

START_TEST(an_edit_of_the_target_alone_is_reported_at_the_reference) {
    test_project *project =
        project_with("'shot': 'Bullet', 'sight': 'Eye', 'skins': ['guns/big.png']");
    assert_ok(project_reload(project));
    if (strstr(TARGETS[_i][0], ".json")) {
        project_write(project, TARGETS[_i][0], "{}");
    } else {
        project_remove(project, TARGETS[_i][0]);
    }
    ck_assert_int_ne(project_reload(project), DC_OK);
    ck_assert_str_eq(project_codes(project), TARGETS[_i][1]);
    ck_assert_str_eq(dc_report_diagnostic(project->report, 0)->location.file, "prefabs/Tower.json");
    project_free(project);
}
END_TEST

START_TEST(a_misspelt_file_gets_a_suggestion) {
    test_project *project = project_with("'skins': ['gnus/bgi.png']");
    ck_assert_int_eq(project_reload(project), DC_MISSING_FILE);
    ck_assert_ptr_nonnull(
        strstr(dc_report_diagnostic(project->report, 0)->message, "\"guns/big.png\""));
    project_free(project);
}
END_TEST

START_TEST(a_spawn_and_a_merge_are_held_to_x_has) {
    static const char *const WRONG[][2] = {{"{'shot': 'Eye'}", "{'Gun': {'shot': 'Eye'}}"},
                                           {"{'sight': '.'}", "{'Gun': {'sight': '.'}}"}};
    test_project *project = project_with("");
    assert_ok(project_reload(project));
    dc_world *world = project->world;
    const dc_entity tower = spawn_named(world, "Tower");
    merge_json(world, tower, "Gun", "{'shot': 'Bullet', 'sight': 'Eye'}");
    ck_assert_int_eq(
        dc_entity_merge(world, tower, component_named(world, "Gun"), quoted(WRONG[_i][0])),
        DC_MISSING_COMPONENT);
    const dc_spawn_desc desc = {sizeof desc, prefab_named(world, "Tower"),
                                .components = quoted(WRONG[_i][1])};
    ck_assert_int_eq(dc_entity_spawn_with(world, &desc, 1, NULL), DC_MISSING_COMPONENT);
    project_free(project);
}
END_TEST

static const char *const SCHEMAS[][2] = {
    {"{'type': 'string', 'format': 'prefab', 'x-has': 'Armour'}", "unknown-component"},
    {"{'type': 'string', 'format': 'prefab', 'x-has': [1]}", "invalid-schema"},
    {"{'type': 'integer', 'x-has': 'Armor'}", "invalid-schema"},
    {"{'type': 'string', 'x-folder': 'art'}", "invalid-schema"},
    {"{'type': 'string', 'format': 'file', 'x-folder': '/art'}", "invalid-schema"},
};

START_TEST(a_misplaced_keyword_counts_only_in_format_2) {
    test_project *project = project_with("");
    project_write(project, "schemas/Odd.json", "{'properties': {'a': %s}}", SCHEMAS[_i][0]);
    project_reload(project);
    ck_assert_str_eq(project_codes(project), SCHEMAS[_i][1]);
    project_write(project, "manifest.json", "{}");
    assert_ok(project_reload(project));
    project_free(project);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, each_target_is_checked, 0, sizeof VALUES / sizeof *VALUES);
    tcase_add_loop_test(tests, an_edit_of_the_target_alone_is_reported_at_the_reference, 0, 3);
    tcase_add_test(tests, a_misspelt_file_gets_a_suggestion);
    tcase_add_loop_test(tests, a_spawn_and_a_merge_are_held_to_x_has, 0, 2);
    tcase_add_loop_test(tests, a_misplaced_keyword_counts_only_in_format_2, 0, 5);
}
