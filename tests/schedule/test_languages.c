/* The hook for languages, with one whose whole program is the name of a system, in "toy.txt". */
#include "support/project.h"

#include <stdlib.h>
#include <string.h>

static test_project *project;
static int live;
static char ran[16];

static void run(const dc_call *call) {
    (void)snprintf(ran, sizeof ran, "%s", (const char *)call->user);
}

static void *load(const dc_code *code) {
    dc_text text = {0};
    if (dc_world_read_file(code->world, code->user, &text) != DC_OK) {
        dc_code_fail(code, DC_SCRIPT_ERROR, code->user, 1, "it is missing");
        return NULL;
    }
    char *name = strdup(text.data);
    dc_text_free(&text);
    dc_system_register(code->world,
                       &(dc_system_desc){sizeof(dc_system_desc), name, .tick = run, .user = name});
    live++;
    return name;
}

static void unload(void *loaded) {
    live--;
    free(loaded);
}

static const dc_language_desc TOY = {sizeof TOY, "toy", load, unload, "toy.txt"};

static void set_up(void) {
    project = project_new();
    assert_ok(project_reload(project));
    assert_ok(dc_language_register(project->world, &TOY));
    project_write(project, "manifest.json", "{'systems': ['one']}");
    project_write(project, "toy.txt", "one");
    assert_ok(project_reload(project));
}

static void tear_down(void) {
    project_free(project);
    ck_assert_int_eq(live, 0);
}

static void assert_runs(const char *name) {
    assert_ok(dc_world_step(project->world));
    ck_assert_str_eq(ran, name);
    ck_assert_int_eq(live, 1);
}

START_TEST(code_takes_over_with_the_data_or_not_at_all) {
    project_write(project, "toy.txt", "two");
    assert_status(project_reload(project), DC_UNKNOWN_SYSTEM);
    assert_runs("one");
    project_write(project, "manifest.json", "{'systems': ['two']}");
    assert_ok(
        dc_world_reload(project->world, &(dc_reload_desc){sizeof(dc_reload_desc), true}, NULL));
    assert_runs("one");
    assert_ok(project_reload(project));
    assert_runs("two");
}
END_TEST

START_TEST(its_failures_reject_the_reload) {
    project_write(project, "toy.txt", "movement");
    assert_status(project_reload(project), DC_DUPLICATE_NAME);
    project_remove(project, "toy.txt");
    assert_status(project_reload(project), DC_SCRIPT_ERROR);
    ck_assert_str_eq(dc_world_error(project->world), "toy.txt:1: it is missing");
    assert_runs("one");
}
END_TEST

START_TEST(a_descriptor_is_checked) {
    assert_status(dc_language_register(project->world, &TOY), DC_DUPLICATE_NAME);
    assert_status(dc_language_register(project->world, NULL), DC_INVALID_ARGUMENT);
}
END_TEST

START_TEST(lua_files_need_lua) {
    project_write(project, "manifest.json", "{'lua': ['lua'], 'systems': ['theirs']}");
    project_write(project, "lua/a.lua", "return 1");
    project_reload(project);
    ck_assert_str_eq(project_codes(project), "script-error");
    ck_assert_ptr_nonnull(strstr(dc_world_error(project->world), "built without it"));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, code_takes_over_with_the_data_or_not_at_all);
    tcase_add_test(tests, its_failures_reject_the_reload);
    tcase_add_test(tests, a_descriptor_is_checked);
    tcase_add_test(tests, lua_files_need_lua);
}
