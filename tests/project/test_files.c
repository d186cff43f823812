#include "base/scope.h"
#include "project/files.h"
#include "support/allocator.h"
#include "support/disk.h"
#include "support/suite.h"

#include <stdio.h>
#include <sys/stat.h>

/* A series of loads, kept as a world keeps them. */
static counting_allocator memory;
static dc__file_system disk;
static const dc__files *committed;
static const dc__files *latest;
static dc_report *report;
static const char *opened; /* a file that each load also asks for by path */

static void keep(const dc__files **slot, const dc__files *files) {
    if (files) {
        dc__region_retain(files->region);
    }
    dc__region_release(*slot ? (*slot)->region : NULL);
    *slot = files;
}

static void set_up(void) {
    disk_enter();
    disk = (dc__file_system){.root = ".", .limits = {.file_bytes = 1000}};
    opened = NULL;
}

static void tear_down(void) {
    keep(&committed, NULL);
    keep(&latest, NULL);
    dc_report_free(report);
    report = NULL;
    ck_assert_int_eq(memory.blocks, 0);
    disk_leave();
}

static void read_project(dc__scope *scope, void *request) {
    dc__files *files = dc__files_read(scope, request);
    if (opened) {
        (void)dc__files_open(scope, files, opened);
    }
    dc_report *fresh = dc__report_new(scope, dc__files_sources(scope, files));
    dc__files_report_changes(scope, committed, files, fresh);
    dc_report_free(report);
    report = fresh;
    dc__region_retain(report->region);
    keep(&latest, files);
    if (report->summary.ok) {
        keep(&committed, files);
    }
}

/* With a path, only that file is said to have changed. */
static dc_status load(const char *path) {
    const dc_allocator allocator = counting_allocator_for(&memory);
    dc__files_request request = {&disk, committed, latest, path ? &path : NULL, path ? 1 : 0};
    dc__scope scope;
    dc__scope_open(&scope, &allocator);
    const dc_status status = dc__scope_try(&scope, read_project, &request);
    dc__scope_close(&scope);
    return status == DC_OK ? dc__report_status(report) : status;
}

static char joined[1024];

static void join(size_t index, const char *word) {
    const size_t used = index ? strlen(joined) : 0;
    (void)snprintf(joined + used, sizeof joined - used, "%s%s", index ? " " : "", word);
}

static const char *paths_of(dc__source_list sources) {
    join(0, "");
    for (size_t i = 0; i < sources.count; i++) {
        join(i, sources.items[i]->path);
    }
    return joined;
}

static const char *changes(void) {
    join(0, "");
    for (size_t i = 0; dc_report_file(report, i); i++) {
        join(i, dc_report_file(report, i));
    }
    return joined;
}

static const char *codes(void) {
    join(0, "");
    for (size_t i = 0; dc_report_diagnostic(report, i); i++) {
        join(i, dc_status_name(dc_report_diagnostic(report, i)->code));
    }
    return joined;
}

START_TEST(only_visible_json_files_count) {
    const char *const names[] = {"prefabs/b.JSON",   "prefabs/a/z.jsonc",   "prefabs/a.json/c.json",
                                 "prefabs/.h.json",  "prefabs/.git/x.json", "prefabs/b.json~",
                                 "prefabs/note.txt", "prefabs/json"};
    for (size_t i = 0; i < DC__COUNT_OF(names); i++) {
        disk_write(names[i], "{}");
    }
    assert_ok(load(NULL));
    ck_assert_str_eq(paths_of(latest->prefabs),
                     "prefabs/a.json/c.json prefabs/a/z.jsonc prefabs/b.JSON");
}

START_TEST(a_named_folder_belongs_to_its_own_entry) {
    disk_write("manifest.json", "{\"prefabs\": [\"./mods//late/\", \".\", \"mods/early\", \".\"]}");
    disk_write("mods/early/a.json", "{}");
    disk_write("mods/late/a.json", "{}");
    disk_write("mods/manifest.json", "{}");
    disk_write("schemas/S.json", "{}");
    assert_ok(load(NULL));
    ck_assert_str_eq(paths_of(latest->schemas), "schemas/S.json");
    ck_assert_str_eq(paths_of(latest->prefabs),
                     "mods/late/a.json mods/manifest.json mods/early/a.json");
}

START_TEST(a_linked_folder_is_visited_once_and_by_its_real_path) {
    disk_write("manifest.json", "{}");
    disk_write("prefabs/z/real.json", "{}");
    disk_write(".outside/far.json", "{}");
    disk_link("prefabs/alias", "z");
    disk_link("prefabs/b", "../.outside");
    disk_link("prefabs/c", "../.outside");
    disk_link("prefabs/z/root", "../..");
    assert_ok(load(NULL));
    ck_assert_str_eq(paths_of(latest->prefabs), "prefabs/b/far.json prefabs/z/real.json");
}

START_TEST(each_unreadable_file_is_reported_each_time) {
    static const char large[1001];
    disk_link("prefabs/a.json", "nowhere");
    ck_assert_int_eq(mkfifo("prefabs/b.json", 0666), 0);
    disk_write_bytes("prefabs/c.json", large, sizeof large);
    disk_write("prefabs/d.json", "{\"a\": 1, \"a\": 2}");
    for (int i = 0; i < 2; i++) {
        assert_status(load(NULL), DC_UNREADABLE_FILE);
        ck_assert_str_eq(codes(), "unreadable-file unreadable-file limit-exceeded duplicate-key");
        ck_assert_str_eq(dc_report_diagnostic(report, 2)->location.file, "prefabs/c.json");
    }
}

START_TEST(a_folder_without_any_of_the_three_is_no_project) {
    assert_status(load(NULL), DC_NO_PROJECT);
    ck_assert(latest->manifest->unusable);
    disk_make_folder("schemas");
    assert_ok(load(NULL));
    ck_assert_double_eq(latest->manifest->tick_rate, 60);
    ck_assert_str_eq(latest->manifest->groups.items[0].text, "update");
}

static const char *const manifests[][2] = {
    {"{\"format\": 1.0, \"$schema\": 1, \"//\": 2, \"seed\": 18446744073709551615}", ""},
    {"{", "invalid-json"},
    {"[]", "type-mismatch"},
    {"{\"new\": 1, \"new\": 2, \"format\": 3}", "unsupported-format"},
    {"{\"format\": 1e30}", "unsupported-format"},
    {"{\"format\": 0, \"tickrate\": 1}", "invalid-value unknown-key"},
    {"{\"format\": \"1\", \"seed\": 1.5}", "type-mismatch type-mismatch"},
    {"{\"seed\": -1, \"tick_rate\": 0, \"groups\": []}",
     "invalid-value invalid-value invalid-value"},
    {"{\"tick_rate\": 1e999}", "invalid-value"},
    {"{\"groups\": [\"a\", \"a\"], \"labels\": [\"a/b\", 1]}",
     "duplicate-name invalid-value type-mismatch"},
    {"{\"prefabs\": [\"absent\"], \"schemas\": \"s\"}", "unreadable-file type-mismatch"},
    {"{\"scene\": 1, \"systems\": {}, \"plugins\": [\"\"]}",
     "type-mismatch type-mismatch invalid-value"},
};

START_TEST(a_manifest_is_checked) {
    disk_write("manifest.json", manifests[_i][0]);
    (void)load(NULL);
    ck_assert_str_eq(codes(), manifests[_i][1]);
}

static void load_two_prefabs(void) {
    disk_write("manifest.json", "{}");
    disk_write("prefabs/a.json", "1");
    disk_write("prefabs/b.json", "1");
    assert_ok(load(NULL));
}

START_TEST(an_unchanged_file_is_the_same_object) {
    load_two_prefabs();
    const dc__source *a = latest->prefabs.items[0];
    const dc__manifest *manifest = latest->manifest;
    disk_write("prefabs/a.json", "1");
    disk_write("prefabs/b.json", "2");
    assert_ok(load(NULL));
    ck_assert_ptr_eq(latest->prefabs.items[0], a);
    ck_assert_ptr_eq(latest->manifest, manifest);
    ck_assert_str_eq(changes(), "prefabs/b.json");
}

START_TEST(with_paths_no_other_file_is_looked_at) {
    opened = "parts.json";
    load_two_prefabs();
    const char *const others[] = {"manifest.json",  "parts.json",      "prefabs/b.json",
                                  "prefabs/c.json", "prefabs/.d.json", "other/e.json"};
    for (size_t i = 0; i < DC__COUNT_OF(others); i++) {
        disk_write(others[i], "{");
    }
    disk_write("prefabs/a.json", "2");
    assert_ok(load("./prefabs//a.json"));
    ck_assert_str_eq(changes(), "prefabs/a.json");
    assert_status(load("parts.json"), DC_INVALID_JSON);
}

static const char *const STRANGERS[] = {
    "prefabs/.d.json", "other/e.json", "prefabs/A.json", "prefabs/never.json",
    "a.json",          "prefabs",      "notes.txt",      ""};

START_TEST(a_path_that_matches_nothing_has_every_file_looked_at) {
    load_two_prefabs();
    disk_write("prefabs/.d.json", "{");
    disk_write("other/e.json", "{");
    disk_write("prefabs/a.json", "2");
    assert_ok(load(STRANGERS[_i]));
    ck_assert_str_eq(changes(), "prefabs/a.json");
}

START_TEST(a_path_may_start_with_the_projects_folder) {
    disk.root = "./game/";
    disk_write("game/prefabs/a.json", "1");
    disk_write("game/prefabs/b.json", "1");
    assert_ok(load(NULL));
    disk_write("game/prefabs/a.json", "2");
    disk_write("game/prefabs/b.json", "{");
    disk_write("game/prefabs/new.json", "1");
    assert_ok(load("game/prefabs/a.json"));
    ck_assert_str_eq(changes(), "prefabs/a.json");
    assert_ok(load("game/prefabs/new.json"));
    ck_assert_str_eq(changes(), "prefabs/new.json");
}

START_TEST(paths_may_name_new_and_deleted_files) {
    load_two_prefabs();
    disk_write("prefabs/a/new.json", "1");
    disk_remove("prefabs/b.json");
    assert_ok(load("prefabs/a/new.json"));
    ck_assert_str_eq(paths_of(latest->prefabs), "prefabs/a.json prefabs/a/new.json prefabs/b.json");
    assert_ok(load("prefabs/b.json"));
    ck_assert_str_eq(paths_of(latest->prefabs), "prefabs/a.json prefabs/a/new.json");
    ck_assert_str_eq(changes(), "prefabs/b.json");
}

START_TEST(the_paths_of_a_rejected_load_are_read_until_one_succeeds) {
    load_two_prefabs();
    disk_write("prefabs/a.json", "{");
    assert_status(load("prefabs/a.json"), DC_INVALID_JSON);
    assert_status(load("prefabs/b.json"), DC_INVALID_JSON);
    disk_write("prefabs/a.json", "2");
    disk_write("prefabs/b.json", "2");
    assert_ok(load("manifest.json"));
    ck_assert_str_eq(changes(), "prefabs/a.json prefabs/b.json");
    disk_write("prefabs/a.json", "{");
    assert_ok(load("prefabs/b.json"));
}

START_TEST(a_new_folder_in_the_manifest_is_searched) {
    load_two_prefabs();
    disk_write("mod/c.json", "1");
    disk_write("manifest.json", "{\"prefabs\": [\"mod\", \"prefabs\"]}");
    assert_ok(load("manifest.json"));
    ck_assert_str_eq(paths_of(latest->prefabs), "mod/c.json prefabs/a.json prefabs/b.json");
}

START_TEST(each_allocation_may_fail) {
    opened = "parts.json";
    load_two_prefabs();
    disk_write("manifest.json", "{\"labels\": [\"A\"], \"plugins\": [\"game\"]}");
    disk_write("prefabs/deep/c.json", "{\"a\": \"\\n\"}");
#ifndef _WIN32
    disk_link("prefabs/link", "deep");
#endif
    dc_status status = DC_OUT_OF_MEMORY;
    for (long nth = 1; status != DC_OK; nth++) {
        counting_allocator_fail(&memory, nth);
        status = load(_i ? "prefabs/deep/c.json" : NULL);
        assert_status(status, counting_allocator_failed(&memory) ? DC_OUT_OF_MEMORY : DC_OK);
    }
    ck_assert_uint_eq(latest->prefabs.count, 3);
}

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, only_visible_json_files_count);
    tcase_add_test(tests, a_named_folder_belongs_to_its_own_entry);
    add_posix_test(tests, a_linked_folder_is_visited_once_and_by_its_real_path);
    add_posix_test(tests, each_unreadable_file_is_reported_each_time);
    tcase_add_test(tests, a_folder_without_any_of_the_three_is_no_project);
    tcase_add_loop_test(tests, a_manifest_is_checked, 0, DC__COUNT_OF(manifests));
    tcase_add_test(tests, an_unchanged_file_is_the_same_object);
    tcase_add_test(tests, with_paths_no_other_file_is_looked_at);
    tcase_add_test(tests, paths_may_name_new_and_deleted_files);
    tcase_add_test(tests, the_paths_of_a_rejected_load_are_read_until_one_succeeds);
    tcase_add_test(tests, a_new_folder_in_the_manifest_is_searched);
    tcase_add_loop_test(tests, each_allocation_may_fail, 0, 2);
    tcase_add_loop_test(tests, a_path_that_matches_nothing_has_every_file_looked_at, 0,
                        DC__COUNT_OF(STRANGERS));
    tcase_add_test(tests, a_path_may_start_with_the_projects_folder);
}
