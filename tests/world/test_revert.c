/* dc_entity_revert: a field gets its definition's value back. */
#include "schedule/fixture.h"

static test_project *project;
static dc_world *world;
static dc_component gun;

static void set_up(void) {
    project = shipped_project();
    project_write(project, "schemas/Gun.json",
                  "{'properties': {'ammo': {'type': 'integer', 'minimum': 1},"
                  " 'aim': {'properties': {'x': {'type': 'number'},"
                  "  'at': {'type': 'string', 'format': 'entity'}}, 'type': 'object'},"
                  " 'name': {'type': 'string', 'minLength': 1}}}");
    write_scene(project, "'A': {'components': {'Gun': {'name': 'a', 'aim': {'x': 1}}}},"
                         "'B': {'components': {'Gun': {'name': 'b', 'aim': {'x': 2}}}},"
                         "'C': {'count': 2, 'components': {'Gun': {'aim':"
                         " {'x': {'$random': [1, 9]}, 'at': '../A'}}}}, 'Bare': {}");
    write_systems(project, "");
    world = reload_well(project);
    gun = component_named(world, "Gun");
}

static void tear_down(void) {
    project_free(project);
}

static const char *const OWNERS[] = {"/A", "/B", "/C[1]"};

START_TEST(each_field_goes_back_alone) {
    const dc_entity entity = entity_at(world, OWNERS[_i]);
    const uint64_t defined = dc_world_hash(world);
    assert_ok(dc_entity_merge(world, entity, gun, "{\"name\": \"edited\"}"));
    const uint64_t named = dc_world_hash(world);
    assert_ok(
        dc_entity_merge(world, entity, gun, "{\"ammo\": 5, \"aim\": {\"x\": 0, \"at\": \"/\"}}"));
    assert_ok(dc_entity_revert(world, entity, gun, (const char *[]){"ammo"}, 1));
    assert_ok(dc_entity_revert(world, entity, gun, (const char *[]){"aim", "x"}, 2));
    ck_assert_uint_ne(dc_world_hash(world), named);
    assert_ok(dc_entity_revert(world, entity, gun, (const char *[]){"aim", "at"}, 2));
    ck_assert_uint_eq(dc_world_hash(world), named);
    assert_ok(dc_entity_revert(world, entity, gun, NULL, 0));
    ck_assert_uint_eq(dc_world_hash(world), defined);
}
END_TEST

START_TEST(what_has_no_definition_is_refused) {
    const dc_entity armed = entity_at(world, "/A");
    const dc_entity bare = entity_at(world, "/Bare");
    assert_status(dc_entity_revert(world, armed, gun, (const char *[]){"aim.x"}, 1),
                  DC_UNKNOWN_FIELD);
    assert_status(dc_entity_revert(world, armed, gun, NULL, 1), DC_INVALID_ARGUMENT);
    assert_status(dc_entity_revert(world, armed, (dc_component){0}, NULL, 0), DC_UNKNOWN_COMPONENT);
    assert_ok(dc_entity_add(world, bare, gun));
    assert_status(dc_entity_revert(world, bare, gun, NULL, 0), DC_UNKNOWN_COMPONENT);
    assert_ok(dc_entity_remove(world, armed, gun));
    assert_status(dc_entity_revert(world, armed, gun, NULL, 0), DC_UNKNOWN_COMPONENT);
    assert_ok(dc_entity_destroy(world, armed));
    assert_status(dc_entity_revert(world, armed, gun, NULL, 0), DC_UNKNOWN_ENTITY);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, each_field_goes_back_alone, 0, sizeof OWNERS / sizeof *OWNERS);
    tcase_add_test(tests, what_has_no_definition_is_refused);
}
