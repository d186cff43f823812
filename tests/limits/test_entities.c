/* A world's limit of entities, and the log of a world that keeps failing. */
#include "schedule/fixture.h"

enum {
    LIMIT = 8
};

static test_project *project;
static dc_world *world;
static size_t log_count;
static dc_status last_code;
static uint64_t repeats; /* the sum of the counts that were logged */

static void hear(void *user, const dc_diagnostic *diagnostic) {
    (void)user;
    log_count++;
    last_code = diagnostic->code;
    repeats += strtoull(diagnostic->message, NULL, 10);
}

static void create(uint32_t limit) {
    dc_world_desc desc = project_desc(project);
    desc.entity_limit = limit;
    desc.log = hear;
    dc_world_destroy(project->world);
    assert_ok(dc_world_create(&desc, &project->world));
    world = project->world;
}

static void set_up(void) {
    project = shipped_project();
    project_write(project, "prefabs/Rock.json", "{}");
    project_write(project, "prefabs/Pair.json", "{'children': {'Other': {}}}");
    project_write(project, "prefabs/Cell.json",
                  "{'components': {'Spawner': {'prefab': 'Cell', 'interval': 1}}}");
    write_scene(project, "'First': {'extends': 'Cell'}");
    write_systems(project, "'spawner'");
    create(LIMIT);
    reload_well(project);
    log_count = 0;
    repeats = 0;
}

static void tear_down(void) {
    project_free(project);
}

START_TEST(no_way_of_spawning_passes_the_limit) {
    const dc_prefab rock = prefab_named(world, "Rock");
    const dc_spawn_desc rocks = {sizeof rocks, rock};
    dc_entity last = {0};
    assert_status(dc_entity_spawn_with(world, &rocks, LIMIT - 1, NULL), DC_LIMIT_EXCEEDED);
    assert_status(dc_entity_spawn_with(world, &rocks, UINT32_MAX, NULL), DC_LIMIT_EXCEEDED);
    assert_ok(dc_entity_spawn_with(world, &rocks, LIMIT - 3, NULL));
    assert_status(dc_entity_spawn(world, prefab_named(world, "Pair"), NULL), DC_LIMIT_EXCEEDED);
    assert_ok(dc_entity_spawn(world, rock, &last));
    const uint64_t hash = dc_world_hash(world);
    assert_status(dc_entity_spawn(world, rock, NULL), DC_LIMIT_EXCEEDED);
    assert_status(dc_entity_create(world, NULL), DC_LIMIT_EXCEEDED);
    ck_assert_uint_eq(dc_world_hash(world), hash);
    assert_ok(dc_entity_destroy(world, last));
    assert_ok(dc_entity_spawn(world, rock, NULL));
    ck_assert_uint_eq(dc_entity_count(world), LIMIT);
}
END_TEST

START_TEST(a_reload_may_fill_the_world_and_no_more) {
    write_scene(project, "'A': {'count': 7}");
    reload_well(project);
    write_scene(project, "'B': {'count': 7}");
    reload_well(project);
    const uint64_t hash = dc_world_hash(world);
    write_scene(project, "'B': {'count': 7}, 'C': {'extends': 'Cell'}");
    assert_status(project_reload(project), DC_LIMIT_EXCEEDED);
    ck_assert_str_eq(project_codes(project), "limit-exceeded");
    ck_assert_uint_eq(dc_world_hash(world), hash);
    write_scene(project, "");
    ck_assert_uint_eq(dc_entity_count(reload_well(project)), 1);
}
END_TEST

START_TEST(a_save_must_fit_and_leaves_the_limit_in_force) {
    dc_text save = {0};
    step(world, 1);
    assert_ok(dc_world_save_text(world, &save));
    char *text = strdup(save.data);
    dc_text_free(&save);
    create(2);
    assert_status(dc_world_restore_text(world, text, strlen(text), NULL), DC_LIMIT_EXCEEDED);
    ck_assert_uint_eq(dc_entity_count(world), 0);
    create(3);
    assert_ok(dc_world_restore_text(world, text, strlen(text), NULL));
    assert_status(dc_entity_create(world, NULL), DC_LIMIT_EXCEEDED);
    free(text);
}
END_TEST

START_TEST(a_spawner_of_itself_is_logged_once_and_counted) {
    step(world, 2);
    for (int i = 0; i < 10; i++) {
        assert_status(dc_world_step(world), DC_LIMIT_EXCEEDED);
    }
    ck_assert_uint_eq(dc_entity_count(world), LIMIT);
    ck_assert_uint_eq(log_count, 1);
    reload_well(project);
    ck_assert_uint_eq(log_count, 2);
    ck_assert_uint_eq(repeats, 9 * (LIMIT - 1));
    assert_status(dc_world_step(world), DC_LIMIT_EXCEEDED);
    ck_assert_uint_eq(log_count, 3);
    create(LIMIT);
    ck_assert_uint_eq(log_count, 4);
    ck_assert_uint_eq(repeats, 10 * (LIMIT - 1) - 1);
    assert_status(last_code, DC_LIMIT_EXCEEDED);
}
END_TEST

static void defer_bad_field(const char *path, int number) {
    char json[32];
    (void)snprintf(json, sizeof json, "{\"field%d\": 1}", number);
    assert_ok(dc_commands_merge(dc_world_commands(world), entity_at(world, path),
                                component_named(world, "Position"), json));
}

START_TEST(endless_kinds_of_failure_make_a_short_log) {
    write_systems(project, "");
    reload_well(project);
    for (int i = 0; i < 100; i++) {
        defer_bad_field("/", i);
        defer_bad_field("/First", i);
    }
    step(world, 1);
    const size_t kinds = log_count;
    ck_assert_uint_eq(kinds, 32);
    dc_run_error others;
    ck_assert(dc_world_run_error(world, kinds, &others));
    ck_assert_uint_eq(others.count, 200 - 2 * kinds);
    step(world, 1024);
    ck_assert_uint_eq(kinds + repeats, 200);
    log_count = 0;
    defer_bad_field("/", 100);
    step(world, 1);
    ck_assert_uint_eq(log_count, 1);
}
END_TEST

START_TEST(run_errors_are_counted_until_a_reload) {
    dc_run_error spawns;
    dc_run_error ticks;
    step(world, 2);
    ck_assert(!dc_world_run_error(world, 0, &spawns));
    for (int i = 0; i < 10; i++) {
        assert_status(dc_world_step(world), DC_LIMIT_EXCEEDED);
    }
    ck_assert(dc_world_run_error(world, 0, &spawns) && dc_world_run_error(world, 1, &ticks));
    assert_status(spawns.code, DC_LIMIT_EXCEEDED);
    ck_assert_uint_eq(spawns.tick, 12);
    ck_assert_uint_eq(ticks.count, 10);
    ck_assert_str_eq(ticks.message, dc_world_error(world));
    ck_assert(!dc_world_run_error(world, 2, &ticks) && !dc_world_run_error(NULL, 0, &ticks));
    reload_well(project);
    ck_assert_uint_eq(spawns.count, 1 + repeats);
    ck_assert(!dc_world_run_error(world, 0, &spawns));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, no_way_of_spawning_passes_the_limit);
    tcase_add_test(tests, a_reload_may_fill_the_world_and_no_more);
    tcase_add_test(tests, a_save_must_fit_and_leaves_the_limit_in_force);
    tcase_add_test(tests, a_spawner_of_itself_is_logged_once_and_counted);
    tcase_add_test(tests, endless_kinds_of_failure_make_a_short_log);
    tcase_add_test(tests, run_errors_are_counted_until_a_reload);
}
