/* What observers and `changed` queries learn of a reload. */
#include "support/project.h"

#include <string.h>

typedef struct hearing {
    char events[512];
} hearing;

static void hear(dc_world *world, const dc_event *event, void *user) {
    static const char *const KINDS[] = {[DC_EVENT_ADDED] = "+",
                                        [DC_EVENT_REMOVED] = "-",
                                        [DC_EVENT_RELOADED] = "~",
                                        [DC_EVENT_DESTROYED] = "x"};
    hearing *heard = user;
    const size_t length = strlen(heard->events);
    const char *name = event->component.id ? dc_component_name(world, event->component) : "";
    const int32_t value = event->value ? *(const int32_t *)event->value : 0;
    (void)snprintf(heard->events + length, sizeof heard->events - length, "%s%s%d ",
                   KINDS[event->kind], name, value);
}

static const char BEFORE[] = "{'components': {'Health': {'max': 5}, 'Armor': {'value': 3}}, "
                             "'children': {'Hat': {'components': {'Enemy': {}}}}}";

static const char *const EDITS[][2] = {
    {"{'components': {'Health': {'max': 6, 'current': 1}, 'Armor': {'value': 3}}, 'children': "
     "{'Hat': {'components': {'Enemy': {}}}}}",
     "~Health6 "},
    {"{'components': {'Health': {'max': 6}, 'Player': {}}, 'children': {'Hat': {'components': "
     "{'Enemy': {}}}}}",
     "-Armor3 ~Health6 +Player0 "},
    {"{'components': {'Health': {'max': 5}, 'Armor': {'value': 3}}, 'children': {'Cap': "
     "{'components': {'Armor': {}}}}}",
     "-Enemy0 x0 +Armor1 "},
};

static test_project *project_with_orc(void) {
    test_project *project = project_new();
    project_write(project, "prefabs/Orc.json", "%s", BEFORE);
    assert_ok(project_reload(project));
    spawn_named(project->world, "Orc");
    return project;
}

START_TEST(a_late_observer_can_hear_of_what_exists) {
    test_project *project = project_with_orc();
    hearing early = {""};
    hearing late = {""};
    dc_observer_desc desc = {sizeof desc, .notify = hear, .user = &early};
    assert_ok(dc_observer_add(project->world, &desc, NULL));
    desc.component = component_named(project->world, "Armor");
    desc.user = &late;
    desc.existing = true;
    assert_ok(dc_observer_add(project->world, &desc, NULL));
    ck_assert_str_eq(early.events, "");
    ck_assert_str_eq(late.events, "+Armor3 ");
    project_free(project);
}
END_TEST

START_TEST(observers_hear_each_change_once_and_nothing_of_a_dry_run) {
    test_project *project = project_with_orc();
    hearing heard = {""};
    const dc_observer_desc desc = {sizeof desc, .notify = hear, .user = &heard};
    assert_ok(dc_observer_add(project->world, &desc, NULL));
    project_write(project, "prefabs/Orc.json", "%s", EDITS[_i][0]);
    assert_ok(
        dc_world_reload(project->world, &(dc_reload_desc){sizeof(dc_reload_desc), true}, NULL));
    ck_assert_str_eq(heard.events, "");
    assert_ok(project_reload(project));
    ck_assert_str_eq(heard.events, EDITS[_i][1]);
    project_free(project);
}
END_TEST

static void count_rows(dc_view *view, void *user) {
    *(size_t *)user += view->count;
}

static size_t changed_since(dc_world *world, const char *component, uint64_t mark) {
    const dc_term term = {component_named(world, component), DC_TERM_CHANGED};
    dc_query query = {0};
    size_t count = 0;
    assert_ok(dc_query_create(world, &term, 1, &query));
    assert_ok(dc_query_each_since(world, query, mark, count_rows, &count));
    return count;
}

START_TEST(a_reload_marks_only_the_columns_that_it_writes_and_a_restore_all) {
    test_project *project = project_with_orc();
    dc_world *world = project->world;
    const uint64_t mark = dc_query_mark(world);
    project_write(project, "prefabs/Orc.json", "%s", EDITS[0][0]);
    assert_ok(project_reload(project));
    ck_assert_uint_eq(changed_since(world, "Health", mark), 1);
    ck_assert_uint_eq(changed_since(world, "Armor", mark), 0);
    dc_text save = {0};
    assert_ok(dc_world_save_text(world, &save));
    assert_ok(dc_world_restore_text(world, save.data, save.length, NULL));
    ck_assert_uint_eq(changed_since(world, "Armor", mark), 1);
    dc_text_free(&save);
    project_free(project);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_late_observer_can_hear_of_what_exists);
    tcase_add_loop_test(tests, observers_hear_each_change_once_and_nothing_of_a_dry_run, 0,
                        sizeof EDITS / sizeof EDITS[0]);
    tcase_add_test(tests, a_reload_marks_only_the_columns_that_it_writes_and_a_restore_all);
}
