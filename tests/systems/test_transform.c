#include "schedule/fixture.h"

#define FRAMED "'components': {'Position': {'x': 1}, 'WorldTransform': {}}"

/* A car that is turned a quarter about z and stretched, with a wheel two levels down. */
#define CAR                                                                                        \
    "'Car': {'components': {'Position': {'x': 10}, 'Scale': {'x': 2},"                             \
    "                       'Rotation': {'z': 0.70710678, 'w': 0.70710678}},"                      \
    "        'children': {'Axle': {'children': {'Wheel': {" FRAMED "}}}}}"

static test_project *project;
static dc_world *world;

static void set_up(void) {
    project = shipped_project();
    write_systems(project, "'transform'");
}

static void tear_down(void) {
    project_free(project);
}

static void run(const char *children) {
    write_scene(project, children);
    world = reload_well(project);
    step(world, 1);
}

static const float *matrix_of(dc_entity entity) {
    const void *matrix = NULL;
    assert_ok(dc_entity_get(world, entity, component_named(world, "WorldTransform"), &matrix));
    return matrix;
}

static void assert_near(const float *actual, const float *expected, size_t count) {
    for (size_t i = 0; i < count; i++) {
        ck_assert_float_eq_tol(actual[i], expected[i], 1e-4F);
    }
}

static void assert_place(dc_entity entity, float x, float y, float z) {
    assert_near(matrix_of(entity) + 12, (const float[]){x, y, z}, 3);
}

START_TEST(parent_frame_is_the_nearest_ancestor_with_a_position) {
    run(CAR);
    const dc_entity wheel = entity_at(world, "/Car/Axle/Wheel");
    assert_near(matrix_of(wheel), (const float[]){0, 2, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 10, 2, 0, 1},
                16);
    assert_ok(
        dc_entity_remove(world, entity_at(world, "/Car"), component_named(world, "Position")));
    step(world, 1);
    assert_place(wheel, 1, 0, 0);
}
END_TEST

START_TEST(disabled_parts_of_a_frame_still_count) {
    run(CAR);
    const dc_entity car = entity_at(world, "/Car");
    assert_ok(dc_entity_enable(world, car, component_named(world, "Position"), false));
    assert_ok(dc_entity_enable(world, car, component_named(world, "Scale"), false));
    step(world, 1);
    merge_json(world, car, "Position", "{'z': 5}");
    step(world, 1);
    assert_place(entity_at(world, "/Car/Axle/Wheel"), 10, 2, 5);
}
END_TEST

START_TEST(rotation_and_scale_need_not_exist_but_must_fit) {
    project_remove(project, "schemas/Rotation.json");
    project_remove(project, "schemas/Scale.json");
    run("'A': {" FRAMED ", 'children': {'B': {" FRAMED "}}}");
    assert_place(entity_at(world, "/A/B"), 2, 0, 0);
    project_write(project, "schemas/Rotation.json",
                  "{'properties': {'angle': {'type': 'number'}}}");
    assert_status(project_reload(project), DC_LAYOUT_MISMATCH);
}
END_TEST

static void count_rows(dc_view *view, void *user) {
    *(size_t *)user += view->count;
}

/* How many entities lie in chunks whose matrices a tick writes. */
static size_t rows_written(void) {
    dc_query query = {0};
    const dc_term term = {component_named(world, "WorldTransform"), DC_TERM_CHANGED};
    assert_ok(dc_query_create(world, &term, 1, &query));
    const uint64_t mark = dc_query_mark(world);
    step(world, 1);
    size_t count = 0;
    assert_ok(dc_query_each_since(world, query, mark, count_rows, &count));
    return count;
}

START_TEST(only_what_moved_is_written) {
    run(CAR ", 'Rock': {'count': 100, 'components': {'WorldTransform': {}, 'Enemy': {}}}");
    ck_assert_uint_eq(rows_written(), 0);
    merge_json(world, entity_at(world, "/Car"), "Position", "{'y': 1}");
    ck_assert_uint_eq(rows_written(), 1);
    ck_assert_uint_eq(rows_written(), 0);
}
END_TEST

START_TEST(matrix_set_by_hand_is_overwritten) {
    run(CAR);
    const dc_entity wheel = entity_at(world, "/Car/Axle/Wheel");
    const float zeros[16] = {0};
    assert_ok(
        dc_entity_set(world, wheel, component_named(world, "WorldTransform"), zeros, sizeof zeros));
    step(world, 1);
    assert_place(wheel, 10, 2, 0);
}
END_TEST

START_TEST(entity_catches_up_when_it_starts_to_match) {
    write_systems(project, "{'name': 'transform', 'query': {'all': ['Enemy']}}");
    run("'A': {'components': {'Position': {'x': 3}, 'WorldTransform': {}, 'Enemy': {'$enabled': "
        "false}}}");
    const dc_entity entity = entity_at(world, "/A");
    assert_place(entity, 0, 0, 0);
    assert_ok(dc_entity_enable(world, entity, component_named(world, "Enemy"), true));
    step(world, 1);
    assert_place(entity, 3, 0, 0);
}
END_TEST

START_TEST(matrices_on_demand_undo_each_other) {
    run(CAR);
    float to[16];
    float from[16];
    float point[3] = {1, 2, 3};
    assert_ok(dc_entity_to_world(world, entity_at(world, "/Car/Axle"), to));
    assert_ok(dc_entity_from_world(world, entity_at(world, "/Car/Axle"), from));
    dc_matrix_point(to, point, point);
    assert_near(point, (const float[]){8, 2, 3}, 3);
    dc_matrix_point(from, point, point);
    assert_near(point, (const float[]){1, 2, 3}, 3);
    dc_matrix_direction(to, point, point);
    assert_near(point, (const float[]){-2, 2, 3}, 3);
    merge_json(world, entity_at(world, "/Car"), "Scale", "{'y': 0}");
    assert_status(dc_entity_from_world(world, entity_at(world, "/Car"), from), DC_INVALID_VALUE);
    assert_status(dc_entity_to_world(world, (dc_entity){0}, to), DC_UNKNOWN_ENTITY);
}
END_TEST

/* Each new link goes on top, so that every child's row comes before its parent's. */
static dc_entity spawn_chain(int length) {
    project_write(project, "prefabs/Link.json", "{" FRAMED "}");
    run("");
    const dc_entity last = spawn_named(world, "Link");
    dc_entity top = last;
    for (int i = 1; i < length; i++) {
        const dc_entity link = spawn_named(world, "Link");
        assert_ok(dc_entity_reparent(world, top, link));
        top = link;
    }
    return last;
}

START_TEST(deep_chain_needs_no_recursion) {
    const dc_entity last = spawn_chain(100000);
    step(world, 1);
    assert_place(last, 100000, 0, 0);
    float matrix[16];
    assert_ok(dc_entity_to_world(world, last, matrix));
    ck_assert_mem_eq(matrix, matrix_of(last), sizeof matrix);
}
END_TEST

START_TEST(tick_without_memory_fails_and_the_next_makes_up) {
    const dc_entity last = spawn_chain(300);
    counting_allocator_fail(&project->memory, _i + 1);
    const dc_status status = dc_world_step(world);
    ck_assert(counting_allocator_failed(&project->memory));
    /* The store can do without some of its memory, and then the first tick must be right. */
    if (status != DC_OK) {
        assert_status(status, DC_OUT_OF_MEMORY);
        step(world, 1);
    }
    assert_place(last, 300, 0, 0);
}
END_TEST

static void change_at_random(dc_random *random, const dc_entity *entities, size_t count) {
    static const char *const NAMES[] = {"Position", "Rotation", "Scale", "WorldTransform"};
    const dc_entity entity = entities[dc_random_bits(random) % count];
    const dc_entity other = entities[dc_random_bits(random) % count];
    const dc_component component = component_named(world, NAMES[dc_random_bits(random) % 4]);
    const uint64_t choice = dc_random_bits(random) % 12;
    void *data = NULL;
    if (choice == 0) {
        dc_entity_reparent(world, entity, other);
    } else if (choice == 1) {
        assert_ok(dc_entity_remove(world, entity, component));
    } else if (choice == 2) {
        assert_ok(dc_entity_add(world, entity, component));
    } else if (choice < 5) {
        dc_entity_enable(world, entity, component, choice == 3);
    } else if (dc_entity_modify(world, entity, component, &data) == DC_OK) {
        ((float *)data)[choice % 3] = dc_random_range(random, -1, 1);
    }
}

START_TEST(system_agrees_with_the_matrices_on_demand_whatever_happens) {
    project_write(project, "prefabs/Node.json",
                  "{'components': {'WorldTransform': {}, 'Rotation': {}, 'Scale': {}}}");
    run("");
    dc_entity entities[24];
    dc_random random = {(uint64_t)_i << 32U};
    for (size_t i = 0; i < 24; i++) {
        entities[i] = spawn_named(world, "Node");
        assert_ok(dc_entity_reparent(world, entities[i], i ? entities[i / 3] : (dc_entity){0}));
    }
    const dc_component position = component_named(world, "Position");
    const dc_component transform = component_named(world, "WorldTransform");
    for (int turn = 0; turn < 400; turn++) {
        change_at_random(&random, entities, 24);
        step(world, 1);
        for (size_t i = 0; i < 24; i++) {
            float expected[16];
            if (dc_entity_is_enabled(world, entities[i], position) &&
                dc_entity_is_enabled(world, entities[i], transform)) {
                assert_ok(dc_entity_to_world(world, entities[i], expected));
                ck_assert_mem_eq(matrix_of(entities[i]), expected, sizeof expected);
            }
        }
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, parent_frame_is_the_nearest_ancestor_with_a_position);
    tcase_add_test(tests, disabled_parts_of_a_frame_still_count);
    tcase_add_test(tests, rotation_and_scale_need_not_exist_but_must_fit);
    tcase_add_test(tests, only_what_moved_is_written);
    tcase_add_test(tests, matrix_set_by_hand_is_overwritten);
    tcase_add_test(tests, entity_catches_up_when_it_starts_to_match);
    tcase_add_test(tests, matrices_on_demand_undo_each_other);
    tcase_add_test(tests, deep_chain_needs_no_recursion);
    tcase_add_loop_test(tests, tick_without_memory_fails_and_the_next_makes_up, 0, 8);
    tcase_add_loop_test(tests, system_agrees_with_the_matrices_on_demand_whatever_happens, 0, 4);
}
