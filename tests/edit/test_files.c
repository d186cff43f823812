/* Several files change together or not at all, and unsaved text stands in for files. */
#include "os/file.h"
#include "support/disk.h"
#include "support/project.h"
#include "tools/statements.h"
#include "tools/unsaved.h"

#include "base/scope.h"

#ifndef _WIN32
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

static const char SMALL[] = "{\"components\": {\"Health\": {\"max\": 1}}}";
static const char LARGE[] =
    "{\"components\": {\"Health\": {\"max\": 2}}} // and a long tail, which "
    "makes this file more than twice as long as the others";

static counting_allocator memory;
static dc_world *world;

static void set_up(void) {
    disk_enter();
    disk_write("schemas/Health.json",
               "{\"properties\": {\"max\": {\"type\": \"integer\", \"minimum\": 1}}}");
    disk_write("prefabs/A.json", SMALL);
    disk_write("prefabs/B.json", LARGE);
    disk_write("prefabs/C.json", SMALL);
    const dc_world_desc desc = {sizeof desc, .threads = 1,
                                .allocator = counting_allocator_for(&memory)};
    assert_ok(dc_world_create(&desc, &world));
    assert_ok(dc_world_reload(world, NULL, NULL));
}

static void tear_down(void) {
    dc_world_destroy(world);
    ck_assert_int_eq(memory.blocks, 0);
    disk_leave();
}

static bool holds(const char *path, const char *text) {
    const dc_allocator c_library = {0};
    const dc__file_contents contents = dc__file_read(&c_library, path, 1000);
    const bool is_same = contents.outcome == DC__READ_OK && contents.length == strlen(text) &&
                         memcmp(contents.bytes, text, contents.length) == 0;
    dc__free(&c_library, contents.bytes);
    return is_same;
}

static void count_entries(dc__scope *scope, void *count) {
    dc__folder_entries entries = {0};
    dc__folder_list(&scope->arena, "prefabs", &entries);
    *(uint32_t *)count = entries.count;
}

static uint32_t entry_count(void) {
    uint32_t count = 0;
    dc__scope scope;
    const dc_allocator c_library = {0};
    dc__scope_open(&scope, &c_library);
    assert_ok(dc__scope_try(&scope, count_entries, &count));
    dc__scope_close(&scope);
    return count;
}

static void assert_untouched(void) {
    ck_assert(holds("prefabs/A.json", SMALL));
    ck_assert(holds("prefabs/B.json", LARGE));
    ck_assert(holds("prefabs/C.json", SMALL));
}

static dc_status set_max(dc__edit *edit, const char *prefab, const char *json) {
    const dc__edit_target *target = NULL;
    const dc__edit_field *field = NULL;
    dc_status status = dc__edit_find_target(edit, prefab, &target);
    status = status == DC_OK ? dc__edit_find_field(edit, "Health.max", &field) : status;
    return status == DC_OK ? dc__edit_set_field(edit, target, field, json) : status;
}

/* Edits two files, moves one and makes one. Null if memory runs out. */
static dc__edit *edit_everything(void) {
    dc__edit *edit = NULL;
    if (dc__edit_open(world, &edit) != DC_OK || set_max(edit, "A", "5") != DC_OK ||
        set_max(edit, "B", "6") != DC_OK) {
        dc__edit_close(edit);
        return NULL;
    }
    dc__edit_move_file(edit, "prefabs/C.json", "prefabs/D.json");
    dc__edit_create_file(edit, "prefabs/Added/E.json", "{\"extends\": \"D\"}");
    return edit;
}

static dc_status write_and_close(dc__edit *edit) {
    const dc_status status = edit ? dc__edit_write(edit) : DC_OUT_OF_MEMORY;
    dc__edit_close(edit);
    return status;
}

static void assert_edited(void) {
    assert_ok(dc_world_reload(world, NULL, NULL));
    assert_prefab(world, "A", "components.Health.max", "5");
    assert_prefab(world, "B", "components.Health.max", "6");
    assert_prefab(world, "E", "components.Health.max", "1");
    ck_assert_uint_eq(entry_count(), 4);
}

START_TEST(a_check_sees_the_edit_and_changes_nothing) {
    dc__edit *edit = edit_everything();
    const dc_report *report = NULL;
    assert_ok(dc__edit_check(edit, &report));
    ck_assert_uint_eq(dc_report_summary(report)->files, 5);
    assert_untouched();
    assert_prefab(world, "A", "components.Health.max", "1");
    assert_ok(write_and_close(edit));
    assert_edited();
}
END_TEST

START_TEST(a_file_that_was_saved_meanwhile_stops_all) {
    static const char *const PATHS[] = {"prefabs/B.json", "prefabs/C.json", "prefabs/D.json",
                                        "prefabs/Added/E.json"};
    dc__edit *edit = edit_everything();
    assert_ok(dc__edit_check(edit, NULL));
    disk_write(PATHS[_i], "{}");
    assert_status(write_and_close(edit), DC_EDIT_CONFLICT);
    ck_assert(holds("prefabs/A.json", SMALL));
    ck_assert(holds(PATHS[_i], "{}"));
    ck_assert_uint_eq(entry_count(), _i < 2 ? 3 : 4);
}
END_TEST

START_TEST(a_rename_that_fails_late_is_undone) {
    char path[300] = "prefabs/";
    memset(path + strlen(path), 'x', 260);
    memcpy(path + strlen(path), ".json", sizeof ".json");
    dc__edit *edit = NULL;
    assert_ok(dc__edit_open(world, &edit));
    assert_ok(set_max(edit, "A", "5"));
    assert_ok(dc__edit_create_file(edit, "prefabs/Added/E.json", "{}"));
    assert_ok(dc__edit_move_file(edit, "prefabs/B.json", "prefabs/F.json"));
    assert_ok(dc__edit_move_file(edit, "prefabs/C.json", path));
    assert_status(write_and_close(edit), DC_UNWRITABLE_FILE);
    assert_untouched();
    ck_assert_uint_eq(entry_count(), 3);
}
END_TEST

START_TEST(running_out_of_memory_changes_no_file) {
    for (long nth = 1;; nth++) {
        counting_allocator_fail(&memory, nth);
        const dc_status status = write_and_close(edit_everything());
        const bool has_failed = counting_allocator_failed(&memory);
        if (status == DC_OK) {
            break;
        }
        ck_assert(has_failed);
        assert_status(status, DC_OUT_OF_MEMORY);
        assert_untouched();
        ck_assert_uint_eq(entry_count(), 3);
    }
    assert_edited();
}
END_TEST

#ifndef _WIN32
static void die(int number) {
    (void)number;
    (void)raise(SIGKILL);
}

/* The limit lets the small files through, and stops the large one half-way. */
static int write_within_limit(void (*on_limit)(int)) {
    const pid_t child = fork();
    if (child == 0) {
        dc__edit *edit = NULL;
        const struct rlimit limit = {sizeof LARGE / 2, sizeof LARGE / 2};
        edit = edit_everything();
        (void)signal(SIGXFSZ, on_limit);
        setrlimit(RLIMIT_FSIZE, &limit);
        _exit((int)dc__edit_write(edit));
    }
    int status = 0;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    return status;
}

START_TEST(a_full_disk_changes_no_file) {
    const int status = write_within_limit(SIG_IGN);
    assert_status((dc_status)WEXITSTATUS(status), DC_UNWRITABLE_FILE);
    assert_untouched();
    ck_assert_uint_eq(entry_count(), 3);
}
END_TEST

START_TEST(a_kill_half_way_changes_no_file_and_the_next_edit_tidies_up) {
    const int status = write_within_limit(die);
    ck_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
    assert_untouched();
    ck_assert_uint_gt(entry_count(), 4);
    assert_ok(dc_world_reload(world, NULL, NULL));
    assert_ok(write_and_close(edit_everything()));
    assert_edited();
}
END_TEST
#endif

static dc_status reload_only(const char *path, uint32_t resolved) {
    dc_report *report = NULL;
    const dc_status status =
        dc_world_reload(world, &(dc_reload_desc){sizeof(dc_reload_desc), false, &path, 1}, &report);
    ck_assert_uint_eq(dc_report_summary(report)->prefabs, resolved);
    dc_report_free(report);
    return status;
}

START_TEST(unsaved_text_edits_adds_and_removes_files) {
    assert_ok(dc__unsaved_put(world, "./prefabs/A.json", LARGE, strlen(LARGE)));
    assert_ok(reload_only("prefabs/A.json", 1));
    assert_prefab(world, "A", "components.Health.max", "2");
    assert_ok(dc__unsaved_put(world, "prefabs/new/N.json", SMALL, strlen(SMALL)));
    assert_ok(reload_only("prefabs/new/N.json", 1));
    assert_ok(dc__unsaved_put(world, "prefabs/B.json", NULL, 0));
    assert_ok(reload_only("prefabs/B.json", 0));
    assert_ok(dc__unsaved_drop(world, "prefabs/A.json"));
    assert_ok(dc_world_reload(world, NULL, NULL));
    assert_prefab(world, "A", "components.Health.max", "1");
    assert_prefab(world, "N", "components.Health.max", "1");
    assert_status(dc_prefab_find(world, "B", &(dc_prefab){0}), DC_UNKNOWN_PREFAB);
    assert_untouched();
}
END_TEST

START_TEST(unsaved_text_is_edited_but_never_written_over_the_file) {
    assert_ok(dc__unsaved_put(world, "prefabs/A.json", LARGE, strlen(LARGE)));
    assert_ok(dc_world_reload(world, NULL, NULL));
    dc__edit *edit = edit_everything();
    ck_assert_str_eq(dc__edit_file(edit, 0)->before, LARGE);
    assert_status(write_and_close(edit), DC_EDIT_CONFLICT);
    assert_untouched();
}
END_TEST

START_TEST(two_values_for_one_place_are_refused) {
    dc__edit *edit = edit_everything();
    assert_ok(set_max(edit, "A", "7"));
    assert_status(write_and_close(edit), DC_EDIT_CONFLICT);
    assert_untouched();
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_check_sees_the_edit_and_changes_nothing);
    tcase_add_loop_test(tests, a_file_that_was_saved_meanwhile_stops_all, 0, 4);
    tcase_add_test(tests, a_rename_that_fails_late_is_undone);
    tcase_add_test(tests, running_out_of_memory_changes_no_file);
#ifndef _WIN32
    tcase_add_test(tests, a_full_disk_changes_no_file);
    tcase_add_test(tests, a_kill_half_way_changes_no_file_and_the_next_edit_tidies_up);
#endif
    tcase_add_test(tests, unsaved_text_edits_adds_and_removes_files);
    tcase_add_test(tests, unsaved_text_is_edited_but_never_written_over_the_file);
    tcase_add_test(tests, two_values_for_one_place_are_refused);
}
