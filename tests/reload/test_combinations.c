/* Edits that meet: orphans, renames, merges and retyping, live (_i is 0) or across a save (1). */
#include "reload/fixture.h"

static const char ARMOR_THAT_WAS_PLATE[] =
    "{'x-was': 'Plate', 'properties': {'value': {'type': 'integer'}}}";
static const char ARMOR_WITH_A_FOLLOWER[] =
    "{'properties': {'value': {'type': 'integer'}, 'left': {'type': 'integer', "
    "'x-default-from': 'value'}}}";

static test_project *project;
static dc_text save;

static void set_up(void) {
    project = project_new();
}

static void tear_down(void) {
    dc_text_free(&save);
    project_free(project);
}

static void take_save(void) {
    dc_text_free(&save);
    assert_ok(dc_world_save_text(project->world, &save));
}

/* Applies the files to the world, or restores the latest save into them in a new world. */
static void apply(bool across_a_save) {
    if (!across_a_save) {
        assert_ok(project_reload(project));
        return;
    }
    dc_world_destroy(project->world);
    const dc_world_desc desc = project_desc(project);
    assert_ok(dc_world_create(&desc, &project->world));
    assert_ok(dc_world_restore_text(project->world, save.data, save.length, NULL));
}

static void assert_target(dc_entity holder, const char *path) {
    const dc_entity *target =
        dc_entity_read(project->world, holder, component_named(project->world, "Aim"));
    ck_assert_uint_eq(target->bits, entity_at(project->world, path).bits);
}

START_TEST(a_spawn_can_refer_to_what_the_same_edit_renames_or_adds) {
    project_write(project, "manifest.json", "{'scene': 'Scene'}");
    project_write(project, "prefabs/Scene.json", "{'children': {'A': {}}}");
    project_write(project, "prefabs/Far.json", "{'components': {'Aim': {'target': '/A'}}}");
    reload_with(project, "Near", "{'extends': 'Far'}");
    const dc_entity far = spawn_named(project->world, "Far");
    const dc_entity near = spawn_named(project->world, "Near");
    take_save();
    project_write(project, "prefabs/Scene.json",
                  "{'children': {'N': {'was': 'A'}, 'New': {'children': {'Gun': {'count': 2}}}}}");
    project_write(project, "prefabs/Far.json",
                  "{'components': {'Aim': {'target': '/New/Gun[1]'}}}");
    project_write(project, "prefabs/Near.json", "{'components': {'Aim': {'target': '/N'}}}");
    apply(_i);
    assert_target(far, "/New/Gun[1]");
    assert_target(near, "/N");
}
END_TEST

START_TEST(only_an_edited_path_of_a_spawn_is_resolved_again) {
    project_write(project, "manifest.json", "{'scene': 'Scene'}");
    project_write(project, "prefabs/Scene.json", "{'children': {'A': {}}}");
    project_write(project, "prefabs/Kept.json", "{'components': {'Aim': {'target': '/B'}}}");
    reload_with(project, "Edited", "{'extends': 'Kept'}");
    const dc_entity kept = spawn_named(project->world, "Kept");
    const dc_entity edited = spawn_named(project->world, "Edited");
    take_save();
    project_write(project, "prefabs/Scene.json", "{'children': {'A': {}, 'B': {}}}");
    project_write(project, "prefabs/Kept.json",
                  "{'components': {'Aim': {'target': '/B'}, 'Enemy': {}}}");
    project_write(project, "prefabs/Edited.json", "{'components': {'Aim': {'target': '/A'}}}");
    apply(_i);
    assert_entity(project->world, kept, "components.Aim.target", "null");
    assert_target(edited, "/A");
}
END_TEST

START_TEST(a_reference_to_a_destroyed_child_is_still_untouched) {
    static const char SCENE[] =
        "{'components': {'Aim': {'target': '%s'}}, 'children': {'A': {}, 'B': {}}}";
    project_write(project, "manifest.json", "{'scene': 'Scene'}");
    project_write(project, "prefabs/Scene.json", SCENE, "A");
    assert_ok(project_reload(project));
    assert_ok(dc_entity_destroy(project->world, entity_at(project->world, "/A")));
    take_save();
    project_write(project, "prefabs/Scene.json", SCENE, "B");
    apply(_i);
    assert_target(entity_at(project->world, "/"), "/B");
}
END_TEST

START_TEST(an_orphan_regains_a_component_that_left_with_its_prefab) {
    static const char SCHEMA[] = "{'properties': {'power': {'type': 'integer'}}}";
    static const char TOWER[] = "{'components': {'Shield': {'power': 1}}, 'children': {'Top': "
                                "{'components': {'Shield': {'power': 2}}}}}";
    project_write(project, "schemas/Shield.json", SCHEMA);
    reload_with(project, "Tower", TOWER);
    const dc_entity tower = spawn_named(project->world, "Tower");
    project_remove(project, "schemas/Shield.json");
    project_remove(project, "prefabs/Tower.json");
    assert_ok(project_reload(project));
    assert_entity(project->world, tower, "components", "{}");
    take_save();
    project_write(project, "schemas/Shield.json", SCHEMA);
    project_write(project, "prefabs/Tower.json", TOWER);
    apply(_i);
    assert_entity(project->world, tower, "components.Shield.power", "1");
    assert_entity(project->world, dc_entity_first_child(project->world, tower),
                  "components.Shield.power", "2");
}
END_TEST

START_TEST(an_orphan_gets_the_value_of_a_field_that_came_meanwhile) {
    reload_with(project, "Orc", "{'components': {'Armor': {'value': 2}}}");
    const dc_entity fresh = spawn_named(project->world, "Orc");
    const dc_entity worn = spawn_named(project->world, "Orc");
    project_remove(project, "prefabs/Orc.json");
    project_write(project, "schemas/Armor.json",
                  "{'properties': {'value': {'type': 'integer'}, 'shine': {'type': 'integer', "
                  "'default': 4}}}");
    assert_ok(project_reload(project));
    merge_json(project->world, worn, "Armor", "{'shine': 1}");
    take_save();
    project_write(project, "prefabs/Orc.json",
                  "{'components': {'Armor': {'value': 2, 'shine': 5}}}");
    apply(_i);
    assert_entity(project->world, fresh, "components.Armor", "{'value': 2, 'shine': 5}");
    assert_entity(project->world, worn, "components.Armor", "{'value': 2, 'shine': 1}");
}
END_TEST

START_TEST(a_component_that_is_merged_into_another_keeps_its_values) {
    project_write(project, "schemas/Plate.json", "{'properties': {'value': {'type': 'integer'}}}");
    project_write(project, "prefabs/Orc.json", "{'components': {'Armor': {}}}");
    project_write(project, "prefabs/Page.json", "{'components': {'Plate': {}}}");
    reload_with(project, "Knight", "{'components': {'Plate': {}}}");
    spawn_named(project->world, "Orc");
    const dc_entity page = spawn_named(project->world, "Page");
    const dc_entity knight = spawn_named(project->world, "Knight");
    dc_entity bare = {0};
    assert_ok(dc_entity_create(project->world, &bare));
    merge_json(project->world, knight, "Plate", "{'value': 7}");
    merge_json(project->world, bare, "Plate", "{'value': 3}");
    take_save();
    project_remove(project, "schemas/Plate.json");
    project_write(project, "schemas/Armor.json", ARMOR_THAT_WAS_PLATE);
    project_write(project, "prefabs/Knight.json", "{'components': {'Armor': {}}}");
    project_write(project, "prefabs/Page.json", "{}");
    apply(_i);
    assert_entity(project->world, knight, "components", "{'Armor': {'value': 7}}");
    assert_entity(project->world, bare, "components", "{'Armor': {'value': 3}}");
    assert_entity(project->world, page, "components", "{}");
}
END_TEST

START_TEST(an_orphan_follows_its_prefab_through_a_merge) {
    project_write(project, "schemas/Plate.json", "{'properties': {'value': {'type': 'integer'}}}");
    project_write(project, "prefabs/Orc.json", "{'components': {'Armor': {}}}");
    reload_with(project, "Knight", "{'components': {'Plate': {'value': 3}}}");
    spawn_named(project->world, "Orc");
    const dc_entity knight = spawn_named(project->world, "Knight");
    take_save();
    project_remove(project, "prefabs/Knight.json");
    project_remove(project, "schemas/Plate.json");
    project_write(project, "schemas/Armor.json", ARMOR_THAT_WAS_PLATE);
    apply(_i);
    reload_with(project, "Knight", "{'components': {'Armor': {'value': 8}}}");
    assert_entity(project->world, knight, "components", "{'Armor': {'value': 8}}");
}
END_TEST

START_TEST(a_stated_field_is_no_follower_of_a_given_one) {
    static const char ORC[] = "{'components': {'Armor': {'value': 10, 'left': %d}}}";
    reload_with(project, "Orc", "{'components': {'Armor': {'value': 10}}}");
    const dc_entity orc = spawn_given(project->world, "Orc", "{'Armor': {'value': 50}}");
    take_save();
    project_write(project, "schemas/Armor.json", ARMOR_WITH_A_FOLLOWER);
    project_write(project, "prefabs/Orc.json", ORC, 10);
    apply(_i);
    assert_entity(project->world, orc, "components.Armor", "{'value': 50, 'left': 10}");
    project_write(project, "prefabs/Orc.json", ORC, 77);
    apply(false);
    assert_entity(project->world, orc, "components.Armor", "{'value': 50, 'left': 77}");
}
END_TEST

START_TEST(a_stated_zero_is_a_changed_value_whatever_the_old_kind) {
    project_write(project, "schemas/Spell.json", "{'properties': {'power': {}}}");
    reload_with(project, "Wand", "{'components': {'Spell': {}}}");
    const dc_entity wand = spawn_named(project->world, "Wand");
    merge_json(project->world, wand, "Spell", "{'power': 7}");
    project_write(project, "schemas/Spell.json", "{'properties': {'power': {'type': 'integer'}}}");
    reload_with(project, "Wand", "{'components': {'Spell': {'power': 0}}}");
    assert_entity(project->world, wand, "components.Spell.power", "0");
}
END_TEST

START_TEST(a_new_follower_of_a_given_field_counts_as_given) {
    reload_with(project, "Orc", "{'components': {'Armor': {'value': 10}}}");
    const dc_entity orc = spawn_given(project->world, "Orc", "{'Armor': {'value': 50}}");
    take_save();
    project_write(project, "schemas/Armor.json", ARMOR_WITH_A_FOLLOWER);
    apply(_i);
    reload_with(project, "Orc", "{'components': {'Armor': {'value': 20}}}");
    assert_entity(project->world, orc, "components.Armor", "{'value': 50, 'left': 50}");
}
END_TEST

START_TEST(retyping_a_field_that_nobody_states_keeps_live_values) {
    project_write(project, "schemas/Spell.json",
                  "{'properties': {'kind': {'type': 'string'}, 'power': {'type': 'integer'}}}");
    reload_with(project, "Wand", "{'components': {'Spell': {}}}");
    const dc_entity fresh = spawn_named(project->world, "Wand");
    const dc_entity used = spawn_named(project->world, "Wand");
    merge_json(project->world, used, "Spell", "{'kind': 'ice', 'power': 3}");
    take_save();
    project_write(project, "schemas/Spell.json",
                  "{'properties': {'kind': {'enum': ['fire', 'ice']}, 'power': {}}}");
    apply(_i);
    assert_entity(project->world, fresh, "components.Spell", "{'kind': 'fire', 'power': null}");
    assert_entity(project->world, used, "components.Spell", "{'kind': 'ice', 'power': 3}");
}
END_TEST

START_TEST(instances_go_on_sharing_an_edited_or_migrated_map) {
    static const char SCHEMA[] =
        "{'properties': {'odds': {'type': 'object', 'additionalProperties': {'type': '%s'}}}}";
    project_write(project, "schemas/Loot.json", SCHEMA, "integer");
    reload_with(project, "Orc", "{'components': {'Loot': {'odds': {'gem': 1}}}}");
    dc_world *world = project->world;
    const dc_entity orcs[] = {spawn_named(world, "Orc"), spawn_named(world, "Orc")};
    project_write(project, "schemas/Loot.json", SCHEMA, _i ? "number" : "integer");
    reload_with(project, "Orc",
                _i ? "{'components': {'Loot': {'odds': {'gem': 1}}}}"
                   : "{'components': {'Loot': {'odds': {'gem': 2}}}}");
    const dc_map *first = dc_entity_read(world, orcs[0], component_named(world, "Loot"));
    const dc_map *second = dc_entity_read(world, orcs[1], component_named(world, "Loot"));
    ck_assert_uint_eq(dc_map_count(*first), 1);
    ck_assert_ptr_eq(first->block, second->block);
}
END_TEST

START_TEST(the_report_says_when_its_values_are_one_instances) {
    reload_with(project, "Orc", "{'components': {'Position': {'x': {'$random': [0, 1]}}}}");
    spawn_named(project->world, "Orc");
    spawn_named(project->world, "Orc");
    reload_with(project, "Orc",
                _i ? "{'components': {'Position': {'x': {'$random': [1, 2]}}}}"
                   : "{'components': {'Position': {'x': 5}}}");
    ck_assert_uint_eq(dc_report_change(project->report, 0)->taken, 2);
    ck_assert_int_eq(dc_report_change(project->report, 0)->varies, _i);
}
END_TEST

START_TEST(a_folder_or_an_absolute_path_makes_a_reload_look_for_itself) {
    const char *path = _i ? "prefabs" : "/games/mine/prefabs/Orc.json";
    reload_with(project, "Orc", "{'components': {'Armor': {'value': 1}}}");
    const dc_entity orc = spawn_named(project->world, "Orc");
    project_write(project, "prefabs/Orc.json", "{'components': {'Armor': {'value': 2}}}");
    const dc_reload_desc desc = {.size = sizeof desc, .paths = &path, .path_count = 1};
    assert_ok(dc_world_reload(project->world, &desc, NULL));
    assert_entity(project->world, orc, "components.Armor.value", "2");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, a_spawn_can_refer_to_what_the_same_edit_renames_or_adds, 0, 2);
    tcase_add_loop_test(tests, a_reference_to_a_destroyed_child_is_still_untouched, 0, 2);
    tcase_add_loop_test(tests, an_orphan_regains_a_component_that_left_with_its_prefab, 0, 2);
    tcase_add_loop_test(tests, an_orphan_gets_the_value_of_a_field_that_came_meanwhile, 0, 2);
    tcase_add_loop_test(tests, a_component_that_is_merged_into_another_keeps_its_values, 0, 2);
    tcase_add_loop_test(tests, a_new_follower_of_a_given_field_counts_as_given, 0, 2);
    tcase_add_loop_test(tests, retyping_a_field_that_nobody_states_keeps_live_values, 0, 2);
    tcase_add_loop_test(tests, instances_go_on_sharing_an_edited_or_migrated_map, 0, 2);
    tcase_add_loop_test(tests, the_report_says_when_its_values_are_one_instances, 0, 2);
    tcase_add_loop_test(tests, only_an_edited_path_of_a_spawn_is_resolved_again, 0, 2);
    tcase_add_loop_test(tests, an_orphan_follows_its_prefab_through_a_merge, 0, 2);
    tcase_add_loop_test(tests, a_stated_field_is_no_follower_of_a_given_one, 0, 2);
    tcase_add_test(tests, a_stated_zero_is_a_changed_value_whatever_the_old_kind);
    tcase_add_loop_test(tests, a_folder_or_an_absolute_path_makes_a_reload_look_for_itself, 0, 2);
}
