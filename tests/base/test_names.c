#include "base/names.h"
#include "base/scope.h"
#include "support/suite.h"

static const dc_allocator LIBC = {0};

static dc__names assign(dc__scope *scope, dc__names previous, const char *name, const char *was) {
    const dc__name earlier = {was, was};
    dc__claim claims[] = {{.name = {"Elf", "Elf"}}, {{name, name}, {&earlier, was != NULL}}};
    return dc__names_assign(&scope->arena, &previous, claims, name ? 2 : 1, (dc__name_list){0},
                            "prefab");
}

START_TEST(an_id_follows_a_rename_and_outlives_its_thing) {
    dc__scope scope;
    dc__scope_open(&scope, &LIBC);
    dc__names names = assign(&scope, (dc__names){0}, "Ork", NULL);
    const uint32_t id = dc__names_find(&names, "Ork");
    names = assign(&scope, names, "Orc", "Ork");
    ck_assert_uint_eq(dc__names_find(&names, "Orc"), id);
    ck_assert_uint_eq(dc__names_find(&names, "Ork"), id);
    names = assign(&scope, names, NULL, NULL);
    ck_assert_uint_eq(dc__names_find(&names, "Orc"), 0);
    ck_assert_str_eq(dc__names_text(&names, id), "Orc");
    names = assign(&scope, names, "Orc", NULL);
    ck_assert_uint_eq(dc__names_find(&names, "Orc"), id);
    dc__scope_close(&scope);
}
END_TEST

START_TEST(a_current_name_wins_over_an_earlier_one) {
    dc__scope scope;
    dc__scope_open(&scope, &LIBC);
    const dc__names before = assign(&scope, (dc__names){0}, NULL, NULL);
    const dc__names after = assign(&scope, before, "Orc", "Elf");
    ck_assert_uint_eq(dc__names_find(&after, "Elf"), dc__names_find(&before, "Elf"));
    ck_assert_uint_ne(dc__names_find(&after, "Orc"), dc__names_find(&after, "Elf"));
    ck_assert_uint_eq(scope.diagnostics.errors, 0);
    dc__scope_close(&scope);
}
END_TEST

START_TEST(suggestions_forgive_case_and_swaps_but_not_everything) {
    const char *const names[] = {"Health", "Unit", "Position"};
    ck_assert_str_eq(dc_name_suggest("HEALTH", names, 3), "Health");
    ck_assert_str_eq(dc_name_suggest("Unti", names, 3), "Unit");
    ck_assert_ptr_null(dc_name_suggest("Nope", names, 3));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, an_id_follows_a_rename_and_outlives_its_thing);
    tcase_add_test(tests, a_current_name_wins_over_an_earlier_one);
    tcase_add_test(tests, suggestions_forgive_case_and_swaps_but_not_everything);
}
