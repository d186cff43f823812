#include "fixture.h"
#include "store/path.h"

enum {
    MANY = 300000
};

static dc_entity child_of(dc_entity parent, const char *key, uint32_t copy) {
    const dc_entity child = create();
    give_name(child, key, copy);
    assert_ok(dc__edit_reparent(store, child, parent));
    return child;
}

START_TEST(a_path_needs_names_up_to_the_root) {
    const dc_entity root = create();
    dc__tree_set_root(store, root);
    const dc_entity wall = child_of(root, "Wall", DC__NONE);
    const dc_entity brick = child_of(wall, "Brick", 3);
    char text[32];
    dc__tree_format_path(store, root, text);
    ck_assert_str_eq(text, "/");
    dc__tree_format_path(store, brick, text);
    ck_assert_str_eq(text, "/Wall/Brick[3]");
    assert_status(dc__edit_reparent(store, root, create()), DC_INVALID_VALUE);
    assert_ok(dc__edit_reparent(store, wall, (dc_entity){0}));
    ck_assert_uint_eq(dc__tree_format_path(store, brick, NULL), 0);
    assert_ok(dc__edit_destroy(store, root));
    ck_assert_uint_eq(dc__tree_root(store).bits, 0);
}
END_TEST

START_TEST(defined_children_go_in_their_place_until_they_are_moved) {
    const dc_entity parent = create();
    const dc_entity last = child_of(parent, "Last", DC__NONE);
    const dc_entity first = create();
    const dc_entity middle = create();
    assert_ok(dc__store_reserve_entities(store, 0, true));
    dc__tree_insert(store, parent, first, (dc_entity){0});
    dc__tree_insert(store, parent, middle, first);
    assert_same(dc__tree_next_sibling(store, middle), last);
    assert_ok(dc__edit_reparent(store, first, parent));
    assert_same(dc__tree_first_child(store, parent), middle);
    assert_same(dc__tree_next_sibling(store, last), first);
    ck_assert(dc__tree_is_defined(store, middle));
    ck_assert(!dc__tree_is_defined(store, first));
}
END_TEST

/* Each run makes a different allocation fail, among them those of the name index. */
START_TEST(sibling_names_stay_unique_among_many) {
    enum {
        COUNT = 200
    };
    const dc_entity parent = create();
    dc_entity children[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        children[i] = child_of((dc_entity){0}, "Brick", i);
    }
    counting_allocator_fail(&memory, _i);
    for (uint32_t i = 0; i < COUNT; i++) {
        assert_ok(dc__edit_reparent(store, children[i], parent));
    }
    ck_assert(counting_allocator_failed(&memory));
    for (uint32_t i = 0; i < COUNT; i += 2) {
        assert_ok(dc__edit_destroy(store, children[i]));
    }
    for (uint32_t i = 0; i < COUNT; i++) {
        ck_assert_uint_eq(dc__tree_find_child(store, parent, "Brick", 5, i).bits,
                          i % 2 ? children[i].bits : 0);
    }
    const dc_entity twin = child_of((dc_entity){0}, "Brick", 1);
    assert_status(dc__edit_reparent(store, twin, parent), DC_DUPLICATE_NAME);
    give_name(children[1], "Stone", DC__NONE);
    assert_ok(dc__edit_reparent(store, twin, parent));
    assert_same(dc__tree_find_child(store, parent, "Stone", 5, DC__NONE), children[1]);
}
END_TEST

/* Recursion would overflow the stack here, and a quadratic walk would not end. */
START_TEST(a_long_chain_is_built_from_either_end_and_destroyed) {
    dc_entity top = create();
    dc_entity bottom = top;
    for (uint32_t i = 0; i < MANY; i++) {
        const dc_entity link = create();
        if (_i == 0 && dc__edit_reparent(store, link, bottom) == DC_OK) {
            bottom = link;
        } else if (_i == 1 && dc__edit_reparent(store, top, link) == DC_OK) {
            top = link;
        }
    }
    assert_status(dc__edit_reparent(store, top, bottom), DC_CYCLE);
    assert_ok(dc__edit_destroy(store, top));
    ck_assert_uint_eq(dc__store_entity_count(store), 0);
}
END_TEST

void add_tests(TCase *tests) {
    add_store_fixture(tests);
    tcase_add_loop_test(tests, sibling_names_stay_unique_among_many, 1, 4);
    tcase_add_loop_test(tests, a_long_chain_is_built_from_either_end_and_destroyed, 0, 2);
    tcase_add_test(tests, a_path_needs_names_up_to_the_root);
    tcase_add_test(tests, defined_children_go_in_their_place_until_they_are_moved);
}
