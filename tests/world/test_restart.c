/* dc_world_restart gives what a new world would be, without reading the project again. */
#include "schedule/fixture.h"
#include "support/random_project.h"

static test_project *project;
static dc_world *world;
static int starts;
static int stops;
static int hook_events;

static void count_event(dc_world *source, const dc_event *event, void *counter) {
    (void)source;
    (void)event;
    ++*(int *)counter;
}

static void observe(dc_world *source, uint32_t events, int *counter) {
    const dc_observer_desc desc = {sizeof desc, events, .notify = count_event, .user = counter};
    assert_ok(dc_observer_add(source, &desc, NULL));
}

static void *start(const dc_call *call) {
    starts++;
    observe(call->world, DC_EVENT_DESTROYED, &hook_events);
    return NULL;
}

static void stop(const dc_call *call) {
    (void)call;
    stops++;
}

static void try_restart(const dc_call *call) {
    assert_status(dc_world_restart(call->world, NULL, NULL), DC_WORLD_BUSY);
}

static dc_world *create(dc_world_desc desc) {
    dc_world *made = NULL;
    assert_ok(dc_world_create(&desc, &made));
    register_system(made, "hooks", .tick = try_restart, .start = start, .stop = stop);
    return made;
}

static void set_up(void) {
    starts = stops = hook_events = 0;
    project = shipped_project();
    write_systems(project, "'movement', 'hooks'");
    project_write(project, "prefabs/Unit.json",
                  "{'components': {'Position': {}, 'Velocity': {'x': {'$random': [1, 99]}}}}");
    write_scene(project, "'Unit': {'extends': 'Unit', 'count': 3}");
    project_write(project, "prefabs/Other.json", "{'children': {'One': {'extends': 'Unit'}}}");
    world = project->world = create(project_desc(project));
}

static void tear_down(void) {
    project_free(project);
}

/* A save has the ids, the free list, the serials and the tick, besides what the hash covers. */
static void assert_same_worlds(dc_world *a, dc_world *b) {
    dc_text texts[2] = {{0}};
    assert_ok(dc_world_save_text(a, &texts[0]));
    assert_ok(dc_world_save_text(b, &texts[1]));
    ck_assert(strcmp(texts[0].data, texts[1].data) == 0);
    ck_assert_uint_eq(dc_world_hash(a), dc_world_hash(b));
    dc_text_free(&texts[0]);
    dc_text_free(&texts[1]);
}

static void play(dc_world *played) {
    assert_ok(dc_entity_destroy(played, spawn_named(played, "Unit")));
    spawn_named(played, "Other");
    step(played, 3);
}

static void assert_as_new(const char *scene, const uint64_t *seed) {
    dc_world_desc desc = project_desc(project);
    desc.scene = scene;
    desc.seed = seed;
    dc_world *fresh = create(desc);
    assert_ok(dc_world_reload(fresh, NULL, NULL));
    assert_same_worlds(world, fresh);
    play(world);
    play(fresh);
    assert_same_worlds(world, fresh);
    dc_world_destroy(fresh);
}

static dc_status restart(const char *scene, const uint64_t *seed) {
    return dc_world_restart(world, &(dc_restart_desc){sizeof(dc_restart_desc), scene, seed}, NULL);
}

START_TEST(restart_equals_a_new_world_with_that_scene_and_seed) {
    const uint64_t seed = 7;
    play(reload_well(project));
    assert_ok(restart("Other", &seed));
    reload_well(project);
    assert_as_new("Other", &seed);
    assert_ok(restart(NULL, NULL));
    assert_as_new(NULL, NULL);
}
END_TEST

START_TEST(restart_falls_back_on_the_descriptor_and_ends_definitions_only) {
    const uint64_t seed = 9;
    dc_world_desc desc = project_desc(project);
    desc.scene = "Other";
    desc.seed = &seed;
    desc.definitions_only = true;
    dc_world_destroy(world);
    world = project->world = create(desc);
    reload_well(project);
    assert_status(restart("Nowhere", NULL), DC_UNKNOWN_PREFAB);
    ck_assert_uint_eq(dc_entity_count(reload_well(project)), 0);
    assert_ok(restart("Scene", NULL));
    ck_assert_int_eq(starts, 1);
    assert_as_new("Scene", &seed);
    assert_ok(dc_world_restart(world, NULL, NULL));
    assert_as_new("Other", &seed);
}
END_TEST

START_TEST(restart_leaves_edited_files_to_the_next_reload) {
    const uint64_t hash = dc_world_hash(reload_well(project));
    write_scene(project, "'Unit': {'extends': 'Typo'}");
    assert_status(project_reload(project), DC_UNKNOWN_PREFAB);
    assert_ok(restart(NULL, NULL));
    ck_assert_uint_eq(dc_world_hash(world), hash);
    write_scene(project, "");
    ck_assert_uint_eq(dc_entity_count(reload_well(project)), 1);
}
END_TEST

START_TEST(restart_starts_systems_again_and_keeps_only_the_hosts_observers) {
    int host_events = 0;
    observe(reload_well(project), DC_EVENT_DESTROYED, &host_events);
    assert_ok(restart(NULL, NULL));
    ck_assert_int_eq(starts, 2);
    ck_assert_int_eq(stops, 1);
    ck_assert_int_eq(host_events, 4);
    assert_ok(dc_entity_destroy(world, entity_at(world, "/Unit[0]")));
    ck_assert_int_eq(host_events, 5);
    ck_assert_int_eq(hook_events, 1);
}
END_TEST

START_TEST(restart_needs_a_loaded_project) {
    dc_report *report = NULL;
    assert_status(dc_world_restart(NULL, NULL, NULL), DC_INVALID_ARGUMENT);
    assert_status(dc_world_restart(world, NULL, &report), DC_NO_PROJECT);
    assert_status(dc_report_diagnostic(report, 0)->code, DC_NO_PROJECT);
    dc_report_free(report);
}
END_TEST

START_TEST(restart_without_memory_changes_nothing) {
    play(reload_well(project));
    long failures = 0;
    for (dc_status status = DC_OUT_OF_MEMORY; status != DC_OK; failures++) {
        play(world);
        const uint64_t hash = dc_world_hash(world);
        counting_allocator_fail(&project->memory, failures + 1);
        status = restart("Other", NULL);
        const bool failed = counting_allocator_failed(&project->memory);
        ck_assert(status == DC_OK || (failed && status == DC_OUT_OF_MEMORY && stops == 0 &&
                                      dc_world_hash(world) == hash));
    }
    ck_assert_int_gt(failures, 10);
    ck_assert_uint_eq(dc_entity_count(world), 2);
}
END_TEST

START_TEST(restart_after_random_edits_hashes_as_a_new_world) {
    uint64_t state = (uint64_t)_i + 1;
    test_project *edited = project_new();
    random_project_write(edited, &state);
    int compared = 0;
    for (int round = 0; round < 30; round++) {
        if (project_reload(edited) == DC_OK) {
            const dc_world_desc desc = project_desc(edited);
            dc_world *fresh = create(desc);
            assert_ok(dc_world_reload(fresh, NULL, NULL));
            assert_ok(dc_world_restart(edited->world, NULL, NULL));
            ck_assert_uint_eq(dc_world_hash(edited->world), dc_world_hash(fresh));
            dc_world_destroy(fresh);
            compared++;
        }
        random_project_edit(edited, &state);
    }
    ck_assert_int_gt(compared, 0);
    project_free(edited);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, restart_equals_a_new_world_with_that_scene_and_seed);
    tcase_add_test(tests, restart_falls_back_on_the_descriptor_and_ends_definitions_only);
    tcase_add_test(tests, restart_leaves_edited_files_to_the_next_reload);
    tcase_add_test(tests, restart_starts_systems_again_and_keeps_only_the_hosts_observers);
    tcase_add_test(tests, restart_needs_a_loaded_project);
    tcase_add_test(tests, restart_without_memory_changes_nothing);
    tcase_add_loop_test(tests, restart_after_random_edits_hashes_as_a_new_world, 0, 10);
}
