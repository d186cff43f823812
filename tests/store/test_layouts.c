#include "fixture.h"

enum {
    COUNT = 1500
};

static dc__layout next[COMPONENT_END];

/* SMALL grows, LABEL gains data, TEXT is deleted, and TRIPLE stays. */
static dc__layouts next_layouts(void) {
    memcpy(next, LAYOUTS, sizeof next);
    next[SMALL] = LAYOUTS[LARGE];
    next[LABEL] = LAYOUTS[TEXT];
    next[TEXT] = (dc__layout){0};
    return (dc__layouts){next, COMPONENT_END};
}

static void populate(dc_entity *entities) {
    for (int32_t i = 0; i < COUNT; i++) {
        entities[i] = create_with(SMALL, i);
        assert_ok(set_number(entities[i], TRIPLE, -i));
        assert_ok(dc__edit_add(store, entities[i], LABEL));
        set_text(entities[i], "old");
    }
}

static void *staged(dc_entity entity, uint32_t component) {
    const dc__row row = dc__store_row(store, entity);
    return dc__store_staged_cell(store, row, dc__store_column(store, row.archetype, component));
}

START_TEST(a_commit_switches_just_the_columns_whose_type_changed) {
    dc_entity entities[COUNT];
    populate(entities);
    const uint64_t mark = dc__query_mark(store);
    assert_ok(dc__store_stage_layouts(store, next_layouts()));
    for (int32_t i = 0; i < COUNT; i++) {
        *(int32_t *)staged(entities[i], SMALL) += 2 * number_of(entities[i], SMALL);
    }
    ck_assert_ptr_null(staged(entities[0], TEXT));
    dc__block_put(staged(entities[0], LABEL), dc__block_own_text(&allocator, "new", 3));
    dc__store_commit_layouts(store);
    ck_assert_uint_eq(count_since(QUERY({{SMALL}, DC_TERM_CHANGED}), mark), COUNT);
    ck_assert_uint_eq(count_since(QUERY({{TRIPLE}, DC_TERM_CHANGED}), mark), 0);
    ck_assert_ptr_null(cell_of(entities[0], TEXT));
    for (int32_t i = 0; i < COUNT; i++) {
        assert_ok(dc__edit_add(store, entities[i], NEEDY));
        ck_assert_int_eq(number_of(entities[i], SMALL), 2 * i);
        ck_assert_int_eq(number_of(entities[i], TRIPLE), -i);
    }
}
END_TEST

START_TEST(staging_that_fails_or_is_discarded_leaves_no_trace) {
    dc_entity entities[COUNT];
    populate(entities);
    const long blocks = memory.blocks;
    for (long nth = 1;; nth++) {
        counting_allocator_fail(&memory, nth);
        const dc_status status = dc__store_stage_layouts(store, next_layouts());
        if (!counting_allocator_failed(&memory)) {
            break;
        }
        assert_status(status, DC_OUT_OF_MEMORY);
        ck_assert_int_eq(memory.blocks, blocks);
    }
    dc__block_put(staged(entities[7], LABEL), dc__block_own_text(&allocator, "new", 3));
    dc__store_discard_layouts(store);
    ck_assert_int_eq(memory.blocks, blocks);
    ck_assert_int_eq(number_of(entities[7], SMALL), 7);
}
END_TEST

START_TEST(a_dropped_archetype_is_forgotten) {
    const dc_entity entity = create_with(SMALL, 1);
    const dc_query query = QUERY({{SMALL}});
    const uint32_t count = dc__store_archetype_count(store);
    uint32_t archetype = 0;
    assert_ok(dc__store_archetype(store, (dc__id_list){(uint32_t[]){SMALL, 99}, 2}, &archetype));
    assert_ok(dc__store_reserve_rows(store, archetype, 10));
    ck_assert_uint_eq(count_since(query, 0), 1);
    dc__store_drop_archetypes(store, count);
    ck_assert_uint_eq(dc__store_row(store, create_with(LARGE, 1)).archetype, archetype);
    ck_assert_uint_eq(count_since(query, 0), 1);
    dc_entity found = {0};
    assert_ok(dc__store_singleton(store, SMALL, &found));
    assert_same(found, entity);
}
END_TEST

void add_tests(TCase *tests) {
    add_store_fixture(tests);
    tcase_add_test(tests, a_commit_switches_just_the_columns_whose_type_changed);
    tcase_add_test(tests, staging_that_fails_or_is_discarded_leaves_no_trace);
    tcase_add_test(tests, a_dropped_archetype_is_forgotten);
}
