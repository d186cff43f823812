/* A whole project, saved in each of the ways that editors save, and read in a German locale. */
#include "support/disk.h"
#include "support/project.h"
#include "json/locale.h"

#include <string.h>

typedef struct habit {
    const char *mark;
    const char *line_end;
    int utf16_byte; /* which byte of a UTF-16 unit is the low one; -1 for UTF-8 */
} habit;

static const habit habits[] = {
    {"", "\n", -1},
    {"", "\r", -1},
    {"\xef\xbb\xbf", "\r\n", -1},
    {"", ",\t// a comment, and a trailing comma before it\n", -1},
    {"\xff\xfe", "\r\n", 0},
    {"\xfe\xff", "\n", 1},
};

/* Saves ASCII text in which each line ends with a value that a comma may follow. */
static void save(const habit *how, const char *path, const char *text) {
    char bytes[2048] = {0};
    size_t length = (size_t)(stpcpy(bytes, how->mark) - bytes);
    for (const char *at = quoted(text); *at; at++) {
        const char letter[] = {*at, '\0'};
        for (const char *out = *at == '\n' ? how->line_end : letter; *out; out++) {
            bytes[length + (how->utf16_byte == 1)] = *out;
            length += how->utf16_byte < 0 ? 1 : 2;
        }
    }
    disk_write_bytes(path, bytes, length);
}

START_TEST(a_project_reads_the_same_however_it_was_saved) {
    use_locale(1);
    const habit *how = &habits[_i];
    save(how, "manifest.json", "{'scene': 'Orc', 'tick_rate': 12.5\n}");
    save(how, "schemas/Body.json",
         "{'properties': {'mass': {'type': 'number', 'maximum': 2.75\n}, 'reach': "
         "{'type': 'number', 'format': 'double', 'default': 0.30000000000000004\n}}}");
    save(how, "prefabs/Orc.json", "{'components': {'Body': {'mass': 1.1\n}\n}}");
    dc_world *world = NULL;
    assert_ok(
        dc_world_create(&(dc_world_desc){.size = sizeof(dc_world_desc), .threads = 1}, &world));
    assert_ok(dc_world_reload(world, NULL, NULL));
    ck_assert_double_eq(dc_world_tick_rate(world), 12.5);
    assert_entity(world, entity_at(world, "/"), "components.Body",
                  "{'mass': 1.1, 'reach': 0.30000000000000004}");

    save(how, "prefabs/Orc.json",
         "{'children': {'Cub': {}\n}, 'components': {'Body': {'mass': 3}}}");
    dc_report *report = NULL;
    assert_status(dc_world_reload(world, NULL, &report), DC_INVALID_VALUE);
    ck_assert_uint_eq(dc_report_diagnostic(report, 0)->location.line, 2);
    ck_assert_uint_eq(dc_report_diagnostic(report, 0)->location.column, 36);
    dc_report_free(report);
    dc_world_destroy(world);
}

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, disk_enter, disk_leave);
    tcase_add_loop_test(tests, a_project_reads_the_same_however_it_was_saved, 0,
                        sizeof habits / sizeof habits[0]);
}
