/* dc_entity_read takes a short cut, which must always agree with dc_entity_get. */
#include "support/project.h"

enum {
    COMPONENTS = 40
};

static void assert_read_agrees(dc_world *world, dc_entity entity) {
    for (uint32_t id = 0; id < 2 * COMPONENTS; id++) {
        const dc_component component = {id == 2 * COMPONENTS - 1 ? UINT32_MAX : id};
        const void *expected = NULL;
        dc_entity_get(world, entity, component, &expected);
        ck_assert_ptr_eq(dc_entity_read(world, entity, component), expected);
    }
}

/* As `round` goes up, each component is in turn a label, and one and two fields wide. */
static void write_schemas(test_project *project, int round) {
    static const char *const FIELDS[] = {"", "'a': {'type': 'integer'}",
                                         "'a': {'type': 'integer'}, 'b': {'type': 'integer'}"};
    for (int i = 0; i < COMPONENTS; i++) {
        char path[32];
        (void)snprintf(path, sizeof path, "schemas/C%d.json", i);
        project_write(project, path, "{'properties': {%s}}", FIELDS[(i + round) % 3]);
    }
    assert_ok(project_reload(project));
}

START_TEST(read_agrees_with_get_for_colliding_ids_and_changed_layouts) {
    test_project *project = project_new();
    write_schemas(project, 0);
    dc_world *world = project->world;
    dc_entity entities[1100];
    for (uint32_t i = 0; i < 1100; i++) {
        assert_ok(dc_entity_create(world, &entities[i]));
        for (uint32_t id = 1; id <= COMPONENTS; id += i < 8 ? i + 1 : 16) {
            assert_ok(dc_entity_add(world, entities[i], (dc_component){id}));
        }
    }
    assert_ok(dc_entity_destroy(world, entities[9]));
    for (int round = 1; round <= 3; round++) {
        write_schemas(project, round);
        for (uint32_t i = 0; i < 1100; i += i < 10 ? 1 : 99) {
            assert_read_agrees(world, entities[i]);
        }
    }
    ck_assert_ptr_null(dc_entity_read(NULL, entities[0], (dc_component){1}));
    project_free(project);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, read_agrees_with_get_for_colliding_ids_and_changed_layouts);
}
