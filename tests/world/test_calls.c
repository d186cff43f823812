/* Calls that are wrong, or made at the wrong time, get their status and change nothing. */
#include "support/project.h"

static const dc_component NO_COMPONENT = {9999};

static test_project *project;
static dc_world *world;
static dc_entity orc;
static dc_entity dead;
static dc_component health;
static uint64_t hash;

static void set_up(void) {
    project = project_new();
    project_write(project, "manifest.json", "{'scene': 'Scene'}");
    project_write(project, "prefabs/Scene.json",
                  "{'children': {'Orc': {'components': {'Health': {}}}}}");
    assert_ok(project_reload(project));
    world = project->world;
    orc = entity_at(world, "/Orc");
    health = component_named(world, "Health");
    assert_ok(dc_entity_create(world, &dead));
    assert_ok(dc_entity_destroy(world, dead));
    hash = dc_world_hash(world);
}

static void tear_down(void) {
    assert_ok(dc_world_flush(world));
    ck_assert_uint_eq(dc_world_hash(world), hash);
    project_free(project);
}

#define assert_invalid(call) assert_status(call, DC_INVALID_ARGUMENT)

START_TEST(a_null_argument_is_invalid) {
    assert_invalid(dc_world_create(NULL, NULL));
    assert_invalid(dc_world_step(NULL));
    assert_invalid(dc_world_watch(NULL));
    assert_invalid(dc_world_poll(NULL, NULL));
    assert_invalid(dc_world_save(world, NULL));
    assert_invalid(dc_world_save_text(world, NULL));
    assert_invalid(dc_component_find(world, NULL, &(dc_component){0}));
    assert_invalid(dc_entity_set(world, orc, health, NULL, 8));
    assert_invalid(dc_entity_singleton(world, health, NULL));
    assert_invalid(dc_entity_find(world, orc, NULL, &(dc_entity){0}));
    assert_invalid(dc_entity_describe(world, orc, NULL));
    assert_invalid(dc_entity_path(world, orc, NULL));
    assert_invalid(dc_query_create(world, NULL, 1, &(dc_query){0}));
    assert_invalid(dc_commands_destroy(NULL, orc));
    assert_invalid(dc_commands_create(NULL, NULL));
    assert_invalid(
        dc_world_reload(world, &(dc_reload_desc){sizeof(dc_reload_desc), .path_count = 1}, NULL));
}
END_TEST

static void do_nothing(const dc_call *call, dc_entity entity, void *const *data) {
    (void)call;
    (void)entity;
    (void)data;
}

START_TEST(a_descriptor_without_its_size_is_invalid) {
    dc_world *other = NULL;
    assert_invalid(dc_world_create(&(dc_world_desc){0}, &other));
    assert_invalid(dc_entity_spawn_with(world, &(dc_spawn_desc){0}, 1, NULL));
    assert_invalid(dc_observer_add(world, &(dc_observer_desc){0}, NULL));
    assert_invalid(dc_system_register(world, &(dc_system_desc){0, "a", .entity = do_nothing}));
}
END_TEST

START_TEST(a_newer_descriptor_works_unless_it_uses_a_newer_field) {
    struct {
        dc_reload_desc known;
        uint64_t newer;
    } desc = {{sizeof desc}};
    assert_ok(dc_world_reload(world, &desc.known, NULL));
    desc.newer = 1;
    assert_invalid(dc_world_reload(world, &desc.known, NULL));
}
END_TEST

START_TEST(an_unknown_component_is_refused) {
    dc_commands *commands = dc_world_commands(world);
    const dc_spawn_value value = {NO_COMPONENT, .data = ""};
    const dc_spawn_desc spawn = {sizeof spawn, .values = &value, .value_count = 1};
    const dc_status statuses[] = {
        dc_entity_merge(world, orc, NO_COMPONENT, "{}"),
        dc_entity_set(world, orc, NO_COMPONENT, "", 1),
        dc_entity_set_string(world, orc, NO_COMPONENT, "title", ""),
        dc_entity_singleton(world, NO_COMPONENT, &(dc_entity){0}),
        dc_entity_spawn_with(world, &spawn, 1, NULL),
        dc_commands_set(commands, orc, NO_COMPONENT, "", 1),
        dc_commands_spawn_with(commands, &spawn, 1, NULL),
    };
    for (size_t i = 0; i < sizeof statuses / sizeof statuses[0]; i++) {
        assert_status(statuses[i], DC_UNKNOWN_COMPONENT);
    }
}
END_TEST

START_TEST(a_dead_entity_is_refused) {
    dc_text text = {0};
    assert_status(dc_entity_merge(world, dead, health, "{}"), DC_UNKNOWN_ENTITY);
    assert_status(dc_entity_describe(world, dead, &text), DC_UNKNOWN_ENTITY);
    assert_status(dc_entity_explain(world, dead, &text), DC_UNKNOWN_ENTITY);
    ck_assert_ptr_null(text.data);
    ck_assert_uint_eq(dc_entity_prefab(world, dead).id, 0);
}
END_TEST

START_TEST(a_merge_must_be_json_and_name_live_entities) {
    const dc_component aim = component_named(world, "Aim");
    assert_status(dc_entity_merge(world, orc, health, "{"), DC_INVALID_JSON);
    assert_status(dc_entity_merge(world, orc, aim, quoted("{'target': '../Elf'}")),
                  DC_UNKNOWN_ENTITY);
    merge_json(world, orc, "Aim", "{'target': '..'}");
    const dc_entity *target = dc_entity_read(world, orc, aim);
    ck_assert_uint_eq(target->bits, entity_at(world, "/").bits);
    merge_json(world, orc, "Aim", "null");
}
END_TEST

static dc_status spawn_two(dc_spawn_desc desc) {
    desc.size = sizeof desc;
    return dc_entity_spawn_with(world, &desc, 2, NULL);
}

static dc_status spawn_given(dc_spawn_value value) {
    return spawn_two((dc_spawn_desc){.values = &value, .value_count = 1});
}

START_TEST(a_spawn_that_is_wrong_spawns_nothing) {
    static const uint64_t BYTES[4];
    assert_invalid(spawn_two((dc_spawn_desc){.name = "Twin"}));
    assert_invalid(spawn_two((dc_spawn_desc){.value_count = 1}));
    assert_status(spawn_two((dc_spawn_desc){.components = "{"}), DC_INVALID_JSON);
    assert_status(spawn_two((dc_spawn_desc){.components = quoted("{'Aim': {'target': 'Arm'}}")}),
                  DC_UNKNOWN_ENTITY);
    char id[DC_ENTITY_ID_SIZE];
    char layer[64];
    (void)snprintf(layer, sizeof layer, "{'Aim': {'target': '%s'}}", dc_entity_id(dead, id));
    assert_status(spawn_two((dc_spawn_desc){.components = quoted(layer)}), DC_UNKNOWN_ENTITY);
    assert_status(spawn_given((dc_spawn_value){health, 4, 8, BYTES}), DC_LAYOUT_MISMATCH);
    assert_status(spawn_given((dc_spawn_value){health}), DC_LAYOUT_MISMATCH);
    const dc_spawn_value half_a_string = {component_named(world, "Look"), 0, 2, BYTES};
    assert_status(spawn_given(half_a_string), DC_LAYOUT_MISMATCH);
}
END_TEST

START_TEST(a_world_without_a_project_refuses_what_needs_one) {
    dc_world *empty = NULL;
    assert_ok(dc_world_create(&(dc_world_desc){sizeof(dc_world_desc), .threads = 1}, &empty));
    dc_text text = {0};
    const dc_spawn_desc spawn = {sizeof spawn, .components = "{}"};
    assert_status(dc_entity_spawn_with(empty, &spawn, 1, NULL), DC_NO_PROJECT);
    assert_status(dc_world_save_text(empty, &text), DC_NO_PROJECT);
    assert_status(dc_world_step(empty), DC_NO_PROJECT);
    dc_world_destroy(empty);
}
END_TEST

static void ignore_event(dc_world *source, const dc_event *event, void *user) {
    (void)source;
    (void)event;
    (void)user;
}

static void try_structural_calls(dc_view *view, void *user) {
    (void)view;
    dc_text text = {0};
    const dc_status statuses[] = {
        dc_entity_spawn_with(world, &(dc_spawn_desc){sizeof(dc_spawn_desc)}, 1, NULL),
        dc_entity_merge(world, orc, health, quoted("{'max': 5, '$enabled': false}")),
        dc_entity_merge(world, orc, health, "null"),
        dc_world_save_text(world, &text),
        dc_world_step(world),
        dc_observer_add(
            world, &(dc_observer_desc){sizeof(dc_observer_desc), .notify = ignore_event}, NULL),
    };
    for (size_t i = 0; i < sizeof statuses / sizeof statuses[0]; i++) {
        assert_status(statuses[i], DC_WORLD_BUSY);
    }
    *(bool *)user = true;
}

START_TEST(the_world_is_busy_during_iteration) {
    dc_query query = {0};
    bool visited = false;
    assert_ok(dc_query_create(world, &(dc_term){health}, 1, &query));
    assert_ok(dc_query_each(world, query, try_structural_calls, &visited));
    ck_assert(visited);
}
END_TEST

static dc_status register_needing(const dc_need *needs, const dc_named_query *queries) {
    const dc_system_desc desc = {sizeof desc, "a", needs, queries, .entity = do_nothing};
    return dc_system_register(world, &desc);
}

START_TEST(needs_that_make_no_sense_are_refused) {
    assert_invalid(register_needing(DC_NEEDS({"Health", .term = (dc_term_kind)99}), NULL));
    assert_invalid(register_needing(DC_NEEDS({"Health", .layout = 1, .field = "max"}), NULL));
    assert_invalid(register_needing(DC_NEEDS({DC_WITHOUT("Health"), .field = "max"}), NULL));
    assert_status(register_needing(NULL, DC_QUERIES({"twin"}, {"twin"})), DC_DUPLICATE_NAME);
    const dc_script_desc script = {sizeof script, "a", DC_NEEDS({DC_WITHOUT("Health")}),
                                   do_nothing};
    assert_invalid(dc_script_register(world, &script));

    dc_need many[DC_MAX_NEEDS + 2] = {0};
    for (size_t i = 0; i <= DC_MAX_NEEDS; i++) {
        many[i].component = "Health";
    }
    assert_invalid(register_needing(many, NULL));
    assert_ok(register_needing(many + 1, NULL));
}
END_TEST

START_TEST(a_systems_parameters_take_no_draw) {
    const dc_system_desc desc = {sizeof desc, "a", .entity = do_nothing,
                                 .params = quoted("{'properties': {'n': {'type': 'number'}}}")};
    assert_ok(dc_system_register(world, &desc));
    project_write(project, "manifest.json",
                  "{'systems': [{'name': 'a', 'params': {'n': {'$random': [0, 1]}}}]}");
    assert_status(project_reload(project), DC_INVALID_OPERATOR);
}
END_TEST

START_TEST(a_failed_allocation_makes_no_world_and_leaks_nothing) {
    counting_allocator memory = {0};
    const dc_world_desc desc = {sizeof desc, .threads = 2,
                                .allocator = counting_allocator_for(&memory)};
    bool failed = true;
    for (long nth = 1; failed; nth++) {
        dc_world *other = NULL;
        counting_allocator_fail(&memory, nth);
        const dc_status status = dc_world_create(&desc, &other);
        failed = counting_allocator_failed(&memory);
        assert_status(status, failed ? DC_OUT_OF_MEMORY : DC_OK);
        ck_assert(failed == (other == NULL));
        dc_world_destroy(other);
        ck_assert_int_eq(memory.blocks, 0);
    }
}
END_TEST

START_TEST(a_failed_allocation_gives_no_text) {
    dc_status (*const writers[])(dc_world *, dc_entity, dc_text *) = {dc_entity_describe,
                                                                      dc_entity_explain};
    bool failed = true;
    for (long nth = 1; failed; nth++) {
        dc_text text = {0};
        counting_allocator_fail(&project->memory, nth);
        const dc_status status = writers[_i](world, orc, &text);
        failed = counting_allocator_failed(&project->memory);
        assert_status(status, failed ? DC_OUT_OF_MEMORY : DC_OK);
        ck_assert(failed == (text.data == NULL));
        dc_text_free(&text);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_null_argument_is_invalid);
    tcase_add_test(tests, a_descriptor_without_its_size_is_invalid);
    tcase_add_test(tests, a_newer_descriptor_works_unless_it_uses_a_newer_field);
    tcase_add_test(tests, an_unknown_component_is_refused);
    tcase_add_test(tests, a_dead_entity_is_refused);
    tcase_add_test(tests, a_merge_must_be_json_and_name_live_entities);
    tcase_add_test(tests, a_spawn_that_is_wrong_spawns_nothing);
    tcase_add_test(tests, a_world_without_a_project_refuses_what_needs_one);
    tcase_add_test(tests, the_world_is_busy_during_iteration);
    tcase_add_test(tests, needs_that_make_no_sense_are_refused);
    tcase_add_test(tests, a_systems_parameters_take_no_draw);
    tcase_add_test(tests, a_failed_allocation_makes_no_world_and_leaks_nothing);
    tcase_add_loop_test(tests, a_failed_allocation_gives_no_text, 0, 2);
}
