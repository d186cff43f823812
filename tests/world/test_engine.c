/* What an engine needs of a world: its layouts kept, a clock of its own, its jobs and profiler. */
#include "support/project.h"

#include <string.h>

static test_project *project;
static dc_world *world;
static char ran[256];

static void note_text(const char *text) {
    (void)snprintf(ran + strlen(ran), sizeof ran - strlen(ran), "%s ", text);
}

static void note_turn(const dc_call *call) {
    char turn[64];
    (void)snprintf(turn, sizeof turn, "%s:%g", (const char *)call->user, (double)call->dt);
    note_text(turn);
    assert_ok(dc_commands_create(call->commands, NULL));
}

static void make_world(dc_world_desc desc) {
    static char names[][8] = {"camera", "physics"};
    assert_ok(dc_world_create(&desc, &project->world));
    world = project->world;
    for (size_t i = 0; i < 2; i++) {
        assert_ok(
            dc_system_register(world, &(dc_system_desc){sizeof(dc_system_desc), names[i],
                                                        .tick = note_turn, .user = names[i]}));
    }
}

static void write_manifest(int every) {
    project_write(project, "manifest.json",
                  "{'tick_rate': 4, 'groups': [{'name': 'frame', 'manual': true}, {'name': 'sim'}],"
                  " 'systems': [{'name': 'camera', 'group': 'frame', 'every': %d}, 'physics']}",
                  every);
}

static void set_up(void) {
    project = project_new();
    write_manifest(1);
    ran[0] = '\0';
}

static void tear_down(void) {
    project_free(project);
}

START_TEST(a_required_layout_rejects_the_edit_that_would_break_it) {
    project_write(project, "schemas/Sprite.json", "{'properties': {'frame': {'type': 'integer'}}}");
    make_world(project_desc(project));
    assert_ok(project_reload(project));
    const uint64_t layout =
        dc_type_fingerprint(dc_component_type(world, component_named(world, "Sprite")));
    assert_status(dc_world_require(world, DC_NEEDS({"Sprite", .layout = layout + 1})),
                  DC_LAYOUT_MISMATCH);
    assert_status(dc_world_require(world, DC_NEEDS({"Sprite", .writes = true})),
                  DC_INVALID_ARGUMENT);
    assert_ok(dc_world_require(world, DC_NEEDS({"Sprite", .layout = layout})));
    project_write(project, "schemas/Sprite.json",
                  "{'properties': {'frame': {'type': 'integer', 'default': 2}}}");
    assert_ok(project_reload(project));
    project_write(project, "schemas/Sprite.json",
                  "{'properties': {'tint': {'type': 'string'}, 'frame': {'type': 'integer'}}}");
    assert_status(project_reload(project), DC_LAYOUT_MISMATCH);
    ck_assert_str_eq(dc_report_diagnostic(project->report, 0)->location.file,
                     "schemas/Sprite.json");
    project_remove(project, "schemas/Sprite.json");
    assert_status(project_reload(project), DC_LAYOUT_MISMATCH);
}
END_TEST

START_TEST(a_requirement_may_come_before_the_first_load) {
    make_world(project_desc(project));
    assert_ok(dc_world_require(world, DC_NEEDS({DC_READ_FIELD("Position", "w", DC_KIND_FLOAT)})));
    assert_status(project_reload(project), DC_LAYOUT_MISMATCH);
    ck_assert_ptr_nonnull(strstr(dc_world_error(world), "the program needs the field \"w\""));
}
END_TEST

START_TEST(a_manual_group_runs_only_when_the_host_says) {
    write_manifest(2);
    make_world(project_desc(project));
    assert_status(dc_world_run_group(world, "frame", 1), DC_NO_PROJECT);
    assert_ok(project_reload(project));
    assert_ok(dc_world_step(world));
    assert_ok(dc_world_run_group(world, "frame", 0.5F));
    assert_ok(dc_world_run_group(world, "frame", 1));
    assert_ok(project_reload(project));
    assert_ok(dc_world_run_group(world, "frame", 2));
    ck_assert_str_eq(ran, "physics:0.25 camera:0.5 camera:3 ");
    ck_assert_uint_eq(dc_entity_count(world), 3);
    ck_assert_uint_eq(dc_world_tick_count(world), 1);
    assert_status(dc_world_run_group(world, "sim", 1), DC_UNKNOWN_GROUP);
    assert_status(dc_world_run_group(world, "frame", -1), DC_INVALID_ARGUMENT);
    ck_assert_str_eq(dc_world_error(world), "the group \"frame\" cannot run for -1 seconds");
}
END_TEST

START_TEST(with_one_clock_it_runs_after_each_tick) {
    dc_world_desc desc = project_desc(project);
    desc.steps_manual_groups = true;
    make_world(desc);
    assert_ok(project_reload(project));
    assert_ok(dc_world_step(world));
    ck_assert_str_eq(ran, "physics:0.25 camera:0.25 ");
}
END_TEST

START_TEST(a_bad_group_has_a_place) {
    static const char *const CASES[][2] = {{"{'manual': true}", "missing-field"},
                                           {"{'name': 'a', 'manual': 1}", "type-mismatch"},
                                           {"{'name': 'a', 'manaul': true}", "unknown-key"},
                                           {"'a', {'name': 'a'}", "duplicate-name"},
                                           {"3", "type-mismatch"}};
    project_write(project, "manifest.json", "{'groups': [%s]}", CASES[_i][0]);
    (void)project_reload(project);
    ck_assert_str_eq(project_codes(project), CASES[_i][1]);
    ck_assert_uint_gt(dc_report_diagnostic(project->report, 0)->location.column, 12);
}
END_TEST

static uint64_t begin_zone(void *user, const char *name) {
    note_text(name);
    return ++*(uint64_t *)user;
}

static void end_zone(void *user, uint64_t zone) {
    ck_assert_uint_eq(zone, *(uint64_t *)user);
    note_text("end");
}

START_TEST(zones_mark_reloads_systems_and_playback) {
    uint64_t zones = 0;
    dc_world_desc desc = project_desc(project);
    desc.hooks = (dc_hooks){.begin_zone = begin_zone, .end_zone = end_zone, .user = &zones};
    make_world(desc);
    assert_ok(project_reload(project));
    assert_ok(dc_world_step(world));
    ck_assert_str_eq(ran, "reload end physics physics:0.25 end playback end ");
}
END_TEST

static void run_backwards(void *user, uint32_t count, dc_job_fn *job, void *context) {
    *(uint32_t *)user = count;
    while (count > 0) {
        job(context, --count);
    }
}

static void spawn_for_batch(const dc_call *call, const dc_batch *batch) {
    *(uint32_t *)call->user = call->worker;
    const dc_spawn_desc desc = {sizeof desc, .parent = batch->entities[0]};
    assert_ok(dc_commands_spawn_with(call->commands, &desc, 1, NULL));
}

/* Enough rows for the system to be shared out. */
static uint64_t hash_after_a_tick(dc_world_desc desc, uint32_t *worker) {
    make_world(desc);
    assert_ok(dc_system_register(
        world, &(dc_system_desc){sizeof(dc_system_desc), "bud", DC_NEEDS({DC_WITH("Enemy")}),
                                 .chunk = spawn_for_batch, .user = worker}));
    assert_ok(project_reload(project));
    const dc_spawn_desc many = {sizeof many, .components = "{\"Enemy\": {}}"};
    assert_ok(dc_entity_spawn_with(world, &many, 65536, NULL));
    assert_ok(dc_world_step(world));
    return dc_world_hash(world);
}

START_TEST(the_hosts_job_system_gives_the_same_world) {
    project_write(project, "manifest.json", "{'systems': ['bud']}");
    uint32_t worker = 9;
    uint32_t jobs = 0;
    dc_world_desc desc = project_desc(project);
    const uint64_t alone = hash_after_a_tick(desc, &worker);
    ck_assert_uint_eq(worker, 0);
    dc_world_destroy(world);
    desc.threads = 3;
    desc.hooks = (dc_hooks){.run_jobs = run_backwards, .user = &jobs};
    ck_assert_uint_eq(hash_after_a_tick(desc, &worker), alone);
    ck_assert_uint_eq(jobs, 3);
    ck_assert_uint_eq(worker, 2);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_required_layout_rejects_the_edit_that_would_break_it);
    tcase_add_test(tests, a_requirement_may_come_before_the_first_load);
    tcase_add_test(tests, a_manual_group_runs_only_when_the_host_says);
    tcase_add_test(tests, with_one_clock_it_runs_after_each_tick);
    tcase_add_loop_test(tests, a_bad_group_has_a_place, 0, 5);
    tcase_add_test(tests, zones_mark_reloads_systems_and_playback);
    tcase_add_test(tests, the_hosts_job_system_gives_the_same_world);
}
