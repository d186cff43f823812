#include "os/library.h"
#include "schedule/fixture.h"

#include <unistd.h>

static test_project *project;
static dc_world *world;
static char folder[64];
static char installed[128];

/* Overwrites the plugin in place with part of a build, as a linker might. Zeros make up the rest if
 * it is `padded`. */
static void install_part(const char *build, double fraction, bool padded) {
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/tests/plugins/libplugin_%s%s", BINARY_DIR, build,
                   DC__LIBRARY_SUFFIX);
    size_t length = 0;
    char *bytes = read_file_bytes(path, &length);
    const size_t part = (size_t)((double)length * fraction);
    memset(bytes + part, 0, length - part);
    length = padded ? length : part;
    FILE *file = fopen(installed, "wb");
    ck_assert_ptr_nonnull(file);
    ck_assert_uint_eq(fwrite(bytes, 1, length, file), length);
    ck_assert_int_eq(fclose(file), 0);
    free(bytes);
}

static void install(const char *build) {
    install_part(build, 1, false);
}

static void create_with(dc_world_desc options) {
    dc_world_desc desc = project_desc(project);
    desc.project = folder;
    desc.no_plugins = options.no_plugins;
    desc.thread_safe = options.thread_safe;
    dc_world_destroy(project->world);
    assert_ok(dc_world_create(&desc, &project->world));
    world = project->world;
}

static void write_manifest(const char *systems) {
    project_write(project, "manifest.json",
                  "{'scene': 'Scene', 'plugins': ['libgame'], 'systems': [%s]}", systems);
}

static void set_up(void) {
    (void)snprintf(folder, sizeof folder, "/tmp/diecast-test-XXXXXX");
    ck_assert_ptr_nonnull(mkdtemp(folder));
    (void)snprintf(installed, sizeof installed, "%s/libgame%s", folder, DC__LIBRARY_SUFFIX);
    project = shipped_project();
    project_write(project, "prefabs/Scene.json",
                  "{'components': {'Armor': {'value': 0}, 'Health': {'max': 1, 'current': 0},"
                  "                'Script': {'names': ['buff']}}}");
    write_manifest("'polish'");
    install("one");
    create_with((dc_world_desc){0});
}

static void tear_down(void) {
    project_free(project);
    (void)unlink(installed);
    ck_assert_int_eq(rmdir(folder), 0);
}

#define assert_root(path, expected)                                                                \
    assert_entity(world, entity_at(world, "/"), "components." path, expected)

static dc_status reload_path(const char *path) {
    const dc_reload_desc desc = {.size = sizeof desc, .paths = &path, .path_count = 1};
    dc_report *report = NULL;
    const dc_status status = dc_world_reload(world, &desc, &report);
    dc_report_free(report);
    return status;
}

START_TEST(rebuilt_plugin_takes_over_a_running_world) {
    step(reload_well(project), 2);
    step(reload_well(project), 1);
    assert_root("Health", "{'max': 2, 'current': 0}");
    install("ten");
    step(world, 1);
    assert_root("Armor.value", "4");
    step(reload_well(project), 1);
    assert_root("Armor.value", "14");
    assert_root("Health", "{'max': 3, 'current': 1}");
}
END_TEST

START_TEST(restart_gives_a_plugin_fresh_statics) {
    step(reload_well(project), 2);
    assert_ok(dc_world_restart(world, NULL, NULL));
    assert_root("Health", "{'max': 2, 'current': 0}");
    step(world, 1);
    assert_root("Armor.value", "1");
}
END_TEST

START_TEST(a_null_path_names_no_plugin_and_a_folder_names_all) {
    step(reload_well(project), 1);
    install("ten");
    assert_ok(reload_path(NULL));
    step(world, 1);
    assert_root("Armor.value", "2");
    assert_ok(reload_path(_i ? installed : "."));
    step(world, 1);
    assert_root("Armor.value", "12");
}
END_TEST

START_TEST(rebuilt_plugin_replaces_its_scripts) {
    write_manifest("'scripts'");
    step(reload_well(project), 1);
    install("ten");
    step(reload_well(project), 1);
    assert_root("Armor.value", "11");
}
END_TEST

START_TEST(schema_and_plugin_change_together_in_either_order) {
    reload_well(project);
    for (int turn = 0; turn < 2; turn++) {
        step(world, 1);
        if (turn == _i) {
            install("shine");
        } else {
            project_write(project, "schemas/Armor.json",
                          "{'properties': {'shine': {'type': 'integer'}, 'value': {'type': "
                          "'number'}}}");
        }
        const char *path = turn == _i ? "./libgame" DC__LIBRARY_SUFFIX : "schemas/Armor.json";
        assert_status(reload_path(path), turn == 0 ? DC_LAYOUT_MISMATCH : DC_OK);
    }
    step(world, 1);
    assert_root("Armor", "{'shine': 100, 'value': 2}");
}
END_TEST

static const struct {
    const char *build; /**< null for none */
    double fraction;
    bool padded;
} BAD_BUILDS[] = {{NULL},         {"ten", 0},         {"ten", 0.01},    {"ten", 0.5},
                  {"ten", 0.999}, {"ten", 0.1, true}, {"future", 1},    {"usurper", 1},
                  {"failing", 1}, {"nameless", 1},    {"unresolved", 1}};

/* Wine, unlike Windows, loads a DLL that imports a missing function. */
#ifdef _WIN32
#define BAD_BUILD_COUNT (DC__COUNT_OF(BAD_BUILDS) - 1)
#else
#define BAD_BUILD_COUNT DC__COUNT_OF(BAD_BUILDS)
#endif

START_TEST(bad_build_is_one_error_and_the_old_code_runs_on) {
    reload_well(project);
    if (BAD_BUILDS[_i].build) {
        install_part(BAD_BUILDS[_i].build, BAD_BUILDS[_i].fraction, BAD_BUILDS[_i].padded);
    } else {
        ck_assert_int_eq(unlink(installed), 0);
    }
    assert_status(project_reload(project), DC_PLUGIN_ERROR);
    ck_assert_str_eq(project_codes(project), "plugin-error");
    ck_assert_str_eq(dc_report_diagnostic(project->report, 0)->location.file, "manifest.json");
    step(world, 1);
    assert_status(reload_path("prefabs/Scene.json"), DC_PLUGIN_ERROR);
    install("ten");
    assert_ok(reload_path("prefabs/Scene.json"));
    step(world, 1);
    assert_root("Armor.value", "11");
}
END_TEST

START_TEST(unlisted_path_and_dry_run_leave_the_old_code) {
    reload_well(project);
    install("ten");
    assert_ok(reload_path("prefabs/Scene.json"));
    assert_ok(dc_world_reload(world, &(dc_reload_desc){sizeof(dc_reload_desc), true}, NULL));
    step(world, 1);
    assert_root("Armor.value", "1");
    assert_root("Health", "{'max': 2, 'current': 0}");
}
END_TEST

START_TEST(dropped_plugin_takes_its_systems_along) {
    reload_well(project);
    project_write(project, "manifest.json", "{'scene': 'Scene', 'systems': ['polish']}");
    assert_status(project_reload(project), DC_UNKNOWN_SYSTEM);
    project_write(project, "manifest.json", "{'scene': 'Scene'}");
    step(reload_well(project), 1);
    assert_root("Armor.value", "0");
    assert_root("Health.current", "1");
}
END_TEST

START_TEST(no_plugins_skips_unknown_systems_and_scripts) {
    write_manifest("'polish', 'scripts'");
    create_with((dc_world_desc){.no_plugins = true});
    step(reload_well(project), 1);
    assert_root("Armor.value", "0");
    ck_assert_str_eq(dc_world_system(world, 0)->name, "polish");
}
END_TEST

START_TEST(reload_without_memory_leaves_the_old_code) {
    reload_well(project);
    install("ten");
    const dc_reload_desc dry = {.size = sizeof dry, .dry_run = true};
    long failures = 0;
    for (bool failed = true; failed; failures += failed) {
        counting_allocator_fail(&project->memory, failures + 1);
        const dc_status status = dc_world_reload(world, &dry, NULL);
        failed = counting_allocator_failed(&project->memory);
        ck_assert(status == DC_OK || (failed && status == DC_OUT_OF_MEMORY));
    }
    ck_assert_int_gt(failures, 5);
    step(world, 1);
    step(reload_well(project), 1);
    assert_root("Armor.value", "11");
}
END_TEST

/* The plugin aborts if it is loaded or unloaded on another thread than its system runs on. */
START_TEST(a_started_reload_loads_and_unloads_plugins_on_the_polling_thread) {
    create_with((dc_world_desc){.thread_safe = true});
    for (int i = 0; i < 4; i++) {
        install(i % 2 ? "one" : "homebound");
        assert_ok(dc_world_reload_start(world, NULL));
        assert_ok(await_poll(world, NULL));
        assert_ok(dc_world_step(world));
    }
    assert_root("Armor.value", "2");
}

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, rebuilt_plugin_takes_over_a_running_world);
    tcase_add_test(tests, restart_gives_a_plugin_fresh_statics);
    tcase_add_test(tests, rebuilt_plugin_replaces_its_scripts);
    tcase_add_loop_test(tests, schema_and_plugin_change_together_in_either_order, 0, 2);
    tcase_add_loop_test(tests, bad_build_is_one_error_and_the_old_code_runs_on, 0, BAD_BUILD_COUNT);
    tcase_add_test(tests, unlisted_path_and_dry_run_leave_the_old_code);
    tcase_add_test(tests, dropped_plugin_takes_its_systems_along);
    tcase_add_test(tests, no_plugins_skips_unknown_systems_and_scripts);
    tcase_add_test(tests, reload_without_memory_leaves_the_old_code);
    tcase_add_loop_test(tests, a_null_path_names_no_plugin_and_a_folder_names_all, 0, 2);
    tcase_add_test(tests, a_started_reload_loads_and_unloads_plugins_on_the_polling_thread);
}
