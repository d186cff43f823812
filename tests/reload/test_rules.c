/* What a reload does to live entities. */
#include "reload/fixture.h"

static void assert_counts(const test_project *project, uint64_t changed, uint64_t spawned,
                          uint64_t destroyed) {
    const dc_summary *summary = dc_report_summary(project->report);
    ck_assert_uint_eq(summary->changed, changed);
    ck_assert_uint_eq(summary->spawned, spawned);
    ck_assert_uint_eq(summary->destroyed, destroyed);
}

START_TEST(the_report_says_who_kept_a_value_and_why) {
    test_project *project = project_new();
    project_write(project, "schemas/Health.json",
                  "{'properties': {'max': {'type': 'integer'}, 'now': {'type': 'integer', "
                  "'x-default-from': 'max', 'x-reload': 'untouched'}}}");
    reload_with(project, "Orc", "{'components': {'Health': {'max': 100}}}");
    dc_world *world = project->world;
    const dc_entity fresh = spawn_named(world, "Orc");
    const dc_entity hurt = spawn_named(world, "Orc");
    const dc_entity given = spawn_given(world, "Orc", "{'Health': {'max': {'$mul': 1}}}");
    merge_json(world, hurt, "Health", "{'now': 37}");
    reload_with(project, "Orc", "{'components': {'Health': {'max': 150}}}");
    assert_entity(world, fresh, "components.Health", "{'max': 150, 'now': 150}");
    assert_entity(world, hurt, "components.Health", "{'max': 150, 'now': 37}");
    assert_entity(world, given, "components.Health", "{'max': 100, 'now': 100}");
    assert_counts(project, 2, 0, 0);
    const dc_change *now = dc_report_change(project->report, 1);
    ck_assert_str_eq(now->prefab, "Orc");
    ck_assert_str_eq(now->field, "Health.now");
    ck_assert_str_eq(now->before, "100");
    ck_assert_str_eq(now->after, "150");
    ck_assert(now->taken == 1 && now->kept_modified == 1 && now->kept_given == 1 &&
              now->kept_never == 0);
    project_free(project);
}
END_TEST

START_TEST(what_was_given_follows_renames_and_outlives_the_prefabs_component) {
    test_project *project = project_new();
    reload_with(project, "A",
                "{'components': {'Armor': {}, 'Loot': {'odds': {'a': 1, 'b': 1, 'c': 1}}}}");
    dc_world *world = project->world;
    const dc_entity a =
        spawn_given(world, "A", "{'Armor': {'value': 1}, 'Loot': {'odds': {'a': 1, 'b': null}}}");
    project_remove(project, "schemas/Armor.json");
    project_write(
        project, "schemas/Plate.json",
        "{'x-was': 'Armor', 'properties': {'mm': {'type': 'integer', 'x-was': 'value'}}}");
    reload_with(project, "A",
                "{'components': {'Plate': {'mm': 5}, 'Loot': {'odds': {'a': 2, 'b': 2, 'c': 2}}}}");
    assert_entity(world, a, "components",
                  "{'Plate': {'mm': 1}, 'Loot': {'items': [], 'odds': {'a': 1, 'c': 2}}}");
    reload_with(project, "A", "{}");
    assert_entity(world, a, "components.Plate.mm", "1");
    project_free(project);
}
END_TEST

START_TEST(a_given_component_keeps_what_it_requires) {
    test_project *project = project_new();
    project_write(project, "schemas/Moves.json", "{'type': 'object', 'x-requires': 'Armor'}");
    reload_with(project, "A", "{'components': {'Armor': {'value': 4}, 'Enemy': {}}}");
    const dc_entity a = spawn_given(project->world, "A", "{'Moves': {}}");
    reload_with(project, "A", "{}");
    assert_entity(project->world, a, "components", "{'Armor': {'value': 4}, 'Moves': {}}");
    project_free(project);
}
END_TEST

START_TEST(widening_a_float_is_no_edit_of_its_value) {
    test_project *project = project_new();
    project_write(project, "schemas/S.json", "{'properties': {'v': {'type': 'number'}}}");
    reload_with(project, "A", "{'components': {'S': {'v': 0.1}}}");
    dc_world *world = project->world;
    const dc_entity fresh = spawn_named(world, "A");
    const dc_entity used = spawn_named(world, "A");
    merge_json(world, used, "S", "{'v': 5}");
    project_write(project, "schemas/S.json",
                  "{'properties': {'v': {'type': 'number', 'format': 'double'}}}");
    assert_ok(project_reload(project));
    assert_entity(world, fresh, "components.S.v", "0.1");
    assert_entity(world, used, "components.S.v", "5");
    project_free(project);
}
END_TEST

START_TEST(values_follow_a_rename_whose_old_schema_is_deleted_later) {
    test_project *project = project_new();
    reload_with(project, "A", "{'components': {'Position': {'x': 1, 'y': 1}}}");
    dc_world *world = project->world;
    const dc_entity a = spawn_named(world, "A");
    dc_entity bare = {0};
    assert_ok(dc_entity_create(world, &bare));
    merge_json(world, a, "Position", "{'x': 5}");
    merge_json(world, bare, "Position", "{'y': 7, '$enabled': false}");
    project_write(
        project, "schemas/Place.json",
        "{'x-was': 'Position', 'properties': {'y': {'type': 'number'}, 'x': {'type': 'number'}}}");
    assert_ok(project_reload(project));
    project_remove(project, "schemas/Position.json");
    reload_with(project, "A", "{'components': {'Place': {'x': 1, 'y': 2}}}");
    ck_assert_str_eq(project_codes(project), "");
    assert_entity(world, a, "components", "{'Place': {'y': 2, 'x': 5}}");
    assert_entity(world, bare, "components", "{'Place': {'y': 7, 'x': 0}}");
    assert_entity(world, bare, "disabled", "['Place']");
    project_free(project);
}
END_TEST

START_TEST(values_given_as_bytes_are_kept) {
    test_project *project = project_new();
    reload_with(project, "A", "{'components': {'Position': {}}}");
    dc_world *world = project->world;
    const float xs[] = {1, 2};
    const dc_spawn_value value = {component_named(world, "Position"), 0, sizeof(float), xs,
                                  sizeof(float)};
    dc_entity made[2];
    assert_ok(dc_entity_spawn_with(world,
                                   &(dc_spawn_desc){sizeof(dc_spawn_desc), prefab_named(world, "A"),
                                                    .values = &value, .value_count = 1},
                                   2, made));
    reload_with(project, "A", "{'components': {'Position': {'x': 9, 'y': 9}}}");
    assert_entity(world, made[1], "components.Position", "{'x': 2, 'y': 9, 'z': 0}");
    project_free(project);
}
END_TEST

START_TEST(a_moved_child_follows_its_definition_after_its_maker_is_gone) {
    test_project *project = project_new();
    reload_with(project, "Ship", "{'children': {'Gun': {'components': {'Armor': {}}}}}");
    dc_world *world = project->world;
    const dc_entity ship = spawn_named(world, "Ship");
    const dc_entity gun = dc_entity_first_child(world, ship);
    assert_ok(dc_entity_reparent(world, gun, (dc_entity){0}));
    assert_ok(dc_entity_destroy(world, ship));
    reload_with(project, "Ship",
                "{'children': {'Flag': {}, 'Cannon': {'was': 'Gun', 'components': {'Armor': "
                "{'value': 2}}}}}");
    assert_counts(project, 1, 0, 0);
    assert_entity(world, gun, "name", "'Cannon'");
    reload_with(project, "Ship", "{}");
    ck_assert_uint_eq(dc_entity_count(world), 0);
    project_free(project);
}
END_TEST

START_TEST(what_hangs_below_a_removed_child_is_destroyed_and_not_changed) {
    test_project *project = project_new();
    reload_with(project, "Ship",
                "{'children': {'Hold': {}, 'Crate': {'components': {'Armor': {}}}}}");
    dc_world *world = project->world;
    const dc_entity hold = dc_entity_first_child(world, spawn_named(world, "Ship"));
    assert_ok(dc_entity_reparent(world, dc_entity_next_sibling(world, hold), hold));
    reload_with(project, "Ship",
                "{'children': {'Crate': {'components': {'Armor': {'value': 2}}, 'children': "
                "{'Lid': {}}}}}");
    assert_counts(project, 0, 0, 2);
    project_free(project);
}
END_TEST

START_TEST(an_edited_instance_may_go_with_the_child_that_holds_it) {
    test_project *project = project_new();
    project_write(project, "prefabs/Ship.json", "{'children': {'Hold': {}}}");
    reload_with(project, "Crate", "{'components': {'Armor': {}}, 'children': {'Lid': {}}}");
    dc_world *world = project->world;
    const dc_entity hold = dc_entity_first_child(world, spawn_named(world, "Ship"));
    assert_ok(dc_entity_reparent(world, spawn_named(world, "Crate"), hold));
    project_write(project, "prefabs/Ship.json", "{}");
    reload_with(project, "Crate",
                "{'components': {'Armor': {'value': 2}}, 'children': {'Lid': {}}}");
    assert_counts(project, 0, 0, 3);
    project_free(project);
}
END_TEST

START_TEST(raising_a_count_brings_back_nothing_that_was_destroyed) {
    test_project *project = project_new();
    project_write(project, "manifest.json", "{'scene': 'Wall'}");
    reload_with(project, "Wall", "{'children': {'Brick': {'count': 2}}}");
    dc_world *world = project->world;
    assert_ok(dc_entity_destroy(world, entity_at(world, "/Brick[0]")));
    reload_with(project, "Wall", "{'children': {'Brick': {'count': 3}}}");
    assert_counts(project, 0, 1, 0);
    assert_entity(world, dc_entity_first_child(world, entity_at(world, "/")), "name", "'Brick[1]'");
    project_write(project, "manifest.json", "{}");
    assert_ok(project_reload(project));
    assert_counts(project, 0, 0, 3);
    project_free(project);
}
END_TEST

START_TEST(a_reference_changes_only_with_its_target) {
    test_project *project = project_new();
    reload_with(project, "Tank",
                "{'components': {'Aim': {'target': 'Gun'}}, 'children': {'Gun': {}}}");
    dc_world *world = project->world;
    const dc_entity tank = spawn_named(world, "Tank");
    merge_json(world, tank, "Aim", "{'target': null}");
    reload_with(project, "Tank",
                "{'components': {'Aim': {'target': 'Barrel'}}, 'children': {'Hat': {}, 'Barrel': "
                "{'was': 'Gun'}}}");
    assert_counts(project, 0, 1, 0);
    reload_with(
        project, "Tank",
        "{'components': {'Aim': {'target': 'Hat'}}, 'children': {'Hat': {}, 'Barrel': {}}}");
    assert_counts(project, 1, 0, 0);
    project_free(project);
}
END_TEST

START_TEST(orphans_migrate_and_follow_their_prefab_again) {
    test_project *project = project_new();
    reload_with(project, "A", "{'components': {'Armor': {'value': 3}, 'Enemy': {}}}");
    dc_world *world = project->world;
    const dc_prefab prefab = prefab_named(world, "A");
    const dc_entity a = spawn_named(world, "A");
    project_remove(project, "prefabs/A.json");
    project_remove(project, "schemas/Enemy.json");
    project_write(project, "schemas/Armor.json",
                  "{'properties': {'kind': {'type': 'string'}, 'value': {'type': 'number'}}}");
    assert_ok(project_reload(project));
    ck_assert_str_eq(project_codes(project), "orphaned-instances value-reset");
    assert_entity(world, a, "components", "{'Armor': {'kind': '', 'value': 3}}");
    assert_status(dc_entity_spawn(world, prefab, NULL), DC_UNKNOWN_PREFAB);
    reload_with(project, "A", "{'components': {'Armor': {'value': 3.5}}}");
    ck_assert_str_eq(project_codes(project), "");
    assert_entity(world, a, "components.Armor.value", "3.5");
    project_free(project);
}
END_TEST

START_TEST(a_new_follower_takes_a_given_sibling_and_a_lost_component_is_reported) {
    test_project *project = project_new();
    reload_with(project, "A", "{'components': {'Armor': {'value': 3}, 'Enemy': {}}}");
    const dc_entity given = spawn_given(project->world, "A", "{'Armor': {'value': 8}}");
    const dc_entity worn = spawn_named(project->world, "A");
    merge_json(project->world, worn, "Armor", "{'value': 2}");
    project_remove(project, "schemas/Enemy.json");
    project_write(project, "schemas/Armor.json",
                  "{'properties': {'value': {'type': 'integer'}, 'left': {'type': 'integer', "
                  "'x-default-from': 'value'}}}");
    reload_with(project, "A", "{'components': {'Armor': {'value': 3}}}");
    ck_assert_str_eq(project_codes(project), "value-reset");
    assert_counts(project, 2, 0, 0);
    assert_entity(project->world, given, "components", "{'Armor': {'value': 8, 'left': 8}}");
    assert_entity(project->world, worn, "components", "{'Armor': {'value': 2, 'left': 3}}");
    project_free(project);
}
END_TEST

typedef struct migration {
    const char *from;
    const char *value;
    const char *to;
    const char *expected;
    const char *codes;
} migration;

#define INTEGERS "{'type': 'array', 'items': {'type': 'integer'}}"
#define LIST_OF(item) "{'type': 'array', 'items': " item "}"
#define MAP_OF(item) "{'type': 'object', 'additionalProperties': " item "}"
#define STRUCT_OF(fields) "{'type': 'object', 'properties': {" fields "}}"

static const migration MIGRATIONS[] = {
    {"{'type': 'number'}", "2.5", "{'type': 'integer'}", "0", "value-reset"},
    {"{'type': 'number'}", "2", "{'type': 'integer', 'format': 'int8'}", "2", ""},
    {"{'type': 'string'}", "'b'", "{'enum': ['a', 'b']}", "'b'", ""},
    {"{'enum': ['a', 'b']}", "'b'", "{'type': 'string'}", "'b'", ""},
    {"{'type': 'boolean'}", "true", "{'type': 'integer'}", "0", "value-reset"},
    {INTEGERS, "[1, 2]",
     "{'type': 'array', 'items': {'type': 'number'}, 'minItems': 2, 'maxItems': 2}", "[1, 2]", ""},
    {INTEGERS, "[1, 300]", LIST_OF("{'type': 'integer', 'format': 'uint8'}"), "[]", "value-reset"},
    {INTEGERS, "[1, 2]", "{}", "[1, 2]", ""},
    {"{}", "{'a': 4}",
     STRUCT_OF("'a': {'type': 'integer'}, 'b': {'type': 'integer', 'default': 2}"),
     "{'a': 4, 'b': 2}", ""},
    {"{}", "'x'", INTEGERS, "[]", "value-reset"},
    {MAP_OF(STRUCT_OF("'a': {'type': 'integer'}")), "{'k': {'a': 4}}",
     MAP_OF(STRUCT_OF("'b': {'type': 'number', 'x-was': 'a'}")), "{'k': {'b': 4}}", ""},
    {LIST_OF(STRUCT_OF("'a': {'type': 'integer'}")), "[{'a': 4}]",
     LIST_OF(
         STRUCT_OF("'b': {'type': 'integer', 'x-default-from': 'a'}, 'a': {'type': 'integer'}")),
     "[{'a': 4, 'b': 4}]", ""},
};

START_TEST(a_live_value_migrates_or_is_reset) {
    const migration *edit = &MIGRATIONS[_i];
    test_project *project = project_new();
    project_write(project, "schemas/S.json", "{'properties': {'v': %s}}", edit->from);
    assert_ok(project_reload(project));
    dc_entity bare = {0};
    char value[64];
    (void)snprintf(value, sizeof value, "{'v': %s}", edit->value);
    assert_ok(dc_entity_create(project->world, &bare));
    merge_json(project->world, bare, "S", value);
    project_write(project, "schemas/S.json", "{'properties': {'v': %s}}", edit->to);
    assert_ok(project_reload(project));
    ck_assert_str_eq(project_codes(project), edit->codes);
    assert_entity(project->world, bare, "components.S.v", edit->expected);
    assert_counts(project, 0, 0, 0);
    project_free(project);
}
END_TEST

START_TEST(memory_is_flat_over_ten_thousand_reloads) {
    test_project *project = project_new();
    project_write(project, "manifest.json", "{'scene': 'Scene'}");
    project_write(project, "prefabs/Scene.json",
                  "{'children': {'A': {'extends': 'A', 'count': 3}}}");
    long settled = 0;
    for (int i = 0; i < 10000; i++) {
        project_write(project, "prefabs/A.json",
                      "{'components': {'Look': {'title': 't%05d'}, 'Loot': {'odds': {'k%05d': "
                      "1}}}, 'children': {'c%05d': {}}}%s",
                      i, i, i, i % 10 == 5 ? "," : "");
        assert_status(project_reload(project), i % 10 == 5 ? DC_INVALID_JSON : DC_OK);
        settled = i == 99 ? project->memory.bytes : settled;
    }
    ck_assert_int_le(project->memory.bytes, settled);
    assert_entity(project->world, entity_at(project->world, "/A[2]"), "components.Look.title",
                  "'t09999'");
    project_free(project);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_report_says_who_kept_a_value_and_why);
    tcase_add_test(tests, what_was_given_follows_renames_and_outlives_the_prefabs_component);
    tcase_add_test(tests, a_given_component_keeps_what_it_requires);
    tcase_add_test(tests, widening_a_float_is_no_edit_of_its_value);
    tcase_add_test(tests, values_follow_a_rename_whose_old_schema_is_deleted_later);
    tcase_add_test(tests, values_given_as_bytes_are_kept);
    tcase_add_test(tests, a_moved_child_follows_its_definition_after_its_maker_is_gone);
    tcase_add_test(tests, what_hangs_below_a_removed_child_is_destroyed_and_not_changed);
    tcase_add_test(tests, an_edited_instance_may_go_with_the_child_that_holds_it);
    tcase_add_test(tests, raising_a_count_brings_back_nothing_that_was_destroyed);
    tcase_add_test(tests, a_reference_changes_only_with_its_target);
    tcase_add_test(tests, orphans_migrate_and_follow_their_prefab_again);
    tcase_add_loop_test(tests, a_live_value_migrates_or_is_reset, 0,
                        sizeof MIGRATIONS / sizeof MIGRATIONS[0]);
    tcase_add_test(tests, a_new_follower_takes_a_given_sibling_and_a_lost_component_is_reported);
    tcase_add_test(tests, memory_is_flat_over_ten_thousand_reloads);
}
