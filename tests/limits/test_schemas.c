/* Schemas that would take for ever to follow, met as a designer meets them: in a reload. */
#include "support/project.h"

#include <stdio.h>
#include <stdlib.h>

static test_project *project;

static void set_up(void) {
    project = project_new();
    project_write(project, "manifest.json", "{'scene': 'A'}");
    project_write(project, "prefabs/A.json", "{'components': {'Armor': {}}}");
    assert_ok(project_reload(project));
}

static void tear_down(void) {
    project_free(project);
}

static void assert_refused(const char *value, dc_status expected) {
    const uint64_t hash = dc_world_hash(project->world);
    project_write(project, "prefabs/A.json", "{'components': {'Odd': {'v': %s}}}", value);
    assert_status(project_reload(project), expected);
    ck_assert_uint_eq(dc_world_hash(project->world), hash);
}

static const char *const LOOPS[] = {
    "{'$ref': '#'}",
    "{'properties': {'v': {'$ref': '#/properties/v'}}}",
    "{'properties': {'v': {'$ref': 'Shared.json#/$defs/back'}}}",
    "{'properties': {'v': {'allOf': [{'$ref': '#/properties/v'}]}}}",
    "{'properties': {'v': {'not': {'$ref': '#/properties/v'}}}}",
};

START_TEST(a_reference_that_leads_only_to_itself_is_refused) {
    project_write(project, "schemas/Shared.json",
                  "{'$defs': {'back': {'$ref': 'Odd.json#/properties/v'}}}");
    project_write(project, "schemas/Odd.json", "%s", LOOPS[_i]);
    assert_refused("1", DC_INVALID_SCHEMA);
}
END_TEST

START_TEST(choices_that_double_at_each_level_are_cut_short) {
    char *levels = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&levels, &length);
    for (int i = 1; i <= 60; i++) {
        (void)fprintf(stream, "'%d': {'oneOf': [{'$ref': '#/$defs/%d'}, {'$ref': '#/$defs/%d'}]},",
                      i, i - 1, i - 1);
    }
    (void)fclose(stream);
    project_write(project, "schemas/Odd.json",
                  "{'$defs': {%s '0': {'type': 'null'}}, "
                  "'properties': {'v': {'$ref': '#/$defs/60'}}}",
                  levels);
    free(levels);
    assert_refused("1", DC_LIMIT_EXCEEDED);
}
END_TEST

START_TEST(a_pattern_that_backtracks_is_cut_short) {
    project_write(project, "schemas/Odd.json",
                  "{'properties': {'v': {'type': 'string', 'pattern': '^(a|aa)+$'}}}");
    if (project_reload(project) == DC_UNSUPPORTED_KEYWORD) {
        return; /* built without PCRE2 */
    }
    assert_refused("'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!'",
                   DC_LIMIT_EXCEEDED);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, a_reference_that_leads_only_to_itself_is_refused, 0,
                        sizeof LOOPS / sizeof LOOPS[0]);
    tcase_add_test(tests, choices_that_double_at_each_level_are_cut_short);
    tcase_add_test(tests, a_pattern_that_backtracks_is_cut_short);
}
