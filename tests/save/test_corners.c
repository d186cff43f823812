/* Restores that meet observers, transient draws, orphans and changed schemas. */
#include "support/project.h"

#include <string.h>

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

/* The new world knows only today's files, as the next run of a game would. */
static dc_world *restore_in_new_world(void) {
    dc_world_destroy(project->world);
    dc_report_free(project->report);
    const dc_world_desc desc = project_desc(project);
    assert_ok(dc_world_create(&desc, &project->world));
    assert_ok(dc_world_restore_text(project->world, save.data, save.length, &project->report));
    return project->world;
}

static void count_event(dc_world *world, const dc_event *event, void *user) {
    ck_assert(dc_entity_is_alive(world, event->entity));
    ((int *)user)[event->kind]++;
}

START_TEST(observers_hear_the_old_entities_go_and_the_saved_ones_come) {
    project_write(project, "prefabs/Camp.json",
                  "{'children': {'Orc': {'count': 2, 'components': {'Health': {}}}}}");
    assert_ok(project_reload(project));
    spawn_named(project->world, "Camp");
    take_save();
    spawn_named(project->world, "Camp");
    int heard[DC_EVENT_DESTROYED + 1] = {0};
    const dc_observer_desc desc = {sizeof desc, .notify = count_event, .user = heard};
    assert_ok(dc_observer_add(project->world, &desc, NULL));
    assert_ok(dc_world_restore_text(project->world, save.data, save.length, NULL));
    ck_assert_int_eq(heard[DC_EVENT_REMOVED], 4);
    ck_assert_int_eq(heard[DC_EVENT_DESTROYED], 6);
    ck_assert_int_eq(heard[DC_EVENT_ADDED], 2);
    ck_assert_int_eq(heard[DC_EVENT_RELOADED], 0);
}
END_TEST

START_TEST(a_transient_field_gets_its_step_again) {
    project_write(project, "schemas/Body.json",
                  "{'properties': {'slot': {'type': 'integer', 'x-transient': true}}}");
    project_write(project, "manifest.json", "{'scene': 'Scene'}");
    project_write(project, "prefabs/Scene.json",
                  "{'children': {'Rock': {'count': 2, 'components': "
                  "{'Body': {'slot': {'$step': [10, 5]}}}}}}");
    assert_ok(project_reload(project));
    merge_json(project->world, entity_at(project->world, "/Rock[1]"), "Body", "{'slot': 1}");
    take_save();
    dc_world *world = restore_in_new_world();
    assert_entity(world, entity_at(world, "/Rock[1]"), "components.Body.slot", "15");
}
END_TEST

/* Enough children that differ only in their values for them to share one definition. */
static void write_row(const char *more_components) {
    char children[4096] = "";
    for (int i = 0; i < 20; i++) {
        const size_t used = strlen(children);
        (void)snprintf(children + used, sizeof children - used,
                       "'C%d': {'components': {'Health': {'max': %d}%s}},", i, i + 1,
                       more_components);
    }
    project_write(project, "prefabs/Row.json", "{'children': {%s}}", children);
}

static dc_entity child_of(dc_entity parent, const char *path) {
    dc_entity child = {0};
    assert_ok(dc_entity_find(project->world, parent, path, &child));
    return child;
}

START_TEST(an_orphan_loses_a_deleted_component_and_later_follows_its_prefab_again) {
    write_row(", 'Armor': {'value': 3}");
    assert_ok(project_reload(project));
    const dc_entity row = spawn_named(project->world, "Row");
    take_save();
    project_remove(project, "prefabs/Row.json");
    project_remove(project, "schemas/Armor.json");
    restore_in_new_world();
    ck_assert_str_eq(project_codes(project), "orphaned-instances value-reset");
    take_save();
    dc_world *world = restore_in_new_world();
    assert_entity(world, child_of(row, "C7"), "components",
                  "{'Health': {'max': 8, 'current': 100}}");

    merge_json(world, child_of(row, "C7"), "Health", "{'max': 50}");
    write_row(", 'Enemy': {}");
    assert_ok(project_reload(project));
    assert_entity(world, child_of(row, "C7"), "components",
                  "{'Health': {'max': 50, 'current': 100}, 'Enemy': {}}");
}
END_TEST

START_TEST(an_orphan_follows_the_renames_of_its_components) {
    project_write(project, "prefabs/Rock.json",
                  "{'components': {'Armor': {'value': 3}, 'Velocity': {'x': 2}}}");
    assert_ok(project_reload(project));
    const dc_entity rock = spawn_named(project->world, "Rock");
    take_save();
    project_remove(project, "prefabs/Rock.json");
    project_remove(project, "schemas/Armor.json");
    project_write(project, "schemas/Zinc.json",
                  "{'x-was': 'Armor', 'properties': {'value': {'type': 'integer'}}}");
    restore_in_new_world();
    take_save();
    dc_world *world = restore_in_new_world();
    assert_entity(world, rock, "components.Zinc.value", "3");
    project_write(project, "prefabs/Rock.json", "{'components': {'Zinc': {'value': 4}}}");
    assert_ok(project_reload(project));
    assert_entity(world, rock, "components", "{'Zinc': {'value': 4}}");
}
END_TEST

START_TEST(a_fixed_array_of_strings_comes_back) {
    project_write(project, "schemas/Sign.json",
                  "{'properties': {'lines': {'type': 'array', 'items': {'type': 'string'}, "
                  "'minItems': 2, 'maxItems': 2}}}");
    project_write(project, "prefabs/Post.json", "{'components': {'Sign': {'lines': ['a', 'b']}}}");
    assert_ok(project_reload(project));
    const dc_entity post = spawn_named(project->world, "Post");
    merge_json(project->world, post, "Sign", "{'lines': ['c', '']}");
    take_save();
    assert_entity(restore_in_new_world(), post, "components.Sign.lines", "['c', '']");
}
END_TEST

static const void *title_of(dc_entity entity) {
    const dc_string *title =
        dc_entity_read(project->world, entity, component_named(project->world, "Look"));
    return title->block;
}

START_TEST(a_shared_value_is_written_once_and_shared_again) {
    project_write(project, "prefabs/Orc.json", "{'components': {'Look': {'title': 'grim'}}}");
    project_write(project, "prefabs/Elf.json", "{'components': {'Look': {'title': 'fair'}}}");
    assert_ok(project_reload(project));
    dc_entity all[5];
    for (size_t i = 0; i < 5; i++) {
        all[i] = spawn_named(project->world, i % 2 ? "Elf" : "Orc");
    }
    merge_json(project->world, all[4], "Look", "{'title': 'fair'}");
    take_save();
    ck_assert_ptr_null(strstr(strstr(save.data, "grim") + 1, "grim"));
    ck_assert_ptr_null(strstr(strstr(save.data, "fair") + 1, "fair"));
    dc_world *world = restore_in_new_world();
    ck_assert_ptr_eq(title_of(all[0]), title_of(all[2]));
    ck_assert_ptr_eq(title_of(all[1]), title_of(all[4]));
    merge_json(world, all[0], "Look", "{'title': 'bold'}");
    assert_entity(world, all[2], "components.Look.title", "'grim'");
}
END_TEST

START_TEST(white_space_within_a_string_is_checked) {
    project_write(project, "prefabs/Orc.json",
                  "{'components': {'Look': {'title': '\\\\\\' a b'}}}");
    assert_ok(project_reload(project));
    spawn_named(project->world, "Orc");
    take_save();
    memcpy(strstr(save.data, "a b"), (char[]){'a', 'b', ' '}, 3);
    assert_status(dc_world_restore_text(project->world, save.data, save.length, NULL),
                  DC_INVALID_SAVE);
}
END_TEST

START_TEST(only_a_requirement_that_is_new_since_the_save_is_added) {
    project_write(project, "schemas/Wings.json", "{'type': 'object', 'x-requires': ['Enemy']}");
    project_write(project, "prefabs/Orc.json", "{}");
    assert_ok(project_reload(project));
    const dc_entity orc = spawn_named(project->world, "Orc");
    merge_json(project->world, orc, "Wings", "{}");
    merge_json(project->world, orc, "Enemy", "null");
    take_save();
    project_remove(project, "schemas/Enemy.json");
    project_write(project, "schemas/Foe.json", "{'type': 'object', 'x-was': 'Enemy'}");
    project_write(project, "schemas/Wings.json",
                  "{'type': 'object', 'x-requires': ['Foe', 'Armor']}");
    assert_entity(restore_in_new_world(), orc, "components",
                  "{'Wings': {}, 'Armor': {'value': 1}}");
}
END_TEST

START_TEST(a_default_changed_since_the_save_reaches_what_a_spawn_brought) {
    static const char SCHEMA[] =
        "{'properties': {'a': {'type': 'integer', 'default': %d}, 'b': {'type': 'integer', "
        "'default': %d}, 'c': {'type': 'string', 'default': '%d'}}}";
    project_write(project, "schemas/Buff.json", SCHEMA, 1, 1, 1);
    project_write(project, "prefabs/Orc.json", "{}");
    assert_ok(project_reload(project));
    const dc_spawn_desc desc = {sizeof desc, prefab_named(project->world, "Orc"),
                                .components = quoted("{'Buff': {'a': 1}}")};
    dc_entity orcs[2];
    assert_ok(dc_entity_spawn_with(project->world, &desc, 2, orcs));
    merge_json(project->world, orcs[1], "Buff", "{'b': 7}");
    take_save();
    restore_in_new_world();
    ck_assert_uint_eq(dc_report_summary(project->report)->changed, 0);
    project_write(project, "schemas/Buff.json", SCHEMA, 2, 2, 2);
    dc_world *world = restore_in_new_world();
    assert_entity(world, orcs[0], "components.Buff", "{'a': 1, 'b': 2, 'c': '2'}");
    assert_entity(world, orcs[1], "components.Buff", "{'a': 1, 'b': 7, 'c': '2'}");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, observers_hear_the_old_entities_go_and_the_saved_ones_come);
    tcase_add_test(tests, a_transient_field_gets_its_step_again);
    tcase_add_test(tests, an_orphan_loses_a_deleted_component_and_later_follows_its_prefab_again);
    tcase_add_test(tests, an_orphan_follows_the_renames_of_its_components);
    tcase_add_test(tests, a_fixed_array_of_strings_comes_back);
    tcase_add_test(tests, a_shared_value_is_written_once_and_shared_again);
    tcase_add_test(tests, white_space_within_a_string_is_checked);
    tcase_add_test(tests, only_a_requirement_that_is_new_since_the_save_is_added);
    tcase_add_test(tests, a_default_changed_since_the_save_reaches_what_a_spawn_brought);
}
