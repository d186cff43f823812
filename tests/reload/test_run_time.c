/* What reloads do about things that came or went at run time: components, entries and archetypes.
 */
#include "reload/fixture.h"
#include "store/store.h"
#include "world/world.h"

#include <string.h>

static test_project *project;
static dc_world *world;

static void set_up(void) {
    project = project_new();
    assert_ok(project_reload(project));
    world = project->world;
}

static void tear_down(void) {
    project_free(project);
}

static void reload_schema(const char *name, const char *json) {
    char path[64];
    (void)snprintf(path, sizeof path, "schemas/%s.json", name);
    project_write(project, path, "%s", json);
    ck_assert_msg(project_reload(project) == DC_OK, "%s", dc_world_error(world));
}

/* A load is a reload too, of the definitions that the save has. */
static void apply_edits(bool by_restoring) {
    dc_text save = {0};
    assert_ok(dc_world_save_text(world, &save));
    dc_report_free(project->report);
    assert_ok(by_restoring ? dc_world_restore_text(world, save.data, save.length, &project->report)
                           : dc_world_reload(world, NULL, &project->report));
    dc_text_free(&save);
}

static bool has(dc_entity entity, const char *component) {
    return dc_entity_has(world, entity, component_named(world, component));
}

static const dc_change *change_of(const char *field) {
    const dc_change *change = NULL;
    for (size_t i = 0; (change = dc_report_change(project->report, i)); i++) {
        if (strcmp(change->field, field) == 0) {
            break;
        }
    }
    ck_assert_msg(change, "the report lacks %s", field);
    return change;
}

/* Requirements */

START_TEST(a_dropped_component_stays_while_an_added_one_requires_it) {
    reload_schema("Shield", "{'type': 'object', 'x-requires': 'Armor'}");
    reload_schema("Guard", "{'type': 'object', 'x-requires': 'Shield'}");
    reload_with(project, "Orc", "{'components': {'Armor': {'value': 5}, 'Health': {}}}");
    const dc_entity plain = spawn_named(world, "Orc");
    const dc_entity guard = spawn_named(world, "Orc");
    assert_ok(dc_entity_add(world, guard, component_named(world, _i ? "Guard" : "Shield")));
    reload_with(project, "Orc", "{}");
    assert_entity(world, plain, "components", "{}");
    assert_entity(world, guard, "components.Armor.value", "5");
    ck_assert(!has(guard, "Health"));
    ck_assert_uint_eq(change_of("Armor")->taken, 1);
    ck_assert_uint_eq(change_of("Armor")->kept_modified, 1);
}

START_TEST(a_dropped_component_goes_if_the_same_edit_ends_its_requirement) {
    reload_schema("Shield", "{'type': 'object', 'x-requires': 'Armor'}");
    reload_with(project, "Orc", "{'components': {'Armor': {}}}");
    const dc_entity orc = spawn_named(world, "Orc");
    assert_ok(dc_entity_add(world, orc, component_named(world, "Shield")));
    project_write(project, "prefabs/Orc.json", "{}");
    reload_schema("Shield", "{'type': 'object'}");
    assert_entity(world, orc, "components", "{'Shield': {}}");
}

START_TEST(a_new_requirement_reaches_a_component_however_it_came) {
    reload_schema("Shield", "{'type': 'object'}");
    reload_schema("Strap", "{'type': 'object', 'x-requires': 'Armor'}");
    reload_with(project, "Orc", "{}");
    reload_with(project, "Elf", "{'components': {'Shield': {}}}");
    dc_entity holders[] = {spawn_named(world, "Orc"),
                           spawn_given(world, "Orc", "{'Shield': {}}"),
                           spawn_named(world, "Elf"),
                           {0}};
    const dc_entity armoured = spawn_given(world, "Orc", "{'Shield': {}, 'Armor': {'value': 9}}");
    assert_ok(dc_entity_create(world, &holders[3]));
    assert_ok(dc_entity_add(world, holders[0], component_named(world, "Shield")));
    assert_ok(dc_entity_add(world, holders[3], component_named(world, "Shield")));
    project_remove(project, "prefabs/Elf.json");
    project_write(project, "schemas/Shield.json", "{'type': 'object', 'x-requires': 'Strap'}");
    apply_edits(_i);
    for (size_t i = 0; i < sizeof holders / sizeof holders[0]; i++) {
        assert_entity(world, holders[i], "components",
                      "{'Shield': {}, 'Strap': {}, 'Armor': {'value': 1}}");
    }
    assert_entity(world, armoured, "components.Armor.value", "9");
    ck_assert_uint_eq(dc_report_summary(project->report)->changed, 5);
}

START_TEST(a_required_component_that_a_call_removed_stays_removed) {
    reload_schema("Shield", "{'type': 'object', 'x-requires': 'Armor'}");
    reload_with(project, "Orc", "{'components': {'Shield': {}}}");
    const dc_entity orcs[] = {spawn_named(world, "Orc"), spawn_named(world, "Orc")};
    assert_ok(dc_entity_remove(world, orcs[0], component_named(world, "Armor")));
    project_write(project, "schemas/Shield.json",
                  "{'type': 'object', 'x-requires': ['Armor', 'Enemy']}");
    apply_edits(_i);
    assert_entity(world, orcs[0], "components", "{'Shield': {}, 'Enemy': {}}");
    ck_assert(has(orcs[1], "Armor"));
}

/* Maps */

#define BAG(type) "{'properties': {'slots': {'type': 'object', " type "}}}"
#define MAP_OF(item) BAG("'additionalProperties': " item)
#define NUMBER "{'type': 'integer'}"

START_TEST(a_removed_entry_stays_removed_and_is_counted_as_kept) {
    static const char *const CASES[][4] = {
        {MAP_OF(NUMBER), "1", "2", "Bag.slots.a"},
        {MAP_OF(NUMBER), "1", "{'$random': [2, 9]}", "Bag.slots.a"},
        {MAP_OF("{'type': 'string'}"), "'x'", "'y'", "Bag.slots.a"},
        {MAP_OF("{'type': 'array', 'items': " NUMBER "}"), "[1]", "[2]", "Bag.slots.a"},
        {MAP_OF("{'type': 'object', 'properties': {'n': " NUMBER "}}"), "{'n': 1}", "{'n': 2}",
         "Bag.slots.a.n"},
        {MAP_OF("{'type': 'object', 'additionalProperties': " NUMBER "}"), "{'n': 1}", "{'n': 2}",
         "Bag.slots.a.n"},
    };
    static const char PACK[] = "{'components': {'Bag': {'slots': {'a': %s}}}}";
    project_write(project, "prefabs/Pack.json", PACK, CASES[_i][1]);
    reload_schema("Bag", CASES[_i][0]);
    const dc_entity emptied = spawn_named(world, "Pack");
    spawn_named(world, "Pack");
    merge_json(world, emptied, "Bag", "{'slots': {'a': null}}");
    project_write(project, "prefabs/Pack.json", PACK, CASES[_i][2]);
    assert_ok(project_reload(project));
    assert_entity(world, emptied, "components.Bag.slots", "{}");
    ck_assert_uint_eq(change_of(CASES[_i][3])->taken, 1);
    ck_assert_uint_eq(change_of(CASES[_i][3])->kept_modified, 1);

    reload_with(project, "Pack", "{'components': {'Bag': {}}}");
    project_write(project, "prefabs/Pack.json", PACK, CASES[_i][1]);
    assert_ok(project_reload(project));
    assert_entity(world, emptied, "components.Bag.slots.a", CASES[_i][1]);
}

START_TEST(a_given_value_outlasts_a_change_between_struct_and_map) {
    static const char *const FORMS[] = {BAG("'properties': {'a': " NUMBER ", 'b': " NUMBER "}"),
                                        MAP_OF(NUMBER)};
    static const char PACK[] = "{'components': {'Bag': {'slots': {'a': %d, 'b': %d}}}}";
    project_write(project, "prefabs/Pack.json", PACK, 1, 2);
    reload_schema("Bag", FORMS[_i]);
    const dc_entity given = spawn_given(world, "Pack", "{'Bag': {'slots': {'a': 7}}}");
    const dc_entity edited = spawn_named(world, "Pack");
    merge_json(world, edited, "Bag", "{'slots': {'b': 8}}");
    project_write(project, "prefabs/Pack.json", PACK, 3, 2);
    reload_schema("Bag", FORMS[1 - _i]);
    ck_assert_str_eq(project_codes(project), "");
    assert_entity(world, given, "components.Bag.slots", "{'a': 7, 'b': 2}");
    assert_entity(world, edited, "components.Bag.slots", "{'a': 3, 'b': 8}");
    project_write(project, "prefabs/Pack.json", PACK, 4, 5);
    assert_ok(project_reload(project));
    assert_entity(world, given, "components.Bag.slots", "{'a': 7, 'b': 5}");
}

START_TEST(a_map_that_becomes_a_struct_keeps_the_entries_that_are_fields) {
    project_write(project, "prefabs/Pack.json", "{'components': {'Bag': {}}}");
    reload_schema("Bag", MAP_OF(NUMBER));
    const dc_entity pack = spawn_given(world, "Pack", "{'Bag': {'slots': {'a': 7, 'odd': 1}}}");
    reload_schema("Bag", BAG("'properties': {'a': " NUMBER ", 'b': " NUMBER "}"));
    ck_assert_str_eq(project_codes(project), "value-reset");
    assert_entity(world, pack, "components.Bag.slots", "{'a': 7, 'b': 0}");
}

START_TEST(a_struct_that_becomes_a_map_keeps_the_fields_that_fit) {
    project_write(project, "prefabs/Pack.json", "{'components': {'Bag': {}}}");
    reload_schema("Bag", BAG("'properties': {'z': " NUMBER ", 'title': {'type': 'string'}, 'a': "
                             "{'type': 'number'}}"));
    const dc_entity pack = spawn_given(world, "Pack", "{'Bag': {'slots': {'z': 7, 'a': 2}}}");
    reload_schema("Bag", MAP_OF(NUMBER));
    ck_assert_str_eq(project_codes(project), "value-reset");
    merge_json(world, pack, "Bag", "{'slots': {'a': {'$add': 1}}}");
    assert_entity(world, pack, "components.Bag.slots", "{'a': 3, 'z': 7}");
}

/* Defaults */

START_TEST(a_changed_default_reaches_what_only_a_spawn_brought) {
    static const char GUN[] = "{'x-requires': 'Armor', 'properties': {'ammo': {'type': 'integer', "
                              "'default': %d}, 'range': {'type': 'integer', 'default': %d}}}";
    project_write(project, "schemas/Gun.json", GUN, 1, 1);
    reload_with(project, "Orc", _i % 2 ? "{'children': {'Hat': {}}}" : "{}");
    const dc_entity armed = spawn_given(world, "Orc", "{'Gun': {'ammo': 9}}");
    const dc_entity added = spawn_named(world, "Orc");
    merge_json(world, added, "Gun", "{}");
    project_write(project, "schemas/Gun.json", GUN, 2, 2);
    project_write(project, "schemas/Armor.json",
                  "{'properties': {'value': {'type': 'integer', 'default': 3}}}");
    apply_edits(_i / 2);
    assert_entity(world, armed, "components",
                  "{'Gun': {'ammo': 9, 'range': 2}, 'Armor': {'value': 3}}");
    assert_entity(world, added, "components.Gun", "{'ammo': 1, 'range': 1}");
}

/* Archetypes */

START_TEST(archetypes_that_reloads_leave_empty_are_freed) {
    enum {
        LABELS = 5,
        TRIALS = 20
    };
    char name[16];
    for (int i = 0; i < LABELS + TRIALS; i++) {
        (void)snprintf(name, sizeof name, "T%d", i);
        reload_schema(name, "{'properties': {'n': " NUMBER "}}");
    }
    reload_with(project, "Base", "{'components': {'Position': {}}}");
    reload_with(project, "Other", "{'components': {'Position': {}}}");
    /* With Other among them, only some rows of each archetype move. */
    for (unsigned i = 0; i < 3000; i++) {
        const dc_entity entity = spawn_named(world, _i && i % 3 == 0 ? "Other" : "Base");
        for (unsigned bit = 0; bit < LABELS; bit++) {
            (void)snprintf(name, sizeof name, "T%u", bit);
            assert_ok(i >> bit & 1U ? dc_entity_add(world, entity, component_named(world, name))
                                    : DC_OK);
        }
    }
    long settled = 0;
    for (int i = 0; i < TRIALS; i++) {
        project_write(project, "prefabs/Base.json", "{'components': {'Position': {}, 'T%d': {}}}",
                      LABELS + i);
        assert_ok(project_reload(project));
        reload_with(project, "Base", "{'components': {'Position': {}}}");
        ck_assert_uint_eq(dc__store_archetype_count(world->store), 1U << LABELS);
        settled = i == 1 ? project->memory.bytes : settled;
    }
    ck_assert_int_le(project->memory.bytes, settled + settled / 50);
}

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, a_dropped_component_stays_while_an_added_one_requires_it, 0, 2);
    tcase_add_test(tests, a_dropped_component_goes_if_the_same_edit_ends_its_requirement);
    tcase_add_loop_test(tests, a_new_requirement_reaches_a_component_however_it_came, 0, 2);
    tcase_add_loop_test(tests, a_required_component_that_a_call_removed_stays_removed, 0, 2);
    tcase_add_loop_test(tests, a_removed_entry_stays_removed_and_is_counted_as_kept, 0, 6);
    tcase_add_loop_test(tests, a_given_value_outlasts_a_change_between_struct_and_map, 0, 2);
    tcase_add_test(tests, a_map_that_becomes_a_struct_keeps_the_entries_that_are_fields);
    tcase_add_test(tests, a_struct_that_becomes_a_map_keeps_the_fields_that_fit);
    tcase_add_loop_test(tests, a_changed_default_reaches_what_only_a_spawn_brought, 0, 4);
    tcase_add_loop_test(tests, archetypes_that_reloads_leave_empty_are_freed, 0, 2);
}
