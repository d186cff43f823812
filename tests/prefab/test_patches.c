/* What patches gained for mods: `optional`, `extends`, `patch_all`, and the warnings. */
#include "support/project.h"

#include <string.h>

#define MAX(value) "'components': {'Health': {'max': " value "}}"
#define TWICE MAX("{'$mul': 2}")
#define HEALTH "components.Health.max"

/* The mods a, b and c are empty. */
static test_project *game(void) {
    test_project *project = project_new();
    project_write(project, "manifest.json",
                  "{'format': 2, 'scene': 'Camp', 'mods': ['a', 'b', 'c']}");
    project_write(project, "a/manifest.json", "{}");
    project_write(project, "b/manifest.json", "{}");
    project_write(project, "c/manifest.json", "{}");
    project_write(project, "schemas/Angry.json", "{'type': 'object', 'x-requires': 'Armor'}");
    project_write(
        project, "prefabs/all.json", "%s",
        "[{'name': 'Foe', 'abstract': true, 'components': {'Enemy': {}, 'Health': {'max': 10}}},"
        " {'name': 'Grunt', 'extends': 'Foe'},"
        " {'name': 'Brute', 'extends': 'Grunt', 'components': {'Health': {'max': 30}, 'Angry': "
        "{}}},"
        " {'name': 'Hero', " MAX(
            "50") ", 'children': {'Bow': {'was': 'Sling', 'children': {'String': {}}}}},"
                  " {'name': 'Camp', 'children': {'A': {'extends': 'Grunt'}, 'B': {'extends': "
                  "'Brute'},"
                  "  'C': {'extends': ['Brute', 'Foe']}, 'D': {'extends': 'Hero'}},"
                  "  'overrides': {'C': {" MAX("7") "}}}]");
    ck_assert_msg(project_reload(project) == DC_OK, "%s", dc_world_error(project->world));
    return project;
}

static void add(test_project *project, const char *mod, const char *entries, const char *codes) {
    char path[32];
    (void)snprintf(path, sizeof path, "%s/prefabs/p.json", mod);
    project_write(project, path, "[%s]", entries);
    project_reload(project);
    ck_assert_msg(!codes || strcmp(project_codes(project), codes) == 0, "\"%s\" is not \"%s\": %s",
                  project_codes(project), codes, dc_world_error(project->world));
}

static void assert_healths(test_project *project, const char *const *expected) {
    for (int i = 0; i < 4; i++) {
        const char path[] = {'/', (char)('A' + i), '\0'};
        assert_entity(project->world, entity_at(project->world, path), HEALTH, expected[i]);
    }
}

#define ALL(selector) "{'patch_all': {" selector "}, " TWICE "}"

static const char *const MATCHES[][5] = {
    {ALL("'extends': 'Foe'"), "20", "60", "14", "50"},
    {ALL("'extends': 'Brute'"), "10", "60", "14", "50"},
    {ALL("'extends': ['Brute', 'Hero']"), "10", "60", "14", "100"},
    {ALL("'all': ['Health'], 'none': ['Enemy']"), "10", "30", "7", "100"},
    {ALL("'all': ['Enemy', 'Armor']"), "10", "60", "14", "50"},
    {ALL("'any': ['Player', 'Enemy'], 'none': 'Angry'"), "20", "30", "7", "50"},
    {ALL("'all': 'Health'") ", {'patch_all': {'extends': 'Grunt'}, " MAX("{'$add': 1}") "}", "21",
     "61", "15", "100"},
    {"{'patch_all': {'extends': 'Hero'}, 'components': {'Enemy': {}}}, " ALL("'all': 'Enemy'"),
     "20", "60", "14", "50"},
    {"{'patch_all': {'all': 'Enemy', 'none': 'Absent'}, 'optional': true, " TWICE "}", "20", "60",
     "14", "50"},
    {"{'patch_all': {'all': 'Enemy'}, " MAX(
         "{'$expr': 'inherited + K'}") "}, {'constants': {'K': 3}}",
     "13", "33", "10", "50"},
    {"{'patch_all': {'all': 'Enemy'}, 'states': {'mood': {'calm': {}, 'mad': {" TWICE "}}},"
     " 'start_in': {'mood': 'mad'}, " MAX("{'$add': 1}") "}",
     "22", "62", "16", "50"},
    {"{'name': 'Big', 'abstract': true, " TWICE "}, {'patch': 'Grunt', 'extends': 'Big'},"
     " {'patch': 'Grunt', 'extends': ['Big', 'Foe']}",
     "20", "30", "7", "50"},
};

START_TEST(a_patch_comes_once_and_goes_again) {
    test_project *project = game();
    add(project, "a", MATCHES[_i][0], "");
    assert_healths(project, &MATCHES[_i][1]);
    assert_prefab(project->world, "Grunt", HEALTH, MATCHES[_i][1]);
    assert_prefab(project->world, "Foe", HEALTH, "10");
    add(project, "a", "", "");
    assert_healths(project, (const char *const[]){"10", "30", "7", "50"});
    project_free(project);
}
END_TEST

START_TEST(only_what_matches_is_resolved_again) {
    test_project *project = game();
    add(project, "a", ALL("'extends': 'Hero'"), "");
    ck_assert_uint_eq(dc_report_summary(project->report)->prefabs, 2);
    add(project, "b", ALL("'extends': 'Brute'"), "");
    ck_assert_uint_eq(dc_report_summary(project->report)->prefabs, 2);
    project_free(project);
}
END_TEST

START_TEST(a_spawns_layer_comes_later_and_is_not_matched) {
    test_project *project = game();
    add(project, "a", ALL("'extends': 'Hero'") ", " ALL("'all': 'Enemy'"), "");
    const dc_spawn_desc desc = {sizeof desc, prefab_named(project->world, "Hero"),
                                .components =
                                    quoted("{'Enemy': {}, 'Health': {'max': {'$add': 1}}}")};
    dc_entity hero = {0};
    assert_ok(dc_entity_spawn_with(project->world, &desc, 1, &hero));
    assert_entity(project->world, hero, HEALTH, "101");
    project_free(project);
}
END_TEST

START_TEST(a_choices_child_is_matched_but_a_choice_is_not) {
    test_project *project = game();
    add(project, "a",
        "{'name': 'Nest', 'states': {'s': {'full': {'components': {'Enemy': {}, 'Health': {'max': "
        "4}},"
        " 'children': {'Imp': {'components': {'Enemy': {}, 'Player': {}, 'Health': {'max': "
        "3}}}}}}}}",
        "");
    add(project, "b", ALL("'all': 'Player'") ", " ALL("'all': 'Enemy'"), "");
    assert_prefab(project->world, "Nest", HEALTH, "4");
    assert_prefab(project->world, "Nest", "children.Imp." HEALTH, "12");
    project_free(project);
}
END_TEST

#define BURNING(start)                                                                             \
    "{'patch_all': {'all': 'Health'}, " TWICE ", 'start_in': {'fire': '" start "'},"               \
    " 'states': {'fire': {'out': {}, 'lit': {'children': {'Flame': {'extends': 'Flame'}}}}}}"

START_TEST(a_patch_may_match_the_children_that_it_brings) {
    test_project *project = game();
    add(project, "a", "{'name': 'Flame', " MAX("1") "}", "");
    add(project, "b", BURNING("lit"), "cycle");
    add(project, "b",
        BURNING("out") ", {'patch_all': {'all': 'Enemy'}, 'start_in': {'fire': 'lit'}}", "");
    assert_entity(project->world, entity_at(project->world, "/A/Flame"), HEALTH, "2");
    add(project, "a", "{'name': 'Flame', " MAX("3") "}", "");
    assert_entity(project->world, entity_at(project->world, "/A/Flame"), HEALTH, "6");
    project_free(project);
}
END_TEST

START_TEST(children_that_share_a_shape_are_each_patched) {
    test_project *project = game();
    char children[4096] = "";
    for (int i = 0; i < 20; i++) {
        (void)snprintf(children + strlen(children), 128,
                       "'T%d': {'extends': 'Grunt', 'components': {'Health': {'max': %d}, "
                       "'Position': {'x': %d}}},",
                       i, 1 + i % 3, i);
    }
    project_write(project, "prefabs/Wood.json", "{'children': {%s}}", children);
    add(project, "a", "{'patch': 'Camp', 'extends': 'Wood'}", "");
    add(project, "b", ALL("'all': 'Enemy'"), "");
    const dc_entity tree = entity_at(project->world, "/T17");
    assert_entity(project->world, tree, HEALTH, "6");
    assert_entity(project->world, tree, "components.Position.x", "17");
    dc_text text = {0};
    assert_ok(dc_entity_explain(project->world, tree, &text));
    ck_assert_ptr_nonnull(strstr(text.data, "\"mod\":\"b\""));
    dc_text_free(&text);
    project_free(project);
}
END_TEST

START_TEST(an_optional_patch_waits_for_its_prefab) {
    test_project *project = game();
    add(project, "b",
        "{'patch': 'Grunts', 'optional': true, 'extends': 'Wings', 'components': {'Fire': {}}}",
        "");
    add(project, "a", "{'name': 'Grunts'}, {'name': 'Wings'}", "unknown-component");
    project_write(project, "a/manifest.json", "{'labels': ['Fire']}");
    assert_ok(project_reload(project));
    assert_prefab(project->world, "Grunts", "components", "{'Fire': {}}");
    project_free(project);
}
END_TEST

#define HERO(layer) "{'patch': 'Hero', " layer "}"
#define ODDS(map) HERO("'components': {'Loot': {'odds': " map "}}")
#define K(value) "{'constants': {'K': " value "}}"
#define READS_K ", {'name': 'R', 'components': {'Armor': {'value': {'$expr': 'true ? 1 : K'}}}}"

/* What the mods a and b have, and the codes. */
static const char *const PAIRS[][3] = {
    {"", "{'patch': 'Nobody'}", "unknown-prefab"},
    {"", HERO("'optional': 1"), "type-mismatch"},
    {"", "{'patch': 'Grunt', 'extends': 'Brute'}", "cycle"},
    {"", ALL("'all': 'Helth'"), "unknown-component"},
    {"", ALL("'extends': 'Fo'"), "unknown-prefab"},
    {"", ALL("'every': 'Health'"), "unknown-key"},
    {"", "{'patch_all': 'Foe'}", "type-mismatch"},
    {"", "{'patch_all': {}, 'children': {}}", "unknown-key"},
    {"", "{'patch_all': {}, 'patch': 'Foe'}", "unknown-key"},
    {"", "{'patch_all': {'all': 'Player'}, 'components': {'Health': {'mx': 1}}}", "unknown-field"},
    {"", "{'patch_all': {'all': 'Enemy'}, " MAX("0") "}", "invalid-value"},
    {"", ALL("'all': 'Player'"), "no-effect"},
    {"", "{'patch_all': {'all': 'Enemy'}, 'components': {'Player': null}}", "no-effect"},
    {"", "{'patch_all': {'all': 'Health'}, 'components': {'Enemy': null}}", ""},
    {"", "{'patch_all': {'all': 'Player'}, 'optional': true}", ""},
    {"", "{'patch_all': {'extends': 'Elf'}, 'optional': true, 'components': {'Ears': {}}}", ""},

    {HERO("'overrides': {'Bow': null}"), HERO("'overrides': {'Sling': null}"), ""},
    {HERO("'overrides': {'Bow': null}"), HERO("'overrides': {'Bow/String': null}"), ""},
    {HERO("'overrides': {'Bow': null}"), HERO("'overrides': {'Bow/String': {}}"), "no-effect"},
    {HERO("'overrides': {'Bow': null}"), HERO("'overrides': {'Bows': null}"), "unknown-child"},
    {"{'name': 'Bare', 'extends': 'Hero', 'overrides': {'Bow': null}}",
     "{'patch': 'Bare', 'overrides': {'Bow': {}}}", "unknown-child"},
    {HERO("'components': {'Health': null}"), HERO("'components': {'Health': null}"), ""},

    {HERO(MAX("1")), HERO(MAX("2")), "patch-conflict"},
    {HERO(TWICE), HERO(MAX("2")), "patch-conflict"},
    {ALL("'extends': 'Hero'"), "{'patch_all': {'all': 'Health'}, " MAX("2") "}", "patch-conflict"},
    {HERO(MAX("1")), HERO("'components': {'Health': {'$replace': {}}}"), "patch-conflict"},
    {HERO(MAX("1")), HERO(MAX("1")), ""},
    {HERO(MAX("1")), HERO(TWICE), ""},
    {HERO(MAX("1")), HERO(MAX("{'$expr': 'inherited + 1'}")), ""},
    {HERO(MAX("1")) ", " HERO(MAX("2")), HERO("'components': {'Health': {'current': 1}}"), ""},
    {HERO(MAX("1")), HERO("'states': {'s': {'on': {" MAX("2") "}}}"), ""},
    {ODDS("{'gem': 1}"), ODDS("{'gold': 1}"), ""},
    {ODDS("{'gem': 1}"), ODDS("{'gem': null}"), "patch-conflict"},
    {K("1"), K("2") READS_K, "patch-conflict"},
    {K("1"), K("{'$add': 2}") READS_K, ""},
    {K("{'x': 1}"), K("{'y': 2}") READS_K, ""},
    {K("{'x': 1}"), K("{'x': 2}") READS_K, "patch-conflict"},

    {"", "{'patch': 'Foe', " TWICE "}", "patch-shadowed"},
    {"", "{'patch': 'Foe', " MAX("11") "}", ""},
    {"", "{'patch': 'Brute', " TWICE "}", ""},
};

START_TEST(two_mods_give_these_codes) {
    test_project *project = game();
    add(project, "a", PAIRS[_i][0], NULL);
    add(project, "b", PAIRS[_i][1], PAIRS[_i][2]);
    if (*PAIRS[_i][2]) {
        const char *file = dc_report_diagnostic(project->report, 0)->location.file;
        ck_assert(strcmp(file, "b/prefabs/p.json") == 0);
    }
    project_free(project);
}
END_TEST

START_TEST(requiring_a_mod_settles_a_conflict_with_it) {
    test_project *project = game();
    project_write(project, "b/manifest.json", "{'requires': ['a']}");
    project_write(project, "c/manifest.json", "{'requires': ['b']}");
    add(project, "a", HERO(MAX("1")), "");
    add(project, "c", HERO(MAX("2")), "");
    project_write(project, "b/manifest.json", "{}");
    assert_ok(project_reload(project));
    ck_assert_str_eq(project_codes(project), "patch-conflict");
    ck_assert_ptr_nonnull(
        strstr(dc_report_diagnostic(project->report, 0)->message, "a/prefabs/p.json:1:"));
    project_free(project);
}
END_TEST

START_TEST(a_shadow_names_all_heirs_when_one_more_comes) {
    test_project *project = game();
    add(project, "a", "{'patch': 'Foe', " TWICE "}", "patch-shadowed");
    project_write(project, "prefabs/Ogre.json", "{'extends': 'Foe', " MAX("9") "}");
    assert_ok(project_reload(project));
    ck_assert_str_eq(project_codes(project), "patch-shadowed");
    ck_assert_ptr_nonnull(strstr(dc_report_diagnostic(project->report, 0)->message,
                                 "\"Brute\", \"Ogre\", \"Camp/C\","));
    project_free(project);
}
END_TEST

#define PLACED(value) "{'extends': 'Hero', " MAX(value) "}"

/* What restates Hero's health, beside the prefab Zed, and how the warning goes on. */
static const char *const SHADOWS[][2] = {
    {"{'name': 'Inn', 'children': {'A': " PLACED("1") ", 'B': " PLACED("2") "}}",
     ", \"Inn/A\", \"Inn/B\", which"},
    {"{'name': 'Town', 'children': {'I': {'extends': 'Pub'}}}, {'name': 'Pub', 'extends': 'Inn'},"
     " {'name': 'Inn', 'children': {'Bar': {'children': {'A': " PLACED("1") "}}}}",
     ", \"Inn/Bar/A\", which"},
    {"{'name': 'Town', 'children': {'I': {'extends': 'Camp'}}, "
     "'overrides': {'I/D': {" MAX("1") "}}}",
     ", \"Town/I/D\", which"},
    {"{'name': 'King', 'extends': 'Hero', 'children': {'Son': " PLACED("1") "}}",
     ", \"King/Son\", which"},
    {"{'name': 'Inn', 'children': {'A': " PLACED("{'$add': 1}") "}}", ", which"},
    {"{'patch': 'Camp', 'states': {'s': {'a': {'overrides': {'D': {" MAX("1") "}}}}}}", ", which"},
};

START_TEST(a_shadow_names_children_from_the_prefab_that_restates_them) {
    test_project *project = game();
    project_write(project, "prefabs/Zed.json", PLACED("1"));
    project_write(project, "prefabs/more.json", "[%s]", SHADOWS[_i][0]);
    add(project, "a", HERO(TWICE), "patch-shadowed");
    char names[64];
    (void)snprintf(names, sizeof names, "reach \"Zed\"%s", SHADOWS[_i][1]);
    const char *message = dc_report_diagnostic(project->report, 0)->message;
    ck_assert_msg(strstr(message, names), "%s", message);
    project_free(project);
}
END_TEST

START_TEST(losing_the_last_match_is_told_once) {
    test_project *project = game();
    add(project, "a", "{'name': 'P', 'components': {'Player': {}}}", "");
    add(project, "b", ALL("'all': 'Player'"), "");
    add(project, "a", "{'name': 'P'}", "no-effect");
    add(project, "a", "{'name': 'P', 'description': ''}", "");
    project_free(project);
}
END_TEST

START_TEST(format_1_and_allow_give_no_warnings) {
    test_project *project = game();
    project_write(project, "manifest.json", "{%s, 'mods': ['a', 'b']}",
                  _i ? "'format': 2, 'allow': ['patch-conflict', 'patch-shadowed', 'no-effect']"
                     : "'format': 1");
    dc_world_destroy(project->world);
    project->world = NULL;
    add(project, "a", HERO(MAX("1") ", 'overrides': {'Bow': null}") ", {'patch': 'Foe', " TWICE "}",
        "");
    add(project, "b", HERO(MAX("2") ", 'overrides': {'Bow': {}}") ", " ALL("'all': 'Player'"), "");
    project_free(project);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_patch_comes_once_and_goes_again, 0,
                        sizeof MATCHES / sizeof *MATCHES);
    tcase_add_test(tests, only_what_matches_is_resolved_again);
    tcase_add_test(tests, a_spawns_layer_comes_later_and_is_not_matched);
    tcase_add_test(tests, a_choices_child_is_matched_but_a_choice_is_not);
    tcase_add_test(tests, a_patch_may_match_the_children_that_it_brings);
    tcase_add_test(tests, children_that_share_a_shape_are_each_patched);
    tcase_add_test(tests, an_optional_patch_waits_for_its_prefab);
    tcase_add_loop_test(tests, two_mods_give_these_codes, 0, sizeof PAIRS / sizeof *PAIRS);
    tcase_add_test(tests, requiring_a_mod_settles_a_conflict_with_it);
    tcase_add_test(tests, a_shadow_names_all_heirs_when_one_more_comes);
    tcase_add_loop_test(tests, a_shadow_names_children_from_the_prefab_that_restates_them, 0,
                        sizeof SHADOWS / sizeof *SHADOWS);
    tcase_add_test(tests, losing_the_last_match_is_told_once);
    tcase_add_loop_test(tests, format_1_and_allow_give_no_warnings, 0, 2);
}
