#include "schema/fixture.h"
#include "schema/value.h"

static const struct {
    dc_kind kind;
    const char *fits;
    const char *does_not;
} EDGES[] = {
    {DC_KIND_INT8, "-128", "-129"},
    {DC_KIND_INT16, "32767", "32768"},
    {DC_KIND_INT32, "2", "2.5"},
    {DC_KIND_INT64, "-9223372036854775808", "9223372036854775808"},
    {DC_KIND_UINT8, "0", "-1"},
    {DC_KIND_UINT32, "4294967295", "4294967296"},
    {DC_KIND_UINT64, "18446744073709551615", "18446744073709551616"},
    {DC_KIND_FLOAT, "3.4028234663852886e38", "3.4028236e38"},
    {DC_KIND_DOUBLE, "-1e308", "1e999"},
};

START_TEST(a_number_that_fits_comes_back_the_same) {
    fixture *test = fixture_new();
    const dc_kind kind = EDGES[_i].kind;
    const dc_json *number = fixture_json(test, EDGES[_i].fits);
    ck_assert(dc__number_fits(kind, number));
    ck_assert(!dc__number_fits(kind, fixture_json(test, EDGES[_i].does_not)));
    void *stored = dc__arena_alloc(&test->scope.arena, sizeof(double));
    dc__number_store(kind, number, stored);
    const dc_json loaded = dc__number_load(kind, stored);
    ck_assert(dc_json_equal(&loaded, number));
    fixture_free(test);
}
END_TEST

typedef struct chest {
    const dc__block *name;
    const dc__block *slots;
    const dc__block *extra;
    uint32_t mood;
} chest;

static const char CHEST[] =
    "{'type': 'object', 'properties': {'name': {'type': 'string'}, 'slots': {'type': 'object', "
    "'additionalProperties': {'type': 'array', 'items': {'type': 'string'}}}, 'extra': {}, "
    "'mood': {'enum': ['calm', 'wild'], 'x-transient': true}}}";

/* A borrowed map of lists of strings, beside a string that is counted. */
static chest borrowed_chest(fixture *test, dc__arena *arena) {
    dc__block *list = dc__block_new(arena, 2, sizeof(dc__block *));
    dc__block_put(list->data, dc__block_new_text(arena, "gold", 4));
    dc__block *map = dc__block_new(arena, 1, dc__block_map_stride(sizeof(dc__block *)));
    dc__block_put(map->data, dc__block_new_text(arena, "left", 4));
    dc__block_put(map->data + DC__MAP_VALUE_OFFSET, list);
    const dc__block *name = dc__block_own_text(&test->allocator, "box", 3);
    dc__block_defer(arena, name);
    return (chest){name, map, dc__value_json_block(arena, fixture_json(test, "{'b': 1, 'a': 2.0}")),
                   7};
}

static const char *written(fixture *test, const dc_type *type, const chest *value, bool saving) {
    dc__writer *writer = dc__writer_new(&test->scope.arena);
    dc__value_write(writer, type, value, &(dc__value_style){.skip_transient = saving});
    return dc__writer_take(writer, &test->scope.arena);
}

#define SAVED "{\"name\":\"box\",\"slots\":{\"left\":[\"gold\",\"\"]},\"extra\":{\"a\":2,\"b\":1}"

START_TEST(owning_a_value_packs_each_borrowed_block_into_one_allocation) {
    fixture *test = fixture_new();
    const dc_type *type = fixture_field(test, CHEST);
    dc__arena arena = {.scope = &test->scope};
    const chest borrowed = borrowed_chest(test, &arena);
    chest owned = borrowed;
    const long calls = test->memory.calls;
    ck_assert(dc__value_own(&test->allocator, type, &owned));
    ck_assert_int_eq(test->memory.calls - calls, 2);
    ck_assert_ptr_eq(owned.name, borrowed.name);
    ck_assert(dc__value_equal(type, &owned, &borrowed));
    dc__arena_free(&arena, &test->allocator);
    ck_assert_str_eq(written(test, type, &owned, true), SAVED "}");
    ck_assert_str_eq(written(test, type, &owned, false), SAVED ",\"mood\":\"calm\"}");
    dc__value_release(&test->allocator, type, &owned);
    fixture_free(test);
}
END_TEST

START_TEST(a_value_that_could_not_be_owned_holds_nothing) {
    fixture *test = fixture_new();
    const dc_type *type = fixture_field(test, CHEST);
    chest value = borrowed_chest(test, &test->scope.arena);
    counting_allocator_fail(&test->memory, _i);
    ck_assert(!dc__value_own(&test->allocator, type, &value));
    ck_assert(dc__value_equal(type, &value, &(chest){.mood = value.mood}));
    fixture_free(test);
}
END_TEST

START_TEST(an_unshared_value_can_be_edited_alone) {
    fixture *test = fixture_new();
    const dc_type *type = fixture_field(test, CHEST);
    chest kept = borrowed_chest(test, &test->scope.arena);
    dc__value_keep(&test->scope.arena, type, &kept);
    chest copy = kept;
    dc__value_unshare(&test->scope.arena, type, &copy);
    ck_assert(dc__value_equal(type, &copy, &kept));
    const dc__block *list = dc__block_at(dc__block_map_find(copy.slots, "left"));
    ((dc__block *)dc__block_at(list->data))->data[0] = 'b';
    ck_assert(!dc__value_equal(type, &copy, &kept));
    ck_assert_str_eq(written(test, type, &kept, true), SAVED "}");
    fixture_free(test);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_number_that_fits_comes_back_the_same, 0, DC__COUNT_OF(EDGES));
    tcase_add_test(tests, owning_a_value_packs_each_borrowed_block_into_one_allocation);
    tcase_add_loop_test(tests, a_value_that_could_not_be_owned_holds_nothing, 1, 3);
    tcase_add_test(tests, an_unshared_value_can_be_edited_alone);
}
