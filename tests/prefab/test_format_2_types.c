/* The types of format 2: what a schema is stored as, and how layers merge in it. */
#include "support/project.h"

#define INT "{'type': 'integer'}"
#define NUL "{'type': 'null'}"
#define OBJECT(fields) "{'type': 'object', 'properties': {" fields "}}"
#define BURN                                                                                       \
    OBJECT("'is': {'const': 'burn'}, 'heat': {'type': 'integer', 'default': 2, 'minimum': 0}")
#define CALL                                                                                       \
    "{'type': 'object', 'required': ['is', 'what'], 'properties': {'is': {'enum': ['call']}, "     \
    "'what': {'type': 'string', 'format': 'prefab'}, 'n': " INT "}}"
#define EFFECT "{'oneOf': [" BURN ", " CALL "], 'discriminator': {'propertyName': 'is'}}"
#define LIMIT "{'anyOf': [{'type': 'integer', 'maximum': 50}, " NUL "]}"
#define BOX "{'oneOf': [" NUL ", " OBJECT("'w': {'type': 'number', 'default': 1}, 'h': " INT) "]}"
#define LIST(item) "{'type': 'array', 'items': " item "}"
#define MAP(item) "{'type': 'object', 'additionalProperties': " item "}"
#define PAIR(a, b) "{'type': 'array', 'prefixItems': [" a ", " b "], 'minItems': 2, 'maxItems': 2}"

static test_project *project_with(int format, const char *field) {
    test_project *project = project_new();
    project_write(project, "manifest.json", "{'format': %d}", format);
    project_write(project, "schemas/C.json", "{'properties': {'f': %s, 'g': {}}}", field);
    project_write(project, "prefabs/P.json", "{'components': {'C': {}}}");
    return project;
}

static const struct {
    const char *schema;
    dc_kind in_format_1;
    dc_kind kind;
    const char *value;
} TYPES[] = {
    {"{'type': ['integer', 'null']}", DC_KIND_JSON, DC_KIND_OPTIONAL, "null"},
    {"{'type': 'integer', 'nullable': true, 'default': 3}", DC_KIND_INT32, DC_KIND_OPTIONAL, "3"},
    {BOX, DC_KIND_JSON, DC_KIND_OPTIONAL, "null"},
    {"{'anyOf': [{}, " NUL "]}", DC_KIND_JSON, DC_KIND_JSON, "null"},
    {"{'anyOf': [{'type': 'string', 'format': 'prefab'}, " NUL "]}", DC_KIND_JSON, DC_KIND_PREFAB,
     "null"},
    {EFFECT, DC_KIND_JSON, DC_KIND_UNION, "{'is': 'burn', 'heat': 2}"},
    {"{'oneOf': [" BURN ", " BURN "]}", DC_KIND_JSON, DC_KIND_JSON, "null"},
    {"{'type': 'object', 'properties': {'id': " INT "}, 'anyOf': [" BURN ", " CALL "]}",
     DC_KIND_STRUCT, DC_KIND_UNION, "{'id': 0, 'is': 'burn', 'heat': 2}"},
    {"{'oneOf': [" BURN
     ", " OBJECT("'is': {'const': 'then'}, 'next': {'$ref': '#/properties/f'}") "]}",
     DC_KIND_JSON, DC_KIND_UNION, "{'is': 'burn', 'heat': 2}"},
    {"{'anyOf': [{'const': 'a'}, {'enum': ['b', 'c']}]}", DC_KIND_JSON, DC_KIND_ENUM, "'a'"},
    {"{'allOf': [" INT "], 'default': 4}", DC_KIND_JSON, DC_KIND_INT32, "4"},
    {"{'allOf': [" OBJECT("'a': " INT) "], 'properties': {'b': " INT "}}", DC_KIND_JSON,
     DC_KIND_STRUCT, "{'a': 0, 'b': 0}"},
    {"{'type': 'integer', 'exclusiveMaximum': 2147483648}", DC_KIND_INT32, DC_KIND_INT32, "0"},
    {"{'type': 'integer', 'minimum': 0, 'maximum': 4294967295}", DC_KIND_INT32, DC_KIND_UINT32,
     "0"},
    {"{'type': 'integer', 'minimum': -9007199254740991}", DC_KIND_INT32, DC_KIND_INT64, "0"},
    {"{'type': 'integer', 'minimum': 0, 'maximum': 18446744073709551615}", DC_KIND_INT32,
     DC_KIND_UINT64, "0"},
    {"{'const': true}", DC_KIND_JSON, DC_KIND_BOOL, "true"},
    {"{'const': 'a'}", DC_KIND_JSON, DC_KIND_STRING, "'a'"},
    {"{'enum': [4, 8]}", DC_KIND_JSON, DC_KIND_INT32, "4"},
    {"{'enum': [1, 0.5]}", DC_KIND_JSON, DC_KIND_FLOAT, "1"},
    {PAIR(INT, "{'type': 'integer', 'default': 7}"), DC_KIND_JSON, DC_KIND_ARRAY, "[0, 7]"},
    {PAIR(INT, "{'type': 'string'}"), DC_KIND_JSON, DC_KIND_JSON, "null"},
};

static dc_kind kind_of_field(test_project *project) {
    ck_assert_msg(project_reload(project) == DC_OK, "%s", dc_world_error(project->world));
    const dc_type *type = dc_component_type(project->world, component_named(project->world, "C"));
    return dc_type_kind(dc_type_field(type, 0)->type);
}

START_TEST(a_schema_has_one_stored_type_in_each_format) {
    test_project *project = project_with(1, TYPES[_i].schema);
    ck_assert_int_eq(kind_of_field(project), TYPES[_i].in_format_1);
    project_write(project, "manifest.json", "{'format': 2}");
    ck_assert_int_eq(kind_of_field(project), TYPES[_i].kind);
    ck_assert_str_eq(project_codes(project), "");
    assert_prefab(project->world, "P", "components.C.f", TYPES[_i].value);
    project_free(project);
}
END_TEST

/* P extends two abstract prefabs, which give the field `lower` and then `upper`. */
static const struct {
    const char *schema;
    const char *lower;
    const char *upper;
    const char *value; /* null if it is refused */
    const char *codes;
} LAYERS[] = {
    {LIMIT, "4", "{'$mul': 2}", "8"},
    {LIMIT, "4", "{'$mul': {'$expr': '1 + 2'}}", "12"},
    {LIMIT, "4", "{'$expr': 'inherited == 4 ? null : 1'}", "null"},
    {LIMIT, "{'$pick': [1, 2]}", "{'$add': 1}", "{'$pick': [2, 3]}"},
    {LIMIT, "null", "{'$random': [1, 5]}", "{'$random': [1, 5]}"},
    {LIMIT, "null", "{'$mul': 2}", NULL, "invalid-operator"},
    {LIMIT, "{'$pick': [1, null]}", "{'$add': 1}", NULL, "invalid-operator"},
    {LIMIT, "40", "{'$mul': 2}", NULL, "invalid-value"},
    {LIMIT, "4", "'four'", NULL, "type-mismatch"},
    {BOX, "{'w': 5}", "{'h': 2}", "{'w': 5, 'h': 2}"},
    {BOX, "null", "{'w': {'$mul': 3}}", "{'w': 3, 'h': 0}"},
    {BOX, "{'w': 5}", "{'$replace': {'h': {'$expr': 'C.f.w + 1'}}}", "{'w': 1, 'h': 2}"},
    {MAP(LIMIT), "{'a': 1, 'b': 2}", "{'a': null}", "{'b': 2}"},
    {LIST(LIMIT), "[1, null]", "{'$remove': [null]}", "[1]"},
    {EFFECT, "{'heat': 9}", "{'is': 'burn'}", "{'is': 'burn', 'heat': 9}"},
    {EFFECT, "{'is': 'call', 'n': 3}", "{'is': 'burn'}", "{'is': 'burn', 'heat': 2}"},
    {EFFECT, "{'is': 'call', 'what': 'P'}", "{'n': 2}", "{'is': 'call', 'what': 'P', 'n': 2}"},
    {EFFECT, "{'is': 'call', 'what': 'P'}", "{'n': {'$expr': 'C.f.is == `K` ? 6 : 0'}}",
     "{'is': 'call', 'what': 'P', 'n': 6}"},
    {EFFECT, "{'$expr': 'Call'}", "{'n': {'$expr': 'Two'}}", "{'is': 'call', 'what': 'P', 'n': 2}"},
    {EFFECT, "{}", "{'heat': {'$expr': 'C.f.haet'}}", NULL, "unknown-field"},
    {EFFECT, "{'is': 'burn'}", "{'n': 2}", NULL, "unknown-field"},
    {EFFECT, "{}", "{'is': 'burn', 'n': 2}", NULL, "unknown-field"},
    {EFFECT, "{}", "{'is': 'brun', 'heat': 1}", NULL, "invalid-value"},
    {EFFECT, "{}", "{'heat': -1}", NULL, "invalid-value"},
    {EFFECT, "{}", "{'is': 'call'}", NULL, "missing-field"},
    {EFFECT, "{}", "{'is': 'call', 'what': 'Q'}", NULL, "unknown-prefab"},
    {EFFECT, "{}", "{'is': {'$expr': 'K'}, 'what': 'P', 'n': {'$expr': 'Two'}}",
     "{'is': 'call', 'what': 'P', 'n': 2}"},
    {EFFECT, "{'is': 'call', 'what': 'P'}", "{'is': {'$pick': ['call', 'burn']}}",
     "{'$pick': [{'is': 'call', 'what': 'P', 'n': 0}, {'is': 'burn', 'heat': 2}]}"},
    {EFFECT, "{}", "{'is': {'$expr': 'K + K'}}", NULL, "invalid-value"},
    {EFFECT, "{}", "null", NULL, "type-mismatch"},
    {LIST(EFFECT), "[]", "[{'heat': 1}]", NULL, "missing-field"},
    {MAP(EFFECT), "{'a': {'is': 'burn'}}", "{'a': {'heat': 1}}",
     "{'a': {'is': 'burn', 'heat': 1}}"},
    {MAP(EFFECT), "{'a': {'is': 'burn'}}", "{'b': {'heat': 1}}", NULL, "missing-field"},
    {"{'oneOf': [{'const': 'a'}, {'const': 'b', 'x-was': 'c'}]}", "'a'", "'c'", "'b'", "renamed"},
    {"{'enum': [4, 8]}", "4", "5", NULL, "invalid-value"},
    {"{'type': 'number', 'minimum': 0, 'exclusiveMinimum': true}", "1", "0", NULL, "invalid-value"},
    {"{'type': 'number', 'maximum': 0, 'exclusiveMaximum': false}", "-1", "0", "0"},
    {"{'type': 'object', 'required': ['a'], 'properties': {'a': {'type': 'integer', 'default': "
     "1}}}",
     "{}", "{}", "{'a': 1}"},
    {"{'anyOf': [" INT ", {'type': 'string', 'format': 'prefab'}]}", "1", "'P'", "'P'"},
    {"{'anyOf': [" INT ", " LIST("{'format': 'prefab'}") "]}", "1", "['Q']", NULL,
     "unknown-prefab"},
};

START_TEST(layers_merge_or_are_refused) {
    test_project *project = project_with(2, LAYERS[_i].schema);
    project_write(project, "prefabs/P.json",
                  "[{'constants': {'K': 'call', 'Two': 2, 'Call': {'is': 'call', 'what': 'P'}}}, "
                  "{'name': 'A', 'abstract': true, 'components': {'C': {'f': %s}}}, "
                  "{'name': 'B', 'abstract': true, 'components': {'C': {'f': %s}}}, "
                  "{'name': 'P', 'extends': ['A', 'B'], 'components': {'C': {'g': "
                  "{'$expr': 'len(Call) == Two ? K : K'}}}}]",
                  LAYERS[_i].lower, LAYERS[_i].upper);
    project_reload(project);
    ck_assert_str_eq(project_codes(project), LAYERS[_i].codes ? LAYERS[_i].codes : "");
    if (LAYERS[_i].value) {
        assert_prefab(project->world, "P", "components.C.f", LAYERS[_i].value);
    }
    project_free(project);
}
END_TEST

START_TEST(a_root_may_combine_structs_but_not_choose_among_them) {
    test_project *project = project_with(2, INT);
    project_write(project, "schemas/C.json",
                  "{'$defs': {'A': %s}, 'allOf': [{'$ref': '#/$defs/A'}, %s]}", OBJECT("'a': " INT),
                  "{'x-requires': 'Enemy', 'properties': {'b': " INT "}}");
    assert_ok(project_reload(project));
    assert_prefab(project->world, "P", "components.Enemy", "{}");
    const dc_type *type = dc_component_type(project->world, component_named(project->world, "C"));
    ck_assert_str_eq(dc_type_field(type, 0)->name, "a");
    ck_assert_str_eq(dc_type_field(type, 1)->name, "b");
    project_write(project, "schemas/C.json", "{'$defs': {}, 'oneOf': [%s, %s]}", BURN, CALL);
    assert_status(project_reload(project), DC_INVALID_SCHEMA);
    project_free(project);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_schema_has_one_stored_type_in_each_format, 0,
                        sizeof TYPES / sizeof *TYPES);
    tcase_add_loop_test(tests, layers_merge_or_are_refused, 0, sizeof LAYERS / sizeof *LAYERS);
    tcase_add_test(tests, a_root_may_combine_structs_but_not_choose_among_them);
}
