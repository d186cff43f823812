/* dc_entity_read and dc_lookup_read take short cuts, which must always agree with dc_entity_get. */
#include "support/project.h"

enum {
    COMPONENTS = 40
};

static void assert_read_agrees(dc_world *world, dc_entity entity) {
    for (uint32_t id = 0; id < 2 * COMPONENTS; id++) {
        const dc_component component = {id == 2 * COMPONENTS - 1 ? UINT32_MAX : id};
        const void *expected = NULL;
        dc_entity_get(world, entity, component, &expected);
        ck_assert_ptr_eq(dc_entity_read(world, entity, component), expected);
        const dc_lookup *lookup = NULL;
        if (dc_lookup_create(world, component, &lookup) == DC_OK) {
            ck_assert_ptr_eq(dc_lookup_read(lookup, entity), expected);
        }
    }
}

/* As `round` goes up, each component is in turn a label, and one and two fields wide. */
static void write_schemas(test_project *project, int round) {
    static const char *const FIELDS[] = {"", "'a': {'type': 'integer'}",
                                         "'a': {'type': 'integer'}, 'b': {'type': 'integer'}"};
    for (int i = 0; i < COMPONENTS; i++) {
        char path[32];
        (void)snprintf(path, sizeof path, "schemas/C%d.json", i);
        project_write(project, path, "{'properties': {%s}}", FIELDS[(i + round) % 3]);
    }
    assert_ok(project_reload(project));
}

START_TEST(read_agrees_with_get_for_colliding_ids_and_changed_layouts) {
    test_project *project = project_new();
    write_schemas(project, 0);
    dc_world *world = project->world;
    dc_entity entities[1100];
    for (uint32_t i = 0; i < 1100; i++) {
        assert_ok(dc_entity_create(world, &entities[i]));
        for (uint32_t id = 1; id <= COMPONENTS; id += i < 8 ? i + 1 : 16) {
            assert_ok(dc_entity_add(world, entities[i], (dc_component){id}));
        }
    }
    assert_ok(dc_entity_destroy(world, entities[9]));
    for (int round = 1; round <= 3; round++) {
        write_schemas(project, round);
        for (uint32_t i = 0; i < 1100; i += i < 10 ? 1 : 99) {
            assert_read_agrees(world, entities[i]);
        }
    }
    ck_assert_ptr_null(dc_entity_read(NULL, entities[0], (dc_component){1}));
    project_free(project);
}
END_TEST

typedef struct held {
    dc_world *world;
    dc_component component;
    const dc_lookup *lookup;
    dc_entity entities[20000]; /* more than a page of records; some are dead */
    uint32_t count;
} held;

/* Twice: as it is left, and once it has caught up. */
static void assert_lookup_agrees(const held *state) {
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < 2 * state->count; i++) {
        const dc_entity entity = state->entities[i % state->count];
        wrong += dc_lookup_read(state->lookup, entity) !=
                 dc_entity_read(state->world, entity, state->component);
    }
    ck_assert_uint_eq(wrong, 0);
}

static void hold(held *state, test_project *project) {
    project_write(project, "prefabs/Orc.json", "{'components': {'Health': {}}}");
    project_write(project, "prefabs/Rock.json", "{'components': {'Position': {}}}");
    assert_ok(project_reload(project));
    *state = (held){project->world, component_named(project->world, "Health")};
    assert_ok(dc_lookup_create(state->world, state->component, &state->lookup));
}

static void spawn_more(held *state, uint32_t count) {
    const dc_prefab prefabs[] = {prefab_named(state->world, "Rock"),
                                 prefab_named(state->world, "Orc")};
    for (; state->count < count; state->count++) {
        dc_entity_spawn(state->world, prefabs[state->count % 3 > 0],
                        &state->entities[state->count]);
    }
    ck_assert_uint_eq(dc_entity_count(state->world), count);
}

static void check_in_iteration(dc_view *view, void *user) {
    const held *state = user;
    const dc_lookup *other = NULL;
    assert_status(dc_lookup_create(state->world, state->component, &other), DC_WORLD_BUSY);
    assert_lookup_agrees(state);
    dc_view_stop(view);
}

START_TEST(a_held_lookup_follows_growth_moves_reloads_and_restores) {
    static held state;
    static const char *const EDITS[][2] = {
        {"prefabs/Orc.json", "{'components': {'Health': {}, 'Armor': {}}}"},
        {"prefabs/Rock.json", "{'components': {'Health': {}}}"},
        {"schemas/Health.json", "{'properties': {'wide': {'type': 'string'}}}"},
        {"schemas/Health.json", "{'properties': {}}"},
        {"schemas/Health.json", "{'properties': {'max': {'type': 'integer'}}}"},
    };
    test_project *project = project_new();
    hold(&state, project);
    for (uint32_t count = 2; count <= 20000; count += count / 2) {
        spawn_more(&state, count);
        assert_lookup_agrees(&state);
    }
    assert_ok(dc_entity_destroy(state.world, state.entities[1]));
    spawn_named(state.world, "Orc");
    assert_ok(dc_entity_add(state.world, state.entities[3], state.component));
    dc_query query = {0};
    assert_ok(dc_query_create(state.world, &(dc_term){state.component}, 1, &query));
    assert_ok(dc_query_each(state.world, query, check_in_iteration, &state));
    dc_text save = {0};
    assert_ok(dc_world_save_text(state.world, &save));
    for (size_t i = 0; i < sizeof EDITS / sizeof *EDITS; i++) {
        project_write(project, EDITS[i][0], "%s", EDITS[i][1]);
        assert_ok(project_reload(project));
        assert_lookup_agrees(&state);
    }
    assert_ok(dc_world_restore_text(state.world, save.data, save.length, NULL));
    assert_lookup_agrees(&state);
    ck_assert_ptr_nonnull(dc_lookup_read(state.lookup, state.entities[2]));
    ck_assert_uint_ge(state.lookup->record_count, state.count);
    assert_ok(dc_world_restart(state.world, NULL, NULL));
    assert_lookup_agrees(&state);
    dc_text_free(&save);
    project_free(project);
}
END_TEST

START_TEST(a_lookup_without_memory_still_reads) {
    static held state;
    test_project *project = project_new();
    hold(&state, project);
    spawn_more(&state, 9000);
    counting_allocator_fail(&project->memory, _i);
    assert_lookup_agrees(&state);
    ck_assert(counting_allocator_failed(&project->memory));
    const dc_lookup *other = NULL;
    const dc_component armor = component_named(state.world, "Armor");
    counting_allocator_fail(&project->memory, 1);
    assert_status(dc_lookup_create(state.world, armor, &other), DC_OUT_OF_MEMORY);
    assert_status(dc_lookup_create(state.world, (dc_component){0}, &other), DC_UNKNOWN_COMPONENT);
    assert_ok(dc_lookup_create(state.world, state.component, &other));
    ck_assert_ptr_eq(other, state.lookup);
    ck_assert_ptr_null(dc_lookup_read(other, (dc_entity){0}));
    project_free(project);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, read_agrees_with_get_for_colliding_ids_and_changed_layouts);
    tcase_add_test(tests, a_held_lookup_follows_growth_moves_reloads_and_restores);
    tcase_add_loop_test(tests, a_lookup_without_memory_still_reads, 1, 4);
}
