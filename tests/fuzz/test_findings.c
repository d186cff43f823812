/* What the fuzz targets have found, each cut down to its cause. */
#include "support/project.h"
#include "support/seal.h"

#include <string.h>

static test_project *project;

static void set_up(void) {
    project = project_new();
}

static void tear_down(void) {
    project_free(project);
}

/* Saves the world and ends it, as a game does when it is closed. */
static dc_text save_and_quit(void) {
    dc_text save = {0};
    assert_ok(dc_world_save_text(project->world, &save));
    dc_world_destroy(project->world);
    const dc_world_desc desc = project_desc(project);
    assert_ok(dc_world_create(&desc, &project->world));
    return save;
}

static void restore(dc_text save) {
    assert_ok(dc_world_restore_text(project->world, save.data, save.length, NULL));
    dc_text_free(&save);
}

static size_t count_of(dc_text text, const char *part) {
    size_t count = 0;
    for (const char *at = strstr(text.data, part); at; at = strstr(at + 1, part)) {
        count++;
    }
    return count;
}

START_TEST(an_orphan_whose_component_is_gone_can_be_saved_again) {
    project_write(project, "prefabs/Orc.json",
                  "{'components': {'Armor': {}, 'Health': {'max': 7}}, 'children': {"
                  "'A': {'extends': 'Axe', 'components': {'Armor': {'value': 2}, "
                  "'Position': {'x': 1}}}, "
                  "'B': {'extends': 'Axe', 'components': {'Armor': {'value': 3}, "
                  "'Position': {'x': 2}}}}}");
    project_write(project, "prefabs/Axe.json", "{'components': {'Armor': {}, 'Position': {}}}");
    assert_ok(project_reload(project));
    const dc_entity orc = spawn_named(project->world, "Orc");
    const dc_text save = save_and_quit();
    project_remove(project, "prefabs/Orc.json");
    project_remove(project, "prefabs/Axe.json");
    project_remove(project, "schemas/Armor.json");
    restore(save);
    const dc_text again = save_and_quit();
    ck_assert_uint_eq(count_of(again, "\"component\":"),
                      count_of(again, "\"component\":\"Health\"") +
                          count_of(again, "\"component\":\"Position\""));
    restore(again);
    assert_entity(project->world, orc, "components", "{'Health': {'max': 7, 'current': 100}}");
}
END_TEST

START_TEST(a_saved_component_needs_a_valid_name) {
    project_write(project, "prefabs/Orc.json", "{'components': {'Armor': {}}}");
    assert_ok(project_reload(project));
    spawn_named(project->world, "Orc");
    dc_text save = save_and_quit();
    char *name = strstr(save.data, "\"Armor\"");
    memset(name, ' ', strlen("\"Armor\""));
    memset(name, '"', 2);
    seal_save(save.data, save.length);
    assert_status(dc_world_restore_text(project->world, save.data, save.length, NULL),
                  DC_INVALID_SAVE);
    dc_text_free(&save);
}
END_TEST

START_TEST(a_saved_enum_needs_a_name) {
    project_write(project, "schemas/Mood.json", "{'properties': {'is': {'enum': ['calm']}}}");
    project_write(project, "prefabs/Orc.json", "{'components': {'Mood': {}}}");
    assert_ok(project_reload(project));
    spawn_named(project->world, "Orc");
    dc_text save = save_and_quit();
    memset(strstr(save.data, "[\"calm\"]") + 1, ' ', strlen("\"calm\""));
    seal_save(save.data, save.length);
    project_write(project, "prefabs/Orc.json", "{}");
    assert_status(dc_world_restore_text(project->world, save.data, save.length, NULL),
                  DC_INVALID_SAVE);
    dc_text_free(&save);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_saved_enum_needs_a_name);
    tcase_add_test(tests, a_saved_component_needs_a_valid_name);
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, an_orphan_whose_component_is_gone_can_be_saved_again);
}
