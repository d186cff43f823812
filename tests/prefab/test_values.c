/* How layers' values merge, and what is wrong with them. */
#include "support/project.h"

#include <string.h>

static const char SCHEMA[] =
    "{'properties': {"
    "'max': {'type': 'integer', 'default': 100, 'minimum': 1},"
    "'now': {'type': 'integer', 'x-default-from': 'max'},"
    "'big': {'type': 'integer', 'format': 'uint64'},"
    "'byte': {'type': 'integer', 'format': 'uint8', 'x-was': 'octet'},"
    "'real': {'type': 'number'},"
    "'pair': {'type': 'array', 'items': {'type': 'number'}, 'minItems': 2, 'maxItems': 2},"
    "'tags': {'type': 'array', 'items': {'type': 'string'}, 'default': ['d'], 'maxItems': 3},"
    "'odds': {'type': 'object', 'additionalProperties': {'type': 'number'}, 'default': {'d': 1}},"
    "'size': {'type': 'object', 'default': {'w': 5}, 'required': ['h'], 'properties':"
    "  {'w': {'type': 'number', 'default': 1}, 'h': {'type': 'number', 'default': 2}}},"
    "'any': {}}}";

/* What a base states of the component, what its heir does, and what comes of it. */
typedef struct layering {
    const char *base;
    const char *heir;
    const char *field;
    const char *outcome;
} layering;

static const layering VALUES[] = {
    {"{'max': 5}", "{'max': {'$mul': 0.5}}", "max", "3"},
    {"{'max': {'$mul': 0.125}}", "{'max': {'$mul': 10, '$add': 1}}", "max", "131"},
    {"{'now': {'$mul': 0.5}}", "{'max': 30}", "now", "15"},
    {"{'now': 7}", "{'max': 30, 'now': {'$replace': {'$add': 1}}}", "now", "31"},
    {"{'big': 9007199254740993}", "{'big': {'$mul': 2, '$add': -1}}", "big", "18014398509481985"},
    {"{'byte': {'$add': 300}}", "{'byte': {'$add': -100}}", "byte", "200"},
    {"{'real': {'$random': [1, 2]}}", "{'real': {'$mul': -2}}", "real", "{'$random': [-4, -2]}"},
    {"{'real': {'$step': [1, 2]}}", "{'real': {'$mul': 3, '$add': 1}}", "real",
     "{'$step': [4, 6]}"},
    {"{'pair': [1, 2]}", "{'pair': [3, {'$random': [0, 1]}]}", "pair", "[3, {'$random': [0, 1]}]"},
    {"{'tags': {'$append': ['a', 'b', 'a']}}", "{'tags': {'$remove': ['a']}}", "tags",
     "['d', 'b']"},
    {"{'odds': {'a': 2}}", "{'odds': {'a': {'$mul': 2}, '$$b': 3}}", "odds",
     "{'a': 4, '$b': 3, 'd': 1}"},
    {"{'odds': {'a': 2}}", "{'odds': {'d': null, '//': 4}}", "odds", "{'a': 2, '//': 4}"},
    {"{'odds': {'a': 2}}", "{'odds': {'$replace': {'z': 9}}}", "odds", "{'z': 9}"},
    {"{'odds': {'a': 2}}", "{'$replace': {}}", "odds", "{'d': 1}"},
    {"{'size': {'w': 9}}", "{'size': {'$replace': {'h': 3}}}", "size", "{'w': 5, 'h': 3}"},
    {"{'any': {'a': 1}}", "{'any': {'b': {'$mul': 2}}}", "any", "{'b': {'$mul': 2}}"},
    {"{'any': 1}", "{'any': {'$replace': {'$mul': 2}}}", "any", "{'$mul': 2}"},
};

/* Here `field` is the codes, and `outcome` the text that the first one points at. */
static const layering FAULTS[] = {
    {"{'max': -8}", "{'max': {'$mul': 2}}", "invalid-value", "-8"},
    {"{'max': 5}", "{'max': {'$add': -5}}", "invalid-value", "{\"$add\""},
    {"{'byte': 200}", "{'byte': {'$mul': 2}}", "invalid-value", "{\"$mul\""},
    {"{'byte': 256}", "{'byte': 1}", "invalid-value", "256"},
    {"{'max': 2.5}", "{'max': {'$mul': 2}}", "type-mismatch", "2.5"},
    {"{}", "{'max': {'$random': [0, 5]}}", "invalid-value", "{\"$random\""},
    {"{}", "{'max': {'$random': [1.5, 5]}}", "invalid-operator", "{\"$random\""},
    {"{}", "{'real': {'$random': [2, 1]}}", "invalid-operator", "{\"$random\""},
    {"{}", "{'real': {'$step': [0, 1], '$mul': 2}}", "invalid-operator", "{\"$step\""},
    {"{}", "{'pair': [{'$mul': 2}, 1]}", "invalid-operator", "{\"$mul\""},
    {"{}", "{'odds': {'$comment': 1}}", "invalid-operator", "{\"$comment\""},
    {"{}", "{'odds': {'//': 1, '//': 2}}", "duplicate-key", "\"//\": 2"},
    {"{}", "{'real': 1e999}", "invalid-value", "1e999"},
    {"{}", "{'tags': {'$append': ['a', 'b', 'c']}}", "invalid-value", "{\"$append\""},
    {"{'size': {'w': 1}}", "{'size': {'w': 2}}", "missing-field", "{\"w\": 2"},
    {"{}", "{'size': {'H': 2}}", "unknown-field", "\"H\""},
    {"{}", "{'octet': 2}", "renamed", "\"octet\""},
    {"{}", "{'byte': 1, 'octet': 2}", "duplicate-key", "\"octet\""},
    {"{}", "{'max': 0, 'real': 'x'}", "invalid-value type-mismatch", "0,"},
};

static test_project *layered(const layering *layers) {
    test_project *project = project_new();
    project_write(project, "schemas/S.json", "%s", SCHEMA);
    project_write(project, "prefabs/Base.json", "{'abstract': true, 'components': {'S':\n%s}}",
                  layers->base);
    project_write(project, "prefabs/Heir.json", "{'extends': 'Base', 'components': {'S':\n%s}}",
                  layers->heir);
    return project;
}

START_TEST(layers_merge) {
    test_project *project = layered(&VALUES[_i]);
    assert_ok(project_reload(project));
    char path[64];
    (void)snprintf(path, sizeof path, "components.S.%s", VALUES[_i].field);
    assert_prefab(project->world, "Heir", path, VALUES[_i].outcome);
    project_free(project);
}
END_TEST

START_TEST(a_fault_is_reported_at_its_cause) {
    test_project *project = layered(&FAULTS[_i]);
    project_reload(project);
    ck_assert_str_eq(project_codes(project), FAULTS[_i].field);
    const dc_location *place = &dc_report_diagnostic(project->report, 0)->location;
    ck_assert_msg(
        strncmp(place->excerpt + place->caret, FAULTS[_i].outcome, strlen(FAULTS[_i].outcome)) == 0,
        "it points at %s", place->excerpt + place->caret);
    project_free(project);
}
END_TEST

START_TEST(a_bad_default_hides_no_other_fault_and_causes_none) {
    test_project *project = project_new();
    project_write(
        project, "schemas/Gun.json",
        "{'properties': {'rate': {'type': 'integer', 'minimum': 1, 'default': 'x'},"
        "'tags': {'type': 'array', 'items': {'type': 'string'}, 'minItems': 2, 'default': 5},"
        "'range': {'type': 'number', 'maximum': 9}}}");
    project_write(
        project, "prefabs/all.json",
        "[{'name': 'A', 'components': {'Gun': {'rate': {'$mul': 2}, 'tags': {'$append': ['a']}}}},"
        "{'name': 'B', 'components': {'Gun': {'ragne': 1}}},"
        "{'name': 'C', 'components': {'Gun': {'range': 10}}}]");
    ck_assert_int_ne(project_reload(project), DC_OK);
    ck_assert_str_eq(project_codes(project),
                     "unknown-field invalid-value invalid-schema invalid-schema");
    project_free(project);
}
END_TEST

START_TEST(a_follower_shares_its_siblings_draw) {
    test_project *project = layered(&(layering){"{'max': {'$random': [1, 1000000]}}", "{}"});
    assert_ok(project_reload(project));
    const void *value = NULL;
    assert_ok(dc_entity_get(project->world, spawn_named(project->world, "Heir"),
                            component_named(project->world, "S"), &value));
    const int32_t *numbers = value;
    ck_assert_int_eq(numbers[0], numbers[1]);
    ck_assert_int_ne(numbers[0], 100);
    project_free(project);
}
END_TEST

/* Saves and players' worlds depend on these very numbers. */
START_TEST(draws_never_change) {
    test_project *project = project_new();
    project_write(project, "manifest.json", "{'scene': 'Scene', 'seed': 7}");
    project_write(project, "prefabs/Rock.json",
                  "{'components': {'Armor': {'value': {'$random': [0, 999999]}}, 'Position': {'y': "
                  "{'$random': [-1, 1]}}}}");
    project_write(project, "prefabs/Scene.json",
                  "{'children': {'Stone': {'was': 'Rock', 'extends': 'Rock', 'count': 2}}}");
    assert_ok(project_reload(project));
    dc_world *world = project->world;
    assert_entity(world, entity_at(world, "/Stone[1]"), "components",
                  "{'Armor': {'value': 263204}, 'Position': {'x': 0, 'y': 0.05925077, 'z': 0}}");
    assert_entity(world, spawn_named(world, "Rock"), "components",
                  "{'Armor': {'value': 584643}, 'Position': {'x': 0, 'y': 0.057291932, 'z': 0}}");
    project_free(project);
}
END_TEST

START_TEST(explain_names_every_layer) {
    test_project *project = layered(&(layering){"{'max': 40}", "{'max': {'$mul': 2}}"});
    assert_ok(project_reload(project));
    dc_world *world = project->world;
    dc_text text = {0};
    assert_ok(dc_prefab_explain(world, prefab_named(world, "Heir"), &text));
    assert_json(
        text.data, "0",
        "{'entity': '.', 'component': 'S', 'field': 'max', 'value': 80, 'layers': ["
        "{'layer': null, 'file': 'schemas/S.json', 'line': 1, 'stated': 100},"
        "{'layer': 'Base', 'file': 'prefabs/Base.json', 'line': 2, 'stated': 40},"
        "{'layer': 'Heir', 'file': 'prefabs/Heir.json', 'line': 2, 'stated': {'$mul': 2}}]}");
    dc_text_free(&text);
    const dc_entity heir = spawn_named(world, "Heir");
    merge_json(world, heir, "S", "{'max': 3}");
    assert_ok(dc_entity_explain(world, heir, &text));
    assert_json(text.data, "0.defined", "80");
    assert_json(text.data, "0.differs", "true");
    assert_json(text.data, "1.differs", "false");
    dc_text_free(&text);
    project_free(project);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, layers_merge, 0, sizeof VALUES / sizeof VALUES[0]);
    tcase_add_loop_test(tests, a_fault_is_reported_at_its_cause, 0,
                        sizeof FAULTS / sizeof FAULTS[0]);
    tcase_add_test(tests, a_bad_default_hides_no_other_fault_and_causes_none);
    tcase_add_test(tests, a_follower_shares_its_siblings_draw);
    tcase_add_test(tests, draws_never_change);
    tcase_add_test(tests, explain_names_every_layer);
}
