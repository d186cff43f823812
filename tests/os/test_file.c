#include "base/scope.h"
#include "os/file.h"
#include "os/output.h"
#include "os/path.h"
#include "support/allocator.h"
#include "support/disk.h"
#include "support/suite.h"
#include "tools/output.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#ifndef _WIN32
#include <sys/resource.h>
#endif

/* No allocation fails in this suite, so the scope needs no task to jump out of. */
static const dc_allocator c_library;
static dc__scope scope;

static void set_up(void) {
    disk_enter();
    dc__scope_open(&scope, &c_library);
}

static void tear_down(void) {
    dc__scope_close(&scope);
    disk_leave();
}

static void assert_holds(const char *path, const char *text) {
    const dc__file_contents contents = dc__file_read(&c_library, path, 100);
    ck_assert_int_eq(contents.outcome, DC__READ_OK);
    contents.bytes[contents.length] = '\0';
    ck_assert_str_eq(contents.bytes, text);
    free(contents.bytes);
}

static uint32_t entry_count(const char *folder) {
    dc__folder_entries entries = {0};
    ck_assert_ptr_null(dc__folder_list(&scope.arena, folder, &entries));
    return entries.count;
}

START_TEST(paths_are_normalised) {
    const char *const cases[][2] = {
        {"./a//b/", "a/b"}, {"a/../b/./c", "b/c"},       {"", "."},         {"a/..", "."},
        {"/a/../b", "/b"},  {"../a/../../b", "../../b"}, {"a/...", "a/..."}};
    for (size_t i = 0; i < DC__COUNT_OF(cases); i++) {
        ck_assert_str_eq(dc__path_normalise(&scope.arena, cases[i][0]), cases[i][1]);
    }
}

START_TEST(a_file_past_the_limit_takes_no_memory) {
    counting_allocator memory = {0};
    const dc_allocator allocator = counting_allocator_for(&memory);
    disk_write("a", "12345");
    ck_assert_int_eq(dc__file_read(&allocator, "a", 4).outcome, DC__READ_TOO_LARGE);
    ck_assert_int_eq(memory.calls, 0);
    const dc__file_contents contents = dc__file_read(&allocator, "a", 5);
    ck_assert_uint_eq(contents.length, 5);
    dc__free(&allocator, contents.bytes);
}

START_TEST(a_pipe_is_neither_read_nor_replaced) {
    ck_assert_int_eq(mkfifo("x.json", 0666), 0);
    ck_assert_int_eq(dc__file_read(&c_library, "x.json", 100).outcome, DC__READ_FAILED);
    ck_assert_ptr_nonnull(dc__file_write_atomic(&scope, "x.json", "new", 3));
    ck_assert(!dc__file_stat("x.json").is_file);
}

START_TEST(a_write_replaces_the_file_behind_a_link_and_keeps_its_mode) {
    disk_write("saves/real", "old");
    disk_link("links/save", "../saves/real");
    ck_assert_int_eq(chmod("saves/real", 0600), 0);
    ck_assert_ptr_null(dc__file_write_atomic(&scope, "links/save", "new", 3));
    assert_holds("saves/real", "new");
    struct stat status;
    ck_assert_int_eq(stat("saves/real", &status), 0);
    ck_assert_uint_eq(status.st_mode & 0777U, 0600);
    ck_assert_uint_eq(entry_count("saves"), 1);
}

#ifndef _WIN32
START_TEST(a_failed_write_leaves_the_old_file_and_nothing_else) {
    static const char large[1U << 20U];
    disk_write("save", "old");
    ck_assert(signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    struct rlimit before;
    ck_assert_int_eq(getrlimit(RLIMIT_FSIZE, &before), 0);
    ck_assert_int_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){sizeof large / 2, before.rlim_max}),
                     0);
    const char *reason = dc__file_write_atomic(&scope, "save", large, sizeof large);
    ck_assert_int_eq(setrlimit(RLIMIT_FSIZE, &before), 0);
    ck_assert_ptr_nonnull(reason);
    ck_assert_ptr_nonnull(dc__file_write_atomic(&scope, "absent/save", "new", 3));
    assert_holds("save", "old");
    ck_assert_uint_eq(entry_count("."), 1);
}
#endif

START_TEST(an_output_takes_its_place_only_when_it_is_kept) {
    dc__output *output = NULL;
    disk_write("file", "old");
    ck_assert_int_eq(dc__output_open("file", &output), DC_OK);
    ck_assert_int_eq(dc__output_write(output, "ne", 2), DC_OK);
    ck_assert_int_eq(dc__output_write(output, "w", 1), DC_OK);
    assert_holds("file", "old");
    ck_assert_int_eq(dc__output_close(output, _i, NULL), DC_OK);
    assert_holds("file", _i ? "new" : "old");
    ck_assert_uint_eq(entry_count("."), 1);
}

START_TEST(an_output_that_cannot_be_made_says_why) {
    dc__output *output = NULL;
    const char *reason = NULL;
    ck_assert_int_eq(dc__output_open(NULL, &output), DC_INVALID_ARGUMENT);
    ck_assert_int_eq(dc__output_open("absent/file", &output), DC_OK);
    ck_assert_int_eq(dc__output_write(output, "new", 3), DC_UNWRITABLE_FILE);
    ck_assert_int_eq(dc__output_close(output, true, &reason), DC_UNWRITABLE_FILE);
    ck_assert_ptr_nonnull(reason);
}

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, paths_are_normalised);
    tcase_add_loop_test(tests, an_output_takes_its_place_only_when_it_is_kept, 0, 2);
    tcase_add_test(tests, an_output_that_cannot_be_made_says_why);
    tcase_add_test(tests, a_file_past_the_limit_takes_no_memory);
    add_posix_test(tests, a_pipe_is_neither_read_nor_replaced);
    add_posix_test(tests, a_write_replaces_the_file_behind_a_link_and_keeps_its_mode);
#ifndef _WIN32
    tcase_add_test(tests, a_failed_write_leaves_the_old_file_and_nothing_else);
#endif
}
