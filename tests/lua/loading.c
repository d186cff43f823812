/* Files, mods and descriptors, and the reload's transaction. */
#include "game.h"

#include <string.h>

static const char *const BROKEN[][2] = {
    {"local x = = 1", "unexpected symbol"},
    {"error('mine')", "mine"},
    {"require 'gmae'", "did you mean \"game\"?"},
    {"require 'other'", "still runs"},
    {"math.random()", "not while files load"},
    {"diecast.system { name = 'x', tick = print, need = {} }", "did you mean \"needs\"?"},
    {"diecast.system { name = 'x' }", "either"},
    {"diecast.system { name = 'x', tick = print, each = print }", "either"},
    {"diecast.system { tick = print }", "has no \"name\""},
    {"diecast.system { name = 'a/b', tick = print }", "no valid name"},
    {"diecast.system { name = 'x', tick = print, needs = 'Health' }", "must be a table"},
    {"diecast.system { name = 'x', tick = print, needs = { 1 } }", "names of components"},
    {"diecast.system { name = 'x', tick = print, params = { f = print } }", "a function cannot"},
    {"diecast.system { name = 'x', tick = print, params = { l = { 1, 'a' } } }", "registered"},
    {"diecast.script { name = 'x' }", "has no \"each\""},
    {"while true do end", "too long"},
    {"local s = 'x' while true do s = s .. s end", "was stopped"},
};

static void assert_first_error(const char *code, const char *file, const char *says) {
    const dc_diagnostic *error = dc_report_diagnostic(project->report, 0);
    ck_assert_str_eq(project_codes(project), code);
    ck_assert_str_eq(error->location.file, file);
    ck_assert_uint_eq(error->location.line, 2);
    ck_assert_msg(strstr(error->message, says), "%s", error->message);
}

START_TEST(a_fault_rejects_the_whole_reload) {
    assert_plays("health.current = health.current + 1");
    write_body("health.current = 0");
    project_write(project, "prefabs/New.json", "{}");
    project_write(project, "lua/other.lua", "-- First.\r\n%s\n", BROKEN[_i][0]);
    assert_status(project_reload(project), DC_SCRIPT_ERROR);
    assert_first_error("script-error", "lua/other.lua", BROKEN[_i][1]);
    assert_status(dc_prefab_find(world, "New", &(dc_prefab){0}), DC_UNKNOWN_PREFAB);
    assert_ok(dc_world_step(world));
    assert_component("/A", "Health.current", "12");
}
END_TEST

START_TEST(bad_data_keeps_the_old_code) {
    assert_plays("health.current = health.current + 1");
    write_body("health.current = 0");
    project_write(project, "prefabs/New.json", "{'extends': 'Nothing'}");
    assert_status(project_reload(project), DC_UNKNOWN_PREFAB);
    assert_ok(dc_world_step(world));
    assert_component("/A", "Health.current", "12");
}
END_TEST

static void do_nothing(const dc_call *call) {
    (void)call;
}

START_TEST(a_name_is_registered_once) {
    static const char *const TAKEN[] = {"game", "movement"};
    for (size_t i = 0; i < 2; i++) {
        project_write(project, "lua/other.lua", "\ndiecast.system { name = '%s', tick = print }",
                      TAKEN[i]);
        project_reload(project);
        assert_first_error("duplicate-name", "lua/other.lua", TAKEN[i]);
    }
    project_write(project, "lua/other.lua", "\ndiecast.system { name = 'late', tick = print }");
    assert_ok(project_reload(project));
    assert_ok(dc_system_register(
        world, &(dc_system_desc){sizeof(dc_system_desc), "late", .tick = do_nothing}));
    project_reload(project);
    assert_first_error("duplicate-name", "lua/other.lua", "late");
}
END_TEST

START_TEST(files_run_once_in_order_of_path_and_only_when_they_must) {
    project_write(project, "lua/a.lua", "print('a', require 'util.z'.n)");
    project_write(project, "lua/b.lua", "\xef\xbb\xbfprint('b', shared)");
    project_write(project, "lua/util/z.lua", "print('z'); shared = 1; return { n = 4 }");
    assert_ok(project_reload(project));
    project_write(project, "prefabs/New.json", "{}");
    assert_ok(project_reload(project));
    ck_assert_str_eq(logged, "z\na 4\nb 1\n");
    project_remove(project, "lua/a.lua");
    assert_ok(project_reload(project));
    ck_assert_str_eq(logged, "z\na 4\nb 1\nb nil\nz\n");
}
END_TEST

START_TEST(each_mod_has_its_own_globals) {
    project_write(project, "manifest.json",
                  "{'format': 2, 'scene': 'Level', 'lua': ['lua'], 'mods': ['m/one', 'm/two']}");
    project_write(project, "lua/util.lua", "mine = 1; return 'project'");
    project_write(project, "m/one/manifest.json", "{'lua': ['code'], 'systems': ['own']}");
    project_write(project, "m/one/code/util.lua", "mine = 2; math.floor = nil; return 'one'");
    project_write(project, "m/one/code/main.lua",
                  "diecast.system { name = 'own', tick = function() print(require 'util', mine) "
                  "end }");
    project_write(project, "m/two/manifest.json", "{'lua': ['code']}");
    project_write(project, "m/two/code/main.lua", "print(require 'util', mine, math.floor(1.5))");
    assert_ok(project_reload(project));
    assert_ok(dc_world_step(world));
    ck_assert_str_eq(logged, "project nil 1\none 2\n");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, game_set_up, game_tear_down);
    tcase_add_loop_test(tests, a_fault_rejects_the_whole_reload, 0, sizeof BROKEN / sizeof *BROKEN);
    tcase_add_test(tests, bad_data_keeps_the_old_code);
    tcase_add_test(tests, a_name_is_registered_once);
    tcase_add_test(tests, files_run_once_in_order_of_path_and_only_when_they_must);
    tcase_add_test(tests, each_mod_has_its_own_globals);
}
