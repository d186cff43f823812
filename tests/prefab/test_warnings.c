/* Format 2's warnings, and the manifest's "allow". */
#include "support/project.h"

static test_project *project_with(const char *manifest, const char *prefabs) {
    test_project *project = project_new();
    project_write(project, "manifest.json", "%s", manifest);
    project_write(project, "schemas/Bag.json",
                  "{'properties': {'n': {'type': 'integer'}, 'l': {'type': 'array', 'items':"
                  " {'type': 'string'}}, 'm': {'type': 'object', 'additionalProperties':"
                  " {'type': 'integer'}}, 't': {'type': 'array', 'x-key': 'k', 'items':"
                  " {'type': 'object', 'properties': {'k': {'type': 'string'}}}}}}");
    project_write(
        project, "prefabs/bases.json",
        "[{'name': 'Full', 'components': {'Bag': {'n': 3, 'l': ['a'], 'm': {'a': 1}}}},"
        " {'name': 'Twice', 'abstract': true, 'components': {'Bag': {'n': {'$mul': 2}}}}]");
    project_write(project, "prefabs/more.json", "[%s]", prefabs);
    return project;
}

#define HEIR(bag) "{'name': 'P', 'extends': 'Full', 'components': {'Bag': " bag "}}"
#define MIXIN "{'name': 'Bare', 'abstract': true, 'components': {'Bag': {'l': {'$remove': ['a']}}}}"

static const char *const CASES[][2] = {
    {HEIR("{'l': {'$remove': ['a']}, 'm': {'a': null}}"), ""},
    {HEIR("null"), ""},
    {HEIR("{'l': {'$remove': ['a', 'b']}}"), "no-effect"},
    {HEIR("{'l': {'$remove': ['b'], '$append': ['b']}}"), "no-effect"},
    {HEIR("{'m': {'b': null}}"), "no-effect"},
    {HEIR("{'t': {'b': null}}"), "no-effect"},
    {HEIR("{'t': {'$remove': ['b']}}"), "no-effect"},
    {"{'name': 'P', 'extends': 'Full', 'components': {'Armor': null}}", "no-effect"},
    {MIXIN, ""},
    {MIXIN ", {'name': 'P', 'extends': 'Bare'}", "no-effect"},
    {MIXIN ", {'name': 'P', 'extends': 'Bare'}, {'name': 'Q', 'extends': ['Full', 'Bare']}", ""},
    {"{'name': 'P', 'extends': ['Full', 'Twice']}", ""},
    {"{'name': 'P', 'extends': ['Twice', 'Full']}, {'name': 'Q', 'extends': 'P'}", "no-effect"},
    {"{'name': 'P', 'children': {'C': {'extends': ['Twice', 'Full']}}}", "no-effect"},
    {"{'name': 'Set', 'extends': 'Twice', 'components': {'Bag': {'n': 1}}},"
     " {'name': 'P', 'extends': ['Full', 'Twice', 'Set']}",
     ""},
    {"{'name': 'On', 'components': {'Bag': {'n': {'$expr': 'inherited + 1'}}}},"
     " {'name': 'P', 'extends': ['Twice', 'On']}",
     ""},
    {"{'constants': {'A': 1}}", "unused-constant"},
    {"{'constants': {'A': 1, 'B': {'$expr': 'A'}}}, " HEIR("{'n': {'$expr': 'true ? 1 : B'}}"), ""},
};

START_TEST(a_slip_gets_a_warning_in_format_2) {
    test_project *project = project_with("{'format': 2}", CASES[_i][0]);
    assert_ok(project_reload(project));
    ck_assert_str_eq(project_codes(project), CASES[_i][1]);
    project_free(project);
}
END_TEST

START_TEST(format_1_and_allow_give_none) {
    static const char *const MANIFESTS[] = {
        "{}", "{'format': 2, 'allow': ['no-effect', 'unused-constant']}"};
    test_project *project =
        project_with(MANIFESTS[_i], "{'constants': {'A': 1}}, " HEIR("{'m': {'b': null}}"));
    assert_ok(project_reload(project));
    ck_assert_str_eq(project_codes(project), "");
    ck_assert_uint_eq(dc_report_summary(project->report)->warnings, 0);
    project_free(project);
}
END_TEST

START_TEST(an_error_cannot_be_allowed) {
    test_project *project =
        project_with("{'allow': ['unknown-prefab']}", "{'name': 'P', 'extends': 'Q'}");
    ck_assert_int_ne(project_reload(project), DC_OK);
    ck_assert_str_eq(project_codes(project), "invalid-value unknown-prefab");
    project_free(project);
}
END_TEST

START_TEST(a_reload_does_not_judge_a_mixin_by_one_heir) {
    test_project *project =
        project_with("{'format': 2}", MIXIN ", {'name': 'Q', 'extends': ['Full', 'Bare']}");
    assert_ok(project_reload(project));
    project_write(project, "prefabs/New.json", "{'extends': ['Twice', 'Bare']}");
    assert_ok(project_reload(project));
    ck_assert_str_eq(project_codes(project), "");
    project_free(project);
}
END_TEST

START_TEST(a_constant_is_reported_when_its_last_reader_goes) {
    test_project *project = project_with("{'format': 2}", "{'constants': {'A': 1}}");
    project_write(project, "prefabs/P.json", "{'components': {'Bag': {'n': {'$expr': 'A'}}}}");
    assert_ok(project_reload(project));
    ck_assert_str_eq(project_codes(project), "");
    project_write(project, "prefabs/P.json", "{}");
    assert_ok(project_reload(project));
    ck_assert_str_eq(project_codes(project), "unused-constant");
    project_free(project);
}
END_TEST

START_TEST(a_parameter_of_a_system_reads_a_constant) {
    test_project *project = project_with(
        "{'format': 2, 'systems': [{'name': 'mine', 'params': {'a': {'$expr': 'A'}}}]}",
        "{'constants': {'A': 1}}");
    dc_world_desc desc = project_desc(project);
    desc.no_plugins = true;
    assert_ok(dc_world_create(&desc, &project->world));
    assert_ok(project_reload(project));
    ck_assert_str_eq(project_codes(project), "");
    project_free(project);
}
END_TEST

static const char *const KEYWORDS[][2] = {
    {"'x-reloads': 'never'", "unknown-keyword"},
    {"'x-Transient': true", "unknown-keyword"},
    {"'format': 'unit8'", "unknown-keyword"},
    {"'x-studio-note': 1, 'x-tags': []", ""},
    {"'format': 'uint'", ""},
    {"'format': 'int16'", ""},
};

START_TEST(a_keyword_one_slip_from_ours_gets_a_warning) {
    test_project *project = project_with("{'format': 2}", "");
    project_write(project, "schemas/Odd.json", "{'properties': {'a': {'type': 'integer', %s}}}",
                  KEYWORDS[_i][0]);
    assert_ok(project_reload(project));
    ck_assert_str_eq(project_codes(project), KEYWORDS[_i][1]);
    project_free(project);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_slip_gets_a_warning_in_format_2, 0, sizeof CASES / sizeof *CASES);
    tcase_add_loop_test(tests, format_1_and_allow_give_none, 0, 2);
    tcase_add_test(tests, an_error_cannot_be_allowed);
    tcase_add_test(tests, a_reload_does_not_judge_a_mixin_by_one_heir);
    tcase_add_test(tests, a_constant_is_reported_when_its_last_reader_goes);
    tcase_add_test(tests, a_parameter_of_a_system_reads_a_constant);
    tcase_add_loop_test(tests, a_keyword_one_slip_from_ours_gets_a_warning, 0, 6);
}
