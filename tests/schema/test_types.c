#include "base/hash.h"
#include "diecast/value.h"
#include "schema/fixture.h"

static const struct {
    const char *schema;
    const char *kind;
} KINDS[] = {
    {"{'type': 'boolean'}", "bool"},
    {"{'type': 'integer'}", "int32"},
    {"{'type': 'integer', 'format': 'uint16'}", "uint16"},
    {"{'type': 'integer', 'format': 'double'}", "int32"},
    {"{'type': 'number'}", "float"},
    {"{'type': 'number', 'format': 'double'}", "double"},
    {"{'type': ['integer', 'number']}", "json"},
    {"{'enum': ['a']}", "enum"},
    {"{'type': 'string', 'enum': ['a']}", "enum"},
    {"{'enum': ['a', 1]}", "json"},
    {"{'enum': []}", "json"},
    {"{'type': 'integer', 'enum': [1]}", "int32"},
    {"{'type': ['string'], 'format': 'email'}", "string"},
    {"{'type': 'string', 'format': 'prefab'}", "prefab"},
    {"{'type': ['null', 'string'], 'format': 'entity'}", "entity"},
    {"{'type': ['string', 'null']}", "json"},
    {"{'type': 'array', 'items': {}, 'minItems': 64, 'maxItems': 64}", "array"},
    {"{'type': 'array', 'items': {}, 'minItems': 65, 'maxItems': 65}", "list"},
    {"{'type': 'array', 'items': true}", "list"},
    {"{'type': 'array'}", "json"},
    {"{'type': 'array', 'items': [{}]}", "json"},
    {"{'type': 'array', 'prefixItems': [{}], 'items': {}}", "json"},
    {"{'type': 'object', 'properties': {}, 'additionalProperties': false}", "struct"},
    {"{'type': 'object', 'properties': {}, 'additionalProperties': {}}", "json"},
    {"{'type': 'object', 'properties': {}, 'patternProperties': {}}", "json"},
    {"{'type': 'object', 'additionalProperties': {}}", "map"},
    {"{'type': 'object', 'additionalProperties': true}", "json"},
    {"{'type': 'object'}", "json"},
    {"{'properties': {}}", "json"},
    {"{'allOf': [{'type': 'number'}]}", "json"},
    {"{'$ref': '#'}", "json"},
    {"{'$ref': '#/properties/v/$defs/n', 'type': 'integer', '$defs': {'n': {'type': 'number'}}}",
     "int32"},
    {"true", "json"},
};

START_TEST(a_schema_is_stored_as_its_kind) {
    fixture *test = fixture_new();
    ck_assert_str_eq(dc__kind_name(fixture_field(test, KINDS[_i].schema)->kind), KINDS[_i].kind);
    fixture_free(test);
}
END_TEST

typedef struct mixed {
    bool flag;
    double real;
    struct {
        int8_t small;
        dc_string text;
    } pair[2];
    uint16_t last;
} mixed;

static const char MIXED[] =
    "{'type': 'object', 'properties': {'flag': {'type': 'boolean'}, 'real': {'type': 'number', "
    "'format': 'double'}, 'pair': {'type': 'array', 'minItems': 2, 'maxItems': 2, 'items': "
    "{'type': 'object', 'properties': {'small': {'type': 'integer', 'format': 'int8'}, 'text': "
    "{'type': 'string'}}}}, 'last': {'type': 'integer', 'format': 'uint16'}}}";

START_TEST(a_struct_is_laid_out_as_c_would) {
    fixture *test = fixture_new();
    const dc_type *type = fixture_field(test, MIXED);
    ck_assert_uint_eq(dc_type_size(type), sizeof(mixed));
    ck_assert_uint_eq(dc_type_alignment(type), _Alignof(mixed));
    ck_assert_uint_eq(dc_type_field(type, 1)->offset, offsetof(mixed, real));
    ck_assert_uint_eq(dc_type_field(type, 3)->offset, offsetof(mixed, last));
    ck_assert_ptr_null(dc_type_field(type, 4));
    ck_assert_uint_eq(type->block_count, 2);
    ck_assert_uint_eq(type->blocks[1], offsetof(mixed, pair[1].text));
    fixture_free(test);
}
END_TEST

START_TEST(a_fingerprint_never_changes_and_follows_only_the_layout) {
    fixture *test = fixture_new();
    ck_assert_uint_eq(dc_type_fingerprint(fixture_field(test, MIXED)), 12270579777148498839U);
    const uint64_t plain = dc_type_fingerprint(fixture_field(test, "{'enum': ['a', 'b']}"));
    ck_assert_uint_eq(
        dc_type_fingerprint(fixture_field(test, "{'enum': ['a', 'b', 'a'], 'default': 'b'}")),
        plain);
    ck_assert_uint_ne(dc_type_fingerprint(fixture_field(test, "{'enum': ['b', 'a']}")), plain);
    ck_assert_uint_ne(
        dc_type_fingerprint(fixture_field(test, "{'type': 'array', 'items': {'type': 'number'}}")),
        dc_type_fingerprint(
            fixture_field(test, "{'type': 'array', 'items': {'type': 'integer'}}")));
    fixture_free(test);
}
END_TEST

START_TEST(a_path_finds_a_field_by_any_of_its_names) {
    fixture *test = fixture_new();
    const dc_type *type = fixture_field(
        test, "{'type': 'object', 'properties': {'a.b': {'type': 'number'}, 'size': {'x-was': "
              "'box', 'type': 'object', 'properties': {'w': {'type': 'number'}, 'h': {'type': "
              "'number', 'x-was': ['tall', 'w']}}}}}");
    dc_field field = {0};
    assert_ok(dc_type_find_field(type, "box.tall", &field));
    ck_assert_str_eq(field.name, "h");
    ck_assert_uint_eq(field.offset, 8);
    assert_ok(dc_type_find_field(type, "size.w", &field));
    ck_assert_uint_eq(field.offset, 4);
    assert_ok(dc_type_find_field(type, "a.b", &field));
    assert_status(dc_type_find_field(type, "size.", &field), DC_UNKNOWN_FIELD);
    assert_status(dc_type_find_field(type, "size.w.x", &field), DC_UNKNOWN_FIELD);
    ck_assert_uint_eq(type->fields[1].salt, dc__hash_text(0, "box"));
    fixture_free(test);
}
END_TEST

START_TEST(keywords_beside_a_ref_add_to_its_target) {
    fixture *test = fixture_new();
    fixture_write(test, "parts/a b.json",
                  "{'$defs': {'x/y~': {'type': 'object', 'x-name': 'No', 'x-was': 'Old', "
                  "'x-requires': 'A', 'x-reload': 'never', 'additionalProperties': false, "
                  "'properties': {'p': {'type': 'integer', 'default': 1, 'title': 'P'}, "
                  "'q': {'type': 'integer', 'x-transient': true}}}}}");
    fixture_write(test, "schemas/A.json", "{'type': 'object'}");
    fixture_write(test, "schemas/deep/B.Schema.JSONC",
                  "{'properties': {'r': {'type': 'integer', 'x-default-from': 'q'}, 'p': "
                  "{'default': 2, 'x-reload': 'untouched'}}, 'default': {'r': 3}, "
                  "'$ref': '../.././parts/a%%20b.json#/$defs/x~1y~0'}");
    ck_assert_str_eq(fixture_compile(test), "");
    const dc__component *component = fixture_component(test, "B");
    const dc__field *fields = component->type->fields;
    ck_assert_uint_eq(component->was.count, 0);
    ck_assert_uint_eq(component->requires.count, 1);
    ck_assert_uint_eq(component->type->count, 3);
    ck_assert_str_eq(fields[2].base.name, "r");
    ck_assert_uint_eq(fields[0].base.type->fallback->magnitude, 2);
    ck_assert_str_eq(dc_json_string(dc_type_keyword(fields[0].base.type, "title")), "P");
    ck_assert_int_eq(fields[0].base.type->policy, DC__RELOAD_UNTOUCHED);
    ck_assert_int_eq(fields[1].base.type->policy, DC__RELOAD_NEVER);
    ck_assert(fields[1].transient && fields[1].is_followed);
    ck_assert_uint_eq(fields[2].default_from, 1);
    fixture_free(test);
}
END_TEST

START_TEST(only_a_ref_inside_its_own_target_recurs) {
    fixture *test = fixture_new();
    fixture_write(test, "schemas/A.json",
                  "{'$ref': '#/$defs/n', 'properties': {'twin': {'$ref': '#/$defs/n'}}, '$defs': "
                  "{'n': {'type': 'object', 'properties': {'next': {'$ref': '#/$defs/n'}}}}}");
    ck_assert_str_eq(fixture_compile(test), "");
    const dc_type *type = fixture_component(test, "A")->type;
    dc_field field = {0};
    assert_ok(dc_type_find_field(type, "next", &field));
    ck_assert_int_eq(dc_type_kind(field.type), DC_KIND_JSON);
    assert_ok(dc_type_find_field(type, "twin.next", &field));
    ck_assert_int_eq(dc_type_kind(field.type), DC_KIND_JSON);
    fixture_free(test);
}
END_TEST

static const struct {
    const char *schema;
    bool asserts;
    bool jointly;
} ASSERTIONS[] = {
    {"{'type': 'number', 'minLength': 1, 'default': 2}", false, false},
    {"{'enum': ['a']}", false, false},
    {"{'description': 'any'}", false, false},
    {"{'type': 'array', 'items': {'type': 'string'}, 'uniqueItems': false}", false, false},
    {"{'type': 'array', 'items': {}, 'minItems': 2, 'maxItems': 2}", false, false},
    {"{'type': 'number', 'minimum': 1}", true, false},
    {"{'enum': ['a', 'b'], 'not': {'const': 'a'}}", true, false},
    {"{'type': 'object', 'properties': {'a': {}}, 'required': ['a']}", true, false},
    {"{'type': 'array', 'items': {'type': 'number', 'minimum': 0}, 'minItems': 2, 'maxItems': 2}",
     true, false},
    {"{'type': 'array', 'items': {'type': 'number', 'minimum': 0}}", true, true},
    {"{'type': 'object', 'properties': {}, 'minProperties': 1}", true, true},
    {"{'type': 'string', 'maxLength': 1}", true, true},
    {"{'type': 'object'}", true, true},
    {"false", true, true},
};

START_TEST(a_component_knows_whether_its_types_are_enough) {
    fixture *test = fixture_new();
    fixture_field(test, ASSERTIONS[_i].schema);
    ck_assert_int_eq(fixture_component(test, "A")->has_assertions, ASSERTIONS[_i].asserts);
    ck_assert_int_eq(fixture_component(test, "A")->has_joint_assertions, ASSERTIONS[_i].jointly);
    fixture_free(test);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_schema_is_stored_as_its_kind, 0, DC__COUNT_OF(KINDS));
    tcase_add_test(tests, a_struct_is_laid_out_as_c_would);
    tcase_add_test(tests, a_fingerprint_never_changes_and_follows_only_the_layout);
    tcase_add_test(tests, a_path_finds_a_field_by_any_of_its_names);
    tcase_add_test(tests, keywords_beside_a_ref_add_to_its_target);
    tcase_add_test(tests, only_a_ref_inside_its_own_target_recurs);
    tcase_add_loop_test(tests, a_component_knows_whether_its_types_are_enough, 0,
                        DC__COUNT_OF(ASSERTIONS));
}
