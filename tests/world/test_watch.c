#include "support/disk.h"
#include "support/project.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>
#include <utime.h>

/* In naps. Patience only ends a test that would hang; calm outlasts the watcher's idle survey. */
enum {
    PATIENCE = 6000,
    CALM = 150
};

static counting_allocator memory;
static dc_world *world;

static void nap(void) {
    nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
}

static void write_orc(const char *path, int armor) {
    char text[100];
    (void)snprintf(text, sizeof text, "{'components': {'Armor': {'value': %d}}}", armor);
    disk_write(path, quoted(text));
}

static void set_up(void) {
    memory = (counting_allocator){0};
    disk_enter();
    disk_write("game/manifest.json", quoted("{'scene': 'Orc'}"));
    disk_write("game/schemas/Armor.json", quoted("{'properties': {'value': {'type': 'integer'}}}"));
    write_orc("game/prefabs/Orc.json", 1);
    const dc_world_desc desc = {.size = sizeof desc,
                                .project = "game",
                                .threads = 1,
                                .allocator = counting_allocator_for(&memory)};
    assert_ok(dc_world_create(&desc, &world));
}

static void tear_down(void) {
    dc_world_destroy(world);
    ck_assert_int_eq(memory.blocks, 0);
    disk_leave();
}

static void start(void) {
    assert_ok(dc_world_watch(world));
    assert_ok(dc_world_reload(world, NULL, NULL));
}

/* Polls once, and tells whether that ran a reload with this result. */
static bool reloads_with(dc_status expected) {
    dc_report *report = NULL;
    const dc_status status = dc_world_poll(world, &report);
    const bool reloaded = report != NULL;
    dc_report_free(report);
    return reloaded && status == expected;
}

static void await_reload(dc_status expected) {
    for (int naps = 0; !reloads_with(expected); naps++) {
        ck_assert_int_lt(naps, PATIENCE);
        nap();
    }
}

static int armor(void) {
    const void *value = NULL;
    assert_ok(dc_entity_get(world, entity_at(world, "/"), component_named(world, "Armor"), &value));
    return *(const int32_t *)value;
}

static void await_armor(int expected) {
    while (armor() != expected) {
        await_reload(DC_OK);
    }
}

static void assert_calm(void) {
    for (int naps = 0; naps < CALM; naps++) {
        dc_report *report = NULL;
        assert_ok(dc_world_poll(world, &report));
        ck_assert_ptr_null(report);
        nap();
    }
}

START_TEST(saves_in_place_and_by_renaming_are_seen) {
    start();
    for (int value = 2; value < 8; value += 2) {
        write_orc("game/prefabs/Orc.json", value);
        await_armor(value);
        write_orc("game/prefabs/Orc.tmp", value + 1);
        ck_assert_int_eq(rename("game/prefabs/Orc.tmp", "game/prefabs/Orc.json"), 0);
        await_armor(value + 1);
    }
}

START_TEST(a_file_that_a_value_names_is_seen_to_come_and_go) {
    disk_write("game/manifest.json", quoted("{'format': 2, 'scene': 'Orc'}"));
    disk_write("game/schemas/Skin.json",
               quoted("{'properties': {'a': {'type': 'string', 'format': 'file'}}}"));
    start();
    disk_write("game/prefabs/Hat.json",
               quoted("{'components': {'Skin': {'a': 'art/new/hat.png'}}}"));
    await_reload(DC_MISSING_FILE);
    disk_write("game/art/new/hat.png", "");
    await_reload(DC_OK);
    ck_assert_int_eq(rename("game/art/new/hat.png", "game/art/new/Hat.png"), 0);
    await_reload(DC_MISSING_FILE);
}

START_TEST(an_edit_before_watching_is_seen_though_size_and_time_are_the_same) {
    struct utimbuf times = {1000000000, 1000000000};
    ck_assert_int_eq(utime("game/prefabs/Orc.json", &times), 0);
    assert_ok(dc_world_reload(world, NULL, NULL));
    write_orc("game/prefabs/Orc.json", 2);
    ck_assert_int_eq(utime("game/prefabs/Orc.json", &times), 0);
    assert_ok(dc_world_watch(world));
    await_armor(2);
}

START_TEST(an_edit_without_an_event_is_seen_and_other_files_cause_no_reload) {
    disk_make_folder("elsewhere");
    ck_assert_int_eq(link("game/prefabs/Orc.json", "elsewhere/Orc.json"), 0);
    start();
    disk_write("game/log.json", "{");
    disk_write("game/prefabs/.Orc.json.swp", "{");
    assert_calm();
    write_orc("elsewhere/Orc.json", 2);
    await_armor(2);
}

START_TEST(a_rejected_reload_is_tried_once_and_the_next_save_applies_everything) {
    start();
    disk_write("game/prefabs/Elf.json", "{");
    await_reload(DC_INVALID_JSON);
    write_orc("game/prefabs/Orc.json", 2);
    await_reload(DC_INVALID_JSON);
    assert_calm();
    ck_assert_int_eq(armor(), 1);
    disk_write("game/prefabs/Elf.json", "{}");
    await_armor(2);
}

START_TEST(a_dry_run_does_not_use_up_an_edit) {
    start();
    write_orc("game/prefabs/Orc.json", 2);
    assert_ok(dc_world_reload(world, &(dc_reload_desc){sizeof(dc_reload_desc), true}, NULL));
    ck_assert_int_eq(armor(), 1);
    await_armor(2);
}

START_TEST(a_project_that_is_broken_at_start_loads_when_it_is_fixed) {
    disk_write("game/manifest.json", "{");
    assert_ok(dc_world_watch(world));
    assert_status(dc_world_reload(world, NULL, NULL), DC_INVALID_JSON);
    assert_calm();
    disk_write("game/manifest.json", quoted("{'scene': 'Orc', 'prefabs': ['prefabs', 'mods/a']}"));
    await_reload(DC_UNREADABLE_FILE);
    disk_make_folder("game/mods/a");
    await_reload(DC_OK);
    disk_write("game/mods/a/p.json",
               quoted("{'patch': 'Orc', 'components': {'Armor': {'value': 2}}}"));
    await_armor(2);
    disk_remove("game/mods/a/p.json");
    await_armor(1);
}

START_TEST(folders_may_be_deleted_and_made_again) {
    start();
    for (int value = 2; value < 6; value += 2) {
        disk_remove("game/prefabs");
        write_orc("game/prefabs/a/b/Orc.json", value);
        await_armor(value);
        write_orc("game/prefabs/a/b/Orc.json", value + 1);
        await_armor(value + 1);
    }
}

START_TEST(linked_and_referenced_files_are_watched) {
    disk_remove("game/prefabs/Orc.json");
    disk_write("elsewhere/Orc.json", quoted("{'components': {'Armor': {}}}"));
    disk_link("game/prefabs/Orc.json", "../../elsewhere/Orc.json");
    disk_write("game/schemas/Armor.json",
               quoted("{'properties': {'value': {'$ref': '../parts/v.json'}}}"));
    disk_write("game/parts/v.json", quoted("{'type': 'integer', 'default': 1}"));
    start();
    disk_write("game/parts/v.json", quoted("{'type': 'integer', 'default': 2}"));
    await_armor(2);
    write_orc("elsewhere/Orc.json", 3);
    await_armor(3);
}

START_TEST(the_watcher_outlives_failed_allocations) {
    start();
    for (int nth = 1; nth <= 22; nth += 3) {
        counting_allocator_fail(&memory, nth);
        write_orc("game/prefabs/Orc.json", nth + 1);
        while (memory.calls < memory.fail_at) {
            nap();
        }
    }
    await_armor(23);
}

/* The saves never pause, so only a bounded wait lets a reload through. */
START_TEST(constant_saving_does_not_hold_edits_back) {
    start();
    write_orc("game/prefabs/Orc.json", 2);
    for (int saves = 0; armor() < 2; saves++) {
        char another[40];
        (void)snprintf(another, sizeof another, "game/prefabs/Elf%d.json", saves);
        const char *const paths[] = {"game/prefabs/Orc.json", "game/prefabs/Elf.json", another};
        ck_assert_int_lt(saves, PATIENCE / 4);
        write_orc("game/draft", 2 + saves);
        ck_assert_int_eq(rename("game/draft", paths[_i]), 0);
        nap();
        assert_ok(dc_world_poll(world, NULL));
    }
}

/* The pauses sweep across the watcher's wait, so edits land before, in and after a compile, and
 * before and after its poll. */
START_TEST(no_edit_is_lost_whenever_it_arrives) {
    disk_write("game/prefabs/Many.json", "{}");
    start();
    static char many[20000];
    for (int round = 0; round < 12; round++) {
        size_t used = 0;
        for (int i = 0; i < 300; i++) {
            used += (size_t)snprintf(many + used, sizeof many - used,
                                     "%c{\"name\": \"R%d.%d\", \"extends\": \"Orc\"}",
                                     i ? ',' : '[', round, i);
        }
        (void)snprintf(many + used, sizeof many - used, "]");
        disk_write("game/draft", many);
        ck_assert_int_eq(rename("game/draft", "game/prefabs/Many.json"), 0);
        for (int naps = 0; naps < 3 + round; naps++) {
            nap();
            assert_ok(dc_entity_destroy(world, spawn_named(world, "Orc")));
        }
        write_orc("game/prefabs/Orc.json", round + 2);
        await_armor(round + 2);
        char name[16];
        (void)snprintf(name, sizeof name, "R%d.0", round);
        prefab_named(world, name);
    }
}

START_TEST(an_edit_after_a_compile_that_waits_for_its_poll_is_not_lost) {
    start();
    write_orc("game/prefabs/Orc.json", 2);
    for (int naps = 0; naps < CALM / 3; naps++) {
        nap();
    }
    write_orc("game/prefabs/Orc.json", _i ? 1 : 3);
    dc_world_poll(world, NULL);
    await_armor(_i ? 1 : 3);
}

START_TEST(a_started_reload_of_other_paths_does_not_use_up_the_watchers_edit) {
    disk_write("game/prefabs/Elf.json", "{}");
    start();
    write_orc("game/prefabs/Orc.json", 2);
    for (int naps = 0; naps < _i * CALM / 3; naps++) {
        nap();
    }
    const dc_reload_desc desc = {sizeof desc, false, (const char *[]){"prefabs/Elf.json"}, 1};
    assert_ok(dc_world_reload_start(world, &desc));
    await_armor(2);
}

START_TEST(a_hosts_own_files_cannot_be_watched) {
    test_project *project = project_new();
    assert_ok(project_reload(project));
    assert_status(dc_world_watch(project->world), DC_INVALID_ARGUMENT);
    project_free(project);
}

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, saves_in_place_and_by_renaming_are_seen);
    tcase_add_test(tests, an_edit_before_watching_is_seen_though_size_and_time_are_the_same);
    tcase_add_test(tests, an_edit_without_an_event_is_seen_and_other_files_cause_no_reload);
    tcase_add_test(tests, a_rejected_reload_is_tried_once_and_the_next_save_applies_everything);
    tcase_add_test(tests, a_file_that_a_value_names_is_seen_to_come_and_go);
    tcase_add_test(tests, a_dry_run_does_not_use_up_an_edit);
    tcase_add_test(tests, a_project_that_is_broken_at_start_loads_when_it_is_fixed);
    tcase_add_test(tests, folders_may_be_deleted_and_made_again);
    add_posix_test(tests, linked_and_referenced_files_are_watched);
    tcase_add_test(tests, the_watcher_outlives_failed_allocations);
    tcase_add_loop_test(tests, constant_saving_does_not_hold_edits_back, 0, 3);
    tcase_add_test(tests, no_edit_is_lost_whenever_it_arrives);
    tcase_add_loop_test(tests, an_edit_after_a_compile_that_waits_for_its_poll_is_not_lost, 0, 2);
    tcase_add_loop_test(tests, a_started_reload_of_other_paths_does_not_use_up_the_watchers_edit, 0,
                        2);
    tcase_add_test(tests, a_hosts_own_files_cannot_be_watched);
}
