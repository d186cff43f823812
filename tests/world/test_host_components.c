/* Components that the host registers. docs/engines.md quotes this file. */
#include "support/anchor.h"
#include "support/project.h"

#include <stdlib.h>
#include <string.h>

typedef struct Body {
    int *handle;
} Body;
#define Body_LAYOUT sizeof(Body)

static test_project *project;
static dc_world *world;
static dc_component anchor;
static dc_component body;
static int live_anchors;
static int live_bodies;

static Body new_body(int number) {
    const Body made = {malloc(sizeof(int))};
    ck_assert_ptr_nonnull(made.handle);
    *made.handle = number;
    live_bodies++;
    return made;
}

static void destroy_body(void *user, void *value) {
    (void)user;
    live_bodies -= ((Body *)value)->handle != NULL;
    free(((Body *)value)->handle);
}

static void write_ball(const char *components, int count) {
    project_write(project, "prefabs/all.json",
                  "[{'name': 'Ball', 'components': {%s}},"
                  " {'name': 'Level', 'children': {'Ball': {'extends': 'Ball', 'count': %d}}}]",
                  components, count);
}

static void set_up(void) {
    project = project_new();
    project_write(project, "manifest.json", "{'scene': 'Level'}");
    write_ball("'Position': {}", 3);
    assert_ok(project_reload(project));
    world = project->world;
    live_anchors = 0;
    live_bodies = 0;
    const dc_component_desc anchor_desc = {sizeof anchor_desc, "Anchor",         sizeof(Anchor),
                                           _Alignof(Anchor),   construct_anchor, destroy_anchor,
                                           move_anchor,        &live_anchors};
    assert_ok(dc_component_register(world, &anchor_desc, &anchor));
    const dc_component_desc desc = {.size = sizeof desc,
                                    .name = "Body",
                                    .value_size = sizeof(Body),
                                    .alignment = _Alignof(Body),
                                    .destroy = destroy_body};
    assert_ok(dc_component_register(world, &desc, &body));
}

static void tear_down(void) {
    project_free(project);
    ck_assert_int_eq(live_anchors, 0);
    ck_assert_int_eq(live_bodies, 0);
}

static void add_anchor(dc_entity entity) {
    void *value = NULL;
    assert_ok(dc_entity_add(world, entity, anchor));
    assert_ok(dc_entity_modify(world, entity, anchor, &value));
    ((Anchor *)value)->owner = entity.bits;
}

static void set_body(dc_entity entity, int number) {
    const Body value = new_body(number);
    assert_ok(dc_entity_set(world, entity, body, &value, sizeof value));
}

static void check_every_value(void) {
    int anchors = 0;
    int bodies = 0;
    for (dc_entity at = dc_entity_next(world, (dc_entity){0}); at.bits;
         at = dc_entity_next(world, at)) {
        const Anchor *held = dc_entity_read(world, at, anchor);
        const Body *own = dc_entity_read(world, at, body);
        anchors += held && held->self == held && held->owner == at.bits;
        bodies += own && *own->handle == (int)dc_entity_index(at);
    }
    ck_assert_int_eq(anchors, live_anchors);
    ck_assert_int_eq(bodies, live_bodies);
}

START_TEST(no_save_hash_or_tool_sees_one) {
    const dc_entity ball = entity_at(world, "/Ball[1]");
    const uint64_t hash = dc_world_hash(world);
    add_anchor(ball);
    set_body(ball, 7);
    ck_assert_uint_eq(dc_world_hash(world), hash);
    assert_entity(world, ball, "components", "{'Position': {'x': 0, 'y': 0, 'z': 0}}");
    ck_assert_uint_eq(dc_component_named(world, "Body").id, 0);
    ck_assert_str_eq(dc_component_name(world, body), "Body");
    assert_status(dc_entity_merge(world, ball, body, "null"), DC_UNKNOWN_COMPONENT);
    const dc_spawn_desc spawn = {
        sizeof spawn, .values = &(dc_spawn_value){body, .data = &(Body){0}}, .value_count = 1};
    assert_status(dc_entity_spawn_with(world, &spawn, 1, NULL), DC_UNKNOWN_COMPONENT);
    assert_status(dc_commands_spawn_with(dc_world_commands(world), &spawn, 1, NULL),
                  DC_UNKNOWN_COMPONENT);
    dc_text save = {0};
    assert_ok(dc_world_save_text(world, &save));
    ck_assert_ptr_null(strstr(save.data, "Body"));
    assert_ok(dc_world_restore_text(world, save.data, save.length, NULL));
    dc_text_free(&save);
    ck_assert_uint_eq(dc_world_hash(world), hash);
    ck_assert(!dc_entity_has(world, ball, body));
    ck_assert_int_eq(live_anchors + live_bodies, 0);
}
END_TEST

static void edit_project(uint64_t choice) {
    static const char *const COMPONENTS[] = {
        "'Position': {}", "'Position': {'x': 1}, 'Velocity': {}", "'Extra': {}", ""};
    write_ball(COMPONENTS[choice % 4], (int)(choice / 4 % 40) + 1);
    project_write(project, "schemas/Extra.json", "{'properties': {'%s': {'type': 'string'}}}",
                  choice / 160 % 2 ? "a" : "b");
    assert_ok(project_reload(project));
}

static void edit_entity(dc_entity entity, uint64_t choice) {
    const dc_component enemy = component_named(world, "Enemy");
    const dc_component removable[] = {anchor, body, enemy};
    switch (choice % 8) {
    case 0:
    case 1:
        add_anchor(entity);
        break;
    case 2:
    case 3:
        set_body(entity, (int)dc_entity_index(entity));
        break;
    case 4:
        assert_ok(dc_entity_remove(world, entity, removable[choice / 8 % 3]));
        break;
    case 5:
        assert_ok(dc_entity_add(world, entity, enemy));
        break;
    case 6:
        (void)dc_entity_enable(world, entity, removable[choice / 8 % 3], choice / 24 % 2);
        break;
    default:
        assert_ok(dc_entity_destroy(world, entity));
        spawn_named(world, "Ball");
    }
}

START_TEST(values_follow_their_entities_through_any_change) {
    dc_random random = {(uint64_t)_i};
    const dc_entity root = entity_at(world, "/");
    for (int step = 0; step < 600; step++) {
        dc_entity entity = root;
        for (uint64_t skip = dc_random_bits(&random) % dc_entity_count(world); skip > 0; skip--) {
            entity = dc_entity_next(world, entity);
        }
        if (entity.bits == root.bits) {
            edit_project(dc_random_bits(&random));
        } else {
            edit_entity(entity, dc_random_bits(&random));
        }
        check_every_value();
    }
    ck_assert_int_gt(live_anchors, 0);
}
END_TEST

START_TEST(a_reload_keeps_them_when_a_whole_archetype_moves) {
    write_ball("'Position': {}", 2500);
    assert_ok(project_reload(project));
    for (dc_entity at = dc_entity_first_child(world, entity_at(world, "/")); at.bits;
         at = dc_entity_next_sibling(world, at)) {
        add_anchor(at);
    }
    write_ball("'Velocity': {}", 2400);
    assert_ok(project_reload(project));
    ck_assert_int_eq(live_anchors, 2400);
    check_every_value();
}
END_TEST

START_TEST(a_command_owns_its_value_until_an_entity_does) {
    dc_commands *commands = dc_world_commands(world);
    const dc_entity kept = entity_at(world, "/Ball[0]");
    const dc_entity doomed = entity_at(world, "/Ball[1]");
    const Body values[] = {new_body(1), new_body(2), new_body(3)};
    assert_ok(dc_commands_set(commands, kept, body, &values[0], sizeof(Body)));
    assert_ok(dc_commands_destroy(commands, doomed));
    assert_ok(dc_commands_set(commands, doomed, body, &values[1], sizeof(Body)));
    assert_ok(dc_world_flush(world));
    ck_assert_int_eq(live_bodies, 2);
    ck_assert_int_eq(*((const Body *)dc_entity_read(world, kept, body))->handle, 1);
    assert_ok(dc_commands_set(commands, kept, body, &values[2], sizeof(Body)));
    assert_status(dc_commands_set(commands, kept, anchor, &(Anchor){0}, sizeof(Anchor)),
                  DC_INVALID_ARGUMENT);
    assert_status(dc_entity_set(world, kept, anchor, &(Anchor){0}, sizeof(Anchor)),
                  DC_INVALID_ARGUMENT);
}
END_TEST

static void count_up(const dc_call *call, dc_entity entity, void *const *data) {
    (void)call;
    (void)entity;
    ++*((Body *)data[0])->handle;
}

START_TEST(systems_and_queries_use_them) {
    const dc_entity ball = entity_at(world, "/Ball[2]");
    set_body(ball, 40);
    assert_ok(dc_system_register(
        world,
        &(dc_system_desc){sizeof(dc_system_desc), "count",
                          DC_NEEDS({DC_WRITE(Body)}, {DC_WITHOUT("Anchor")}), .entity = count_up}));
    project_write(project, "manifest.json", "{'scene': 'Level', 'systems': ['count']}");
    assert_ok(project_reload(project));
    assert_ok(dc_world_step(world));
    add_anchor(ball);
    assert_ok(dc_world_step(world));
    const dc_lookup *lookup = NULL;
    assert_ok(dc_lookup_create(world, body, &lookup));
    ck_assert_int_eq(*((const Body *)dc_lookup_read(lookup, ball))->handle, 41);
    dc_query query;
    assert_ok(dc_query_create(world, &(dc_term){anchor}, 1, &query));
    ck_assert_uint_eq(dc_query_count(world, query), 1);
    assert_status(dc_world_require(world, DC_NEEDS({"Body", .layout = 3})), DC_LAYOUT_MISMATCH);
}
END_TEST

START_TEST(names_and_sizes_are_checked) {
    dc_component out;
    dc_component_desc desc = {sizeof desc, "Position", 8, 8};
    assert_status(dc_component_register(world, &desc, &out), DC_DUPLICATE_NAME);
    desc.name = "Body";
    assert_status(dc_component_register(world, &desc, &out), DC_DUPLICATE_NAME);
    desc.name = "Other";
    desc.alignment = 16;
    assert_status(dc_component_register(world, &desc, &out), DC_INVALID_ARGUMENT);
    ck_assert_ptr_nonnull(strstr(dc_world_error(world), "multiple of its alignment"));
    desc.alignment = 0;
    assert_status(dc_component_register(world, &desc, &out), DC_INVALID_ARGUMENT);
    project_write(project, "schemas/Body.json", "{'type': 'object'}");
    assert_status(project_reload(project), DC_DUPLICATE_NAME);
}
END_TEST

static void check_alignment(dc_world *from, const dc_event *event, void *user) {
    (void)from;
    ck_assert_uint_eq((uintptr_t)event->before % 64, 0);
    *(int *)user += *(const char *)event->before;
}

START_TEST(the_value_before_is_aligned_as_they_are) {
    const dc_entity ball = entity_at(world, "/Ball[0]");
    int sum = 0;
    for (uint32_t i = 1; i <= 8; i++) {
        const dc_component_desc desc = {sizeof desc, (char[]){'W', (char)('0' + i), 0}, 64 * i, 64};
        dc_observer_desc observer = {sizeof observer, DC_EVENT_SET | DC_EVENT_WITH_BEFORE,
                                     .notify = check_alignment, .user = &sum};
        assert_ok(dc_component_register(world, &desc, &observer.component));
        assert_ok(dc_observer_add(world, &observer, NULL));
        for (char value = 1; value <= 2; value++) {
            assert_ok(dc_entity_set(world, ball, observer.component, (char[512]){value},
                                    desc.value_size));
        }
    }
    ck_assert_int_eq(sum, 8);
}
END_TEST

START_TEST(a_failed_command_names_them) {
    assert_ok(dc_commands_enable(dc_world_commands(world), entity_at(world, "/"), body, false));
    assert_ok(dc_world_flush(world));
    dc_run_error error;
    ck_assert(dc_world_run_error(world, 0, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "disable of \"Body\" on #"));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, no_save_hash_or_tool_sees_one);
    tcase_add_loop_test(tests, values_follow_their_entities_through_any_change, 1, 5);
    tcase_add_test(tests, a_reload_keeps_them_when_a_whole_archetype_moves);
    tcase_add_test(tests, a_command_owns_its_value_until_an_entity_does);
    tcase_add_test(tests, systems_and_queries_use_them);
    tcase_add_test(tests, the_value_before_is_aligned_as_they_are);
    tcase_add_test(tests, a_failed_command_names_them);
    tcase_add_test(tests, names_and_sizes_are_checked);
}
