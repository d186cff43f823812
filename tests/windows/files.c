/* Paths as Windows writes them, names in another case, and files that another program holds. */
#ifdef _WIN32

#include "os/path.h"
#include "support/disk.h"
#include "support/project.h"
#include "tools/output.h"

#include <pthread.h>
#include <windows.h>

static dc_world *world;

static void write_orc(int armor) {
    char text[100];
    (void)snprintf(text, sizeof text, "{'components': {'Armor': {'value': %d}}}", armor);
    disk_write("game/prefabs/Orc.json", quoted(text));
}

static void open_world(const char *project) {
    dc_world_destroy(world);
    const dc_world_desc desc = {.size = sizeof desc, .project = project, .threads = 1};
    assert_ok(dc_world_create(&desc, &world));
    assert_ok(dc_world_reload(world, NULL, NULL));
}

static void set_up(void) {
    disk_enter();
    disk_write("game/manifest.json", quoted("{'scene': 'Orc'}"));
    disk_write("game/schemas/Armor.json", quoted("{'properties': {'value': {'type': 'integer'}}}"));
    write_orc(1);
    open_world("game");
}

static void tear_down(void) {
    dc_world_destroy(world);
    world = NULL;
    disk_leave();
}

static int armor(void) {
    const void *value = NULL;
    assert_ok(dc_entity_get(world, entity_at(world, "/"), component_named(world, "Armor"), &value));
    return *(const int32_t *)value;
}

static HANDLE hold(const char *path) {
    HANDLE file = CreateFileA(path, GENERIC_READ, 0, NULL, OPEN_EXISTING, 0, NULL);
    ck_assert_ptr_ne(file, INVALID_HANDLE_VALUE);
    return file;
}

static void *let_go_soon(void *file) {
    Sleep(100);
    CloseHandle(file);
    return NULL;
}

static pthread_t hold_for_a_moment(const char *path) {
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, let_go_soon, hold(path)), 0);
    return thread;
}

static dc_status replace_text(const char *path) {
    dc__output *output = NULL;
    assert_ok(dc__output_open(path, &output));
    (void)dc__output_write(output, "new", 3);
    return dc__output_close(output, true, NULL);
}

static void assert_text(const char *path, const char *expected) {
    char text[8] = {0};
    FILE *file = fopen(path, "rb");
    ck_assert_ptr_nonnull(file);
    ck_assert_uint_eq(fread(text, 1, sizeof text - 1, file), strlen(expected));
    ck_assert_int_eq(fclose(file), 0);
    ck_assert_str_eq(text, expected);
}

START_TEST(a_root_is_a_drive_a_share_or_a_separator) {
    ck_assert_uint_eq(dc__path_root_length("C:\\game"), 3);
    ck_assert_uint_eq(dc__path_root_length("c:game"), 2);
    ck_assert_uint_eq(dc__path_root_length("\\game"), 1);
    ck_assert_uint_eq(dc__path_root_length("\\\\server\\share\\game"), 15);
    ck_assert_uint_eq(dc__path_root_length("game\\c:"), 0);
    ck_assert_str_eq(dc__path_name("C:\\game\\Orc.json"), "Orc.json");
}

START_TEST(a_project_may_be_named_with_a_drive_and_backslashes) {
    char path[MAX_PATH];
    ck_assert_uint_gt(GetFullPathNameA("game\\", sizeof path, path, NULL), 0);
    ck_assert_int_eq(path[1], ':');
    write_orc(2);
    open_world(path);
    ck_assert_int_eq(armor(), 2);
}

START_TEST(a_reload_takes_a_path_in_any_case) {
    const char *const spellings[] = {"prefabs\\Orc.json", "PREFABS/orc.JSON",
                                     "game\\Prefabs\\ORC.json"};
    write_orc(2);
    const dc_reload_desc desc = {sizeof desc, .paths = &spellings[_i], .path_count = 1};
    assert_ok(dc_world_reload(world, &desc, NULL));
    ck_assert_int_eq(armor(), 2);
}

START_TEST(a_file_that_changes_only_its_case_changes_its_prefabs_name) {
    ck_assert_int_eq(rename("game/prefabs/Orc.json", "game/prefabs/orc.json"), 0);
    assert_status(dc_world_reload(world, NULL, NULL), DC_UNKNOWN_PREFAB);
    ck_assert_int_eq(armor(), 1);
}

START_TEST(a_load_waits_for_a_file_that_is_held) {
    write_orc(2);
    const pthread_t holder = hold_for_a_moment("game/prefabs/Orc.json");
    assert_ok(dc_world_reload(world, NULL, NULL));
    ck_assert_int_eq(armor(), 2);
    pthread_join(holder, NULL);
}

START_TEST(a_file_that_stays_held_is_an_error_and_changes_nothing) {
    write_orc(2);
    HANDLE file = hold("game/prefabs/Orc.json");
    assert_status(dc_world_reload(world, NULL, NULL), DC_UNREADABLE_FILE);
    ck_assert_int_eq(armor(), 1);
    CloseHandle(file);
}

START_TEST(a_write_waits_for_a_file_that_is_held) {
    disk_write("game/save", "old");
    const pthread_t holder = hold_for_a_moment("game/save");
    assert_ok(replace_text("game\\save"));
    pthread_join(holder, NULL);
    assert_text("game/save", "new");
}

START_TEST(a_write_over_a_file_that_stays_held_leaves_it_whole) {
    disk_write("saves/save", "old");
    HANDLE file = hold("saves/save");
    assert_status(replace_text("saves\\save"), DC_UNWRITABLE_FILE);
    CloseHandle(file);
    assert_text("saves/save", "old");
    disk_remove("saves/save");
    ck_assert_msg(RemoveDirectoryA("saves"), "the temporary file is still there");
}

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_root_is_a_drive_a_share_or_a_separator);
    tcase_add_test(tests, a_project_may_be_named_with_a_drive_and_backslashes);
    tcase_add_loop_test(tests, a_reload_takes_a_path_in_any_case, 0, 3);
    tcase_add_test(tests, a_file_that_changes_only_its_case_changes_its_prefabs_name);
    tcase_add_test(tests, a_load_waits_for_a_file_that_is_held);
    tcase_add_test(tests, a_file_that_stays_held_is_an_error_and_changes_nothing);
    tcase_add_test(tests, a_write_waits_for_a_file_that_is_held);
    tcase_add_test(tests, a_write_over_a_file_that_stays_held_leaves_it_whole);
}

#endif
