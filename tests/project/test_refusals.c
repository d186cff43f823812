/* Rarer mistakes in a project's files: each gets its code, and leaves the world as it was. */
#include "support/project.h"

typedef struct mistake {
    const char *text;
    const char *codes; /* none for text that is fine after all */
} mistake;

#define COMPONENTS(text) "{'components': {" text "}}"
#define FIELD(schema) "{'properties': {'f': " schema "}}"

static const mistake PREFABS[] = {
    {"[7]", "type-mismatch"},
    {"{'extends': [7]}", "type-mismatch"},
    {"{'was': 7}", "type-mismatch"},
    {"{'description': 'a\tb'}", "invalid-json"},
    {"{'description': 'a\001b'}", "invalid-json"},
    {"{'description': 'say 'hi''}", "invalid-json"},
    {COMPONENTS("'Armor': {'value': \xe2\x80\x93"
                "1}"),
     "invalid-json"},
    {"{'extends': 'Base', 'children': {'Arm': {}}}", "duplicate-name"},
    {"{'children': {'A': {'was': 'Old'}, 'B': {'was': 'Old'}}}", "duplicate-name"},
    {COMPONENTS("'Kit': {}, 'Gear': {}"), "renamed duplicate-key"},
    {COMPONENTS("'Armor': 7"), "type-mismatch"},
    {COMPONENTS("'Armor': {'$enabled': 1}"), "invalid-operator"},
    {COMPONENTS("'Armor': {'value': {'$enabled': true}}"), "invalid-operator"},
    {COMPONENTS("'Armor': {'value': {'$random': [1]}}"), "invalid-operator"},
    {COMPONENTS("'Armor': {'value': {'$mul': 'two'}}"), "invalid-operator"},
    {COMPONENTS("'Loot': {'items': {'$append': 'sword'}}"), "invalid-operator"},
    {COMPONENTS("'Loot': {'items': 'sword'}"), "type-mismatch"},
    {COMPONENTS("'Loot': {'odds': []}"), "type-mismatch"},
    {COMPONENTS("'Look': {'element': 'nothing like it'}"), "invalid-value"},
    {COMPONENTS("'Kit': {'any': {'$zzzzzz': 1}}"), "invalid-operator"},
    {COMPONENTS("'Kit': {'any': [1e999]}"), "invalid-value"},
    {COMPONENTS("'Kit': {'any': {'//': 1, '//': 2}}"), "duplicate-key"},
    {COMPONENTS("'Kit': {'tags': {'$append': ['default']}}"), "invalid-value"},
    {COMPONENTS("'Kit': {'tags': {'$append': ['other']}}"), ""},
    {COMPONENTS("'Kit': {'moods': {'$append': ['calm']}}"), "invalid-value"},
    {COMPONENTS("'Kit': {'moods': {'$append': ['wild']}}"), ""},
    {"{'extends': 'Base', 'components': {'Aim': {'target': 'Arn'}}}", "unknown-entity"},
    {"{'extends': 'Base', 'components': {'Aim': {'target': 'Arm[1]'}}}", "unknown-entity"},
    {"{'children': {'Small': {}, 'Big': {'children': {'Many': {'count': 16777216}}}}}",
     "limit-exceeded"},
};

static const mistake SCHEMAS[] = {
    {FIELD("{'type': 'object', 'properties': {'a': {'x-was': 'b'}}, 'default': {'a': 1, 'b': 2}}"),
     "invalid-schema"},
    {FIELD("{'properties': {'a': {}}, 'type': 'object', 'default': {'$replace': {}}}"),
     "invalid-schema"},
    {FIELD("{'type': 'object', 'additionalProperties': {'type': 'number'}, 'default': 7}"),
     "invalid-schema"},
    {FIELD("{'type': 'object', 'additionalProperties': {'type': 'number'}, 'default': {'$a': 1}}"),
     "invalid-schema"},
    {FIELD("{'type': 'array', 'prefixItems': [{}], 'items': [{}]}"), "invalid-schema"},
    {"{'required': ['old'], 'properties': {'new': {'x-was': 'old'}}}", "invalid-schema"},
    {"{'properties': {'a': {'anyOf': [{'type': 'integer'}]}, 'b': {'$ref': "
     "'#/properties/a/anyOf/0', 'default': 1}}}",
     ""},
    {"{'properties': {'a': {'anyOf': [{}]}, 'b': {'$ref': '#/properties/a/anyOf/1'}}}",
     "invalid-schema"},
    {"{'properties': {'a': {'anyOf': [{}]}, 'b': {'$ref': '#/properties/a/anyOf/00'}}}",
     "invalid-schema"},
};

static const mistake MANIFESTS[] = {
    {"{'systems': [{'name': 'movement', 'group': 7}]}", "type-mismatch"},
    {"{'systems': [{'name': 'movment', 'query': {'all': ['Nothing']}}]}",
     "unknown-system unknown-component"},
    {"{'systems': [{'name': 'movment', 'queries': {'a': {'all': ['Nothing']}}}]}",
     "unknown-system unknown-component"},
};

static void check_mistake(const char *path, mistake row) {
    test_project *project = project_new();
    project_write(project, "schemas/Kit.json",
                  "{'x-was': 'Gear', 'properties': {'any': {}, 'tags': {'type': 'array', 'items': "
                  "{'type': 'string'}, 'uniqueItems': true, 'default': ['default']}, 'moods': "
                  "{'type': 'array', 'items': {'enum': ['calm', 'wild']}, 'uniqueItems': true, "
                  "'default': ['calm']}}}");
    project_write(project, "prefabs/Base.json", "{'children': {'Arm': {}}}");
    assert_ok(project_reload(project));
    spawn_named(project->world, "Base");
    const uint64_t hash = dc_world_hash(project->world);

    project_write(project, "prefabs/Base.json", "{'children': {'Arm': {}, 'Leg': {}}}");
    project_write(project, path, "%s", row.text);
    const bool accepted = project_reload(project) == DC_OK;
    ck_assert_str_eq(project_codes(project), row.codes);
    ck_assert(accepted == (*row.codes == '\0'));
    ck_assert(accepted == (dc_world_hash(project->world) != hash));
    project_free(project);
}

START_TEST(a_mistake_in_a_prefab_gets_its_code) {
    check_mistake("prefabs/New.json", PREFABS[_i]);
}
END_TEST

START_TEST(a_mistake_in_a_schema_gets_its_code) {
    check_mistake("schemas/New.json", SCHEMAS[_i]);
}
END_TEST

START_TEST(a_mistake_in_the_manifest_gets_its_code) {
    check_mistake("manifest.json", MANIFESTS[_i]);
}
END_TEST

START_TEST(a_path_above_the_scenes_root_is_refused) {
    test_project *project = project_new();
    project_write(project, "manifest.json", "{'scene': 'Scene'}");
    project_write(project, "prefabs/Scene.json", COMPONENTS("'Aim': {'target': '..'}"));
    assert_status(project_reload(project), DC_UNKNOWN_ENTITY);
    project_free(project);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_mistake_in_a_prefab_gets_its_code, 0,
                        sizeof PREFABS / sizeof PREFABS[0]);
    tcase_add_loop_test(tests, a_mistake_in_a_schema_gets_its_code, 0,
                        sizeof SCHEMAS / sizeof SCHEMAS[0]);
    tcase_add_loop_test(tests, a_mistake_in_the_manifest_gets_its_code, 0,
                        sizeof MANIFESTS / sizeof MANIFESTS[0]);
    tcase_add_test(tests, a_path_above_the_scenes_root_is_refused);
}
