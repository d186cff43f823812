/* No limit holds the depth of a tree that is made at run time, so nothing may recurse over one, or
 * walk to its root once for each entity. */
#include "support/project.h"

enum {
    DEPTH = 1000000
};

START_TEST(a_chain_of_a_million_parents_is_an_ordinary_tree) {
    test_project *project = project_new();
    project_write(project, "manifest.json", "{'scene': 'Top'}");
    project_write(project, "prefabs/Top.json", "{'components': {'Position': {'x': 2}}}");
    assert_ok(project_reload(project));
    dc_world *world = project->world;
    dc_entity last = entity_at(world, "/");
    dc_status status = DC_OK;
    for (int i = 0; i < DEPTH && status == DC_OK; i++) {
        const dc_spawn_desc desc = {.size = sizeof desc, .parent = last, .name = "n"};
        status = dc_entity_spawn_with(world, &desc, 1, &last);
    }
    assert_ok(status);
    assert_status(dc_entity_reparent(world, entity_at(world, "/n"), last), DC_CYCLE);

    const uint64_t hash = dc_world_hash(world);
    dc_text text = {0};
    assert_ok(dc_world_save_text(world, &text));
    assert_ok(dc_world_restore_text(world, text.data, text.length, NULL));
    ck_assert_uint_eq(dc_world_hash(world), hash);
    dc_text_free(&text);

    assert_ok(dc_entity_path(world, last, &text));
    ck_assert_uint_eq(text.length, strlen("/n") * DEPTH);
    ck_assert_uint_eq(entity_at(world, text.data).bits, last.bits);
    dc_text_free(&text);

    float matrix[16];
    project_write(project, "prefabs/Top.json", "{'components': {'Position': {'x': 3}}}");
    assert_ok(project_reload(project));
    assert_ok(dc_entity_to_world(world, last, matrix));
    ck_assert_float_eq(matrix[12], 3);

    assert_ok(dc_entity_destroy(world, entity_at(world, "/n")));
    ck_assert_uint_eq(dc_entity_count(world), 1);
    project_free(project);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_chain_of_a_million_parents_is_an_ordinary_tree);
}
