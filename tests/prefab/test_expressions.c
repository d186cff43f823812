/* What constants, expressions and picks come to when a prefab is resolved. */
#include "support/project.h"

#include <string.h>

#define TEXT(word) "\\u0027" word "\\u0027"

static test_project *project_with_constants(void) {
    test_project *project = project_new();
    project_write(project, "schemas/Any.json",
                  "{'properties': {'n': {'type': 'number', 'format': 'double'}, 'raw': {}, "
                  "'max': {'type': 'integer', 'minimum': 0}, 'now': {'type': 'integer', "
                  "'x-default-from': 'max'}, "
                  "'box': {'type': 'object', 'properties': {'w': {'type': 'number', 'default': 1}, "
                  "'h': {'type': "
                  "'number', 'default': 2}}}}}");
    project_write(project, "prefabs/constants.json",
                  "{'constants': {'Twice': {'$expr': 'Base * 2'}, 'Base': 40, 'Growth': [1, 1.5], "
                  "'Tall': {'h': 9}, 'Odd': {'$mul': 2}}}");
    return project;
}

static const char *const NUMBERS[][2] = {
    {"1 + 2 * 3 - 4 / 8", "6.5"},
    {"-7 % 4", "1"},
    {"7 % -4", "-1"},
    {"round(-2.5) + floor(-0.5) + ceil(0.5)", "-3"},
    {"clamp(Twice, 0, 50) + min(3, 2) + max(3, 4)", "56"},
    {"false && 1 / 0 > 0 || Growth[1] == 1.5 ? 1 : 2", "1"},
    {TEXT("a") " + " TEXT("b") " == " TEXT("ab") " ? 1 : 2", "1"},
    {TEXT("a") " + " TEXT("b") " + " TEXT("c") " + " TEXT("defg") " + " TEXT("") " == " TEXT(
         "abcdefg") " ? 1 : 2",
     "1"},
    {"len(Growth) + len(Loot.items) + len(Loot.odds)", "5"},
    {"Loot.odds.gem * 10", "1"},
    {"has(Loot) && !has(Armor) ? 1 : 2", "1"},
    {"has(Armor) ? Armor.value : 7", "7"},
    {"`Any`.box.h + count + inherited", "3"},
};

START_TEST(an_expression_comes_to_its_number) {
    test_project *project = project_with_constants();
    project_write(project, "prefabs/A.json",
                  "{'components': {'Loot': {'items': ['a', 'b'], 'odds': {'gem': 0.1}}, 'Any': "
                  "{'n': {'$expr': '%s'}}}}",
                  NUMBERS[_i][0]);
    assert_ok(project_reload(project));
    assert_prefab(project->world, "A", "components.Any.n", NUMBERS[_i][1]);
    project_free(project);
}
END_TEST

/* What a base and its heir say of Any, and one field of the heir. */
static const char *const LAYERS[][4] = {
    {"'max': {'$expr': 'Any.n / 2'}", "'n': 5", "max", "3"},
    {"'max': {'$expr': 'Base'}", "'max': {'$mul': 2, '$add': 1}", "now", "81"},
    {"'max': {'$expr': 'Base'}", "'now': {'$expr': 'inherited / 4'}", "now", "10"},
    {"'max': {'$expr': 'Base'}", "'max': {'$expr': 'inherited + inherited'}", "max", "80"},
    {"'max': {'$expr': 'Base'}", "'max': 3", "now", "3"},
    {"'max': 3", "'max': {'$mul': {'$expr': 'Base'}}", "max", "120"},
    {"'max': 3", "'max': {'$replace': {'$expr': 'Base'}}", "max", "40"},
    {"", "'max': {'$random': [1, {'$expr': 'Base / 3'}]}", "max", "{'$random': [1, 13]}"},
    {"'box': {'w': 5}", "'box': {'$expr': 'Tall'}", "box", "{'w': 5, 'h': 9}"},
    {"'box': {'$expr': 'Tall'}", "'box': {'w': {'$expr': 'Any.box.h'}}", "box", "{'w': 9, 'h': 9}"},
    {"'max': {'$expr': 'index'}", "'max': {'$mul': 2}", "max", "{'$expr': '(index) * 2'}"},
    {"'max': {'$pick': [1, 2]}", "'max': {'$add': 10}", "now", "{'$pick': [11, 12]}"},
    {"'max': {'$pick': [1, 2]}", "'now': 5", "now", "5"},
    {"", "'max': {'$pick': [1, {'$expr': 'Base'}], '$weights': {'$expr': 'Growth'}}", "max",
     "{'$pick': [1, 40], '$weights': [1, 1.5]}"},
    {"'box': {'$pick': [{'w': 3}, {'w': 4}]}", "'box': {'w': {'$expr': 'inherited * 2'}}", "box",
     "{'$pick': [{'w': 6, 'h': 2}, {'w': 8, 'h': 2}]}"},
    {"", "'raw': {'$expr': 'Odd'}", "raw", "{'$mul': 2}"},
    {"", "'raw': {'$replace': {'$expr': 'Odd'}}", "raw", "{'$expr': 'Odd'}"},
    {"", "'raw': {'a': {'$pick': []}}", "raw", "{'a': {'$pick': []}}"},
};

START_TEST(layers_go_over_and_under_a_result) {
    test_project *project = project_with_constants();
    project_write(project, "prefabs/A.json", "{'components': {'Any': {%s}}}", LAYERS[_i][0]);
    project_write(project, "prefabs/B.json", "{'extends': 'A', 'components': {'Any': {%s}}}",
                  LAYERS[_i][1]);
    ck_assert_msg(project_reload(project) == DC_OK, "%s", dc_world_error(project->world));
    char path[64];
    (void)snprintf(path, sizeof path, "components.Any.%s", LAYERS[_i][2]);
    assert_prefab(project->world, "B", path, LAYERS[_i][3]);
    project_free(project);
}
END_TEST

START_TEST(a_removal_compares_results) {
    test_project *project = project_new();
    project_write(
        project, "prefabs/all.json",
        "[{'constants': {'Coin': 'coin'}}, "
        "{'name': 'A', 'components': {'Loot': {'items': [{'$expr': 'Coin'}, 'gem', 'key']}}}, "
        "{'name': 'B', 'extends': 'A', 'components': {'Look': {'title': 'key'}, "
        "'Loot': {'items': {'$remove': ['coin', {'$expr': 'Look.title'}]}}}}]");
    assert_ok(project_reload(project));
    assert_prefab(project->world, "B", "components.Loot.items", "['gem']");
    project_free(project);
}
END_TEST

/* A prefab, and the codes that it gets. */
static const char *const FAULTS[][2] = {
    {"{'components': {'Any': {'n': {'$expr': 'Base +'}}}}", "invalid-expression"},
    {"{'components': {'Any': {'n': {'$expr': 'true ? 1 : Bsae'}}}}", "unknown-constant"},
    {"{'abstract': true, 'components': {'Any': {'n': {'$expr': 'Any.mx'}}}}", "unknown-field"},
    {"{'components': {'Any': {'n': {'$expr': 'Growth[2]'}}}}", "invalid-expression"},
    {"{'components': {'Any': {'n': {'$expr': 'sqrt(-1)'}}}}", "invalid-expression"},
    {"{'components': {'Any': {'n': {'$expr': 'Armor.value'}}}}", "missing-component"},
    {"{'components': {'Any': {'n': {'$expr': 'parent.Any.n'}}}}", "missing-component"},
    {"{'components': {'Any': {'max': {'$expr': 'Any.now'}}}}", "cycle"},
    {"{'components': {'Any': {'n': {'$expr': 'Armor.value'}}, 'Armor': {'value': {'$expr': "
     "'Any.n'}}}}",
     "cycle"},
    {"{'components': {'Any': {'n': {'$expr': 'Growth'}}}}", "type-mismatch"},
    {"{'components': {'Any': {'max': {'$expr': '-Base'}}}}", "invalid-value"},
    {"{'components': {'Any': {'n': {'$expr': 3}}}}", "invalid-operator"},
    {"{'components': {'Any': {'$expr': 'Tall'}}}", "invalid-operator"},
    {"{'components': {'Any': {'max': {'$pick': [1, -1], '$weights': [1, 0]}}}}", "invalid-value"},
    {"{'components': {'Any': {'max': {'$pick': [1, 2], '$weights': [0, 0]}}}}", "invalid-operator"},
    {"{'components': {'Any': {'max': {'$pick': [1, 2], '$weights': [1]}}}}", "invalid-operator"},
    {"{'components': {'Any': {'max': {'$pick': []}}}}", "invalid-operator"},
    {"{'components': {'Aim': {'target': {'$pick': ['.', 'Nobody']}}}}", "unknown-entity"},
    {"{'children': {'C': {'count': {'$expr': 'index'}}}}", "invalid-expression"},
    {"{'children': {'C': {'count': {'$expr': '-Base'}}}}", "invalid-value"},
    {"{'children': {'C': {'count': {'$expr': 'pow(Base, 9)'}}}}", "limit-exceeded"},
    {"{'constants': {'Base': 1}}", "duplicate-name"},
    {"{'constants': {'Armor': 1, 'pi': 3}}", "duplicate-name duplicate-name"},
    {"{'constants': {'A': {'$expr': 'B'}, 'B': [{'$expr': 'A'}]}}", "cycle"},
    {"{'constants': {'A': {'$random': [1, 2]}}}", "invalid-operator"},
    {"{'abstract': true, 'components': {'Any': {'n': {'$expr': 'parent.Armor.value'}}}}", ""},
};

START_TEST(a_fault_has_one_code) {
    test_project *project = project_with_constants();
    project_write(project, "prefabs/A.json", "%s", FAULTS[_i][0]);
    project_reload(project);
    ck_assert_str_eq(project_codes(project), FAULTS[_i][1]);
    project_free(project);
}
END_TEST

START_TEST(a_fault_lies_inside_the_string_and_names_the_heir) {
    test_project *project = project_with_constants();
    const char *base = "{'components': {'Armor': {}, 'Any': {'n': {'$expr': '1 + Armor.value'}}}}";
    project_write(project, "prefabs/A.json", "%s", base);
    project_write(project, "prefabs/Bare.json", "{'extends': 'A', 'components': {'Armor': null}}");
    assert_status(project_reload(project), DC_MISSING_COMPONENT);
    const dc_diagnostic *fault = dc_report_diagnostic(project->report, 0);
    ck_assert_str_eq(fault->location.file, "prefabs/A.json");
    ck_assert_int_eq(fault->location.column, strstr(base, "Armor.value") - base + 1);
    ck_assert_ptr_nonnull(strstr(fault->message, "\"Bare\""));
    project_free(project);
}
END_TEST

START_TEST(an_override_builds_on_a_count_that_reads_two_levels_up) {
    test_project *project = project_new();
    project_write(project, "prefabs/all.json",
                  "[{'name': 'Row', 'abstract': true, 'children': {'Cell': {"
                  "'count': {'$expr': 'parent.parent.Armor.value'}, 'components': {'Health': "
                  "{'max': {'$expr': 'count'}}}}}}, "
                  "{'name': 'Grid', 'components': {'Armor': {'value': 3}}, 'children': {'Row': "
                  "{'extends': 'Row'}}}, "
                  "{'name': 'Wide', 'extends': 'Grid', 'components': {'Armor': {'value': 5}}, "
                  "'overrides': {'Row/Cell': {'count': {'$expr': 'inherited + 1'}}}}]");
    assert_ok(project_reload(project));
    assert_prefab(project->world, "Grid", "children.Row.children.Cell.count", "3");
    assert_prefab(project->world, "Wide", "children.Row.children.Cell.count", "6");
    assert_prefab(project->world, "Wide", "children.Row.children.Cell.components.Health.max", "6");
    project_free(project);
}
END_TEST

/* Each layer could double the work. */
static const char *const CHAINS[] = {
    "{'$expr': '(inherited + inherited) / 2 + 1'}",
    "{'$add': {'$expr': '1'}}",
};

static test_project *chain_of(const char *statement, int length) {
    test_project *project = project_with_constants();
    project_write(project, "prefabs/P0.json", "{}");
    for (int i = 1; i <= length; i++) {
        char path[32];
        (void)snprintf(path, sizeof path, "prefabs/P%d.json", i);
        project_write(project, path, "{'extends': 'P%d', 'components': {'Any': {'n': %s}}}", i - 1,
                      statement);
    }
    return project;
}

START_TEST(each_layer_of_a_chain_is_worked_out_once) {
    test_project *project = chain_of(CHAINS[_i], 100);
    assert_ok(project_reload(project));
    assert_prefab(project->world, "P100", "components.Any.n", "100");
    project_free(project);
}
END_TEST

START_TEST(picks_that_multiply_are_refused) {
    test_project *project = chain_of("{'$pick': [{'$add': 1}, {'$add': 2}, {'$add': 3}]}", 9);
    assert_status(project_reload(project), DC_LIMIT_EXCEEDED);
    project_free(project);
}
END_TEST

START_TEST(picks_that_multiply_through_inherited_are_refused) {
    test_project *project =
        chain_of("{'$pick': [{'$expr': 'inherited'}, {'$expr': 'inherited + 1'}]}", 16);
    assert_status(project_reload(project), DC_LIMIT_EXCEEDED);
    project_free(project);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, picks_that_multiply_through_inherited_are_refused);
    tcase_add_loop_test(tests, an_expression_comes_to_its_number, 0,
                        sizeof NUMBERS / sizeof NUMBERS[0]);
    tcase_add_loop_test(tests, layers_go_over_and_under_a_result, 0,
                        sizeof LAYERS / sizeof LAYERS[0]);
    tcase_add_test(tests, a_removal_compares_results);
    tcase_add_loop_test(tests, a_fault_has_one_code, 0, sizeof FAULTS / sizeof FAULTS[0]);
    tcase_add_test(tests, a_fault_lies_inside_the_string_and_names_the_heir);
    tcase_add_test(tests, an_override_builds_on_a_count_that_reads_two_levels_up);
    tcase_add_test(tests, picks_that_multiply_are_refused);
    tcase_add_loop_test(tests, each_layer_of_a_chain_is_worked_out_once, 0,
                        sizeof CHAINS / sizeof CHAINS[0]);
}
