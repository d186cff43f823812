/* Mods' manifests, their order, and the constants that they and a host restate. */
#include "support/project.h"
#include "tools/reading.h"

#include <string.h>

/* With the mods a and b, which are empty. */
static test_project *modded(void) {
    test_project *project = project_new();
    project_write(project, "manifest.json",
                  "{'format': 2, 'mods': ['m/a', 'm/b'], 'systems': ['movement'],"
                  " 'allow': ['unused-constant']}");
    project_write(project, "m/a/manifest.json", "{}");
    project_write(project, "m/b/manifest.json", "{}");
    project_write(project, "schemas/Any.json", "{'properties': {'v': {}}}");
    project_write(project, "prefabs/P.json", "{'components': {'Any': {'v': {'$expr': 'K'}}}}");
    project_write(project, "prefabs/k.json", "{'constants': {'K': 1}}");
    return project;
}

static const char *const MANIFESTS[][3] = {
    {"m/b", "{'format': 2, 'requires': ['a'], 'description': 'Harder.'}", ""},
    {"m/a", "{'requires': ['b']}", "missing-mod"},
    {"m/a", "{'requires': ['a']}", "missing-mod"},
    {"m/b", "{'requires': ['c']}", "missing-mod"},
    {"m/b", "{'requires': 'a'}", "type-mismatch"},
    {"m/a", "{'format': 1, 'new': 1}", "unsupported-format"},
    {"m/a", "{'format': 3}", "unsupported-format"},
    {"m/a", "{'plugins': ['libm']}", "unknown-key"},
    {"m/a", "{'mods': []}", "unknown-key"},
    {"m/a", "{'scene': 'P'}", "unknown-key"},
    {"m/a", "[]", "type-mismatch"},
    {"m/a", "{", "invalid-json"},
    {"m/a", "{'prefabs': ['none']}", "unreadable-file"},
    {"m/a", "{'prefabs': ['../../../up']}", "invalid-value"},
    {"m/a", "{'prefabs': ['.']}", ""},
    {"m/a", "{'systems': ['movement']}", "duplicate-name"},
    {".", "{'mods': ['m/c']}", "missing-mod"},
    {".", "{'mods': ['m/a', 'm/a/']}", "duplicate-name"},
    {".", "{'mods': ['.']}", "invalid-value"},
    {".", "{'requires': []}", "unknown-key"},
};

START_TEST(a_manifest_is_judged_at_its_own_place) {
    test_project *project = modded();
    char path[32] = "manifest.json";
    if (strcmp(MANIFESTS[_i][0], ".") != 0) {
        (void)snprintf(path, sizeof path, "%s/manifest.json", MANIFESTS[_i][0]);
    }
    assert_ok(project_reload(project));
    project_write(project, path, "%s", MANIFESTS[_i][1]);
    project_reload(project);
    ck_assert_str_eq(project_codes(project), MANIFESTS[_i][2]);
    if (*MANIFESTS[_i][2]) {
        ck_assert_str_eq(dc_report_diagnostic(project->report, 0)->location.file, path);
    }
    project_free(project);
}
END_TEST

START_TEST(labels_and_systems_follow_the_projects) {
    test_project *project = modded();
    project_write(project, "m/a/manifest.json",
                  "{'labels': ['Cold'], 'systems': [{'name': 'again', 'use': 'movement'}]}");
    project_write(project, "m/b/manifest.json",
                  "{'labels': ['Cold'], 'systems': [{'name': 'also', 'use': 'movement'}]}");
    assert_ok(project_reload(project));
    ck_assert_uint_ne(dc_component_named(project->world, "Cold").id, 0);
    ck_assert_str_eq(dc_world_system(project->world, 0)->name, "movement");
    ck_assert_str_eq(dc_world_system(project->world, 1)->name, "again");
    ck_assert_str_eq(dc_world_system(project->world, 2)->name, "also");
    project_write(project, "manifest.json", "{'format': 2}");
    assert_ok(project_reload(project));
    ck_assert_uint_eq(dc_component_named(project->world, "Cold").id, 0);
    ck_assert_ptr_null(dc_world_system(project->world, 0));
    project_free(project);
}
END_TEST

static const char *const STRAYS[][2] = {
    {"m/c/hard.json", "no-effect"},
    {"m/c/Prefabs/hard.json", "no-effect"},
    {"m/c/c/prefabs/hard.json", "no-effect"},
    {"m/c/prefabs/hard.json", ""},
    {"m/c/art/orc.png", ""},
    {"m/a/notes.json", ""},
};

START_TEST(a_mod_that_is_laid_out_wrongly_is_told_once) {
    test_project *project = modded();
    project_write(project, "manifest.json", "{'format': 2, 'mods': ['m/a', 'm/c']}");
    project_write(project, "m/c/read-me.txt", "Hello.");
    project_write(project, STRAYS[_i][0], "[]");
    assert_ok(project_reload(project));
    ck_assert_str_eq(project_codes(project), STRAYS[_i][1]);
    if (*STRAYS[_i][1]) {
        const char *message = dc_report_diagnostic(project->report, 0)->message;
        ck_assert_ptr_nonnull(strstr(message, STRAYS[_i][0]));
    }
    assert_ok(project_reload(project));
    ck_assert_str_eq(project_codes(project), "");
    project_free(project);
}
END_TEST

static void note_path(void *list, const char *path, bool is_folder) {
    (void)is_folder;
    (void)snprintf((char *)list + strlen(list), 64, "%s ", path);
}

START_TEST(lua_files_belong_to_the_project) {
    test_project *project = modded();
    project_write(project, "m/a/manifest.json", "{'lua': ['.']}");
    project_write(project, "m/a/code/x.lua", "return 1");
    project_write(project, "m/b/unlisted.lua", "return 1");
    dc_world_desc desc = project_desc(project);
    desc.no_plugins = true; /* this host has no Lua to run them with */
    assert_ok(dc_world_create(&desc, &project->world));
    assert_ok(project_reload(project));
    char list[256] = "";
    assert_ok(dc__world_list_files(project->world, "m", note_path, list));
    ck_assert_str_eq(list, "m/a/code/x.lua m/a/manifest.json m/b/manifest.json ");
    project_write(project, "m/a/code/x.lua", "return 2");
    assert_ok(project_reload(project));
    ck_assert_str_eq(dc_report_file(project->report, 0), "m/a/code/x.lua");
    project_free(project);
}
END_TEST

/* The project's K, a mod's, and the result or the code. */
static const char *const CONSTANTS[][3] = {
    {"1", "'word'", "'word'"},
    {"2", "{'$add': 1, '$mul': {'$expr': 'inherited + L'}}", "25"},
    {"2", "{'$expr': 'inherited * L'}", "20"},
    {"[1, 2, 1]", "{'$append': [1], '$remove': [1]}", "[2, 1]"},
    {"[1, 2]", "[3]", "[3]"},
    {"{'a': 1, 'b': {'c': 2, 'd': 3}, 'e': 4}", "{'b': {'c': {'$mul': 4}}, 'e': null, 'f': 5}",
     "{'a': 1, 'b': {'c': 8, 'd': 3}, 'f': 5}"},
    {"{'a': 1}", "{'$replace': {'b': {'$expr': 'L'}}}", "{'b': 10}"},
    {"{'$expr': 'M'}", "7, 'M': {'$expr': 'K'}", "7"},
    {"1", "{'$expr': 'K + 1'}", "cycle"},
    {"'word'", "{'$mul': 2}", "invalid-operator"},
    {"{}", "{'a': {'$add': 2}}", "invalid-operator"},
    {"1", "{'$mul': 'two'}", "invalid-operator"},
    {"1", "{'$mul': 2, '$append': []}", "invalid-operator"},
    {"1", "{'$mull': 2}", "invalid-operator"},
    {"1", "{'$random': [1, 2]}", "invalid-operator"},
    {"1e300", "{'$mul': 1e300}", "invalid-operator"},
    {"1", "1, 'N': {'$add': 1}", "unknown-constant"},
    {"1", "1}}, {'constants': {'K': 2", "duplicate-name"},
};

START_TEST(a_mod_restates_a_constant_as_a_layer_would) {
    test_project *project = modded();
    const char *expected = CONSTANTS[_i][2];
    project_write(project, "prefabs/k.json", "{'constants': {'K': %s, 'L': 10, 'M': 0}}",
                  CONSTANTS[_i][0]);
    assert_ok(project_reload(project));
    project_write(project, "m/a/prefabs/k.json", "[{'constants': {'K': %s}}]", CONSTANTS[_i][1]);
    if (project_reload(project) == DC_OK) {
        assert_prefab(project->world, "P", "components.Any.v", expected);
    } else {
        ck_assert_str_eq(project_codes(project), expected);
    }
    project_free(project);
}
END_TEST

static const char *const GIVEN[][2] = {
    {"K=-2.5", "-2.5"},          {"K=fire", "'fire'"},      {"K=true", "true"},
    {"K=\"12\"", "'12'"},        {"K=a=b", "'a=b'"},        {"K={\"$mul\": 2}", "22"},
    {"K=[1,", "invalid-json"},   {"K=1,5", "invalid-json"}, {"K", "invalid-value"},
    {"k=1", "unknown-constant"},
};

START_TEST(a_host_adds_mods_and_has_the_last_word) {
    test_project *project = modded();
    project_write(project, "extra/prefabs/k.json", "{'constants': {'K': {'$add': 10}}}");
    dc_world_desc desc = project_desc(project);
    desc.mods = (const char *const[]){"extra"};
    desc.mod_count = 1;
    desc.constant_count = 1;
    assert_status(dc_world_create(&desc, &project->world), DC_INVALID_ARGUMENT);
    desc.constants = GIVEN[_i];
    assert_ok(dc_world_create(&desc, &project->world));
    if (project_reload(project) == DC_OK) {
        assert_prefab(project->world, "P", "components.Any.v", GIVEN[_i][1]);
    } else {
        ck_assert_str_eq(project_codes(project), GIVEN[_i][1]);
    }
    project_free(project);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_manifest_is_judged_at_its_own_place, 0,
                        sizeof MANIFESTS / sizeof *MANIFESTS);
    tcase_add_test(tests, labels_and_systems_follow_the_projects);
    tcase_add_loop_test(tests, a_mod_that_is_laid_out_wrongly_is_told_once, 0,
                        sizeof STRAYS / sizeof *STRAYS);
    tcase_add_test(tests, lua_files_belong_to_the_project);
    tcase_add_loop_test(tests, a_mod_restates_a_constant_as_a_layer_would, 0,
                        sizeof CONSTANTS / sizeof *CONSTANTS);
    tcase_add_loop_test(tests, a_host_adds_mods_and_has_the_last_word, 0,
                        sizeof GIVEN / sizeof *GIVEN);
}
