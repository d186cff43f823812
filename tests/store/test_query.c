#include "fixture.h"

static dc_entity fill(uint32_t count) {
    dc_entity last = {0};
    for (uint32_t i = 0; i < count; i++) {
        last = create_with(SMALL, (int32_t)i);
        assert_ok(dc__edit_add(store, last, TRIPLE));
    }
    return last;
}

START_TEST(the_same_terms_give_the_same_query) {
    const dc_query query = QUERY({{SMALL}}, {{LABEL}, DC_TERM_NONE}, {{TRIPLE}});
    ck_assert_uint_eq(QUERY({{TRIPLE}}, {{SMALL}}, {{LABEL}, DC_TERM_NONE}, {{SMALL}}).id,
                      query.id);
    ck_assert_uint_ne(QUERY({{SMALL}}, {{LABEL}}, {{TRIPLE}}).id, query.id);
}
END_TEST

START_TEST(a_query_learns_of_new_archetypes_even_without_memory) {
    const dc_query query = QUERY({{SMALL}});
    ck_assert_uint_eq(count_since(query, 0), 0);
    fill(3);
    counting_allocator_fail(&memory, 1);
    ck_assert_uint_eq(count_since(query, 0), 3);
    ck_assert(counting_allocator_failed(&memory));
    create_with(NEEDY, 0);
    ck_assert_uint_eq(count_since(query, 0), 4);
}
END_TEST

static void read_both(dc_view *view, void *user) {
    (void)user;
    ck_assert_ptr_eq(dc_view_read(view, (dc_component){SMALL}), cell_of(view->entities[0], SMALL));
    ck_assert_ptr_null(dc_view_read(view, (dc_component){LARGE}));
    ck_assert_ptr_null(dc_view_write(view, (dc_component){LARGE}));
}

static void write_first(dc_view *view, void *user) {
    (void)user;
    ck_assert_ptr_nonnull(dc_view_write(view, (dc_component){SMALL}));
    dc_view_stop(view);
}

START_TEST(only_a_writable_view_bumps_and_only_its_chunk_and_column) {
    fill(DC__CHUNK_ROWS + 5);
    const dc_query all = QUERY({{SMALL}}, {{LARGE}, DC_TERM_OPTIONAL});
    const dc_query small = QUERY({{SMALL}, DC_TERM_CHANGED});
    const dc_query triple = QUERY({{TRIPLE}, DC_TERM_CHANGED});
    const uint64_t mark = dc__query_mark(store);
    dc__query_each(store, all, 0, read_both, NULL);
    ck_assert_uint_eq(count_since(small, mark), 0);
    dc__query_each(store, all, 0, write_first, NULL);
    ck_assert_uint_eq(count_since(small, mark), DC__CHUNK_ROWS);
    ck_assert_uint_eq(count_since(triple, mark), 0);
    ck_assert_uint_eq(count_since(small, dc__query_mark(store)), 0);
    ck_assert_uint_eq(count_since(triple, 0), DC__CHUNK_ROWS + 5);
}
END_TEST

START_TEST(a_write_is_not_missed_when_its_row_fills_a_gap) {
    const dc_entity first = fill(1);
    const dc_entity last = fill(2 * DC__CHUNK_ROWS);
    const dc_query small = QUERY({{SMALL}, DC_TERM_CHANGED});
    const uint64_t mark = dc__query_mark(store);
    assert_ok(set_number(last, SMALL, 1));
    ck_assert_uint_eq(count_since(small, mark), 1);
    assert_ok(dc__edit_destroy(store, first));
    dc__chunk_list list = {0};
    assert_ok(dc__query_chunks(store, small, mark, &list));
    ck_assert_uint_eq(list.count, 1);
    ck_assert_uint_eq(list.items[0].first.index, dc__store_row(store, last).index);
    dc__free(&allocator, list.items);
}
END_TEST

static void try_to_change(dc_view *view, void *user) {
    const dc_entity entity = view->entities[0];
    dc_query fresh;
    ck_assert_uint_eq(count_since(*(dc_query *)user, 0), 2);
    assert_status(dc__edit_destroy(store, entity), DC_WORLD_BUSY);
    assert_status(dc__edit_add(store, entity, LABEL), DC_WORLD_BUSY);
    assert_status(dc__edit_remove(store, entity, SMALL), DC_WORLD_BUSY);
    assert_status(dc__edit_enable(store, entity, SMALL, false), DC_WORLD_BUSY);
    assert_status(dc__edit_reparent(store, entity, view->entities[1]), DC_WORLD_BUSY);
    assert_status(set_number(entity, LARGE, 1), DC_WORLD_BUSY);
    assert_status(dc__query_create(store, NULL, 0, &fresh), DC_WORLD_BUSY);
    assert_ok(set_number(entity, SMALL, 42));
    dc_view_stop(view);
}

START_TEST(iteration_refuses_structural_changes_until_it_ends) {
    const dc_entity first = fill(1);
    fill(1);
    dc_query query = QUERY({{SMALL}});
    dc__query_each(store, query, 0, try_to_change, &query);
    ck_assert_int_eq(number_of(first, SMALL), 42);
    assert_ok(dc__edit_destroy(store, first));
}
END_TEST

START_TEST(a_query_outlasts_an_exchange_and_sees_everything_changed) {
    dc__store *original = store;
    store = new_store();
    create_with(LARGE, 0);
    fill(3);
    dc__store *restored = store;
    store = original;
    fill(1);
    const dc_query small = QUERY({{SMALL}, DC_TERM_CHANGED});
    const uint64_t mark = dc__query_mark(store);
    ck_assert_uint_eq(count_since(small, mark), 0);
    dc__store_exchange(store, restored);
    dc__store_free(restored);
    ck_assert_uint_eq(count_since(small, mark), 3);
}
END_TEST

void add_tests(TCase *tests) {
    add_store_fixture(tests);
    tcase_add_test(tests, the_same_terms_give_the_same_query);
    tcase_add_test(tests, a_query_learns_of_new_archetypes_even_without_memory);
    tcase_add_test(tests, only_a_writable_view_bumps_and_only_its_chunk_and_column);
    tcase_add_test(tests, a_write_is_not_missed_when_its_row_fills_a_gap);
    tcase_add_test(tests, iteration_refuses_structural_changes_until_it_ends);
    tcase_add_test(tests, a_query_outlasts_an_exchange_and_sees_everything_changed);
}
