/* Switches that systems record, on workers too. docs/states.md quotes this file. */
#include "schedule/fixture.h"

enum {
    HERD = 70000, /* enough to be shared out */
    TICKS = 3
};

typedef struct handles {
    dc_state angry;
    dc_prefab bull;
} handles;

/* `call->user` has the handles, from dc_state_find(world, "mood", "angry", &states->angry). */
static void provoke(const dc_call *call, dc_entity entity, void *const *data) {
    const handles *states = call->user;
    const int32_t *health = data[0];
    if (*health < 50 && !dc_entity_is_in(call->world, entity, states->angry)) {
        dc_commands_switch(call->commands, entity, &states->angry, 1);
    }
}

static void wound(const dc_call *call, dc_entity entity, void *const *data) {
    const handles *states = call->user;
    dc_random random = dc_call_random(call, entity);
    const uint64_t luck = dc_random_bits(&random) % 200;
    dc_state calf = {0};
    dc_entity born = {0};
    if (luck == 0) {
        *(int32_t *)data[0] = 1;
    } else if (luck == 1) {
        dc_commands_become(call->commands, entity, states->bull);
    } else if (luck == 2 && dc_state_find(call->world, "age", "calf", &calf) == DC_OK) {
        dc_commands_spawn(call->commands, states->bull, &born);
        dc_commands_switch(call->commands, born, &calf, 1);
    }
}

static size_t count_in(dc_world *world, const char *set, const char *choice) {
    size_t count = 0;
    for (dc_entity at = {0}; (at = dc_entity_next(world, at)).bits;) {
        const char *held = dc_entity_state(world, at, set);
        count += held && strcmp(held, choice) == 0;
    }
    return count;
}

static uint64_t run_herd(uint32_t threads) {
    test_project *project = project_new();
    project_write(project, "prefabs/Cow.json",
                  "{'components': {'Health': {}}, 'states': {"
                  "'age': {'adult': {}, 'calf': {'components': {'Player': {}}}},"
                  "'mood': {'calm': {}, 'angry': {'components': {'Enemy': {}},"
                  "  'children': {'Steam': {'components': {'Armor': {'value': "
                  "{'$random': [0, 99]}}}}}}}}}");
    project_write(project, "prefabs/Bull.json", "{'extends': 'Cow', 'components': {'Armor': {}}}");
    project_write(project, "prefabs/Scene.json",
                  "{'children': {'Cow': {'extends': 'Cow', 'count': %d}}}", HERD);
    write_systems(project, "'wound', 'provoke'");
    dc_world *world = create_world(project, threads);
    handles states = {0};
    register_system(world, "wound", DC_NEEDS({DC_WRITE_FIELD("Health", "current", DC_KIND_INT32)}),
                    .entity = wound, .user = &states);
    register_system(world, "provoke", DC_NEEDS({DC_READ_FIELD("Health", "current", DC_KIND_INT32)}),
                    .entity = provoke, .user = &states);
    reload_well(project);
    assert_ok(dc_state_find(world, "mood", "angry", &states.angry));
    states.bull = prefab_named(world, "Bull");
    step(world, TICKS);
    ck_assert_uint_gt(count_in(world, "mood", "angry"), TICKS * HERD / 400);
    ck_assert_uint_gt(count_in(world, "age", "calf"), TICKS * HERD / 400);
    ck_assert_uint_gt(count_in(world, "mood", "calm"), HERD / 2);
    const uint64_t hash = dc_world_hash(world);
    project_free(project);
    return hash;
}

START_TEST(any_number_of_threads_switches_to_the_same_world) {
    const uint64_t alone = run_herd(1);
    ck_assert_uint_eq(run_herd(2), alone);
    ck_assert_uint_eq(run_herd(8), alone);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, any_number_of_threads_switches_to_the_same_world);
}
