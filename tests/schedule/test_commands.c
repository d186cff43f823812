#include "schedule/fixture.h"

typedef struct aim {
    dc_entity target;
    dc_prefab ammo;
} aim;

typedef struct look {
    dc_string title;
    uint32_t element;
    float color[3];
} look;

static test_project *project;
static dc_world *world;
static dc_commands *commands;
static dc_component armor;
static dc_entity orc;
static dc_status logged[8];
static size_t log_count;

static void hear(void *user, const dc_diagnostic *diagnostic) {
    (void)user;
    ck_assert_uint_lt(log_count, 8);
    logged[log_count++] = diagnostic->code;
}

static void set_up(void) {
    project = project_new();
    project_write(project, "prefabs/Orc.json", "{'components': {'Armor': {'value': 5}}}");
    write_scene(project, "'Orc': {'extends': 'Orc'}");
    write_systems(project, "");
    dc_world_desc desc = project_desc(project);
    desc.log = hear;
    log_count = 0;
    assert_ok(dc_world_create(&desc, &project->world));
    world = reload_well(project);
    commands = dc_world_commands(world);
    armor = component_named(world, "Armor");
    orc = entity_at(world, "/Orc");
}

static void tear_down(void) {
    project_free(project);
}

static dc_entity defer_child(const char *name, dc_entity parent) {
    const dc_spawn_desc desc = {.size = sizeof desc, .parent = parent, .name = name};
    dc_entity handle = {0};
    assert_ok(dc_commands_spawn_with(commands, &desc, 1, &handle));
    return handle;
}

static dc_entity target_of(dc_entity entity) {
    const void *data = NULL;
    assert_ok(dc_entity_get(world, entity, component_named(world, "Aim"), &data));
    return ((const aim *)data)->target;
}

START_TEST(commands_wait_for_a_flush_a_tick_or_a_reload) {
    assert_ok(dc_commands_destroy(commands, orc));
    ck_assert(dc_entity_is_alive(world, orc));
    if (_i == 0) {
        assert_ok(dc_world_flush(world));
    } else if (_i == 1) {
        step(world, 1);
    } else {
        reload_well(project);
    }
    ck_assert(!dc_entity_is_alive(world, orc));
}
END_TEST

START_TEST(remove_then_add_keeps_that_order) {
    assert_ok(dc_commands_remove(commands, orc, armor));
    assert_ok(dc_commands_add(commands, orc, armor));
    assert_ok(dc_world_flush(world));
    assert_entity(world, orc, "components", "{'Armor': {'value': 1}}");
    assert_ok(dc_commands_add(commands, orc, armor));
    assert_ok(dc_commands_remove(commands, orc, armor));
    assert_ok(dc_world_flush(world));
    assert_entity(world, orc, "components", "{}");
}
END_TEST

START_TEST(queued_command_never_hits_a_recycled_id) {
    assert_ok(dc_commands_remove(commands, orc, armor));
    assert_ok(dc_commands_destroy(commands, orc));
    assert_ok(dc_entity_destroy(world, orc));
    const dc_entity heir = spawn_named(world, "Orc");
    ck_assert_uint_eq(dc_entity_index(heir), dc_entity_index(orc));
    assert_ok(dc_world_flush(world));
    assert_entity(world, heir, "components.Armor.value", "5");
    ck_assert_uint_eq(log_count, 0);
}
END_TEST

START_TEST(provisional_handle_works_in_later_commands) {
    const dc_component aiming = component_named(world, "Aim");
    const dc_entity axe = defer_child("Axe", orc);
    const dc_entity gem = defer_child("Gem", axe);
    assert_ok(dc_commands_set(commands, orc, aiming, &(aim){gem}, sizeof(aim)));
    assert_ok(dc_commands_add(commands, gem, armor));
    assert_ok(dc_commands_enable(commands, gem, armor, false));
    char id[DC_ENTITY_ID_SIZE];
    char json[64];
    (void)snprintf(json, sizeof json, "{\"target\": \"%s\"}", dc_entity_id(axe, id));
    assert_ok(dc_commands_merge(commands, gem, aiming, json));
    assert_ok(dc_world_flush(world));

    const dc_entity real_gem = entity_at(world, "/Orc/Axe/Gem");
    ck_assert_uint_eq(target_of(orc).bits, real_gem.bits);
    ck_assert_uint_eq(target_of(real_gem).bits, entity_at(world, "/Orc/Axe").bits);
    assert_entity(world, real_gem, "disabled", "['Armor']");
}
END_TEST

START_TEST(provisional_handle_is_an_error_anywhere_else) {
    const dc_component aiming = component_named(world, "Aim");
    const dc_entity axe = defer_child("Axe", orc);
    ck_assert(!dc_entity_is_alive(world, axe));
    assert_status(dc_entity_add(world, axe, armor), DC_UNKNOWN_ENTITY);
    assert_status(dc_entity_reparent(world, orc, axe), DC_UNKNOWN_ENTITY);
    assert_ok(dc_world_flush(world));

    defer_child("Shield", orc);
    char id[DC_ENTITY_ID_SIZE];
    char json[64];
    (void)snprintf(json, sizeof json, "{\"target\": \"%s\"}", dc_entity_id(axe, id));
    assert_status(dc_commands_destroy(commands, axe), DC_UNKNOWN_ENTITY);
    assert_status(dc_commands_reparent(commands, orc, axe), DC_UNKNOWN_ENTITY);
    assert_status(dc_commands_set(commands, orc, aiming, &(aim){axe}, sizeof(aim)),
                  DC_UNKNOWN_ENTITY);
    assert_status(dc_commands_merge(commands, orc, aiming, json), DC_UNKNOWN_ENTITY);
    assert_ok(dc_world_flush(world));
    ck_assert_uint_eq(dc_entity_count(world), 4);
}
END_TEST

START_TEST(only_entity_fields_of_json_hold_ids) {
    project_write(
        project, "schemas/Pack.json",
        "{'$defs': {'ref': {'type': 'string', 'format': 'entity'}}, 'properties': {"
        "'note': {'type': 'string'}, 'any': {}, 'lead': {'$ref': '#/$defs/ref', 'x-was': 'boss'}, "
        "'all': {'type': 'array', 'items': {'$ref': '#/$defs/ref'}}, "
        "'by': {'type': 'object', 'additionalProperties': {'$ref': '#/$defs/ref'}}}}");
    reload_well(project);
    char id[DC_ENTITY_ID_SIZE];
    dc_entity_id(defer_child("Axe", orc), id);
    char json[512];
    (void)snprintf(json, sizeof json,
                   "%s{'note': '%s', /* '#3000000000v1' */ 'any': ['#3000000000v1'], 'boss': "
                   "{'$replace': '%s'}, "
                   "'all': {'$append': ['%s', '%s']}, 'by': {'#3000000000v1': '%s'}}%s",
                   _i ? "{'Pack': " : "", id, id, id, id, id, _i ? "}" : "");
    if (_i) {
        const dc_spawn_desc desc = {sizeof desc, .parent = orc, .name = "Son",
                                    .components = quoted(json)};
        assert_ok(dc_commands_spawn_with(commands, &desc, 1, NULL));
    } else {
        assert_ok(dc_commands_merge(commands, defer_child("Son", orc),
                                    component_named(world, "Pack"), quoted(json)));
    }
    assert_ok(dc_world_flush(world));
    char axe[DC_ENTITY_ID_SIZE];
    dc_entity_id(entity_at(world, "/Orc/Axe"), axe);
    (void)snprintf(json, sizeof json,
                   "{'note': '%s', 'any': ['#3000000000v1'], 'lead': '%s', 'all': ['%s', '%s'], "
                   "'by': {'#3000000000v1': '%s'}}",
                   id, axe, axe, axe, axe);
    assert_entity(world, entity_at(world, "/Orc/Son"), "components.Pack", json);
}
END_TEST

START_TEST(deferred_spawn_carries_a_whole_descriptor) {
    const dc_entity axe = defer_child("Axe", orc);
    float heights[] = {1, 2, 3};
    const dc_spawn_value values[] = {
        {component_named(world, "Position"), sizeof(float), sizeof(float), heights, sizeof(float)},
        {component_named(world, "Aim"), .data = &(aim){axe}},
        {component_named(world, "Enemy")},
    };
    const dc_spawn_desc desc = {.size = sizeof desc,
                                .prefab = prefab_named(world, "Orc"),

                                .parent = axe,
                                .components = quoted("{'Position': {'x': 7}}"),
                                .values = values,
                                .value_count = 3};
    dc_entity handles[3];
    assert_ok(dc_commands_spawn_with(commands, &desc, 3, handles));
    assert_ok(dc_commands_destroy(commands, handles[0]));
    memset(heights, 0, sizeof heights);
    assert_ok(dc_world_flush(world));

    const dc_entity second = dc_entity_first_child(world, entity_at(world, "/Orc/Axe"));
    const dc_entity third = dc_entity_next_sibling(world, second);
    assert_entity(world, second, "components.Position", "{'x': 7, 'y': 2, 'z': 0}");
    assert_entity(world, third, "components.Position", "{'x': 7, 'y': 3, 'z': 0}");
    assert_entity(world, third, "components.Enemy", "{}");
    ck_assert_uint_eq(target_of(third).bits, entity_at(world, "/Orc/Axe").bits);
}
END_TEST

START_TEST(borrowed_string_outlives_its_owner) {
    const dc_component looks = component_named(world, "Look");
    const dc_entity donor = spawn_named(world, "Orc");
    merge_json(world, donor, "Look", "{'title': 'the Bold'}");
    const void *value = NULL;
    assert_ok(dc_entity_get(world, donor, looks, &value));
    assert_ok(dc_commands_set(commands, orc, looks, value, sizeof(look)));
    const dc_spawn_desc desc = {.size = sizeof desc,
                                .parent = orc,
                                .name = "Son",
                                .values = &(dc_spawn_value){looks, .data = value},
                                .value_count = 1};
    assert_ok(dc_commands_spawn_with(commands, &desc, 1, NULL));
    assert_ok(dc_entity_destroy(world, donor));
    assert_ok(dc_world_flush(world));
    assert_entity(world, orc, "components.Look.title", "'the Bold'");
    assert_entity(world, entity_at(world, "/Orc/Son"), "components.Look.title", "'the Bold'");

    /* Left waiting, for the world to release. */
    assert_ok(dc_entity_get(world, orc, looks, &value));
    assert_ok(dc_commands_set(commands, orc, looks, value, sizeof(look)));
}
END_TEST

START_TEST(failed_command_is_logged_and_the_rest_go_on) {
    const dc_entity twin = defer_child("Orc", entity_at(world, "/"));
    defer_child("Orphan", twin);
    assert_ok(dc_commands_reparent(commands, orc, orc));
    assert_ok(dc_commands_merge(commands, orc, armor, quoted("{'valeu': 1}")));
    assert_ok(
        dc_commands_set(commands, orc, component_named(world, "Aim"), &(aim){twin}, sizeof(aim)));
    assert_ok(dc_world_flush(world));
    ck_assert_uint_eq(log_count, 3);
    assert_status(logged[0], DC_DUPLICATE_NAME);
    assert_status(logged[1], DC_CYCLE);
    assert_status(logged[2], DC_UNKNOWN_FIELD);
    ck_assert_uint_eq(target_of(orc).bits, 0);
    ck_assert_uint_eq(dc_entity_count(world), 2);
}
END_TEST

START_TEST(bad_arguments_are_refused_at_once) {
    const int32_t value = 0;
    const dc_spawn_desc past_the_end = {.size = sizeof past_the_end,
                                        .values = &(dc_spawn_value){armor, 4, 4, &value},
                                        .value_count = 1};
    assert_status(dc_commands_destroy(commands, (dc_entity){0}), DC_UNKNOWN_ENTITY);
    assert_status(dc_commands_add(commands, orc, (dc_component){999}), DC_UNKNOWN_COMPONENT);
    assert_status(dc_commands_set(commands, orc, armor, &value, 2), DC_LAYOUT_MISMATCH);
    assert_status(dc_commands_set(commands, orc, armor, NULL, 4), DC_INVALID_ARGUMENT);
    assert_status(dc_commands_merge(commands, orc, armor, NULL), DC_INVALID_ARGUMENT);
    assert_status(dc_commands_spawn_with(commands, NULL, 1, NULL), DC_INVALID_ARGUMENT);
    assert_status(dc_commands_spawn_with(commands, &past_the_end, 1, NULL), DC_LAYOUT_MISMATCH);
    assert_ok(dc_world_flush(world));
    ck_assert_uint_eq(dc_entity_count(world), 2);
}
END_TEST

START_TEST(a_count_of_zero_and_a_null_prefab_spawn_nothing) {
    const dc_spawn_desc desc = {sizeof desc, prefab_named(world, "Orc")};
    dc_entity out = {0};
    assert_ok(dc_entity_spawn_with(world, &desc, 0, &out));
    assert_ok(dc_commands_spawn_with(commands, &desc, 0, &out));
    assert_status(dc_entity_spawn(world, (dc_prefab){0}, &out), DC_UNKNOWN_PREFAB);
    assert_status(dc_commands_spawn(commands, (dc_prefab){0}, &out), DC_UNKNOWN_PREFAB);
    assert_ok(dc_world_flush(world));
    ck_assert_uint_eq(out.bits, 0);
    ck_assert_uint_eq(dc_entity_count(world), 2);
}
END_TEST

START_TEST(direct_calls_refuse_a_provisional_handle_in_a_value) {
    const dc_component aims = component_named(world, "Aim");
    const aim values[] = {{orc}, {defer_child("Axe", orc)}};
    const dc_spawn_value targets = {aims, 0, sizeof(dc_entity), values, sizeof(aim)};
    const dc_spawn_desc desc = {.size = sizeof desc, .values = &targets, .value_count = 1};
    assert_status(dc_entity_set(world, orc, aims, &values[1], sizeof(aim)), DC_UNKNOWN_ENTITY);
    assert_status(dc_entity_spawn_with(world, &desc, 2, NULL), DC_UNKNOWN_ENTITY);
    ck_assert_uint_eq(dc_entity_count(world), 2);
    assert_ok(dc_entity_spawn_with(world, &desc, 1, NULL));
}
END_TEST

static void destroy_both_ways(dc_view *view, void *user) {
    (void)user;
    assert_status(dc_entity_destroy(world, view->entities[0]), DC_WORLD_BUSY);
    assert_ok(dc_commands_destroy(commands, view->entities[0]));
    assert_status(dc_world_flush(world), DC_WORLD_BUSY);
    assert_status(dc_world_step(world), DC_WORLD_BUSY);
}

START_TEST(iteration_refuses_direct_changes_and_takes_deferred_ones) {
    dc_query query = {0};
    assert_ok(dc_query_create(world, &(dc_term){armor}, 1, &query));
    assert_ok(dc_query_each(world, query, destroy_both_ways, NULL));
    ck_assert(dc_entity_is_alive(world, orc));
    assert_ok(dc_world_flush(world));
    ck_assert(!dc_entity_is_alive(world, orc));
}
END_TEST

/* Replaces each orc that dies by one that dies too, as long as `user` lasts. */
static void reincarnate(dc_world *same, const dc_event *event, void *user) {
    (void)event;
    long *lives = user;
    dc_entity next = {0};
    if (--*lives > 0) {
        assert_ok(dc_commands_spawn(dc_world_commands(same), prefab_named(same, "Orc"), &next));
        assert_ok(dc_commands_destroy(dc_world_commands(same), next));
    }
}

START_TEST(flush_plays_what_observers_defer_but_not_for_ever) {
    long lives = _i == 0 ? 100 : 1000000000;
    const dc_observer_desc desc = {sizeof desc, DC_EVENT_DESTROYED, armor, reincarnate, &lives};
    assert_ok(dc_observer_add(world, &desc, NULL));
    assert_ok(dc_commands_destroy(commands, orc));
    assert_ok(dc_world_flush(world));
    ck_assert_uint_eq(dc_entity_count(world), 1);
    ck_assert_int_eq(lives == 0, _i == 0);
    ck_assert_uint_eq(log_count, _i);
}
END_TEST

START_TEST(command_lost_to_memory_fails_the_flush) {
    counting_allocator_fail(&project->memory, 1);
    assert_status(dc_commands_destroy(commands, orc), DC_OUT_OF_MEMORY);
    assert_ok(dc_commands_remove(commands, orc, armor));
    assert_status(dc_world_flush(world), DC_OUT_OF_MEMORY);
    assert_entity(world, orc, "components", "{}");
    assert_ok(dc_world_flush(world));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, commands_wait_for_a_flush_a_tick_or_a_reload, 0, 3);
    tcase_add_test(tests, remove_then_add_keeps_that_order);
    tcase_add_test(tests, queued_command_never_hits_a_recycled_id);
    tcase_add_test(tests, provisional_handle_works_in_later_commands);
    tcase_add_test(tests, provisional_handle_is_an_error_anywhere_else);
    tcase_add_test(tests, deferred_spawn_carries_a_whole_descriptor);
    tcase_add_test(tests, borrowed_string_outlives_its_owner);
    tcase_add_test(tests, failed_command_is_logged_and_the_rest_go_on);
    tcase_add_test(tests, bad_arguments_are_refused_at_once);
    tcase_add_test(tests, a_count_of_zero_and_a_null_prefab_spawn_nothing);
    tcase_add_test(tests, direct_calls_refuse_a_provisional_handle_in_a_value);
    tcase_add_test(tests, iteration_refuses_direct_changes_and_takes_deferred_ones);
    tcase_add_loop_test(tests, flush_plays_what_observers_defer_but_not_for_ever, 0, 2);
    tcase_add_test(tests, command_lost_to_memory_fails_the_flush);
    tcase_add_loop_test(tests, only_entity_fields_of_json_hold_ids, 0, 2);
}
