/* Reloads that the host starts, and takes with a poll. */
#include "support/random_project.h"

#include <pthread.h>
#include <string.h>
#include <threads.h>

static test_project *project;
static dc_world *world;
static pthread_t home;

/* Calls of the host's callbacks on other threads. */
static atomic_int foreign_reads;
static atomic_int foreign_allocations;
static atomic_int foreign_logs;
static atomic_int logs;

/* Another thread that has read Orc.json waits there, for as many naps as this says. */
static atomic_int naps_to_hold;
static atomic_bool is_held;

static void nap(void) {
    (void)thrd_sleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

static bool is_foreign(void) {
    return !pthread_equal(pthread_self(), home);
}

static bool read_file(void *user, const char *path, dc_bytes_fn *bytes, void *sink) {
    const bool found = project_desc(user).files.read(user, path, bytes, sink);
    foreign_reads += is_foreign();
    while (is_foreign() && strcmp(path, "prefabs/Orc.json") == 0 && naps_to_hold > 0) {
        is_held = true;
        naps_to_hold--;
        nap();
    }
    return found;
}

static void *resize(void *user, void *block, size_t size) {
    foreign_allocations += is_foreign();
    return counting_allocator_for(user).resize(user, block, size);
}

static void log_diagnostic(void *user, const dc_diagnostic *diagnostic) {
    (void)user;
    (void)diagnostic;
    foreign_logs += is_foreign();
    logs++;
}

static void write_orc(int armor) {
    project_write(project, "prefabs/Orc.json", "{'components': {'Armor': {'value': %d}}}", armor);
}

static void create(bool thread_safe) {
    dc_world_desc desc = project_desc(project);
    desc.files.read = read_file;
    desc.allocator.resize = resize;
    desc.log = log_diagnostic;
    desc.thread_safe = thread_safe;
    assert_ok(dc_world_create(&desc, &project->world));
    world = project->world;
}

static void set_up(void) {
    home = pthread_self();
    foreign_reads = foreign_allocations = foreign_logs = logs = naps_to_hold = 0;
    is_held = false;
    project = project_new();
    project_write(project, "manifest.json", "{'scene': 'Orc'}");
    write_orc(1);
}

static void tear_down(void) {
    project_free(project);
}

static dc_status reload_started(const dc_reload_desc *desc) {
    const dc_status status = dc_world_reload_start(world, desc);
    return status == DC_OK ? await_poll(world, NULL) : status;
}

static void start_and_hold(int naps) {
    naps_to_hold = naps;
    assert_ok(dc_world_reload_start(world, NULL));
    while (!is_held) {
        nap();
    }
}

#define FOR_GOOD INT32_MAX
#define assert_armor(expected)                                                                     \
    assert_entity(world, entity_at(world, "/"), "components.Armor.value", expected)

START_TEST(a_started_reload_changes_nothing_until_its_poll) {
    create(_i);
    assert_ok(reload_started(NULL));
    write_orc(2);
    assert_ok(dc_world_reload_start(world, NULL));
    assert_status(dc_world_reload_start(world, NULL), DC_WORLD_BUSY);
    assert_armor("1");
    assert_ok(await_poll(world, &project->report));
    ck_assert_uint_eq(dc_report_summary(project->report)->changed, 1);
    assert_armor("2");
    dc_report *none = NULL;
    assert_ok(dc_world_poll(world, &none));
    ck_assert_ptr_null(none);
}

START_TEST(a_started_reload_may_be_dry_or_rejected_and_copies_its_paths) {
    create(_i);
    assert_ok(project_reload(project));
    write_orc(2);
    assert_ok(reload_started(&(dc_reload_desc){sizeof(dc_reload_desc), true}));
    project_write(project, "prefabs/Elf.json", "{");
    assert_status(reload_started(NULL), DC_INVALID_JSON);
    assert_armor("1");
    project_write(project, "prefabs/Elf.json", "{}");
    project_write(project, "prefabs/Unnamed.json", "{");
    char path[] = "prefabs/Elf.json";
    const dc_reload_desc desc = {sizeof desc, false, (const char *[]){path}, 1};
    assert_ok(dc_world_reload_start(world, &desc));
    memset(path, '/', strlen(path));
    assert_ok(await_poll(world, NULL));
    assert_armor("2");
    assert_status(dc_world_reload_start(NULL, NULL), DC_INVALID_ARGUMENT);
    assert_status(dc_world_reload_start(world, &(dc_reload_desc){sizeof desc, .path_count = 1}),
                  DC_INVALID_ARGUMENT);
}

START_TEST(callbacks_run_on_no_other_thread_unless_the_host_allows_it) {
    create(_i);
    assert_ok(reload_started(NULL));
    project_write(project, "prefabs/Orc.json", "{");
    assert_ok(dc_world_reload_start(world, NULL));
    while (dc_world_poll(world, NULL) == DC_OK) {
        nap();
    }
    dc_world_destroy(world);
    project->world = NULL;
    ck_assert_int_eq(foreign_reads > 0, _i);
    ck_assert_int_eq(foreign_allocations > 0, _i);
    ck_assert_int_gt(logs, 0);
    ck_assert_int_eq(foreign_logs, 0);
}

START_TEST(an_edit_during_a_compile_is_found_by_the_next) {
    create(true);
    assert_ok(project_reload(project));
    write_orc(2);
    start_and_hold(FOR_GOOD);
    write_orc(3);
    assert_ok(dc_world_step(world));
    naps_to_hold = 0;
    assert_ok(await_poll(world, NULL));
    assert_armor("2");
    assert_ok(reload_started(NULL));
    assert_armor("3");
}

/* The compile has read the file already, and so would bring back an older value. */
START_TEST(a_compile_that_a_reload_or_a_restore_overtakes_is_redone) {
    const bool restores = _i % 2;
    const bool has_finished = _i / 2;
    create(true);
    assert_ok(project_reload(project));
    dc_text save = {0};
    assert_ok(dc_world_save_text(world, &save));
    write_orc(2);
    start_and_hold(FOR_GOOD);
    write_orc(3);
    naps_to_hold = has_finished ? 0 : FOR_GOOD;
    for (int i = 0; has_finished && i < 100; i++) {
        nap();
    }
    assert_ok(restores ? dc_world_restore_text(world, save.data, save.length, NULL)
                       : dc_world_reload(world, NULL, NULL));
    dc_text_free(&save);
    naps_to_hold = 0;
    dc_report *report = NULL;
    assert_ok(await_poll(world, &report));
    ck_assert_uint_eq(dc_report_summary(report)->files, 0);
    dc_report_free(report);
    assert_armor("3");
}

START_TEST(a_world_may_be_destroyed_during_a_compile_and_its_report_outlives_it) {
    create(true);
    assert_ok(dc_world_reload_start(world, NULL));
    assert_ok(await_poll(world, &project->report));
    start_and_hold(30);
    dc_world_destroy(world);
    project->world = NULL;
    ck_assert_int_le(naps_to_hold, 0);
    ck_assert_uint_eq(dc_report_summary(project->report)->spawned, 1);
}

/* All of this reads the definitions that a compile starts from. */
static void use_definitions(dc_world *user, int round) {
    const dc_prefab prefab = prefab_named(user, (char[]){'P', (char)('0' + round % 5), '\0'});
    const dc_spawn_desc desc = {sizeof desc, prefab,
                                .components = quoted("{'C1': {'l': {'$append': [9]}, 's': 's1'}}")};
    dc_entity entity = {0};
    dc_text text = {0};
    assert_ok(dc_entity_spawn(user, prefab, &entity));
    merge_json(user, entity, "C0", "{'m': {'k9': 1}}");
    assert_ok(dc_entity_destroy(user, entity));
    assert_ok(dc_entity_spawn_with(user, &desc, 1, &entity));
    assert_ok(dc_entity_explain(user, entity, &text));
    dc_text_free(&text);
    assert_ok(dc_prefab_describe(user, prefab, &text));
    dc_text_free(&text);
    assert_ok(dc_world_save_text(user, &text));
    dc_text_free(&text);
}

START_TEST(a_world_in_use_during_compiles_equals_one_that_reloads_in_one_call) {
    uint64_t state = (uint64_t)_i;
    random_project_write(project, &state);
    create(false);
    dc_world *twin = world;
    create(true);
    assert_ok(dc_world_reload(twin, NULL, NULL));
    assert_ok(reload_started(NULL));
    for (int round = 0; round < 25; round++) {
        random_project_edit(project, &state);
        assert_ok(dc_world_reload_start(world, NULL));
        use_definitions(world, round);
        assert_ok(await_poll(world, NULL));
        use_definitions(world, round + 1);
        use_definitions(twin, round);
        assert_ok(dc_world_reload(twin, NULL, NULL));
        use_definitions(twin, round + 1);
        ck_assert_uint_eq(dc_world_hash(world), dc_world_hash(twin));
    }
    dc_world_destroy(twin);
}

static void count_event(dc_world *from, const dc_event *event, void *user) {
    (void)from;
    (void)event;
    ++*(int *)user;
}

/* Each attempt gets one allocation further. */
START_TEST(any_failed_allocation_leaves_the_world_as_it_was) {
    uint64_t state = 100 + (uint64_t)_i;
    int events = 0;
    random_project_write(project, &state);
    create(false);
    dc_world *twin = world;
    create(_i % 2);
    assert_ok(dc_world_reload(twin, NULL, NULL));
    assert_ok(dc_world_reload(world, NULL, NULL));
    const dc_observer_desc observer = {sizeof observer, .notify = count_event, .user = &events};
    assert_ok(dc_observer_add(world, &observer, NULL));
    random_project_write(project, &state);
    const uint64_t hash = dc_world_hash(world);
    long failures = 0;
    for (dc_status status = DC_OUT_OF_MEMORY; status != DC_OK;) {
        counting_allocator_fail(&project->memory, ++failures);
        status = reload_started(NULL);
        counting_allocator_failed(&project->memory);
        ck_assert(status == DC_OK ||
                  (status == DC_OUT_OF_MEMORY && dc_world_hash(world) == hash && events == 0));
    }
    ck_assert_int_gt(failures, 5);
    assert_ok(dc_world_reload(twin, NULL, NULL));
    ck_assert_uint_eq(dc_world_hash(world), dc_world_hash(twin));
    dc_world_destroy(twin);
}

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, a_started_reload_changes_nothing_until_its_poll, 0, 2);
    tcase_add_loop_test(tests, a_started_reload_may_be_dry_or_rejected_and_copies_its_paths, 0, 2);
    tcase_add_loop_test(tests, callbacks_run_on_no_other_thread_unless_the_host_allows_it, 0, 2);
    tcase_add_test(tests, an_edit_during_a_compile_is_found_by_the_next);
    tcase_add_loop_test(tests, a_compile_that_a_reload_or_a_restore_overtakes_is_redone, 0, 4);
    tcase_add_test(tests, a_world_may_be_destroyed_during_a_compile_and_its_report_outlives_it);
    tcase_add_loop_test(tests, a_world_in_use_during_compiles_equals_one_that_reloads_in_one_call,
                        0, 4);
    tcase_add_loop_test(tests, any_failed_allocation_leaves_the_world_as_it_was, 0, 2);
}
