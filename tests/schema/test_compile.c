#include "schema/fixture.h"

#define FIELD(schema) "{'properties': {'v': " schema "}}"
#define STRUCT(fields, rest) "{'type': 'object', 'properties': {" fields "}" rest "}"
#define INTEGER "{'type': 'integer'}"

typedef struct problem {
    const char *schema;
    const char *findings;
} problem;

static const problem PROBLEMS[] = {
    {"{}", "invalid-schema@{"},
    {"true", "invalid-schema@true"},
    {"[]", "invalid-schema@["},
    {"{'type': 'number'}", "invalid-schema@number"},
    {"{'type': 'objetc'}", "invalid-schema@objetc"},
    {"{'type': 'object', 'additionalProperties': true}", "invalid-schema@true"},
    {"{'type': 'object', 'x-name': 5}", "invalid-schema@5"},
    {"{'type': 'object', 'x-reload': 'nevr'}", "invalid-schema@nevr"},
    {"{'type': 'object', 'required': ['v']}", "invalid-schema@v"},
    {FIELD("'number'"), "invalid-schema@number"},
    {FIELD("{'type': ['string', 'nul'], 'default': 1}"), "invalid-schema@nul"},
    {FIELD("{'minimum': '1', 'maxItems': -1}"), "invalid-schema@1 invalid-schema@-1"},
    {FIELD("{'multipleOf': 0}"), "invalid-schema@0"},
    {FIELD("{'required': true}"), "invalid-schema@true"},
    {FIELD("{'oneOf': []}"), "invalid-schema@["},
    {FIELD("{'unevaluatedItems': false}"), "unsupported-keyword@unevaluatedItems"},
#ifdef DIECAST_WITH_PCRE2
    {FIELD("{'pattern': '('}"), "invalid-schema@("},
#else
    {FIELD("{'pattern': 'a'}"), "unsupported-keyword@a"},
#endif
    {FIELD("{'$ref': '#name'}"), "invalid-schema@#name"},
    {FIELD("{'$ref': '#/$defs/x'}"), "invalid-schema@#/$defs/x"},
    {FIELD("{'$ref': '#/properties/v/$ref'}"), "invalid-schema@#/properties/v/$ref"},
    {FIELD("{'$ref': 'B.json'}"), "invalid-schema@B.json"},
    {FIELD("{'$ref': '../../schemas/A.json'}"), "invalid-schema@../../schemas/A.json"},
    {FIELD("{'$ref': '%2e%2e/%2e%2e/A.json'}"), "invalid-schema@%2e%2e/%2e%2e/A.json"},
    {FIELD("{'$ref': '/A.json'}"), "invalid-schema@/A.json"},
    {FIELD("{'$ref': 'urn:A.json'}"), "invalid-schema@urn:A.json"},
    {"{'$ref': '#'}", "invalid-schema@#"},
    {FIELD("{'not': {'$ref': '#/properties/v'}, 'default': 1}"), "invalid-schema@#/properties/v"},
    {STRUCT("'a': {'type': 'flaot'}, 'b': {'type': 'integer', 'default': 'x'}", ""),
     "invalid-schema@flaot invalid-schema@x"},
    {FIELD("{'x-default-from': 'w'}"), "invalid-schema@w"},
    {FIELD("{'x-default-from': 'v'}"), "invalid-schema@v"},
    {STRUCT("'a': " INTEGER ", 'b': {'type': 'number', 'x-default-from': 'a'}", ""),
     "invalid-schema@a"},
    {STRUCT("'a': {'type': 'int'}, 'b': {'type': 'integer', 'x-default-from': 'a'}", ""),
     "invalid-schema@int"},
    {STRUCT("'a': {'x-was': 'c'}, 'b': {'x-was': ['c']}", ""), "duplicate-name@c"},
};

static bool is_trusted(const dc__component *component) {
    return component->type && !component->is_faulty;
}

START_TEST(a_faulty_component_is_known_and_not_trusted) {
    fixture *test = fixture_new();
    fixture_write(test, "schemas/A.json", "%s", PROBLEMS[_i].schema);
    ck_assert_str_eq(fixture_compile(test), PROBLEMS[_i].findings);
    ck_assert(!is_trusted(fixture_component(test, "A")));
    fixture_free(test);
}
END_TEST

static const problem SIDE_PROBLEMS[] = {
    {"{'type': 'object', 'x-was': 'a/b'}", "invalid-value@a/b"},
    {FIELD("{'type': 'integer', 'default': 2.5}"), "invalid-schema@2.5"},
    {FIELD("{'type': 'integer', 'format': 'int8', 'default': 128}"), "invalid-schema@128"},
    {FIELD("{'type': 'number', 'default': 1e39}"), "invalid-schema@1e39"},
    {FIELD("{'type': 'number', 'default': 0, 'minimum': 1}"), "invalid-schema@0"},
    {FIELD("{'type': 'number', 'default': {'$mul': 2}}"), "invalid-schema@$mul"},
    {FIELD("{'type': 'string', 'default': null}"), "invalid-schema@null"},
    {FIELD("{'enum': ['a'], 'default': 'b'}"), "invalid-schema@b"},
    {FIELD("{'default': [1e999]}"), "invalid-schema@1e999"},
    {FIELD("{'type': 'array', 'items': {}, 'minItems': 1, 'maxItems': 1, 'default': []}"),
     "invalid-schema@["},
    {FIELD("{'type': 'object', 'additionalProperties': {}, 'default': {'$a': 1}}"),
     "invalid-schema@$a"},
    {FIELD(STRUCT("'w': " INTEGER, ", 'default': {'h': 1, 'w': 'x'}")),
     "invalid-schema@h invalid-schema@x"},
    {FIELD("{'type': 'array', 'default': [{}], 'items': " STRUCT("'w': {}",
                                                                 ", 'required': ['w']") "}"),
     "invalid-schema@{"},
    {STRUCT("'v': {'type': 'integer', 'default': 'x'}", ", 'default': {}"), "invalid-schema@x"},
};

START_TEST(a_fault_beside_the_type_leaves_it_usable) {
    fixture *test = fixture_new();
    fixture_write(test, "schemas/A.json", "%s", SIDE_PROBLEMS[_i].schema);
    ck_assert_str_eq(fixture_compile(test), SIDE_PROBLEMS[_i].findings);
    ck_assert_ptr_nonnull(fixture_component(test, "A")->type);
    fixture_free(test);
}
END_TEST

static const char *const SOUND_DEFAULTS[] = {
    "{'type': 'string', 'format': 'prefab', 'default': null}",
    "{'type': 'integer', 'default': 2.0}",
    STRUCT("'w': " INTEGER, ", 'required': ['w'], 'default': {}"),
    "{'properties': {'w': {'type': 'integer', 'default': 'unchecked'}}}",
    ("{'type': 'object', 'additionalProperties': {}, 'propertyNames': {'const': '$a'}, "
     "'default': {'$$a': {'deep': {'$mul': 2}}}}"),
};

START_TEST(a_default_is_read_as_a_layer) {
    fixture *test = fixture_new();
    ck_assert_ptr_nonnull(fixture_field(test, SOUND_DEFAULTS[_i]));
    fixture_free(test);
}
END_TEST

START_TEST(an_unknown_keyword_is_a_warning_with_a_suggestion) {
    fixture *test = fixture_new();
    fixture_write(test, "schemas/A.json", FIELD("{'x-widget': 1, 'minimun': 1}"));
    ck_assert_str_eq(fixture_compile(test), "unknown-keyword@minimun");
    ck_assert_ptr_nonnull(strstr(fixture_message(test), "\"minimum\""));
    ck_assert_ptr_nonnull(fixture_component(test, "A")->type);
    fixture_free(test);
}
END_TEST

START_TEST(a_broken_shared_part_is_one_error) {
    fixture *test = fixture_new();
    fixture_write(test, "schemas/A.json", FIELD("{'$ref': 'parts.json#/$defs/b'}"));
    fixture_write(test, "schemas/B.json", FIELD("{'$ref': 'parts.json#/$defs/a'}"));
    fixture_write(test, "schemas/C.json", FIELD("{'$ref': 'parts.json#/$defs/fine'}"));
    fixture_write(
        test, "schemas/parts.json",
        "{'$defs': {'a': {'$ref': '#/$defs/b'}, 'b': {'$ref': '#/$defs/a'}, 'fine': {}}}");
    ck_assert_str_eq(fixture_compile(test), "invalid-schema@#/$defs/b");
    ck_assert(!is_trusted(fixture_component(test, "A")));
    ck_assert(!is_trusted(fixture_component(test, "B")));
    ck_assert(is_trusted(fixture_component(test, "C")));
    ck_assert_ptr_null(fixture_component(test, "parts"));
    fixture_free(test);
}
END_TEST

START_TEST(a_file_that_does_not_parse_causes_nothing_else) {
    fixture *test = fixture_new();
    fixture_write(test, "schemas/A.json", "{'$ref': 'B.json', 'x-requires': 'B'}");
    fixture_write(test, "schemas/B.json", "oops");
    ck_assert_str_eq(fixture_compile(test), "invalid-json@oops");
    ck_assert(test->schemas->incomplete);
    ck_assert_ptr_null(fixture_component(test, "A")->type);
    fixture_free(test);
}
END_TEST

START_TEST(a_repeated_name_is_reported_at_the_later_file) {
    fixture *test = fixture_new();
    DC__PUSH(&test->scope.arena, &test->labels, (dc__name){"A", "label"});
    fixture_write(test, "schemas/A.json", "{'type': 'object', '$comment': 1, '$comment': 2}");
    ck_assert_str_eq(fixture_compile(test), "duplicate-key@$comment duplicate-name@{");
    fixture_free(test);
}
END_TEST

START_TEST(requirements_are_closed_over_loops_and_renames) {
    fixture *test = fixture_new();
    fixture_write(test, "schemas/A.json", "{'type': 'object', 'x-requires': ['Old', 'Nope']}");
    fixture_write(test, "schemas/B.json", "{'type': 'object', 'x-requires': 'A'}");
    fixture_write(test, "schemas/C.json", "{'type': 'object', 'x-requires': 'B', 'x-was': 'Old'}");
    ck_assert_str_eq(fixture_compile(test), "renamed@Old unknown-component@Nope");
    const dc__names *names = &test->schemas->names;
    const dc__id_list required = test->schemas->required[dc__names_find(names, "A")];
    ck_assert_uint_eq(required.count, 2);
    ck_assert_uint_eq(required.items[0], dc__names_find(names, "B"));
    ck_assert_uint_eq(required.items[1], dc__names_find(names, "C"));
    fixture_free(test);
}
END_TEST

/* Each of `levels` definitions is `step`, in which @ is a $ref to the next. */
static void write_ladder(fixture *test, int levels, const char *step, const char *last) {
    dc__arena *arena = &test->scope.arena;
    DC__LIST(char) text = {0};
    for (int level = 0; level < levels; level++) {
        for (const char *at = dc__arena_format(arena, "'%d': %s, ", level, step); *at; at++) {
            const char *piece = *at == '@'
                                    ? dc__arena_format(arena, "{'$ref': '#/$defs/%d'}", level + 1)
                                    : dc__arena_strndup(arena, at, 1);
            for (; *piece; piece++) {
                DC__PUSH(arena, &text, *piece);
            }
        }
    }
    fixture_write(test, "schemas/A.json",
                  "{'properties': {'v': {'$ref': '#/$defs/0'}}, '$defs': {%.*s'%d': %s}}",
                  (int)text.count, text.items, levels, last);
}

#define DOUBLE "{'type': 'number', 'format': 'double'}"
#define LIST "{'type': 'array', 'items': @}"

static const struct {
    int levels;
    const char *step;
    const char *last;
    const char *findings;
} LADDERS[] = {
    {17, STRUCT("'a': @, 'b': @", ""), DOUBLE, ""},
    {18, STRUCT("'a': @, 'b': @", ""), DOUBLE, "limit-exceeded@{"},
    {60, STRUCT("'a': " LIST ", 'b': " LIST, ""), DOUBLE, "limit-exceeded@{"},
    {60, STRUCT("'a': @, 'b': @", ""), "{'$ref': '#/$defs/0'}", "limit-exceeded@{"},
    {12, "{'type': 'array', 'minItems': 64, 'maxItems': 64, 'items': @}", STRUCT("", ""),
     "limit-exceeded@{"},
    {500, LIST, DOUBLE, ""},
    {5000, LIST, DOUBLE, "limit-exceeded@{"},
    {1000, "@", DOUBLE, ""},
    {5000, "@", DOUBLE, "limit-exceeded@{"},
    {60, "{'anyOf': [@, @], 'default': 'x'}", DOUBLE, "limit-exceeded@x"},
};

START_TEST(a_type_that_explodes_is_refused_in_little_memory) {
    fixture *test = fixture_new();
    write_ladder(test, LADDERS[_i].levels, LADDERS[_i].step, LADDERS[_i].last);
    const long before = test->memory.bytes;
    ck_assert_str_eq(fixture_compile(test), LADDERS[_i].findings);
    ck_assert_int_lt(test->memory.bytes - before, 32L << 20);
    fixture_free(test);
}
END_TEST

START_TEST(a_schema_on_its_own_names_no_file) {
    fixture *test = fixture_new();
    fixture_write(test, "one",
                  "{'properties': {'v': {'$ref': '#/$defs/n'}}, '$defs': {'n': " INTEGER "}}");
    fixture_write(test, "two", FIELD("{'$ref': 'one'}"));
    ck_assert_uint_eq(dc__component_compile(&test->scope, "P", test->files.items[0])->type->size,
                      4);
    ck_assert_ptr_null(dc__component_compile(&test->scope, "P", test->files.items[1])->type);
    ck_assert_str_eq(fixture_findings(test), "invalid-schema@one");
    fixture_free(test);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_faulty_component_is_known_and_not_trusted, 0,
                        DC__COUNT_OF(PROBLEMS));
    tcase_add_loop_test(tests, a_fault_beside_the_type_leaves_it_usable, 0,
                        DC__COUNT_OF(SIDE_PROBLEMS));
    tcase_add_loop_test(tests, a_default_is_read_as_a_layer, 0, DC__COUNT_OF(SOUND_DEFAULTS));
    tcase_add_test(tests, an_unknown_keyword_is_a_warning_with_a_suggestion);
    tcase_add_test(tests, a_broken_shared_part_is_one_error);
    tcase_add_test(tests, a_file_that_does_not_parse_causes_nothing_else);
    tcase_add_test(tests, a_repeated_name_is_reported_at_the_later_file);
    tcase_add_test(tests, requirements_are_closed_over_loops_and_renames);
    tcase_add_loop_test(tests, a_type_that_explodes_is_refused_in_little_memory, 0,
                        DC__COUNT_OF(LADDERS));
    tcase_add_test(tests, a_schema_on_its_own_names_no_file);
}
