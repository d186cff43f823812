#include "schedule/fixture.h"

#include <pthread.h>
#include <sched.h>

/* It may change only with the results of a simulation, which no release is allowed to do. */
#define GOLDEN_HASH 0x13FB3C8A32DDFA06U

enum {
    TICKS = 6
};

/* Now and then a fire takes the height of a beacon, or passes its look to a spark of its own. */
static void flicker(const dc_call *call, dc_entity entity, void *const *data) {
    dc_random random = dc_call_random(call, entity);
    if (dc_random_bits(&random) % 64 != 0) {
        return;
    }
    for (dc_cursor beacon = dc_call_query(call, "beacons"); dc_cursor_next(&beacon);) {
        *(float *)data[0] +=
            (float)*(const int32_t *)beacon.data[0] * dc_random_range(&random, 0, 1);
    }
    const dc_binding *look = &call->bindings[1];
    const dc_prefab *prefab = call->params;
    dc_entity spark = {0};
    dc_commands_spawn(call->commands, *prefab, &spark);
    dc_commands_set(call->commands, spark, look->component, (char *)data[1] - look->offset,
                    look->stride);
    dc_commands_reparent(call->commands, spark, entity);
}

static test_project *bonfire(uint32_t threads) {
    test_project *project = shipped_project();
    project_write(project, "prefabs/Spark.json",
                  "{'components': {'Velocity': {'x': {'$random': [-1, 1]}}, 'WorldTransform': {},"
                  "                'Lifetime': {'seconds': {'$random': [0, 3]}}}}");
    write_scene(project,
                "'Beacon': {'count': 3, 'components': {'Armor': {'value': {'$step': [1, 1]}}}},"
                "'Fire': {'count': 70000, 'components': {'Velocity': {'y': {'$step': [0, 0.5]}},"
                "  'Look': {'title': 'hot'},"
                "  'Spawner': {'prefab': 'Spark', 'interval': {'$random': [1, 60]}}}}");
    write_systems(project, "'spawner', {'name': 'flicker', 'params': {'spark': 'Spark'}},"
                           "'movement', 'lifetime', {'name': 'transform', 'group': 'late'}");
    register_system(
        create_world(project, threads), "flicker",
        DC_NEEDS({DC_WRITE_FIELD("Position", "z", DC_KIND_FLOAT)},
                 {DC_READ_FIELD("Look", "title", DC_KIND_STRING)}, {DC_WITH("Spawner")}),
        DC_QUERIES({"beacons", DC_NEEDS({DC_READ_FIELD("Armor", "value", DC_KIND_INT32)})}),
        quoted("{'properties': {'spark': {'type': 'string', 'format': 'prefab'}}}"),
        .entity = flicker);
    return project;
}

static void assert_golden(test_project *project) {
    ck_assert_uint_gt(dc_entity_count(project->world), 72000);
    ck_assert_uint_eq(dc_world_hash(project->world), GOLDEN_HASH);
    project_free(project);
}

START_TEST(any_number_of_threads_gives_the_golden_hash) {
    static const uint32_t THREADS[] = {1, 2, 8};
    test_project *project = bonfire(THREADS[_i]);
    step(reload_well(project), TICKS);
    assert_golden(project);
}
END_TEST

static void *load_and_run(void *world) {
    dc_status status = dc_world_reload(world, NULL, NULL);
    for (int i = 0; i < TICKS && status == DC_OK; i++) {
        status = dc_world_step(world);
    }
    return status == DC_OK ? world : NULL;
}

START_TEST(two_worlds_run_on_two_threads) {
    test_project *projects[] = {bonfire(1), bonfire(2)};
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) {
        ck_assert_int_eq(pthread_create(&threads[i], NULL, load_and_run, projects[i]->world), 0);
    }
    for (int i = 0; i < 2; i++) {
        void *result = NULL;
        ck_assert_int_eq(pthread_join(threads[i], &result), 0);
        ck_assert_ptr_nonnull(result);
        assert_golden(projects[i]);
    }
}
END_TEST

typedef struct census {
    pthread_t caller;
    bool waits_for_help;
    atomic_uint elsewhere;
    atomic_uint rows;
} census;

static void count_rows(const dc_call *call, const dc_batch *batch) {
    census *self = call->user;
    self->rows += batch->count;
    self->elsewhere += !pthread_equal(pthread_self(), self->caller);
    while (self->waits_for_help && self->elsewhere == 0) {
        sched_yield();
    }
}

enum {
    LARGE,
    SMALL,
    ASKS_FOR_CALLER,
    WRITES_THROUGH_A_QUERY,
    KINDS_OF_SYSTEM
};

START_TEST(only_a_large_system_that_allows_it_uses_workers) {
    test_project *project = project_new();
    const unsigned count = _i == SMALL ? 10000 : 100000;
    project_write(project, "prefabs/Scene.json",
                  "{'children': {'A': {'count': %u, 'components': {'Armor': {}}}}}", count);
    write_systems(project, "'count'");
    census seen = {.caller = pthread_self(), .waits_for_help = _i == LARGE};
    const dc_need *others =
        DC_NEEDS({DC_WITH("Health"), .writes = _i == WRITES_THROUGH_A_QUERY, .field = "max"});
    register_system(create_world(project, 4), "count", DC_NEEDS({DC_WITH("Armor")}),
                    DC_QUERIES({"others", others}), .chunk = count_rows,
                    .calling_thread = _i == ASKS_FOR_CALLER, .user = &seen);
    step(reload_well(project), 1);
    ck_assert_uint_eq(seen.rows, count);
    ck_assert_int_eq(seen.elsewhere > 0, _i == LARGE);
    project_free(project);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, any_number_of_threads_gives_the_golden_hash, 0, 3);
    tcase_add_test(tests, two_worlds_run_on_two_threads);
    tcase_add_loop_test(tests, only_a_large_system_that_allows_it_uses_workers, 0, KINDS_OF_SYSTEM);
}
