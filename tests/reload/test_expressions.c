/* Expressions and picks under a running world: spawns, edits, merges and saves. */
#include "reload/fixture.h"

#include <string.h>

#define UNIT "{'components': {'Armor': {}, 'Health': {'max': {'$expr': 'Base * Armor.value'}}}}"

static test_project *project_with_unit(void) {
    test_project *project = project_new();
    project_write(project, "prefabs/balance.json", "{'constants': {'Base': 40, 'Other': 1}}");
    reload_with(project, "Unit", UNIT);
    return project;
}

static void set_base(test_project *project, int base) {
    project_write(project, "prefabs/balance.json", "{'constants': {'Base': %d, 'Other': 1}}", base);
}

static void use_scene(test_project *project, const char *scene) {
    project_write(project, "manifest.json", "{'scene': 'Scene'}");
    reload_with(project, "Scene", scene);
    entity_at(project->world, "/");
}

START_TEST(a_constant_that_nothing_reads_resolves_nothing) {
    test_project *project = project_with_unit();
    reload_with(project, "balance", "{'constants': {'Base': 40, 'Other': 2}}");
    ck_assert_uint_eq(dc_report_summary(project->report)->prefabs, 0);
    project_free(project);
}
END_TEST

START_TEST(a_reload_works_values_out_again_over_a_spawns_layer) {
    test_project *project = project_with_unit();
    dc_world *world = project->world;
    const dc_entity strong = spawn_given(world, "Unit", "{'Armor': {'value': 3}}");
    const dc_entity scaled = spawn_given(world, "Unit", "{'Health': {'max': {'$mul': 2}}}");
    const dc_entity fixed = spawn_given(world, "Unit", "{'Health': {'max': 7}}");
    const dc_entity own = spawn_given(world, "Unit", "{'Position': {'x': {'$expr': 'Base'}}}");
    merge_json(world, strong, "Armor", "{'value': 100}");
    set_base(project, 50);
    assert_ok(project_reload(project));
    assert_entity(world, strong, "components.Health.max", "150");
    assert_entity(world, scaled, "components.Health.max", "100");
    assert_entity(world, fixed, "components.Health.max", "7");
    assert_entity(world, own, "components.Position.x", "50");
    project_free(project);
}
END_TEST

START_TEST(a_new_formula_reads_the_layer_of_an_earlier_spawn_through_renames) {
    test_project *project = project_new();
    reload_with(project, "Unit", "{'components': {'Armor': {}, 'Health': {}}}");
    const dc_entity unit =
        spawn_given(project->world, "Unit", "{'Armor': {'value': 3}, 'Position': {'x': 1}}");
    project_write(project, "schemas/Armor.json",
                  "{'properties': {'mm': {'type': 'integer', 'x-was': 'value'}}}");
    assert_ok(project_reload(project));
    project_write(project, "schemas/Armor.json", "{'properties': {'mm': {'type': 'integer'}}}");
    project_remove(project, "schemas/Position.json");
    reload_with(project, "Unit",
                "{'components': {'Armor': {}, 'Health': {'max': {'$expr': '1 + Armor.mm'}}}}");
    assert_entity(project->world, unit, "components.Health.max", "4");
    project_free(project);
}
END_TEST

START_TEST(hundreds_of_different_layers_all_follow) {
    enum {
        COUNT = 200
    };
    test_project *project = project_with_unit();
    dc_entity units[COUNT];
    char text[96];
    for (int i = 0; i < COUNT; i++) {
        (void)snprintf(text, sizeof text, "{'Position': {'x': %d}, 'Armor': {'value': %d}}", i,
                       1 + i % 3);
        units[i] = spawn_given(project->world, "Unit", text);
    }
    set_base(project, 10);
    assert_ok(project_reload(project));
    for (int i = 0; i < COUNT; i++) {
        (void)snprintf(text, sizeof text, "%d", 10 * (1 + i % 3));
        assert_entity(project->world, units[i], "components.Health.max", text);
        (void)snprintf(text, sizeof text, "%d", i);
        assert_entity(project->world, units[i], "components.Position.x", text);
    }
    project_free(project);
}
END_TEST

START_TEST(a_spawns_layer_decides_how_many_children_it_has) {
    test_project *project = project_new();
    const char *wall = "{'components': {'Armor': {}}, 'children': {'Brick': {'count': {'$expr': "
                       "'parent.Armor.value + %d'}, "
                       "'components': {'Position': {'x': {'$expr': 'index / count'}}}}}}";
    project_write(project, "prefabs/Wall.json", wall, 0);
    assert_ok(project_reload(project));
    dc_world *world = project->world;
    const dc_entity root = spawn_given(world, "Wall", "{'Armor': {'value': 4}}");
    dc_entity brick = {0};
    assert_ok(dc_entity_find(world, root, "Brick[3]", &brick));
    assert_entity(world, brick, "components.Position.x", "0.75");
    project_write(project, "prefabs/Wall.json", wall, 2);
    assert_ok(project_reload(project));
    ck_assert_uint_eq(dc_report_summary(project->report)->spawned, 2);
    assert_entity(world, brick, "components.Position.x", "0.5");
    project_free(project);
}
END_TEST

START_TEST(placed_children_each_get_their_own_result) {
    test_project *project = project_with_unit();
    char scene[4096] = "{'children': {";
    for (int i = 0; i < 40; i++) {
        const size_t used = strlen(scene);
        (void)snprintf(scene + used, sizeof scene - used,
                       "'U%d': {'extends': 'Unit', 'components': {'Armor': {'value': %d}, "
                       "'Position': {'x': %d}}}%s",
                       i, 1 + i % 4, i, i < 39 ? "," : "}}");
    }
    use_scene(project, scene);
    dc_world *world = project->world;
    assert_entity(world, entity_at(world, "/U38"), "components.Health.max", "120");
    set_base(project, 1);
    assert_ok(project_reload(project));
    ck_assert_uint_eq(dc_report_summary(project->report)->changed, 40);
    assert_entity(world, entity_at(world, "/U39"), "components.Health.max", "4");
    assert_entity(world, entity_at(world, "/U39"), "components.Position.x", "39");
    project_free(project);
}
END_TEST

START_TEST(a_failure_for_one_instance_refuses_the_spawn_or_the_reload) {
    test_project *project = project_new();
    const char *row = "{'children': {'C': {'count': %d, 'components': {'Health': {'max': {'$expr': "
                      "'%d - index'}}}}}}";
    project_write(project, "prefabs/Row.json", row, 4, 3);
    assert_ok(project_reload(project));
    dc_world *world = project->world;
    assert_status(dc_entity_spawn(world, prefab_named(world, "Row"), NULL), DC_INVALID_VALUE);
    ck_assert_uint_eq(dc_entity_count(world), 0);
    project_write(project, "prefabs/Row.json", row, 3, 3);
    assert_ok(project_reload(project));
    spawn_named(world, "Row");
    const uint64_t hash = dc_world_hash(world);
    project_write(project, "prefabs/Row.json", row, 4, 3);
    assert_status(project_reload(project), DC_INVALID_VALUE);
    project_write(project, "prefabs/Row.json", row, 3, 2);
    assert_status(project_reload(project), DC_INVALID_VALUE);
    ck_assert_uint_eq(dc_world_hash(world), hash);
    project_free(project);
}
END_TEST

START_TEST(a_merge_reads_live_values) {
    test_project *project = project_with_unit();
    dc_world *world = project->world;
    const dc_entity unit = spawn_named(world, "Unit");
    merge_json(world, unit, "Armor", "{'value': 5}");
    merge_json(
        world, unit, "Health",
        "{'max': {'$expr': 'inherited + Base + Armor.value'}, 'current': {'$expr': 'Health.max'}}");
    assert_entity(world, unit, "components.Health", "{'max': 85, 'current': 85}");
    assert_status(dc_entity_merge(world, unit, component_named(world, "Health"),
                                  quoted("{'max': {'$expr': 'Position.x'}}")),
                  DC_MISSING_COMPONENT);
    project_free(project);
}
END_TEST

START_TEST(a_pick_draws_as_a_random_does) {
    uint64_t hashes[2];
    const char *const ways[] = {"{'$random': [0, 3]}", "{'$pick': [0, 1, 2, 3]}"};
    for (int i = 0; i < 2; i++) {
        test_project *project = project_new();
        char scene[128];
        (void)snprintf(scene, sizeof scene,
                       "{'children': {'C': {'count': 99, 'components': {'Armor': {'value': %s}}}}}",
                       ways[i]);
        use_scene(project, scene);
        hashes[i] = dc_world_hash(project->world);
        project_free(project);
    }
    ck_assert_uint_eq(hashes[0], hashes[1]);
}
END_TEST

static const char DRAWN[] =
    "{'children': {'C': {'count': 12, 'components': {'Armor': {'value': {'$pick': [1, 2, 3]}}, "
    "'Look': {'title': {'$pick': ['a', 'b']}}, 'Aim': {'target': {'$pick': ['.', '..']}}, "
    "'Health': {'max': {'$expr': 'Base * Armor.value + index'}}}}}}";

/* The hash of a cold start, with one unit spawned. */
static uint64_t cold_hash(int base) {
    test_project *project = project_with_unit();
    set_base(project, base);
    use_scene(project, DRAWN);
    spawn_given(project->world, "Unit", "{'Armor': {'value': 3}}");
    const uint64_t hash = dc_world_hash(project->world);
    project_free(project);
    return hash;
}

START_TEST(a_save_follows_a_constant_that_changed_since) {
    test_project *project = project_with_unit();
    use_scene(project, DRAWN);
    dc_world *world = project->world;
    spawn_given(world, "Unit", "{'Armor': {'value': 3}}");
    dc_text save = {0};
    assert_ok(dc_world_save_text(world, &save));
    assert_ok(dc_world_restore_text(world, save.data, save.length, NULL));
    ck_assert_uint_eq(dc_world_hash(world), cold_hash(40));
    set_base(project, 7);
    assert_ok(dc_world_restore_text(world, save.data, save.length, NULL));
    ck_assert_uint_eq(dc_world_hash(world), cold_hash(7));
    dc_text_free(&save);
    project_free(project);
}
END_TEST

START_TEST(an_edit_without_memory_changes_nothing) {
    test_project *project = project_with_unit();
    use_scene(project, DRAWN);
    spawn_given(project->world, "Unit", "{'Armor': {'value': 3}}");
    const uint64_t before = dc_world_hash(project->world);
    set_base(project, 7);
    for (long nth = 1;; nth++) {
        counting_allocator_fail(&project->memory, nth);
        const dc_status status = project_reload(project);
        counting_allocator_failed(&project->memory);
        if (status == DC_OK) {
            break;
        }
        assert_status(status, DC_OUT_OF_MEMORY);
        ck_assert_uint_eq(dc_world_hash(project->world), before);
    }
    ck_assert_uint_eq(dc_world_hash(project->world), cold_hash(7));
    project_free(project);
}
END_TEST

START_TEST(a_world_of_definitions_checks_the_scenes_instances) {
    test_project *project = project_new();
    dc_world_desc desc = project_desc(project);
    desc.definitions_only = true;
    assert_ok(dc_world_create(&desc, &project->world));
    project_write(project, "manifest.json", "{'scene': 'Scene'}");
    for (int count = 3; count <= 4; count++) {
        project_write(project, "prefabs/Scene.json",
                      "{'children': {'A': {'count': %d, "
                      "'components': {'Position': {'x': {'$expr': '1 / (3 - index)'}}}}}}",
                      count);
        assert_status(project_reload(project), count == 3 ? DC_OK : DC_INVALID_EXPRESSION);
    }
    project_free(project);
}
END_TEST

START_TEST(a_path_that_an_instance_works_out_must_lead_somewhere) {
    test_project *project = project_new();
    project_write(project, "schemas/Link.json",
                  "{'properties': {'to': {'type': 'string', 'format': 'entity'}}}");
    project_write(
        project, "prefabs/Row.json",
        "[{'constants': {'Next': ['../A[1]', '../A[2]']}}, {'name': 'Row', 'children': "
        "{'A': {'count': 2, 'components': {'Link': {'to': {'$expr': 'Next[index]'}}}}}}]");
    assert_ok(project_reload(project));
    assert_status(dc_entity_spawn(project->world, prefab_named(project->world, "Row"), NULL),
                  DC_UNKNOWN_ENTITY);
    ck_assert_uint_eq(dc_entity_count(project->world), 0);
    project_free(project);
}
END_TEST

START_TEST(a_formula_that_fails_for_a_lost_component_blocks_no_save_or_later_edit) {
    test_project *project = project_with_unit();
    dc_world *world = project->world;
    use_scene(project, "{'components': {'Position': {'x': {'$expr': '1 / (Base + index)'}}}}");
    const dc_entity root = entity_at(world, "/");
    assert_ok(dc_entity_remove(world, root, component_named(world, "Position")));
    set_base(project, 0);
    project_remove(project, "prefabs/Unit.json");
    assert_ok(project_reload(project));
    dc_text save = {0};
    assert_ok(dc_world_save_text(world, &save));
    dc_text_free(&save);
    merge_json(world, root, "Position", "{}");
    set_base(project, 2);
    assert_ok(project_reload(project));
    assert_entity(world, root, "components.Position.x", "0.5");
    project_free(project);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_world_of_definitions_checks_the_scenes_instances);
    tcase_add_test(tests, a_path_that_an_instance_works_out_must_lead_somewhere);
    tcase_add_test(tests, a_formula_that_fails_for_a_lost_component_blocks_no_save_or_later_edit);
    tcase_add_test(tests, a_constant_that_nothing_reads_resolves_nothing);
    tcase_add_test(tests, a_reload_works_values_out_again_over_a_spawns_layer);
    tcase_add_test(tests, a_new_formula_reads_the_layer_of_an_earlier_spawn_through_renames);
    tcase_add_test(tests, hundreds_of_different_layers_all_follow);
    tcase_add_test(tests, a_spawns_layer_decides_how_many_children_it_has);
    tcase_add_test(tests, placed_children_each_get_their_own_result);
    tcase_add_test(tests, a_failure_for_one_instance_refuses_the_spawn_or_the_reload);
    tcase_add_test(tests, a_merge_reads_live_values);
    tcase_add_test(tests, a_pick_draws_as_a_random_does);
    tcase_add_test(tests, a_save_follows_a_constant_that_changed_since);
    tcase_add_test(tests, an_edit_without_memory_changes_nothing);
}
