/* Registering systems, and what they are given. */
#include "schedule/fixture.h"

#include <math.h>

#define READS_ARMOR DC_READ_FIELD("Armor", "value", DC_KIND_INT32)
#define WRITES_ARMOR DC_WRITE_FIELD("Armor", "value", DC_KIND_INT32)

static test_project *project;
static dc_world *world;
static int32_t total;

static void set_up(void) {
    project = project_new();
    write_scene(project, "'Orc': {'components': {'Armor': {'value': 1}, 'Enemy': {}}},"
                         "'Hero': {'components': {'Armor': {'value': 10}, 'Player': {},"
                         "                        'Health': {'max': 7}}},"
                         "'Wall': {'components': {'Armor': {'value': 100}, 'Position': {}}}");
    world = create_world(project, 1);
    total = 0;
}

static void tear_down(void) {
    project_free(project);
}

static void add_up(const dc_call *call, dc_entity entity, void *const *data) {
    (void)call;
    (void)entity;
    total += data[0] ? *(const int32_t *)data[0] : 1000;
}

static int32_t total_of_a_tick(void) {
    total = 0;
    step(world, 1);
    return total;
}

static void run_systems(const char *systems) {
    write_systems(project, systems);
    reload_well(project);
}

static dc_status try_register(dc_system_desc desc) {
    desc.size = sizeof desc;
    return dc_system_register(world, &desc);
}

START_TEST(bad_descriptors_are_refused) {
    const dc_need *no_data = DC_NEEDS({DC_WITH("Armor"), .writes = true});
    assert_status(dc_system_register(world, NULL), DC_INVALID_ARGUMENT);
    assert_status(try_register((dc_system_desc){.name = "x"}), DC_INVALID_ARGUMENT);
    assert_status(try_register((dc_system_desc){.name = "$x", .entity = add_up}),
                  DC_INVALID_ARGUMENT);
    assert_status(try_register((dc_system_desc){.name = "death", .entity = add_up}),
                  DC_DUPLICATE_NAME);
    assert_status(try_register((dc_system_desc){.name = "x", .needs = no_data, .entity = add_up}),
                  DC_INVALID_ARGUMENT);
    ck_assert_ptr_nonnull(strstr(dc_world_error(world), "\"Armor\""));
    assert_status(try_register((dc_system_desc){.name = "x", .params = "{", .entity = add_up}),
                  DC_INVALID_JSON);
    assert_status(try_register((dc_system_desc){.name = "x",
                                                .params = quoted("{'type': 'object'}"),
                                                .params_size = 4,
                                                .entity = add_up}),
                  DC_LAYOUT_MISMATCH);
    register_system(world, "x", .entity = add_up);
}
END_TEST

START_TEST(struct_must_match_but_a_named_field_may_move) {
    run_systems("");
    const uint64_t Armor_LAYOUT =
        dc_type_fingerprint(dc_component_type(world, component_named(world, "Armor")));
    register_system(world, "whole", DC_NEEDS({DC_READ(Armor)}), .entity = add_up);
    register_system(world, "field", DC_NEEDS({READS_ARMOR}), .entity = add_up);
    run_systems("'whole', 'field'");
    ck_assert_int_eq(total_of_a_tick(), 222);
    project_write(project, "schemas/Armor.json",
                  "{'properties': {'name': {'type': 'string'}, 'value': {'type': 'integer'}}}");
    assert_status(project_reload(project), DC_LAYOUT_MISMATCH);
    ck_assert_str_eq(project_codes(project), "layout-mismatch");
    ck_assert_int_eq(total_of_a_tick(), 222);
    run_systems("'field'");
    ck_assert_int_eq(total_of_a_tick(), 111);
}
END_TEST

START_TEST(struct_still_matches_once_its_fields_are_renamed) {
    run_systems("");
    project_write(project, "schemas/Pair.json",
                  "{'properties': {'a': {'type': 'integer'}, 'b': {'type': 'integer'}}}");
    assert_status(project_reload(project), DC_OK);
    const uint64_t Pair_LAYOUT =
        dc_type_fingerprint(dc_component_type(world, component_named(world, "Pair")));
    register_system(world, "whole", DC_NEEDS({DC_READ(Pair)}), .entity = add_up);
    run_systems("'whole'");
    project_write(project, "schemas/Pair.json",
                  "{'properties': {'x': {'type': 'integer', 'x-was': ['a', 'first']},"
                  "                'b': {'type': 'integer', 'x-was': 'older'}}}");
    assert_status(project_reload(project), DC_OK);
    project_write(project, "schemas/Pair.json",
                  "{'properties': {'y': {'type': 'integer', 'x-was': 'b'},"
                  "                'x': {'type': 'integer', 'x-was': 'a'}}}");
    assert_status(project_reload(project), DC_LAYOUT_MISMATCH);
}
END_TEST

START_TEST(optional_need_is_null_where_it_is_absent) {
    register_system(world, "sum",
                    DC_NEEDS({DC_WITH("Health"), .field = "max", .term = DC_TERM_OPTIONAL},
                             {DC_WITH("Mana"), .field = "max", .term = DC_TERM_OPTIONAL},
                             {DC_WITHOUT("Frozen")}, {DC_WITH("Armor")}),
                    .entity = add_up);
    run_systems("'sum'");
    ck_assert_int_eq(total_of_a_tick(), 2007);
}
END_TEST

START_TEST(manifest_any_narrows_the_systems_own_any) {
    register_system(world, "sum",
                    DC_NEEDS({READS_ARMOR}, {DC_WITH("Enemy"), .term = DC_TERM_ANY},
                             {DC_WITH("Player"), .term = DC_TERM_ANY}),
                    .entity = add_up);
    run_systems("{'name': 'sum', 'query': {'any': []}}");
    ck_assert_int_eq(total_of_a_tick(), 11);
    run_systems("{'name': 'sum', 'query': {'any': ['Health', 'Position']}}");
    ck_assert_int_eq(total_of_a_tick(), 10);
    assert_ok(dc_entity_enable(world, entity_at(world, "/Hero"), component_named(world, "Health"),
                               false));
    ck_assert_int_eq(total_of_a_tick(), 0);
}
END_TEST

START_TEST(changed_sees_every_write_but_its_own) {
    register_system(world, "sum",
                    DC_NEEDS({WRITES_ARMOR}, {DC_WITH("Armor"), .term = DC_TERM_CHANGED}),
                    .entity = add_up);
    run_systems("'sum'");
    ck_assert_int_eq(total_of_a_tick(), 111);
    ck_assert_int_eq(total_of_a_tick(), 0);
    merge_json(world, entity_at(world, "/Hero"), "Health", "{'max': 8}");
    ck_assert_int_eq(total_of_a_tick(), 0);
    merge_json(world, entity_at(world, "/Hero"), "Armor", "{'value': 20}");
    ck_assert_int_eq(total_of_a_tick(), 20);
    reload_well(project);
    ck_assert_int_eq(total_of_a_tick(), 0);
    run_systems("{'name': 'sum', 'query': {}}");
    ck_assert_int_eq(total_of_a_tick(), 121);
}
END_TEST

static void steal(const dc_call *call, dc_entity entity, void *const *data) {
    (void)entity;
    for (dc_cursor victim = dc_call_query(call, "victims"); dc_cursor_next(&victim);) {
        *(int32_t *)data[0] += *(int32_t *)victim.data[0];
        *(int32_t *)dc_call_get(call, 0, victim.entity) = 0;
    }
}

START_TEST(named_query_is_narrowed_by_the_manifest) {
    register_system(world, "steal", DC_NEEDS({WRITES_ARMOR}, {DC_WITH("Player")}),
                    DC_QUERIES({"victims", DC_NEEDS({READS_ARMOR}, {DC_WITHOUT("Player")})}),
                    .entity = steal);
    run_systems("{'name': 'steal', 'queries': {'victims': {'all': ['Enemy']}}}");
    step(world, 2);
    assert_entity(world, entity_at(world, "/Hero"), "components.Armor.value", "11");
    run_systems("'steal'");
    step(world, 1);
    assert_entity(world, entity_at(world, "/Hero"), "components.Armor.value", "111");
}
END_TEST

static void add_the_only_maximum(const dc_call *call, dc_entity entity, void *const *data) {
    (void)data;
    ck_assert_ptr_null(dc_call_singleton(call, 2));
    ck_assert_ptr_null(dc_call_singleton(call, 3));
    add_up(call, entity, (void *[]){dc_call_singleton(call, 1)});
}

START_TEST(singleton_is_null_unless_one_entity_has_it) {
    register_system(
        world, "sum",
        DC_NEEDS({DC_WITH("Enemy")},
                 {DC_READ_FIELD("Health", "max", DC_KIND_INT32), .term = DC_TERM_OPTIONAL},
                 {DC_READ_FIELD("NoSchema", "x", DC_KIND_INT32), .term = DC_TERM_OPTIONAL}),
        .entity = add_the_only_maximum);
    run_systems("'sum'");
    ck_assert_int_eq(total_of_a_tick(), 7);
    merge_json(world, entity_at(world, "/Wall"), "Health", "{'max': 8}");
    ck_assert_int_eq(total_of_a_tick(), 1000);
    assert_ok(dc_entity_destroy(world, entity_at(world, "/Hero")));
    ck_assert_int_eq(total_of_a_tick(), 8);
    assert_ok(dc_entity_destroy(world, entity_at(world, "/Wall")));
    ck_assert_int_eq(total_of_a_tick(), 1000);
}
END_TEST

static void walk(const dc_call *call) {
    for (dc_cursor each = dc_call_query(call, call->user); dc_cursor_next(&each);) {
        add_up(call, each.entity, each.data);
    }
}

START_TEST(tick_system_walks_its_own_query_and_no_unknown_one) {
    register_system(world, "own", DC_NEEDS({READS_ARMOR}), .tick = walk);
    register_system(world, "lost", .tick = walk, .user = "nowhere");
    run_systems("'lost', 'own'");
    assert_status(dc_world_step(world), DC_INVALID_ARGUMENT);
    ck_assert_ptr_nonnull(strstr(dc_world_error(world), "\"lost\""));
    ck_assert_ptr_nonnull(strstr(dc_world_error(world), "\"nowhere\""));
    ck_assert_int_eq(total, 111);
    ck_assert_uint_eq(dc_world_tick_count(world), 1);
}
END_TEST

static void raise_the_only_maximum(const dc_call *call, dc_entity entity, void *const *data) {
    (void)entity;
    (void)data;
    int32_t *max = dc_call_singleton(call, 1);
    if (max) {
        total = ++*max;
    }
}

START_TEST(writing_to_a_singleton_takes_the_calling_thread) {
    register_system(world, "raise",
                    DC_NEEDS({DC_WITH("Enemy")}, {DC_WRITE_FIELD("Health", "max", DC_KIND_INT32),
                                                  .term = DC_TERM_OPTIONAL}),
                    .entity = raise_the_only_maximum, .calling_thread = _i);
    run_systems("'raise'");
    assert_status(dc_world_step(world), _i ? DC_OK : DC_INVALID_ARGUMENT);
    ck_assert_int_eq(total, _i ? 8 : 0);
}
END_TEST

static void *fail_to_start(const dc_call *call) {
    dc_call_fail(call, DC_UNREADABLE_FILE, "no sound bank");
    return NULL;
}

START_TEST(failure_of_a_hook_is_reported_by_the_next_tick) {
    register_system(world, "audio", DC_NEEDS({READS_ARMOR}), .entity = add_up,
                    .start = fail_to_start);
    run_systems("'audio'");
    assert_status(dc_world_step(world), DC_UNREADABLE_FILE);
    ck_assert_ptr_nonnull(strstr(dc_world_error(world), "no sound bank"));
    assert_ok(dc_world_step(world));
}
END_TEST

static void destroy(const dc_call *call, dc_entity entity, void *const *data) {
    (void)data;
    assert_status(dc_entity_destroy(call->world, entity), DC_WORLD_BUSY);
    assert_status(dc_world_reload(call->world, NULL, NULL), DC_WORLD_BUSY);
    assert_status(dc_world_step(call->world), DC_WORLD_BUSY);
    assert_status(try_register((dc_system_desc){.name = "x", .entity = add_up}), DC_WORLD_BUSY);
    assert_ok(dc_commands_destroy(call->commands, entity));
}

START_TEST(commands_play_back_at_the_end_of_each_group) {
    register_system(world, "destroy", DC_NEEDS({DC_WITH("Enemy")}), .entity = destroy);
    register_system(world, "sum", DC_NEEDS({READS_ARMOR}), .entity = add_up);
    run_systems("'destroy', 'sum', {'name': 'later', 'use': 'sum', 'group': 'late'}");
    ck_assert_int_eq(total_of_a_tick(), 111 + 110);
}
END_TEST

static void hoard(const dc_call *call, dc_entity entity, void *const *data) {
    (void)data;
    dc_entity *kept = call->user;
    assert_status(dc_commands_destroy(dc_world_commands(call->world), *kept), DC_UNKNOWN_ENTITY);
    total += dc_commands_reparent(call->commands, *kept, entity) == DC_OK;
    assert_ok(dc_commands_create(call->commands, kept));
}

START_TEST(provisional_handle_crosses_batches_only_on_the_calling_thread) {
    dc_entity kept = {0};
    register_system(world, "hoard", DC_NEEDS({DC_WITH("Armor")}), .entity = hoard,
                    .calling_thread = _i, .user = &kept);
    run_systems("'hoard'");
    ck_assert_int_eq(total_of_a_tick(), _i ? 2 : 0);
}
END_TEST

static void *start(const dc_call *call) {
    total += 1;
    return call->user;
}

static void check_state(const dc_call *call) {
    ck_assert_ptr_eq(call->state, call->user);
}

static void stop(const dc_call *call) {
    check_state(call);
    total += 10;
}

START_TEST(hooks_run_only_when_a_system_comes_or_goes) {
    register_system(world, "x", .tick = check_state, .start = start, .stop = stop, .user = &total);
    run_systems("'x'");
    run_systems("'movement', {'name': 'x', 'every': 2}");
    step(world, 1);
    ck_assert_int_eq(total, 1);
    run_systems("{'name': 'x', 'enabled': false}");
    ck_assert_int_eq(total, 11);
    run_systems("'x'");
    dc_world_destroy(world);
    project->world = NULL;
    ck_assert_int_eq(total, 22);
}
END_TEST

static void roll(const dc_call *call, dc_entity entity, void *const *data) {
    (void)data;
    dc_random random = dc_call_random(call, entity);
    dc_random again = dc_call_random(call, entity);
    uint64_t *rolls = call->user;
    rolls[total] = dc_random_bits(&random);
    ck_assert_uint_eq(rolls[total++], dc_random_bits(&again));
    rolls[total++] = dc_random_bits(&random);
    const float number = dc_random_range(&random, -3, 5);
    ck_assert(number >= -3 && number <= 5);
}

START_TEST(random_numbers_differ_by_name_tick_and_entity) {
    uint64_t rolls[24];
    register_system(world, "roll", DC_NEEDS({DC_WITH("Armor")}), .entity = roll, .user = rolls);
    run_systems("'roll', {'name': 'other', 'use': 'roll'}");
    step(world, 2);
    ck_assert_int_eq(total, 24);
    for (int i = 0; i < 24; i++) {
        for (int j = 0; j < i; j++) {
            ck_assert_uint_ne(rolls[i], rolls[j]);
        }
    }
}
END_TEST

START_TEST(numbers_are_rounded_and_held_to_their_kind) {
    static const struct {
        dc_kind kind;
        double given;
        double stored;
    } CASES[] = {{DC_KIND_INT8, -2.5, -3},       {DC_KIND_INT8, -900, -128},
                 {DC_KIND_UINT8, 900, 255},      {DC_KIND_UINT16, -1, 0},
                 {DC_KIND_INT32, NAN, 0},        {DC_KIND_INT64, -1e30, -0x1p63},
                 {DC_KIND_UINT64, 1e30, 0x1p64}, {DC_KIND_FLOAT, 0.1, 0.1F},
                 {DC_KIND_DOUBLE, 0.1, 0.1},     {DC_KIND_STRING, 1, 0}};
    for (size_t i = 0; i < sizeof CASES / sizeof CASES[0]; i++) {
        void *data = calloc(1, sizeof(double));
        dc_number_set(CASES[i].kind, data, CASES[i].given);
        ck_assert_double_eq(dc_number_get(CASES[i].kind, data), CASES[i].stored);
        free(data);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, bad_descriptors_are_refused);
    tcase_add_test(tests, struct_must_match_but_a_named_field_may_move);
    tcase_add_test(tests, struct_still_matches_once_its_fields_are_renamed);
    tcase_add_test(tests, optional_need_is_null_where_it_is_absent);
    tcase_add_test(tests, manifest_any_narrows_the_systems_own_any);
    tcase_add_test(tests, changed_sees_every_write_but_its_own);
    tcase_add_test(tests, named_query_is_narrowed_by_the_manifest);
    tcase_add_test(tests, singleton_is_null_unless_one_entity_has_it);
    tcase_add_test(tests, tick_system_walks_its_own_query_and_no_unknown_one);
    tcase_add_loop_test(tests, writing_to_a_singleton_takes_the_calling_thread, 0, 2);
    tcase_add_test(tests, failure_of_a_hook_is_reported_by_the_next_tick);
    tcase_add_test(tests, commands_play_back_at_the_end_of_each_group);
    tcase_add_loop_test(tests, provisional_handle_crosses_batches_only_on_the_calling_thread, 0, 2);
    tcase_add_test(tests, hooks_run_only_when_a_system_comes_or_goes);
    tcase_add_test(tests, random_numbers_differ_by_name_tick_and_entity);
    tcase_add_test(tests, numbers_are_rounded_and_held_to_their_kind);
}
