/* dc_entity_put within a list or a map that is the entity's alone. */
#include "support/project.h"

#include <stdio.h>
#include <string.h>

static test_project *project;
static dc_world *world;
static dc_component bag;

static void set_up(void) {
    project = project_new();
    project_write(project, "manifest.json", "{'format': 2}");
    project_write(
        project, "schemas/Bag.json",
        "{'properties': {'list': {'type': 'array', 'items': {'$ref': '#/$defs/row'}},"
        " 'map': {'type': 'object', 'additionalProperties': {'$ref': '#/$defs/row'}}},"
        " '$defs': {'row': {'type': ['object', 'null'], 'properties': {"
        "  'name': {'type': 'string', 'default': 'none'},"
        "  'words': {'type': 'array', 'items': {'type': 'string'}},"
        "  'bytes': {'type': 'array', 'items': {'type': 'integer', 'format': 'uint8'}}}}}}");
    project_write(project, "prefabs/Sack.json",
                  "{'components': {'Bag': {'list': [{'words': ['a']}], 'map': {'0': {}}}}}");
    assert_ok(project_reload(project));
    world = project->world;
    bag = component_named(world, "Bag");
}

static void tear_down(void) {
    project_free(project);
}

static void assert_same(dc_entity a, dc_entity b) {
    dc_text texts[2] = {0};
    assert_ok(dc_entity_describe(world, a, &texts[0]));
    assert_ok(dc_entity_describe(world, b, &texts[1]));
    ck_assert_str_eq(strstr(texts[0].data, "\"Bag\""), strstr(texts[1].data, "\"Bag\""));
    dc_text_free(&texts[0]);
    dc_text_free(&texts[1]);
}

static void share(dc_entity from, dc_entity to) {
    assert_ok(dc_entity_set(world, to, bag, dc_entity_read(world, from, bag), 2 * sizeof(dc_list)));
}

static uint32_t draw(uint32_t *state, uint32_t below) {
    *state = *state * 1664525U + 1013904223U;
    return (*state >> 8U) % below;
}

/* `copied` always shares its blocks with `witness`, so it is never edited in place. */
START_TEST(it_agrees_with_editing_a_copy) {
    static const char *const INDICES[] = {"0", "1", "2", "3", "4", "5"};
    static const char *const FIELDS[] = {"name", "words", "words", "bytes", "bytes"};
    const dc_entity alone = spawn_named(world, "Sack");
    const dc_entity copied = spawn_named(world, "Sack");
    const dc_entity witness = spawn_named(world, "Sack");
    uint32_t state = (uint32_t)_i;
    for (uint32_t round = 0; round < 1000; round++) {
        const char *keys[4] = {draw(&state, 2) ? "list" : "map"};
        keys[1] = INDICES[draw(&state, 4)];
        keys[2] = FIELDS[draw(&state, 5)];
        keys[3] = INDICES[draw(&state, 6)];
        const size_t depth = draw(&state, 30) == 0 ? 2 : keys[2][0] == 'n' ? 3 : 4;
        char text[40];
        (void)snprintf(text, sizeof text, "%0*u", (int)draw(&state, 30), round);
        const uint8_t byte = (uint8_t)round;
        dc_value value =
            keys[2][0] == 'b' ? (dc_value){&byte, .count = 1} : (dc_value){.text = text};
        value = depth == 2 ? (dc_value){0} : value;
        const dc_value *given = draw(&state, 4) ? &value : NULL;
        share(copied, witness);
        counting_allocator_fail(&project->memory, 1 + draw(&state, 8));
        const dc_status status = dc_entity_put(world, alone, bag, keys, depth, given);
        if (counting_allocator_failed(&project->memory)) {
            ck_assert_int_ne(status, DC_OK);
        } else {
            assert_status(dc_entity_put(world, copied, bag, keys, depth, given), status);
        }
        assert_same(alone, copied);
    }
    assert_entity(world, spawn_named(world, "Sack"), "components.Bag.list",
                  "[{'name': 'none', 'words': ['a'], 'bytes': []}]");
}
END_TEST

START_TEST(a_copy_is_left_as_it_was) {
    const dc_entity first = spawn_named(world, "Sack");
    const dc_entity second = spawn_named(world, "Sack");
    const char *keys[] = {"map", "0", "name"};
    assert_ok(dc_entity_put(world, first, bag, keys, 3, &(dc_value){.text = "shared"}));
    share(first, second);
    assert_ok(dc_entity_put(world, first, bag, keys, 3, &(dc_value){.text = "mine"}));
    assert_entity(world, second, "components.Bag.map.0.name", "'shared'");
}
END_TEST

START_TEST(lists_that_grow_side_by_side_seldom_move) {
    enum {
        ROWS = 10,
        WORDS = 2000
    };
    const dc_entity sack = spawn_named(world, "Sack");
    const dc_list *list = dc_entity_read(world, sack, bag);
    uint32_t moves = 0;
    for (uint32_t i = 0; i < ROWS * WORDS; i++) {
        char row[16];
        char word[16];
        (void)snprintf(row, sizeof row, "%u", i % ROWS);
        (void)snprintf(word, sizeof word, "%u", i / ROWS);
        const char *keys[] = {"list", row, "words", word};
        const void *before = dc_list_items(*list);
        const dc_status status =
            dc_entity_put(world, sack, bag, keys, 4, &(dc_value){.text = word});
        moves += status != DC_OK || dc_list_items(*list) != before;
    }
    ck_assert_uint_lt(moves, 50);
    assert_entity(world, sack, "components.Bag.list.9.words.1999", "'1999'");
}
END_TEST

static void count_event(dc_world *from, const dc_event *event, void *heard) {
    (void)from;
    (void)event;
    ++*(uint32_t *)heard;
}

START_TEST(observers_hear_each_write_that_succeeds) {
    const dc_entity sack = spawn_named(world, "Sack");
    uint32_t heard = 0;
    const dc_observer_desc desc = {sizeof desc, DC_EVENT_SET, .notify = count_event,
                                   .user = &heard};
    assert_ok(dc_observer_add(world, &desc, NULL));
    const char *keys[] = {"list", "0", "name"};
    assert_ok(dc_entity_put(world, sack, bag, keys, 3, &(dc_value){.text = "one"}));
    assert_ok(dc_entity_put(world, sack, bag, keys, 3, &(dc_value){.text = "two"}));
    assert_status(dc_entity_put(world, sack, bag, keys, 3, &(dc_value){.text = "\xff"}),
                  DC_INVALID_ENCODING);
    ck_assert_uint_eq(heard, 2);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, it_agrees_with_editing_a_copy, 0, 4);
    tcase_add_test(tests, a_copy_is_left_as_it_was);
    tcase_add_test(tests, lists_that_grow_side_by_side_seldom_move);
    tcase_add_test(tests, observers_hear_each_write_that_succeeds);
}
