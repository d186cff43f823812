/* Inheritance, children, overrides, patches and references. Each case is one file of prefabs. */
#include "support/project.h"

#include <string.h>

typedef struct resolution {
    const char *prefabs;
    const char *path; /* in the description of P */
    const char *expected;
} resolution;

static const resolution RESOLUTIONS[] = {
    {"{'name': 'B', 'components': {'Armor': {'value': {'$mul': 2}}}},"
     "{'name': 'L', 'extends': 'B', 'components': {'Armor': {'value': {'$add': 1}}}},"
     "{'name': 'R', 'extends': 'B', 'components': {'Armor': {'value': {'$mul': 10}}}},"
     "{'name': 'P', 'extends': ['L', 'R', 'B']}",
     "components.Armor.value", "30"},
    {"{'patch': 'B', 'components': {'Armor': {'value': {'$add': 4}}}}, {'name': 'B'},"
     "{'name': 'P', 'extends': 'B', 'components': {'Armor': {'value': {'$mul': 2}}}}",
     "components.Armor.value", "10"},
    {"{'name': 'L', 'children': {'Gun': {'count': 2}}}, {'name': 'R', 'children': {'Gun': "
     "{'count': 3}}},"
     "{'name': 'P', 'extends': ['L', 'R']}",
     "children.Gun.count", "3"},
    {"{'name': 'Tank', 'children': {'Gun': {}}},"
     "{'name': 'Twin', 'abstract': true, 'overrides': {'Gun': {'count': 2, 'children': {'Sight': "
     "{}}}}},"
     "{'name': 'P', 'extends': ['Tank', 'Twin']}",
     "children.Gun.children.Sight.components", "{}"},
    {"{'name': 'B', 'components': {'Enemy': {'$enabled': false}, 'Armor': {'$enabled': false}}},"
     "{'name': 'P', 'extends': 'B', 'components': {'Armor': {'$replace': {}}, 'Enemy': {}}}",
     "disabled", "['Enemy']"},
    {"{'name': 'B', 'components': {'Position': null}}, {'name': 'P', 'extends': 'B', 'components': "
     "{'Moves': {}}}",
     "components.Position.x", "0"},
    {"{'name': 'P', 'components': {'Aim': {'target': 'A/../B[1]'}}, 'children': {'A': {}, 'B': "
     "{'count': 2}}}",
     "components.Aim.target", "'A/../B[1]'"},
};

typedef struct fault {
    const char *prefabs;
    const char *codes;
} fault;

static const fault FAULTS[] = {
    {"{'name': 'A', 'extends': 'B'}, {'name': 'B', 'children': {'C': {'extends': 'A'}}, "
     "'overrides': {'C': null}}, {'name': 'H', 'extends': 'A'}",
     "cycle"},
    {"{'name': 'A', 'extends': 'Gone', 'components': {'Named': {}, 'Aim': {'target': 'X'}}, "
     "'overrides': {'X': null}}",
     "unknown-prefab"},
    {"{'name': 'A', 'components': {'Named': {}}}, {'name': 'B', 'extends': 'A', 'components': "
     "{'Named': {}}}",
     "missing-field"},
    {"{'name': 'A', 'abstract': true}, {'name': 'B', 'extends': 'A', 'components': {'Named': {}}}, "
     "{'name': 'C', 'extends': 'A', 'components': {'Named': {}}}",
     "missing-field missing-field"},
    {"{'name': 'A', 'children': {'W': {'count': 2}}, 'overrides': {'W[0]': {}}}", "unknown-child"},
    {"{'name': 'A', 'overrides': {'X': {'components': {'Nope': {}}}}}",
     "unknown-child unknown-component"},
    {"{'name': 'A', 'children': {'W': {'count': 2}}, 'components': {'Aim': {'target': 'W[2]'}}}",
     "unknown-entity"},
    {"{'name': 'A', 'children': {'W': {'was': 'V'}}, 'components': {'Aim': {'target': 'V'}}}",
     "renamed"},
    {"{'name': 'A', 'children': {'W': {'count': 0, 'components': {'Health': {'max': 0}}}}}",
     "invalid-value"},
    {"{'name': 'A', 'children': {'W': {'count': 3, 'children': {'X': {'components': {'Health': "
     "{'max': {'$step': [2, -1]}}}}}}}}",
     "invalid-value"},
    {"{'name': 'A', 'children': {'W': null, 'a/b': {}, 'X': {'count': -1}}}",
     "type-mismatch invalid-value invalid-value"},
    {"{'name': 'A', 'components': {'Moves': {}, 'Position': null}}", "invalid-value"},
    {"{'name': 'A', 'was': 'Z'}, {'name': 'B', 'was': 'Z'}, {'name': 'A'}, {}",
     "duplicate-name duplicate-name missing-field"},
    {"{'patch': 'Gone', 'components': {'Armor': {'value': 'x'}}}", "unknown-prefab type-mismatch"},
    {"{'name': 'A', 'children': {'W': {}}}, {'name': 'B', 'extends': 'A', 'children': {'W': null}}",
     "type-mismatch"},
    {"{'name': 'A', 'components': {'Naemd': {'text': 'a'}, 'Helth': {'max': 500}}}, {'name': 'B', "
     "'extends': 'A', 'components': {'Named': {}, 'Health': {'max': {'$add': -200}}}}",
     "unknown-component unknown-component"},
    {"{'name': 'A', 'components': {'Health': {'mxa': 500}}}, {'name': 'B', 'extends': 'A', "
     "'components': {'Health': {'max': {'$add': -200}}}}",
     "unknown-field"},
    {"{'name': 'A', 'components': {'Helth': {}}}, {'name': 'B', 'extends': 'A', 'components': "
     "{'Health': {'max': 0}}}",
     "unknown-component invalid-value"},
    {"{'name': 'A', 'components': {'Health': {'$enable': false, 'max': 'x'}}}",
     "invalid-operator type-mismatch"},
    {"{'name': 'A', 'children': {'W': {'count': '3'}}, 'components': {'Aim': {'target': 'W[2]'}}}",
     "type-mismatch"},
    {"{'name': 'A', 'abstract': 'true', 'components': {'Named': {}}}", "type-mismatch"},
    {"{'name': 'A', 'components': {'Pair': {'tags': [1, 2, 3]}}}, {'name': 'B', 'extends': 'A', "
     "'components': {'Pair': {'tags': {'$append': [4]}}}}",
     "invalid-value"},
    {"{'name': 'A', 'components': {'Pair': {'tags': [1, 2, 3]}}}, {'name': 'B', 'extends': 'A', "
     "'components': {'Pair': {'tags': [4, 5, 6]}}}",
     "invalid-value invalid-value"},
    {"{'name': 'A', 'components': {'Pair': {'tags': [], 'fade': 1}}}, {'name': 'B', 'extends': "
     "'A', 'components': {'Pair': {'$enabled': false}}}",
     "invalid-value"},
    {"{'name': 'A', 'components': {'Named': {}}}, {'name': 'B', 'extends': 'A', 'components': "
     "{'Named': {'$replace': {}}}}",
     "missing-field missing-field"},
    {"{'name': 'A', 'children': {'W': {'count': 8, 'components': {'Pair': {'fade': {'$step': [0.7, "
     "-0.1]}}}}}}",
     ""},
    {"{'name': 'A', 'children': {'W': {'count': 9, 'components': {'Pair': {'fade': {'$step': [0.7, "
     "-0.1]}}}}}}",
     "invalid-value"},
    {"{'name': 'A', 'components': {'Pair': {'move': {'x': 'far'}}}}",
     "missing-field type-mismatch"},
    {"{'name': 'Tank'}, {'patch': 'Tnak', 'children': {'Gun': {}}}, {'name': 'B', 'extends': "
     "'Tank', 'overrides': {'Gun': {}}}",
     "unknown-prefab"},
    {"{'name': 'L', 'abstract': true, 'components': {'Named': {}}}, {'name': 'R', 'components': "
     "{'Named': {}}}, {'name': 'D', 'extends': ['L', 'R'], 'components': {'Named': {}}}",
     "missing-field"},
    {"{'name': 'A', 'components': {'Naemd': {}}}, {'name': 'B', 'extends': 'A', 'components': "
     "{'Named': {'$replace': {}}}}",
     "unknown-component missing-field"},
    {"{'name': 'A', 'components': {'Pair': {'fade': 5e-15}}}, {'name': 'B', 'extends': 'A', "
     "'components': {'Pair': {'fade': {'$mul': -1}}}}",
     "invalid-value"},
    {"{'name': 'A', 'colour': 1, 'components': {'Named': {}}}", "unknown-key missing-field"},
    {"{'name': 'A', 'extend': 'B', 'components': {'Named': {}}}", "unknown-key"},
    {"{'name': 'A', 'children': {'W': {'was': 'V'}}, 'overrides': {'V': {}, 'W': {}}}",
     "renamed duplicate-key"},
    {"{'name': 'A', 'children': {'W': {'was': 'V'}}}, {'patch': 'A', 'children': {'X': {'was': "
     "'V'}}}",
     "duplicate-name"},
    {"{'name': 'A', 'children': {'W': {'was': 'V'}}}, {'patch': 'A', 'children': {'X': {'was': "
     "'V'}, 'W': {'$replace': {}}}}",
     ""},
};

static test_project *project_of(const char *prefabs) {
    test_project *project = project_new();
    project_write(project, "schemas/Moves.json", "{'type': 'object', 'x-requires': 'Position'}");
    project_write(project, "schemas/Named.json",
                  "{'properties': {'text': {'type': 'string'}}, 'required': ['text']}");
    project_write(project, "schemas/Pair.json",
                  "{'maxProperties': 1, 'properties': {"
                  "'tags': {'type': 'array', 'items': {'type': 'integer'}, 'maxItems': 2},"
                  "'fade': {'type': 'number', 'minimum': 0},"
                  "'move': {'properties': {'x': {'type': 'integer'}}, 'required': ['speed']}}}");
    project_write(project, "prefabs/all.json", "[%s]", prefabs);
    return project;
}

START_TEST(prefabs_resolve) {
    test_project *project = project_of(RESOLUTIONS[_i].prefabs);
    assert_ok(project_reload(project));
    assert_prefab(project->world, "P", RESOLUTIONS[_i].path, RESOLUTIONS[_i].expected);
    project_free(project);
}
END_TEST

START_TEST(each_cause_is_one_diagnostic) {
    test_project *project = project_of(FAULTS[_i].prefabs);
    project_reload(project);
    ck_assert_str_eq(project_codes(project), FAULTS[_i].codes);
    project_free(project);
}
END_TEST

START_TEST(a_patch_that_does_not_parse_makes_nothing_missing) {
    test_project *project = project_of("{'name': 'A', 'components': {'Named': {}}}");
    project_write(project, "prefabs/mod.json",
                  _i ? "{'patch': 'A', 'components': {" : "{'description': 'patch', ");
    project_reload(project);
    ck_assert_str_eq(project_codes(project), _i ? "invalid-json" : "missing-field invalid-json");
    project_free(project);
}
END_TEST

START_TEST(a_lost_list_in_the_manifest_makes_no_name_unknown) {
    test_project *project = project_of("{'name': 'A', 'components': {'Boss': {}}}");
    project_write(project, "manifest.json", "{'labels': 'Boss'}");
    project_reload(project);
    ck_assert_str_eq(project_codes(project), "type-mismatch");
    project_write(project, "manifest.json",
                  "{'lables': ['Boss'], 'prefab': ['mod'], 'scene': 'B'}");
    project_reload(project);
    ck_assert_str_eq(project_codes(project), "unknown-key unknown-key");
    project_write(project, "manifest.json", "{'colour': 1}");
    project_reload(project);
    ck_assert_str_eq(project_codes(project), "unknown-key unknown-component");
    project_free(project);
}
END_TEST

START_TEST(a_loop_longer_than_the_limits_is_only_a_loop) {
    enum {
        LENGTH = 300
    };
    test_project *project = project_of("");
    for (int i = 0; i < LENGTH; i++) {
        char path[32];
        (void)snprintf(path, sizeof path, "prefabs/P%d.json", i);
        project_write(project, path,
                      _i ? "{'extends': 'P%d'}" : "{'children': {'C': {'extends': 'P%d'}}}",
                      (i + 1) % LENGTH);
    }
    project_reload(project);
    ck_assert_str_eq(project_codes(project), "cycle");
    project_free(project);
}
END_TEST

START_TEST(a_path_may_lead_back_into_the_spawn_that_holds_it) {
    test_project *project = project_of(
        "{'name': 'Level'}, {'name': 'Hero', 'components': {'Aim': {'target': '/Player/Pet'}},"
        "'children': {'Pet': {'components': {'Aim': {'target': '../../Player'}}}}}");
    project_write(project, "manifest.json", "{'scene': 'Level'}");
    assert_ok(project_reload(project));
    dc_world *world = project->world;
    const dc_spawn_desc desc = {sizeof desc, prefab_named(world, "Hero"),
                                .parent = entity_at(world, "/"), .name = "Player"};
    dc_entity hero = {0};
    assert_ok(dc_entity_spawn_with(world, &desc, 1, &hero));
    const dc_entity pair[] = {hero, entity_at(world, "/Player/Pet")};
    for (size_t i = 0; i < 2; i++) {
        const void *aim = NULL;
        dc_field target;
        const dc_component component = component_named(world, "Aim");
        assert_ok(dc_type_find_field(dc_component_type(world, component), "target", &target));
        assert_ok(dc_entity_get(world, pair[i], component, &aim));
        dc_entity linked = {0};
        memcpy(&linked, (const char *)aim + target.offset, sizeof linked);
        ck_assert_uint_eq(linked.bits, pair[1 - i].bits);
    }
    project_free(project);
}
END_TEST

/* Enough trees to share a group, in an abstract prefab that the scene extends. */
static test_project *forest(const char *base, const char *overrides) {
    char children[4096] = "";
    for (int i = 0; i < 20; i++) {
        const size_t length = strlen(children);
        (void)snprintf(children + length, sizeof children - length,
                       "'T%d': {'extends': '%s', 'components': {'Position': {'x': %d}}},\n", i,
                       base, i);
    }
    test_project *project = project_of("{'name': 'Tree', 'components': {'Position': {'y': 1}}}");
    project_write(project, "prefabs/Forest.json", "{'abstract': true, 'children': {%s}}", children);
    project_write(project, "prefabs/Scene.json", "{'extends': 'Forest', 'overrides': {%s}}",
                  overrides);
    project_write(project, "manifest.json", "{'scene': 'Scene'}");
    return project;
}

START_TEST(an_override_sets_one_placed_child_apart) {
    test_project *project =
        forest("Tree", "'T0': null, 'T7': {'components': {'Position': {'x': {'$mul': 2}}}}");
    assert_ok(project_reload(project));
    dc_world *world = project->world;
    ck_assert_uint_eq(dc_entity_count(world), 20);
    assert_entity(world, entity_at(world, "/T7"), "components.Position",
                  "{'x': 14, 'y': 1, 'z': 0}");
    assert_entity(world, entity_at(world, "/T8"), "components.Position",
                  "{'x': 8, 'y': 1, 'z': 0}");
    assert_entity(world, dc_entity_next_sibling(world, entity_at(world, "/T6")), "name", "'T7'");
    assert_prefab(world, "Scene", "children.T19.components.Position.x", "19");
    project_free(project);
}
END_TEST

START_TEST(each_placed_child_gets_its_own_error) {
    test_project *project = forest("Tre", "");
    assert_status(project_reload(project), DC_UNKNOWN_PREFAB);
    ck_assert_uint_eq(dc_report_summary(project->report)->errors, 20);
    project_free(project);
}
END_TEST

START_TEST(a_reload_resolves_only_what_the_edit_reaches) {
    test_project *project =
        project_of("{'name': 'Other'}, {'name': 'Another', 'extends': 'Other'}");
    project_write(project, "prefabs/Base.json", "{}");
    project_write(project, "prefabs/Heir.json", "{'children': {'A': {'extends': 'Base'}}}");
    project_write(project, "prefabs/Gun.json", "{'components': {'Aim': {'ammo': 'Base'}}}");
    assert_ok(project_reload(project));
    project_write(project, "prefabs/Base.json", "{'components': {'Armor': {}}}");
    assert_ok(project_reload(project));
    ck_assert_uint_eq(dc_report_summary(project->report)->prefabs, 2);
    project_write(project, "schemas/Aim.json",
                  "{'properties': {'ammo': {'type': 'string', 'format': 'prefab'}}}");
    assert_ok(project_reload(project));
    ck_assert_uint_eq(dc_report_summary(project->report)->prefabs, 1);
    project_write(project, "prefabs/Base.json", "{'abstract': true}");
    assert_status(project_reload(project), DC_ABSTRACT_PREFAB);
    project_free(project);
}
END_TEST

START_TEST(asking_for_an_optional_component_leaves_no_error) {
    test_project *project = project_of("{'name': 'A', 'components': {'Position': {}}}");
    assert_ok(project_reload(project));
    dc_world *world = project->world;
    ck_assert_uint_eq(dc_component_named(world, "Armor").id, component_named(world, "Armor").id);
    ck_assert_uint_eq(dc_component_named(world, "Scale").id, 0);
    float matrix[16];
    assert_ok(dc_entity_to_world(world, spawn_named(world, "A"), matrix));
    ck_assert_str_eq(dc_world_error(world), "");
    project_free(project);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, asking_for_an_optional_component_leaves_no_error);
    tcase_add_loop_test(tests, prefabs_resolve, 0, sizeof RESOLUTIONS / sizeof RESOLUTIONS[0]);
    tcase_add_loop_test(tests, each_cause_is_one_diagnostic, 0, sizeof FAULTS / sizeof FAULTS[0]);
    tcase_add_loop_test(tests, a_patch_that_does_not_parse_makes_nothing_missing, 0, 2);
    tcase_add_test(tests, a_lost_list_in_the_manifest_makes_no_name_unknown);
    tcase_add_loop_test(tests, a_loop_longer_than_the_limits_is_only_a_loop, 0, 2);
    tcase_add_test(tests, a_path_may_lead_back_into_the_spawn_that_holds_it);
    tcase_add_test(tests, an_override_sets_one_placed_child_apart);
    tcase_add_test(tests, each_placed_child_gets_its_own_error);
    tcase_add_test(tests, a_reload_resolves_only_what_the_edit_reaches);
}
