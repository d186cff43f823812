/* $remove on a list of entity references follows a child's `was`. */
#include "support/project.h"

static test_project *project_with(const char *prefabs) {
    test_project *project = project_new();
    project_write(project, "schemas/Crew.json",
                  "{'properties': {'all': {'type': 'array', 'uniqueItems': true,"
                  " 'items': {'type': 'string', 'format': 'entity'}}}}");
    project_write(project, "prefabs/all.json", "%s", prefabs);
    assert_ok(project_reload(project));
    return project;
}

static const char *const SPELLINGS[][2] = {
    {"Turret/Barrel", "Gun/Pipe"}, {"Gun/Barrel", "Turret/Barrel"}, {"Gun/Barrel", "Turret/Pipe"}};

START_TEST(either_side_may_use_an_earlier_key) {
    char prefabs[512];
    (void)snprintf(
        prefabs, sizeof prefabs,
        "[{'name': 'Tank', 'components': {'Crew': {'all': ['%s', 'Turret']}},"
        "  'children': {'Turret': {'was': 'Gun', 'children': {'Barrel': {'was': 'Pipe'}}}}},"
        " {'name': 'Wreck', 'extends': 'Tank',"
        "  'components': {'Crew': {'all': {'$remove': ['%s']}}}},"
        " {'name': 'Heir', 'extends': 'Wreck',"
        "  'components': {'Crew': {'all': {'$append': ['.']}}}}]",
        SPELLINGS[_i][0], SPELLINGS[_i][1]);
    test_project *project = project_with(prefabs);
    ck_assert_ptr_nonnull(strstr(project_codes(project), "renamed"));
    assert_prefab(project->world, "Wreck", "components.Crew.all", "['Turret']");
    assert_prefab(project->world, "Heir", "components.Crew.all", "['Turret', '.']");
    dc_text text = {0};
    assert_ok(dc_prefab_explain(project->world, prefab_named(project->world, "Wreck"), &text));
    ck_assert_ptr_nonnull(strstr(text.data, "\"value\":[\"Turret\"]"));
    dc_text_free(&text);
    project_free(project);
}
END_TEST

START_TEST(a_path_that_leaves_its_prefab_follows_the_keys_of_the_one_around_it) {
    test_project *project =
        project_with("[{'name': 'Guard', 'components': {'Crew': {'all': ['../Door[1]', "
                     "'../Door[0]', '/Door[0]']}}},"
                     " {'name': 'Lazy', 'extends': 'Guard',"
                     "  'components': {'Crew': {'all': {'$remove': ['../Gate[1]', '/Gate[0]']}}}},"
                     " {'name': 'Fort', 'children': {'Door': {'was': 'Gate', 'count': 2}, 'Man': "
                     "{'extends': 'Lazy'}}},"
                     " {'name': 'Ruin', 'extends': 'Fort', 'children': {'Gate': {'count': 2}}}]");
    static const char ALL[] = "['../Door[1]', '../Door[0]', '/Door[0]']";
    assert_prefab(project->world, "Fort", "children.Man.components.Crew.all", "['../Door[0]']");
    assert_prefab(project->world, "Lazy", "components.Crew.all", ALL);
    assert_prefab(project->world, "Ruin", "children.Man.components.Crew.all", ALL);
    project_free(project);
}
END_TEST

START_TEST(the_layer_of_a_spawn_follows_it_too) {
    test_project *project = project_with("{'name': 'Tank', 'components': {'Crew': {'all': "
                                         "['Turret']}}, 'children': {'Turret': {'was': 'Gun'}}}");
    dc_world *world = project->world;
    dc_entity tank = {0};
    const dc_spawn_desc desc = {sizeof desc, prefab_named(world, "Tank"),
                                .components = quoted("{'Crew': {'all': {'$remove': ['Gun']}}}")};
    assert_ok(dc_entity_spawn_with(world, &desc, 1, &tank));
    assert_entity(world, tank, "components.Crew.all", "[]");
    project_free(project);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, either_side_may_use_an_earlier_key, 0, 3);
    tcase_add_test(tests, a_path_that_leaves_its_prefab_follows_the_keys_of_the_one_around_it);
    tcase_add_test(tests, the_layer_of_a_spawn_follows_it_too);
}
