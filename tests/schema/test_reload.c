#include "schema/fixture.h"

#ifdef DIECAST_WITH_PCRE2
#define PART "{'type': 'string', 'pattern': '^(a|b)+$', 'default': 'ab'}"
#else
#define PART "{'type': 'string', 'default': 'ab'}"
#endif

static fixture *two_components_and_a_label(void) {
    fixture *test = fixture_new();
    DC__PUSH(&test->scope.arena, &test->labels, (dc__name){"L", "label"});
    fixture_write(test, "part.json", PART);
    fixture_write(test, "schemas/A.json", "{'properties': {'v': {'$ref': '../part.json'}}}");
    fixture_write(test, "schemas/B.json", "{'type': 'object', 'x-requires': 'L'}");
    return test;
}

START_TEST(only_what_an_edit_reaches_is_compiled_again) {
    fixture *test = two_components_and_a_label();
    ck_assert_str_eq(fixture_compile(test), "");
    const dc__schemas *first = test->schemas;
    const dc__component *kept = fixture_component(test, "B");
    const dc__component *label = fixture_component(test, "L");
    ck_assert_str_eq(fixture_compile(test), "");
    ck_assert_ptr_eq(test->schemas, first);

    fixture_write(test, "part.json", "{'type': 'boolean'}");
    ck_assert_str_eq(fixture_compile(test), "");
    ck_assert_uint_eq(fixture_component(test, "A")->type->size, 1);
    ck_assert_ptr_eq(fixture_component(test, "B"), kept);
    ck_assert_ptr_eq(fixture_component(test, "L"), label);

    test->labels.count = 0;
    ck_assert_str_eq(fixture_compile(test), "unknown-component@L");
    fixture_free(test);
}
END_TEST

START_TEST(a_renamed_component_keeps_its_id_and_its_draws) {
    fixture *test = two_components_and_a_label();
    ck_assert_str_eq(fixture_compile(test), "");
    const uint32_t id = dc__names_find(&test->schemas->names, "B");
    const uint64_t salt = fixture_component(test, "B")->salt;
    fixture_write(test, "schemas/B.json", "{'type': 'object', 'x-name': 'C', 'x-was': 'B'}");
    ck_assert_str_eq(fixture_compile(test), "");
    ck_assert_uint_eq(dc__names_find(&test->schemas->names, "C"), id);
    ck_assert_uint_eq(fixture_component(test, "C")->salt, salt);
    fixture_free(test);
}
END_TEST

static void compile_input(dc__scope *scope, void *input) {
    dc__schemas_compile(scope, NULL, input);
}

START_TEST(running_out_of_memory_anywhere_leaks_nothing) {
    fixture *test = two_components_and_a_label();
    dc__schema_input input = fixture_input(test);
    const long blocks = test->memory.blocks;
    bool failed = true;
    for (long nth = 1; failed; nth++) {
        dc__scope scope;
        dc__scope_open(&scope, &test->allocator);
        counting_allocator_fail(&test->memory, nth);
        const dc_status status = dc__scope_try(&scope, compile_input, &input);
        failed = counting_allocator_failed(&test->memory);
        assert_status(status, failed ? DC_OUT_OF_MEMORY : DC_OK);
        ck_assert_uint_eq(scope.diagnostics.errors, 0);
        dc__scope_close(&scope);
        ck_assert_int_eq(test->memory.blocks, blocks);
    }
    fixture_free(test);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, only_what_an_edit_reaches_is_compiled_again);
    tcase_add_test(tests, a_renamed_component_keeps_its_id_and_its_draws);
    tcase_add_test(tests, running_out_of_memory_anywhere_leaks_nothing);
}
