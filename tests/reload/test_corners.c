/* Reloads that reach into maps, many trees at once, and names that are taken. */
#include "support/project.h"

static test_project *project;

static void set_up(void) {
    project = project_new();
}

static void tear_down(void) {
    project_free(project);
}

static dc_entity child_of(dc_entity parent, const char *path) {
    dc_entity child = {0};
    assert_ok(dc_entity_find(project->world, parent, path, &child));
    return child;
}

START_TEST(a_struct_in_a_map_changes_member_by_member) {
    static const char HOUSE[] = "{'components': {'Plan': {'rooms': {'hall': {'w': %d, 'h': 1}}}}}";
    project_write(project, "schemas/Plan.json",
                  "{'properties': {'rooms': {'type': 'object', 'additionalProperties': {'type': "
                  "'object', 'properties': {'w': {'type': 'number'}, 'h': {'type': 'number'}}}}}}");
    project_write(project, "prefabs/House.json", HOUSE, 1);
    assert_ok(project_reload(project));
    const dc_entity raised = spawn_named(project->world, "House");
    const dc_entity gutted = spawn_named(project->world, "House");
    merge_json(project->world, raised, "Plan", "{'rooms': {'hall': {'h': 9}}}");
    merge_json(project->world, gutted, "Plan", "{'rooms': {'hall': null}}");
    project_write(project, "prefabs/House.json", HOUSE, 2);
    assert_ok(project_reload(project));
    assert_entity(project->world, raised, "components.Plan.rooms", "{'hall': {'w': 2, 'h': 9}}");
    assert_entity(project->world, gutted, "components.Plan.rooms", "{}");
}
END_TEST

START_TEST(an_edit_reaches_the_grandchildren_of_many_copies) {
    static const char ARMY[] = "{'children': {'Tank': {'count': 5, 'children': {'Gun': {'count': "
                               "2, 'components': {'Armor': {'value': %d}}}}}}}";
    project_write(project, "prefabs/Army.json", ARMY, 1);
    assert_ok(project_reload(project));
    const dc_entity army = spawn_named(project->world, "Army");
    project_write(project, "prefabs/Army.json", ARMY, 2);
    assert_ok(project_reload(project));
    ck_assert_uint_eq(dc_report_summary(project->report)->changed, 10);
    assert_entity(project->world, child_of(army, "Tank[4]/Gun[1]"), "components.Armor.value", "2");
}
END_TEST

START_TEST(a_moved_child_loses_a_new_name_that_a_defined_sibling_has) {
    static const char YARD[] = "{'children': {%s, 'Shed': {'children': {'Spade': {}}}}}";
    project_write(project, "prefabs/Yard.json", YARD, "'Rake': {}");
    assert_ok(project_reload(project));
    const dc_entity yard = spawn_named(project->world, "Yard");
    const dc_entity rake = child_of(yard, "Rake");
    const dc_entity spade = child_of(yard, "Shed/Spade");
    assert_ok(dc_entity_reparent(project->world, rake, child_of(yard, "Shed")));
    project_write(project, "prefabs/Yard.json", YARD, "'Spade': {'was': 'Rake'}");
    assert_ok(project_reload(project));
    ck_assert_str_eq(project_codes(project), "value-reset");
    ck_assert_uint_eq(child_of(yard, "Shed/Spade").bits, spade.bits);
    assert_entity(project->world, rake, "name", "null");
}
END_TEST

static const char GARDEN[] = "{'children': {'Shed': {'children': {%s}}, %s}}";

static dc_entity put_rake_in_shed(const char *shed) {
    project_write(project, "prefabs/Garden.json", GARDEN, shed, "'Rake': {}");
    assert_ok(project_reload(project));
    const dc_entity garden = spawn_named(project->world, "Garden");
    const dc_entity rake = child_of(garden, "Rake");
    assert_ok(dc_entity_reparent(project->world, rake, child_of(garden, "Shed")));
    return rake;
}

START_TEST(a_moved_child_that_lost_its_name_gets_its_definitions_next_one) {
    const dc_entity rake = put_rake_in_shed("");
    project_write(project, "prefabs/Garden.json", GARDEN, "'Rake': {}", "'Rake': {}");
    assert_ok(project_reload(project));
    assert_entity(project->world, rake, "name", "null");

    project_write(project, "prefabs/Garden.json", GARDEN, "'Hoe': {}", "'Hoe': {'was': 'Rake'}");
    assert_ok(project_reload(project));
    assert_entity(project->world, rake, "name", "null");
    project_write(project, "prefabs/Garden.json", GARDEN, "'Hoe': {}", "'Fork': {'was': 'Hoe'}");
    assert_ok(project_reload(project));
    ck_assert_str_eq(project_codes(project), "");
    ck_assert_uint_eq(child_of(rake, "../Fork").bits, rake.bits);
}
END_TEST

START_TEST(a_moved_childs_new_name_outranks_one_that_was_given_at_run_time) {
    const dc_entity rake = put_rake_in_shed("");
    const dc_spawn_desc desc = {sizeof desc, .parent = child_of(rake, ".."), .name = "Hoe"};
    dc_entity guest = {0};
    assert_ok(dc_entity_spawn_with(project->world, &desc, 1, &guest));
    project_write(project, "prefabs/Garden.json", GARDEN, "", "'Hoe': {'was': 'Rake'}");
    assert_ok(project_reload(project));
    ck_assert_str_eq(project_codes(project), "value-reset");
    ck_assert_uint_eq(child_of(rake, "../Hoe").bits, rake.bits);
    assert_entity(project->world, guest, "name", "null");
}
END_TEST

/* Each has a name that its definition gives it, and the edit makes the two collide. */
START_TEST(a_moved_child_never_loses_its_name_without_a_warning) {
    static const char *const EDITS[][2] = {
        {"'Hoe': {}", "'Hoe': {'was': 'Rake'}"},
        {"'Hoe': {'was': 'Peg'}", "'Hoe': {'was': 'Rake'}"},
        {"'Peg': {}", "'Hoe': {'was': 'Rake'}, 'Box': {'children': {'Hoe': {'was': 'Nail'}}}"},
    };
    project_write(project, "prefabs/Garden.json", GARDEN, "'Peg': {}",
                  "'Rake': {}, 'Box': {'children': {'Nail': {}}}");
    assert_ok(project_reload(project));
    const dc_entity garden = spawn_named(project->world, "Garden");
    const dc_entity shed = child_of(garden, "Shed");
    const dc_entity rake = child_of(garden, "Rake");
    assert_ok(dc_entity_reparent(project->world, rake, shed));
    assert_ok(dc_entity_reparent(project->world, child_of(garden, "Box/Nail"), shed));
    project_write(project, "prefabs/Garden.json", GARDEN, EDITS[_i][0], EDITS[_i][1]);
    assert_ok(project_reload(project));
    ck_assert_str_eq(project_codes(project), "value-reset");
    ck_assert_int_eq(child_of(shed, "Hoe").bits == rake.bits, _i == 2);
}
END_TEST

/* The defined child that has the name gives it up in the same edit. */
START_TEST(a_moved_child_takes_a_name_that_has_just_come_free) {
    const dc_entity rake = put_rake_in_shed("'Hoe': {}");
    project_write(project, "prefabs/Garden.json", GARDEN, "'Fork': {'was': 'Hoe'}",
                  "'Hoe': {'was': 'Rake'}");
    assert_ok(project_reload(project));
    ck_assert_str_eq(project_codes(project), "");
    ck_assert_uint_eq(child_of(rake, "../Hoe").bits, rake.bits);
}
END_TEST

START_TEST(json_that_becomes_a_list_of_structs_gets_their_defaults) {
    project_write(project, "schemas/Bag.json", "{'properties': {'items': {}}}");
    project_write(project, "prefabs/Pack.json", "{'components': {'Bag': {}}}");
    assert_ok(project_reload(project));
    const dc_entity pack = spawn_named(project->world, "Pack");
    merge_json(project->world, pack, "Bag", "{'items': [{'id': 4}]}");
    project_write(project, "schemas/Bag.json",
                  "{'properties': {'items': {'type': 'array', 'items': {'type': 'object', "
                  "'properties': {'id': {'type': 'integer'}, 'n': {'type': 'integer', "
                  "'default': 1}}}}}}");
    assert_ok(project_reload(project));
    assert_entity(project->world, pack, "components.Bag.items", "[{'id': 4, 'n': 1}]");
}
END_TEST

START_TEST(a_wide_components_fields_follow_their_renames) {
    char fields[2048] = "";
    size_t used = 0;
    for (int i = 0; i < 40; i++) {
        used +=
            (size_t)snprintf(fields + used, sizeof fields - used, "'f%d': {'type': 'number'},", i);
    }
    static const char WIDE[] = "{'properties': {%s %s}}";
    project_write(project, "schemas/Wide.json", WIDE, fields, "'old': {'type': 'number'}");
    project_write(project, "prefabs/Thing.json", "{'components': {'Wide': {}}}");
    assert_ok(project_reload(project));
    const dc_entity thing = spawn_named(project->world, "Thing");
    merge_json(project->world, thing, "Wide", "{'old': 5}");
    project_write(project, "schemas/Wide.json", WIDE, fields,
                  "'new': {'type': 'number', 'x-was': 'old'}");
    assert_ok(project_reload(project));
    merge_json(project->world, thing, "Wide", "{'old': {'$add': 1}}");
    assert_entity(project->world, thing, "components.Wide.new", "6");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_struct_in_a_map_changes_member_by_member);
    tcase_add_test(tests, an_edit_reaches_the_grandchildren_of_many_copies);
    tcase_add_test(tests, a_moved_child_loses_a_new_name_that_a_defined_sibling_has);
    tcase_add_test(tests, a_moved_child_that_lost_its_name_gets_its_definitions_next_one);
    tcase_add_test(tests, a_moved_childs_new_name_outranks_one_that_was_given_at_run_time);
    tcase_add_loop_test(tests, a_moved_child_never_loses_its_name_without_a_warning, 0, 3);
    tcase_add_test(tests, a_moved_child_takes_a_name_that_has_just_come_free);
    tcase_add_test(tests, json_that_becomes_a_list_of_structs_gets_their_defaults);
    tcase_add_test(tests, a_wide_components_fields_follow_their_renames);
}
