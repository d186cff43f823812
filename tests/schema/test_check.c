#include "schema/check.h"
#include "schema/fixture.h"

#define CLOSED "'properties': {'text': {}}, 'additionalProperties': false"

static const struct {
    const char *schema;
    const char *good;
    const char *bad;
    const char *findings;
} CASES[] = {
    {"{'type': 'integer'}", "2.0", "2.7", "type-mismatch@2.7"},
    {"{'type': 'string', 'enum': ['a']}", "'a'", "5", "type-mismatch@5"},
    {"{'type': 'string', 'format': 'entity', 'minLength': 2}", "null", "'.'", "invalid-value@."},
    {"{'const': {'a': [1], 'b': 2}}", "{'b': 2.0, 'a': [1]}", "{'a': [true], 'b': 2}",
     "invalid-value@{"},
    {"{'enum': [1, null]}", "null", "false", "invalid-value@false"},
    {"{'minimum': 9007199254740993}", "9007199254740993", "9007199254740992",
     "invalid-value@9007199254740992"},
    {"{'type': 'number', 'maximum': 0.1}", "0.1", "0.100000001", "invalid-value@0.100000001"},
    {"{'exclusiveMinimum': 0}", "'a'", "0", "invalid-value@0"},
    {"{'exclusiveMaximum': 0}", "-1e-9", "0", "invalid-value@0"},
    {"{'multipleOf': 0.1}", "0.3", "0.35", "invalid-value@0.35"},
    {"{'multipleOf': 0.25}", "1e300", "0.1", "invalid-value@0.1"},
    {"{'multipleOf': 30}", "-90", "100", "invalid-value@100"},
    {"{'maxLength': 1}", "'\\ud83d\\ude00'", "'ab'", "invalid-value@ab"},
    {"{'minItems': 1}", "[0]", "[]", "invalid-value@["},
    {"{'uniqueItems': true}", "[0, false, [0], {'a': 0}]", "[1, 2, 1.0]", "invalid-value@1.0"},
    {"{'uniqueItems': true}", "[[1, 2], [2, 1]]", "[{'a': 1, 'b': 2}, {'b': 2, 'a': 1}]",
     "invalid-value@{"},
    {"{'prefixItems': [{'type': 'string'}], 'items': {'minimum': 5}}", "['a', 5]", "[1, 2]",
     "type-mismatch@1 invalid-value@2"},
    {"{'items': [{}], 'additionalItems': false}", "[1]", "[1, 2, 3]", "invalid-value@2"},
    {"{'contains': {'const': 1}, 'maxContains': 1}", "[2, 1]", "[1, 1]", "invalid-value@["},
    {"{'contains': {'const': 1}}", "[1]", "[]", "invalid-value@["},
    {"{" CLOSED ", 'required': ['text']}", "{'text': 1}", "{'txet': 1}", "unknown-field@txet"},
    {"{'required': ['a', 'b']}", "[]", "{}", "missing-field@{ missing-field@{"},
    {"{'type': 'object', " CLOSED ", 'maxProperties': 1}", "{'other': 1}", "{'a': 1, 'b': 2}",
     "invalid-value@{"},
    {"{'propertyNames': {'maxLength': 1}}", "{'a': 1}", "{'ab': 1}", "invalid-value@ab"},
    {"{'dependentRequired': {'a': ['b', 'c']}}", "{'b': 1}", "{'a': 1}", "invalid-value@{"},
    {"{'dependencies': {'a': ['b'], 'c': {'required': ['d']}}}", "{'c': 1, 'd': 1}", "{'c': 1}",
     "missing-field@{"},
    {"{'allOf': [{'type': 'number'}, {'const': 1}]}", "1", "'a'", "type-mismatch@a"},
    {"{'anyOf': [{'type': 'number'}, {'type': 'null'}]}", "null", "'a'", "invalid-value@a"},
    {"{'oneOf': [{'minimum': 1}, {'maximum': 3}]}", "4", "2", "invalid-value@2"},
    {"{'not': {'type': 'string'}}", "1", "'a'", "invalid-value@a"},
    {"{'if': {'required': ['a']}, 'then': {'required': ['b']}, 'else': {'type': 'array'}}",
     "{'a': 1, 'b': 2}", "{}", "type-mismatch@{"},
    {"{'type': 'array', 'items': {'$ref': '#/properties/v'}}", "[[], [[]]]", "[[[7]]]",
     "type-mismatch@7"},
    {"{'items': {'enum': []}}", "[]", "[1]", "invalid-value@1"},
#ifdef DIECAST_WITH_PCRE2
    {"{'pattern': '^\\\\u00e9.$'}", "'\\u00e9\\u00e9'", "'ee'", "invalid-value@ee"},
    {"{'pattern': '^\\\\d$'}", "'1'", "'1\\n'", "invalid-value@1\\n"},
    {"{'pattern': '^\\\\s+$'}", "' \\t\\u000b\\u00a0\\u2029\\ufeff'", "'\\u0085'",
     "invalid-value@\\u0085"},
    {"{'pattern': '^\\\\S+$'}", "'\\u0085\\u180e'", "'\\u3000'", "invalid-value@\\u3000"},
    {"{'pattern': '^[a\\\\s-]+$'}", "'a\\u2003-'", "'b'", "invalid-value@b"},
    {"{'pattern': '^[\\\\S ]+$'}", "'a \\ud83d\\ude00'", "'\\u00a0'", "invalid-value@\\u00a0"},
    {"{'pattern': '^[^\\\\S ]$'}", "'\\u00a0'", "'a'", "invalid-value@a"},
    {"{'pattern': '^\\\\v[\\\\v-\\\\f]$'}", "'\\u000b\\f'", "'\\n\\f'", "invalid-value@\\n\\f"},
    {"{'pattern': '\\\\Wb'}", "'a\\r\\nb'", "'ab'", "invalid-value@ab"},
    {"{'pattern': '^\\\\\\\\s[[:digit:]\\\\s]\\\\Q\\\\s'}", "'\\\\s \\\\s'", "'s'",
     "invalid-value@s"},
    {"{'patternProperties': {'^n': {'type': 'number'}}, 'additionalProperties': false}",
     "{'n1': 1}", "{'n1': 'a', 'm': 1}", "type-mismatch@a unknown-field@m"},
    {"{'pattern': '^(a+)+$'}", "'aaa'", "'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!'",
     "limit-exceeded@aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!"},
#endif
    {"{'$id': 'v', '$defs': {'n': {'maximum': 5}}, 'allOf': [{'$ref': '#/$defs/n'}]}", "5", "6",
     "invalid-value@6"},
    {"{'$id': 'v', 'maxItems': 1, 'allOf': [{'items': {'$ref': '#'}}]}", "[[1]]", "[[1, 2]]",
     "invalid-value@["},
    {"{'$id': 'v', 'allOf': [{'$ref': '#/$defs/w/not'}], '$defs': {'n': {'maximum': 9}, "
     "'w': {'$id': 'w#', '$defs': {'n': {'maximum': 5}}, 'not': {'$ref': '#/$defs/n'}}}}",
     "5", "6", "invalid-value@6"},
    {"{'$id': '#anchor', '$defs': {'n': {'maximum': 5}}, 'allOf': [{'$ref': "
     "'#/properties/v/$defs/n'}]}",
     "5", "6", "invalid-value@6"},
};

static const char *check(fixture *test, const dc_type *type, const dc_json *value,
                         dc__check_mode mode) {
    const bool passed = dc__check(&test->scope, type->rule, value, "A.v", mode);
    const char *findings = fixture_findings(test);
    ck_assert_int_eq(passed, *findings == '\0');
    return findings;
}

START_TEST(an_assertion_is_reported_where_it_fails) {
    fixture *test = fixture_new();
    const dc_type *type = fixture_field(test, CASES[_i].schema);
    const dc_json *good = fixture_json(test, CASES[_i].good);
    const dc_json *bad = fixture_json(test, CASES[_i].bad);
    ck_assert(dc__accepts(&test->scope, type->rule, good));
    ck_assert(!dc__accepts(&test->scope, type->rule, bad));
    ck_assert_str_eq(check(test, type, good, DC__CHECK_ALL), "");
    ck_assert_str_eq(check(test, type, bad, DC__CHECK_ALL), CASES[_i].findings);
    fixture_free(test);
}
END_TEST

START_TEST(a_layer_is_checked_for_types_and_names_only) {
    fixture *test = fixture_new();
    const dc_type *type = fixture_field(
        test, "{'required': ['z'], 'additionalProperties': false, 'properties': {'a': {'minimum': "
              "5}, 'b': {'allOf': [{'type': 'string'}]}, 'c': false}}");
    const dc_json *value = fixture_json(test, "{'a': 1, 'b': 2, 'c': 3, 'd': 4}");
    ck_assert_str_eq(check(test, type, value, DC__CHECK_TYPES), "type-mismatch@2 unknown-field@d");
    fixture_free(test);
}
END_TEST

START_TEST(the_nearest_alternative_is_explained) {
    fixture *test = fixture_new();
    const dc_type *type = fixture_field(
        test, "{'oneOf': [{'type': 'string'}, {'properties': {'kind': {'const': 'box'}}}, "
              "{'title': 'Circle', 'required': ['x'], 'properties': {'kind': {'const': 'circle'}, "
              "'radius': {'minimum': 0}}}]}");
    const dc_json *value = fixture_json(test, "{'kind': 'circle', 'radius': -1}");
    ck_assert_str_eq(check(test, type, value, DC__CHECK_ALL), "invalid-value@{");
    ck_assert_ptr_nonnull(strstr(fixture_message(test), "\"Circle\""));
    ck_assert_ptr_nonnull(strstr(fixture_message(test), "\"A.v.radius\""));
    fixture_free(test);
}
END_TEST

static const char *const UNDECIDED[] = {
    "{'const': {'a': 1}}",
    "{'not': {'properties': {'a': {'const': 1}}}}",
    "{'oneOf': [{'properties': {'a': {'const': 1}}}, {'properties': {'a': {'const': 2}}}]}",
    "{'if': {'properties': {'a': {'const': 1}}}, 'then': false}",
    "{'required': ['a'], 'properties': {'a': false}}",
};

START_TEST(nothing_follows_from_a_value_that_is_already_reported) {
    fixture *test = fixture_new();
    const dc_type *type = fixture_field(test, UNDECIDED[_i]);
    const dc_json member = {.key = "a", .kind = DC__JSON_POISONED};
    const dc_json object = {.at = "{", .items = &member, .count = 1, .kind = DC_JSON_OBJECT};
    ck_assert_str_eq(check(test, type, &object, DC__CHECK_ALL), "");
    fixture_free(test);
}
END_TEST

static const dc_json *nested_arrays(fixture *test, size_t depth) {
    char *text = dc__arena_alloc(&test->scope.arena, 2 * depth + 1);
    memset(text, '[', depth);
    memset(text + depth, ']', depth);
    return fixture_json(test, text);
}

START_TEST(deep_values_are_checked_unless_the_work_explodes) {
    fixture *test = fixture_new();
    const dc_type *type =
        fixture_field(test, "{'anyOf': [{'type': 'null'}, {'items': {'$ref': '#/properties/v'}}]}");
    ck_assert_str_eq(check(test, type, nested_arrays(test, 500), DC__CHECK_ALL), "");
    type = fixture_field(test, "{'oneOf': [{'items': {'$ref': '#/properties/v'}}, "
                               "{'items': {'$ref': '#/properties/v'}}]}");
    ck_assert_str_eq(check(test, type, nested_arrays(test, 60), DC__CHECK_ALL), "limit-exceeded@[");
    fixture_free(test);
}
END_TEST

START_TEST(a_ref_that_leads_nowhere_from_its_id_is_read_from_the_root_with_a_warning) {
    fixture *test = fixture_new();
    fixture_write(test, "schemas/A.json",
                  "{'$defs': {'n': {'type': 'integer'}},"
                  " 'properties': {'v': {'$id': 'v', '$ref': '#/$defs/n'}}}");
    ck_assert_str_eq(fixture_compile(test), "unknown-keyword@#/$defs/n");
    ck_assert_int_eq(fixture_component(test, "A")->type->fields[0].base.type->kind, DC_KIND_INT32);
    fixture_free(test);
}

START_TEST(a_relative_id_moves_the_folder_that_refs_start_in) {
    fixture *test = fixture_new();
    fixture_write(test, "parts/n.json", "{'type': 'integer'}");
    const dc_type *type = fixture_field(test, "{'$id': '../parts/v', '$ref': 'n.json'}");
    ck_assert_int_eq(type->kind, DC_KIND_INT32);
    fixture_free(test);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests,
                   a_ref_that_leads_nowhere_from_its_id_is_read_from_the_root_with_a_warning);
    tcase_add_test(tests, a_relative_id_moves_the_folder_that_refs_start_in);
    tcase_add_loop_test(tests, an_assertion_is_reported_where_it_fails, 0, DC__COUNT_OF(CASES));
    tcase_add_test(tests, a_layer_is_checked_for_types_and_names_only);
    tcase_add_test(tests, the_nearest_alternative_is_explained);
    tcase_add_loop_test(tests, nothing_follows_from_a_value_that_is_already_reported, 0,
                        DC__COUNT_OF(UNDECIDED));
    tcase_add_test(tests, deep_values_are_checked_unless_the_work_explodes);
}
