/* Each field of dc_limits allows its own number, and refuses the next without changing the world.
 */
#include "support/project.h"

#include <stdio.h>
#include <stdlib.h>

/* Writes files that take exactly `amount` of one limit. */
typedef void writer_fn(test_project *project, int amount);

static void write_bytes(test_project *project, int amount) {
    project_write(project, "prefabs/A.json", "%*s", amount, "{}");
}

/* The prefab, its components and the component make three levels. */
static void write_nesting(test_project *project, int amount) {
    const size_t arrays = (size_t)amount - 3;
    char *text = calloc(2 * arrays + 1, 1);
    ck_assert_ptr_nonnull(text);
    memset(text, '[', arrays);
    memset(text + arrays, ']', arrays);
    project_write(project, "schemas/Any.json", "{'properties': {'value': {}}}");
    project_write(project, "prefabs/A.json", "{'components': {'Any': {'value': %s}}}", text);
    free(text);
}

/* `link` leads from a prefab to the one whose number follows it. */
static void write_chain(test_project *project, int amount, const char *link, const char *end) {
    project_write(project, "prefabs/0.json", "{}");
    for (int i = 1; i <= amount; i++) {
        char path[32];
        (void)snprintf(path, sizeof path, "prefabs/%d.json", i);
        project_write(project, path, "{%s'%d'%s}", link, i - 1, end);
    }
    project_write(project, "manifest.json", "{'scene': '%d'}", amount);
}

static void write_ancestors(test_project *project, int amount) {
    write_chain(project, amount, "'extends': ", "");
}

static void write_descendants(test_project *project, int amount) {
    write_chain(project, amount, "'children': {'Next': {'extends': ", "}}");
}

static void write_entities(test_project *project, int amount) {
    project_write(project, "prefabs/A.json", "{'children': {'Copy': {'count': %d}}}", amount - 1);
}

static void write_component(test_project *project, int amount) {
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    for (int i = 0; i < amount; i++) {
        (void)fprintf(stream, "'f%d': {'type': 'boolean'},", i);
    }
    (void)fclose(stream);
    project_write(project, "schemas/Flags.json", "{'properties': {%s}}", text);
    free(text);
}

static const struct {
    writer_fn *write;
    dc_limits limits;
    int last; /* the amount that is still allowed */
} CASES[] = {
    {write_bytes, {.file_bytes = 1000}, 1000},
    {write_nesting, {.json_depth = 9}, 9},
    {write_nesting, {0}, 512},
    {write_nesting, {.json_depth = UINT32_MAX}, 2048},
    {write_ancestors, {.extends_depth = 1}, 1},
    {write_ancestors, {0}, 256},
    {write_ancestors, {.extends_depth = 600}, 600},
    {write_descendants, {.child_depth = 1}, 1},
    {write_descendants, {0}, 128},
    {write_descendants, {.child_depth = 300}, 300},
    {write_entities, {.prefab_entities = 2}, 2},
    {write_entities, {.prefab_entities = 1000}, 1000},
    {write_component, {.component_bytes = 100}, 100},
};

START_TEST(a_limit_is_the_last_number_allowed) {
    test_project *project = project_new();
    dc_world_desc desc = project_desc(project);
    desc.limits = CASES[_i].limits;
    assert_ok(dc_world_create(&desc, &project->world));
    project_write(project, "prefabs/A.json", "{}");
    project_write(project, "manifest.json", "{'scene': 'A'}");
    CASES[_i].write(project, CASES[_i].last);
    assert_ok(project_reload(project));
    const uint64_t hash = dc_world_hash(project->world);

    dc_text save = {0};
    assert_ok(dc_world_save_text(project->world, &save));
    assert_ok(dc_world_restore_text(project->world, save.data, save.length, NULL));
    dc_text_free(&save);

    CASES[_i].write(project, CASES[_i].last + 1);
    assert_status(project_reload(project), DC_LIMIT_EXCEEDED);
    ck_assert_str_eq(project_codes(project), "limit-exceeded");
    ck_assert_ptr_nonnull(dc_report_diagnostic(project->report, 0)->location.file);
    ck_assert_uint_eq(dc_world_hash(project->world), hash);
    project_free(project);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_limit_is_the_last_number_allowed, 0,
                        sizeof CASES / sizeof CASES[0]);
}
