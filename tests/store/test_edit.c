#include "fixture.h"

#include <stdio.h>

START_TEST(a_stale_or_forged_handle_names_nothing) {
    const dc_entity old = create();
    assert_ok(dc__edit_destroy(store, old));
    dc_entity next;
    dc__store_peek_ids(store, 1, &next);
    const dc_entity bad[] = {{0}, old, next, dc__entity_make(77, 1), {UINT64_MAX}};
    for (size_t i = 0; i < DC__COUNT_OF(bad); i++) {
        assert_status(dc__edit_add(store, bad[i], SMALL), DC_UNKNOWN_ENTITY);
        assert_status(set_number(bad[i], SMALL, 1), DC_UNKNOWN_ENTITY);
        assert_status(dc__edit_destroy(store, bad[i]), DC_UNKNOWN_ENTITY);
    }
    const dc_entity reused = create();
    assert_same(reused, next);
    ck_assert(!dc__store_is_alive(store, old));
    assert_status(dc__edit_add(store, reused, 0), DC_UNKNOWN_COMPONENT);
    assert_status(dc__edit_remove(store, reused, UINT32_MAX), DC_UNKNOWN_COMPONENT);
    assert_status(dc__edit_enable(store, reused, SMALL, false), DC_UNKNOWN_COMPONENT);
}
END_TEST

START_TEST(restored_ids_come_in_order_and_the_last_generation_retires) {
    const dc_entity free_ids[] = {dc__entity_make(2, UINT32_MAX), dc__entity_make(0, 5)};
    const dc_entity twice[] = {dc__entity_make(1, 1), dc__entity_make(1, 2)};
    assert_status(dc__store_restore_ids(store, 3, NULL, 0, twice, 2), DC_INVALID_SAVE);
    assert_status(dc__store_restore_ids(store, 2, NULL, 0, free_ids, 2), DC_INVALID_SAVE);
    assert_status(dc__store_restore_ids(store, INT32_MAX, NULL, 0, free_ids, 2), DC_INVALID_SAVE);
    assert_ok(dc__store_restore_ids(store, 3, NULL, 0, free_ids, 2));
    const dc_entity last = create();
    assert_same(last, free_ids[0]);
    assert_ok(dc__edit_destroy(store, last));
    assert_same(create(), free_ids[1]);
    assert_same(create(), dc__entity_make(3, 1));
    ck_assert(!dc__store_is_alive(store, dc__entity_make(2, 0)));
}
END_TEST

START_TEST(adding_brings_what_is_required_and_keeps_what_is_there) {
    const dc_entity bare = create();
    const dc_entity other = create_with(SMALL, 7);
    assert_ok(dc__edit_add(store, bare, NEEDY));
    assert_ok(dc__edit_add(store, other, NEEDY));
    assert_ok(dc__edit_add(store, other, SMALL));
    ck_assert(has(bare, LABEL));
    ck_assert_int_eq(number_of(bare, NEEDY), 100 * NEEDY);
    ck_assert_int_eq(number_of(bare, SMALL), 100 * SMALL);
    ck_assert_int_eq(number_of(other, SMALL), 7);
}
END_TEST

START_TEST(a_value_may_come_from_a_row_that_moves) {
    const dc_entity source = create_with(LARGE, 9);
    for (int i = 0; i < 70; i++) {
        const dc_entity entity = create();
        assert_ok(dc__edit_set(store, entity, LARGE, cell_of(source, LARGE)));
        ck_assert_int_eq(number_of(entity, LARGE), 9);
    }
}
END_TEST

START_TEST(bulk_rows_span_blocks_and_share_their_text) {
    enum {
        COUNT = 70000
    };
    const dc__block *text = dc__block_own_text(&allocator, "shared", 6);
    const int32_t large[LARGE_SIZE / 4] = {5};
    const void *images[] = {large, NULL, (const void *)&text};
    uint32_t archetype = 0;
    assert_ok(
        dc__store_archetype(store, (dc__id_list){(uint32_t[]){LARGE, LABEL, TEXT}, 3}, &archetype));
    for (uint32_t done = 0; done < COUNT; done += COUNT / 10) {
        assert_ok(dc__store_reserve_rows(store, archetype, COUNT / 10));
        assert_ok(dc__store_reserve_entities(store, COUNT / 10, false));
        dc__store_place_many(store, COUNT / 10, archetype, images, (dc__tag){1, done}, NULL);
    }
    ck_assert_uint_eq(atomic_load(&text->references), COUNT + 1);
    dc__block_release(&allocator, text);
    set_text(dc__entity_make(0, 1), "own");
    uint32_t good = 0;
    for (uint32_t i = 0; i < COUNT; i++) {
        const dc_entity entity = dc__entity_make(i, 1);
        const bool aligned = i % DC__CHUNK_ROWS != 0 || (uintptr_t)cell_of(entity, LARGE) % 64 == 0;
        good += aligned && number_of(entity, LARGE) == 5 &&
                dc__block_at(cell_of(entity, TEXT)) == text &&
                dc__store_tag_at(store, dc__store_row(store, entity))->detail == i;
    }
    ck_assert_uint_eq(good, COUNT - 1);
}
END_TEST

START_TEST(a_singleton_is_held_by_exactly_one) {
    dc_entity found = {0};
    assert_status(dc__store_singleton(store, SMALL, &found), DC_UNKNOWN_ENTITY);
    const dc_entity first = create_with(SMALL, 1);
    const dc_entity second = create_with(NEEDY, 1);
    assert_status(dc__store_singleton(store, SMALL, &found), DC_INVALID_VALUE);
    assert_ok(dc__edit_destroy(store, second));
    assert_ok(dc__store_singleton(store, SMALL, &found));
    assert_same(found, first);
}
END_TEST

enum {
    EDIT_KINDS = 4
};

static dc_status apply_edit(int kind, dc_entity entity, dc_entity other) {
    switch (kind) {
    case 0:
        return dc__edit_add(store, entity, NEEDY);
    case 1:
        return set_number(entity, LARGE, 3);
    case 2:
        return dc__edit_remove(store, entity, TRIPLE);
    default:
        return dc__edit_reparent(store, entity, other);
    }
}

START_TEST(an_edit_that_runs_out_of_memory_changes_nothing) {
    long nth = 1;
    for (;; nth++) {
        dc__store_free(store);
        store = new_store();
        const dc_entity other = create();
        const dc_entity entity = create_with(TRIPLE, 8);
        set_text(entity, "kept");
        const dc__row row = dc__store_row(store, entity);
        counting_allocator_fail(&memory, nth);
        const dc_status status = apply_edit(_i, entity, other);
        if (!counting_allocator_failed(&memory)) {
            assert_ok(status);
            break;
        }
        assert_status(status, DC_OUT_OF_MEMORY);
        ck_assert_uint_eq(dc__store_row(store, entity).archetype, row.archetype);
        ck_assert_int_eq(number_of(entity, TRIPLE), 8);
        ck_assert_uint_eq(dc__tree_parent(store, entity).bits, 0);
        assert_ok(apply_edit(_i, entity, other));
        ck_assert_str_eq(dc__block_text(dc__block_at(cell_of(entity, TEXT))), "kept");
    }
    ck_assert_int_gt(nth, 1);
}
END_TEST

typedef struct event_log {
    char text[256];
    dc_observer self; /* removed at the first event, unless it is null */
} event_log;

static void log_event(dc_world *world, const dc_event *event, void *user) {
    (void)world;
    event_log *log = user;
    const size_t length = strlen(log->text);
    (void)snprintf(log->text + length, sizeof log->text - length, "%c%u=%d ",
                   "?+-?~???x"[event->kind], event -> component.id,
                   event->value ? *(const int32_t *)event->value : 0);
    assert_status(dc__edit_destroy(store, event->entity), DC_WORLD_BUSY);
    if (log->self.id) {
        assert_ok(dc__observer_remove(store, log->self));
    }
}

static dc_observer observe(event_log *log, uint32_t events, uint32_t component) {
    const dc_observer_desc desc = {sizeof desc, events, {component}, log_event, log};
    dc_observer observer = {0};
    assert_ok(dc__observer_add(store, NULL, &desc, false, &observer));
    return observer;
}

START_TEST(observers_hear_each_change_once_with_its_value) {
    event_log all = {0};
    event_log small = {0};
    event_log once = {0};
    once.self = observe(&once, 0, 0);
    observe(&all, 0, 0);
    observe(&small, DC_EVENT_REMOVED | DC_EVENT_DESTROYED, SMALL);
    const dc_entity parent = create_with(NEEDY, 4);
    assert_ok(dc__edit_reparent(store, create(), parent));
    assert_ok(set_number(parent, SMALL, 6));
    assert_ok(dc__edit_remove(store, parent, NEEDY));
    dc__notify_changed(store, parent, SMALL, NULL);
    assert_ok(dc__edit_destroy(store, parent));
    ck_assert_str_eq(all.text, "+1=100 +4=4 +5=0 -4=4 ~1=6 -1=6 -5=0 x0=0 x0=0 ");
    ck_assert_str_eq(small.text, "-1=6 x0=0 ");
    ck_assert_str_eq(once.text, "+1=100 ");
    assert_status(dc__observer_remove(store, once.self), DC_INVALID_ARGUMENT);
}
END_TEST

void add_tests(TCase *tests) {
    add_store_fixture(tests);
    tcase_add_loop_test(tests, an_edit_that_runs_out_of_memory_changes_nothing, 0, EDIT_KINDS);
    tcase_add_test(tests, a_stale_or_forged_handle_names_nothing);
    tcase_add_test(tests, restored_ids_come_in_order_and_the_last_generation_retires);
    tcase_add_test(tests, adding_brings_what_is_required_and_keeps_what_is_there);
    tcase_add_test(tests, a_value_may_come_from_a_row_that_moves);
    tcase_add_test(tests, bulk_rows_span_blocks_and_share_their_text);
    tcase_add_test(tests, a_singleton_is_held_by_exactly_one);
    tcase_add_test(tests, observers_hear_each_change_once_with_its_value);
}
