/* What the world says of a name that it does not have. */
#include "support/project.h"

#include <string.h>

START_TEST(a_miss_looks_for_the_nearest_name_only_when_asked) {
    test_project *project = project_new();
    project_write(project, "prefabs/Goblin.json", "{}");
    assert_ok(project_reload(project));
    dc_world *world = project->world;
    dc_prefab prefab = {0};
    const long calls = project->memory.calls;
    assert_status(dc_prefab_find(world, "Gobiln", &prefab), DC_UNKNOWN_PREFAB);
    ck_assert_int_eq(project->memory.calls, calls);
    ck_assert_ptr_nonnull(strstr(dc_world_error(world), "\"Goblin\""));

    dc_component component = {0};
    assert_status(dc_component_find(world, "Helth", &component), DC_UNKNOWN_COMPONENT);
    ck_assert_ptr_nonnull(strstr(dc_world_error(world), "\"Health\""));
    project_free(project);
}
END_TEST

START_TEST(a_later_failure_replaces_a_miss) {
    test_project *project = project_new();
    assert_ok(project_reload(project));
    dc_world *world = project->world;
    dc_component component = {0};
    assert_status(dc_component_find(world, "Helth", &component), DC_UNKNOWN_COMPONENT);
    assert_status(dc_entity_merge(world, (dc_entity){0}, component_named(world, "Armor"), "{}"),
                  DC_UNKNOWN_ENTITY);
    ck_assert_ptr_null(strstr(dc_world_error(world), "Helth"));
    project_free(project);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_miss_looks_for_the_nearest_name_only_when_asked);
    tcase_add_test(tests, a_later_failure_replaces_a_miss);
}
