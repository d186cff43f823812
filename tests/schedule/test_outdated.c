/* Handles and deferred values from before an edit of the schemas. */
#include "schedule/fixture.h"

typedef struct gear {
    int32_t level;
    float size[2];
    dc_string name;
    dc_entity owner;
} gear;

#define NUMBERS "{'type': 'array', 'minItems': 2, 'maxItems': 2, 'items': {'type': 'number'%s}}"
#define ENTITY "{'type': 'string', 'format': 'entity'}"

static test_project *project;
static dc_world *world;
static dc_component gears;
static dc_entity orc;
static dc_entity donor;
static dc_status logged[8];
static size_t log_count;
static void (*record)(dc_commands *commands);

static void hear(void *user, const dc_diagnostic *diagnostic) {
    (void)user;
    ck_assert_uint_lt(log_count, 8);
    logged[log_count++] = diagnostic->code;
}

static void idle(const dc_call *call) {
    (void)call;
}

static void record_once(dc_commands *commands) {
    if (record) {
        record(commands);
    }
    record = NULL;
}

static void on_stop(const dc_call *call) {
    record_once(call->commands);
}

static void on_event(dc_world *observed, const dc_event *event, void *user) {
    (void)event;
    (void)user;
    record_once(dc_world_commands(observed));
}

static void set_up(void) {
    project = project_new();
    project_write(project, "schemas/Gear.json",
                  "{'properties': {'level': {'type': 'integer'}, 'size': " NUMBERS
                  ", 'name': {'type': 'string'}, 'owner': " ENTITY "}}",
                  "");
    project_write(project, "prefabs/Orc.json",
                  "{'components': {'Gear': {'level': 1, 'size': [2, 3], 'name': 'axe'}}}");
    write_scene(project, "'Orc': {'extends': 'Orc'}, 'Donor': {'components': {'Gear': {'name': "
                         "'bow'}}}, 'Gone': {}");
    write_systems(project, "'hook'");
    dc_world_desc desc = project_desc(project);
    desc.log = hear;
    log_count = 0;
    record = NULL;
    assert_ok(dc_world_create(&desc, &project->world));
    register_system(project->world, "hook", .tick = idle, .stop = on_stop);
    world = reload_well(project);
    gears = component_named(world, "Gear");
    orc = entity_at(world, "/Orc");
    donor = entity_at(world, "/Donor");
}

static void tear_down(void) {
    project_free(project);
}

/* Every field moves, and some change their name or type. */
static void edit_gear(bool by_observer) {
    project_write(project, "schemas/Gear.json",
                  "{'properties': {'fresh': {'type': 'integer'}, 'owner': " ENTITY
                  ", 'title': {'type': 'string', 'x-was': 'name'}, "
                  "'size': " NUMBERS ", 'level': {'type': 'integer', 'format': 'int8'}}}",
                  ", 'format': 'double'");
    project_write(
        project, "prefabs/Orc.json",
        "{'components': {'Gear': {'level': 1, 'size': [2, 3], 'title': 'axe', 'fresh': 9}}}");
    if (by_observer) {
        write_scene(project, "'Orc': {'extends': 'Orc'}, 'Donor': {}");
        const dc_observer_desc desc = {sizeof desc, DC_EVENT_DESTROYED, .notify = on_event};
        assert_ok(dc_observer_add(world, &desc, NULL));
    } else {
        write_scene(project, "'Orc': {'extends': 'Orc'}, 'Donor': {}, 'Gone': {}");
        write_systems(project, "");
    }
}

static gear donated(int32_t level) {
    const gear *value = dc_entity_read(world, donor, gears);
    return (gear){level, {4, 5}, value->name};
}

static void record_sets(dc_commands *commands) {
    gear value = donated(7);
    const dc_spawn_desc desc = {sizeof desc, .parent = orc, .name = "Son"};
    if (dc_commands_spawn_with(commands, &desc, 1, &value.owner) == DC_OK) {
        (void)dc_commands_set(commands, orc, gears, &value, sizeof value);
        value.level = 1000;
        (void)dc_commands_set(commands, value.owner, gears, &value, sizeof value);
    }
}

START_TEST(a_value_set_during_a_reload_is_converted) {
    edit_gear(_i);
    record = record_sets;
    reload_well(project);
    const dc_entity son = entity_at(world, "/Orc/Son");
    char id[DC_ENTITY_ID_SIZE];
    char expected[128];
    (void)snprintf(expected, sizeof expected,
                   "{'fresh': 9, 'owner': '%s', 'title': 'bow', 'size': [4, 5], 'level': 7}",
                   dc_entity_id(son, id));
    assert_entity(world, orc, "components.Gear", expected);
    assert_entity(world, son, "components.Gear.level", "0");
    assert_entity(world, son, "components.Gear.title", "'bow'");
    ck_assert_uint_eq(log_count, 1);
    assert_status(logged[0], DC_VALUE_RESET);
}
END_TEST

static void record_spawns(dc_commands *commands) {
    const gear whole = donated(7);
    const int32_t levels[] = {8, 1000};
    const float height = 6;
    const dc_spawn_value values[] = {
        {gears, .data = &whole},
        {gears, offsetof(gear, level), sizeof *levels, levels, sizeof *levels},
        {gears, offsetof(gear, size) + sizeof height, sizeof height, &height},
    };
    dc_spawn_desc desc = {sizeof desc, prefab_named(world, "Orc"), .parent = orc, .values = values,
                          .value_count = 1};
    (void)dc_commands_spawn_with(commands, &desc, 1, NULL);
    desc.values = values + 1;
    desc.value_count = 2;
    (void)dc_commands_spawn_with(commands, &desc, 2, NULL);
}

START_TEST(values_of_a_spawn_during_a_reload_are_converted) {
    edit_gear(_i);
    record = record_spawns;
    reload_well(project);
    const dc_entity first = dc_entity_first_child(world, orc);
    const dc_entity second = dc_entity_next_sibling(world, first);
    assert_entity(world, first, "components.Gear",
                  "{'fresh': 9, 'owner': null, 'title': 'bow', 'size': [4, 5], 'level': 7}");
    assert_entity(world, second, "components.Gear",
                  "{'fresh': 9, 'owner': null, 'title': 'axe', 'size': [2, 6], 'level': 8}");
    assert_entity(world, dc_entity_next_sibling(world, second), "components.Gear.level", "1");
    ck_assert_uint_eq(log_count, 1);

    project_write(project, "prefabs/Orc.json",
                  "{'components': {'Gear': {'level': 2, 'fresh': 10}}}");
    reload_well(project);
    assert_entity(world, second, "components.Gear.level", "8");
    assert_entity(world, second, "components.Gear.fresh", "10");
}
END_TEST

static void record_bare_spawn(dc_commands *commands) {
    const dc_spawn_desc desc = {sizeof desc, .parent = orc, .name = "Son",
                                .values = &(dc_spawn_value){component_named(world, "Enemy")},
                                .value_count = 1};
    assert_ok(dc_commands_spawn_with(commands, &desc, 1, NULL));
}

START_TEST(a_value_without_a_field_left_still_brings_its_component) {
    project_write(project, "schemas/Enemy.json",
                  "{'properties': {'rage': {'type': 'integer', 'default': 3}}}");
    write_systems(project, "");
    record = record_bare_spawn;
    reload_well(project);
    assert_entity(world, entity_at(world, "/Orc/Son"), "components", "{'Enemy': {'rage': 3}}");
}
END_TEST

START_TEST(each_allocation_of_a_conversion_may_fail) {
    for (long nth = 1;; nth++) {
        edit_gear(false);
        record = _i ? record_spawns : record_sets;
        counting_allocator_fail(&project->memory, nth);
        const dc_status status = project_reload(project);
        if (!counting_allocator_failed(&project->memory)) {
            assert_ok(status);
            break;
        }
        ck_assert(status == DC_OK || status == DC_OUT_OF_MEMORY);
        tear_down();
        set_up();
    }
}
END_TEST

static void use_view(dc_view *view, void *user) {
    const dc_component old = *(const dc_component *)user;
    ck_assert(dc_view_has(view, old));
    ck_assert(dc_view_changed(view, old));
    ck_assert_ptr_nonnull(dc_view_read(view, old));
    ck_assert_ptr_nonnull(dc_view_write(view, old));
}

static void count_event(dc_world *observed, const dc_event *event, void *user) {
    (void)observed;
    (void)event;
    ++*(int *)user;
}

START_TEST(a_handle_from_before_a_merge_works_in_every_call) {
    static const char SCHEMA[] =
        "{%s'properties': {'name': {'type': 'string'}, 'tags': {'type': 'array', 'items': {'type': "
        "'integer'}}, 'n': {'type': 'integer', 'format': 'int64'}}}";
    typedef struct mail {
        dc_string name;
        dc_list tags;
        int64_t n;
    } mail;
    project_write(project, "schemas/Old.json", SCHEMA, "");
    project_write(project, "schemas/Mail.json", SCHEMA, "");
    project_write(project, "prefabs/Knight.json", "{'components': {'Mail': {}}}");
    dc_component old = component_named(reload_well(project), "Old");
    project_remove(project, "schemas/Old.json");
    project_write(project, "schemas/Mail.json", SCHEMA, "'x-was': 'Old', ");
    reload_well(project);
    ck_assert_uint_ne(old.id, component_named(world, "Mail").id);
    ck_assert_str_eq(dc_component_name(world, old), "Mail");
    ck_assert_uint_eq(dc_type_size(dc_component_type(world, old)), sizeof(mail));
    ck_assert(dc_prefab_has(world, prefab_named(world, "Knight"), old));
    int heard = 0;
    const dc_observer_desc observer = {sizeof observer, DC_EVENT_ADDED, old, count_event, &heard};
    assert_ok(dc_observer_add(world, &observer, NULL));

    const mail value = {.n = 5};
    const dc_spawn_desc desc = {sizeof desc, prefab_named(world, _i ? "Knight" : "Orc"),
                                .values = &(dc_spawn_value){old, .data = &value}, .value_count = 1};
    dc_entity entity = {0};
    dc_entity only = {0};
    assert_ok(dc_entity_spawn_with(world, &desc, 1, &entity));
    assert_entity(world, entity, "components.Mail.n", "5");
    assert_ok(dc_entity_singleton(world, old, &only));
    ck_assert_uint_eq(only.bits, entity.bits);
    ck_assert(dc_entity_has(world, entity, old) && dc_entity_is_enabled(world, entity, old));
    void *data = NULL;
    assert_ok(dc_entity_modify(world, entity, old, &data));
    ck_assert_ptr_eq(dc_entity_read(world, entity, old), data);
    assert_ok(dc_entity_set(world, entity, old, &(mail){.n = 6}, sizeof value));
    assert_ok(dc_entity_set_string(world, entity, old, "name", "a"));
    assert_ok(dc_entity_set_list(world, entity, old, "tags", &(int32_t){1}, 1));
    assert_ok(dc_entity_merge(world, entity, old, quoted("{'n': {'$add': 1}}")));
    assert_entity(world, entity, "components.Mail", "{'name': 'a', 'tags': [1], 'n': 7}");
    dc_query query = {0};
    assert_ok(dc_query_create(world, &(dc_term){.component = old}, 1, &query));
    ck_assert_uint_eq(dc_query_count(world, query), 1);
    assert_ok(dc_query_each(world, query, use_view, &old));
    assert_ok(dc_entity_enable(world, entity, old, false));
    assert_ok(dc_entity_remove(world, entity, old));
    assert_ok(dc_entity_add(world, entity, old));

    dc_commands *commands = dc_world_commands(world);
    assert_ok(dc_commands_spawn_with(commands, &desc, 1, NULL));
    assert_ok(dc_commands_remove(commands, entity, old));
    assert_ok(dc_commands_add(commands, entity, old));
    assert_ok(dc_commands_set(commands, entity, old, &value, sizeof value));
    assert_ok(dc_commands_merge(commands, entity, old, quoted("{'name': 'b'}")));
    assert_ok(dc_commands_enable(commands, entity, old, false));
    assert_ok(dc_world_flush(world));
    assert_entity(world, entity, "components.Mail", "{'name': 'b', 'tags': [], 'n': 5}");
    assert_entity(world, entity, "disabled", "['Mail']");
    ck_assert_int_eq(heard, 4);
    ck_assert_uint_eq(log_count, 0);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, a_value_set_during_a_reload_is_converted, 0, 2);
    tcase_add_loop_test(tests, values_of_a_spawn_during_a_reload_are_converted, 0, 2);
    tcase_add_test(tests, a_value_without_a_field_left_still_brings_its_component);
    tcase_add_loop_test(tests, each_allocation_of_a_conversion_may_fail, 0, 2);
    tcase_add_loop_test(tests, a_handle_from_before_a_merge_works_in_every_call, 0, 2);
}
