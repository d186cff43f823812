/* The store as a host sees it. docs/queries.md quotes this file. */
#include "support/project.h"

typedef struct vec3 {
    float x;
    float y;
    float z;
} vec3;

typedef struct movers {
    dc_component position;
    dc_component velocity;
} movers;

static test_project *project;
static dc_world *world;

static void set_up(void) {
    project = project_new();
    project_write(project, "manifest.json", "{'scene': 'Level'}");
    project_write(project, "schemas/Sign.json",
                  "{'type': 'object', 'properties': {'text': {'type': 'string'}, "
                  "'lines': {'type': 'array', 'items': {'type': 'string'}}}}");
    project_write(project, "prefabs/all.json",
                  "[{'name': 'Ball', 'components': {'Position': {}, 'Velocity': {'x': 2}, 'Sign': "
                  "{'text': 'hi'}}},"
                  " {'name': 'Level', 'children': {'Ball': {'extends': 'Ball', 'count': 2},"
                  "  'Hero': {'extends': 'Ball', 'components': {'Player': {}}}}}]");
    assert_ok(project_reload(project));
    world = project->world;
}

static void tear_down(void) {
    project_free(project);
}

static void move(dc_view *view, void *user) {
    const movers *ids = user;
    vec3 *positions = dc_view_write(view, ids->position);
    const vec3 *velocities = dc_view_read(view, ids->velocity);
    for (uint32_t i = 0; i < view->count; i++) {
        positions[i].x += velocities[i].x;
    }
}

static void count_view(dc_view *view, void *user) {
    *(size_t *)user += view->count;
}

static size_t count_moved(dc_query moved, uint64_t *mark) {
    size_t count = 0;
    assert_ok(dc_query_each_since(world, moved, *mark, count_view, &count));
    *mark = dc_query_mark(world);
    return count;
}

START_TEST(a_host_writes_through_views_and_sees_what_changed) {
    movers ids = {component_named(world, "Position"), component_named(world, "Velocity")};
    const dc_component player = component_named(world, "Player");
    dc_query moved;
    uint64_t mark = 0;
    assert_ok(dc_query_create(world, &(dc_term){ids.position, DC_TERM_CHANGED}, 1, &moved));
    ck_assert_uint_eq(count_moved(moved, &mark), 3);
    ck_assert_uint_eq(count_moved(moved, &mark), 0);

    const dc_term terms[] = {{ids.position}, {ids.velocity}, {player, DC_TERM_NONE}};
    dc_query moving;
    assert_ok(dc_query_create(world, terms, 3, &moving));
    assert_ok(dc_query_each(world, moving, move, &ids));

    ck_assert_uint_eq(count_moved(moved, &mark), 2);
    assert_entity(world, entity_at(world, "/Ball[1]"), "components.Position.x", "2");
    assert_entity(world, entity_at(world, "/Hero"), "components.Position.x", "0");
}
END_TEST

START_TEST(a_string_or_a_list_belongs_to_its_entity) {
    const dc_component sign = component_named(world, "Sign");
    const dc_entity hero = entity_at(world, "/Hero");
    const void *value = NULL;
    assert_ok(dc_entity_set_string(world, hero, sign, "text", "mine"));
    assert_ok(dc_entity_get(world, hero, sign, &value));
    const dc_string lines[] = {*(const dc_string *)value, {0}};
    assert_ok(dc_entity_set_list(world, hero, sign, "lines", lines, 2));
    assert_ok(dc_entity_set_string(world, hero, sign, "text", ""));
    assert_status(dc_entity_set_string(world, hero, sign, "lines", "x"), DC_TYPE_MISMATCH);
    assert_status(dc_entity_set_string(world, hero, sign, "nope", "x"), DC_UNKNOWN_FIELD);
    assert_status(dc_entity_set_string(world, hero, sign, "text", "\xff"), DC_INVALID_ENCODING);
    assert_entity(world, hero, "components.Sign", "{'text': '', 'lines': ['mine', '']}");
    assert_entity(world, entity_at(world, "/Ball[0]"), "components.Sign",
                  "{'text': 'hi', 'lines': []}");
}
END_TEST

START_TEST(bad_arguments_are_statuses) {
    const dc_component position = component_named(world, "Position");
    const dc_component unknown = {12345};
    const dc_entity hero = entity_at(world, "/Hero");
    const dc_entity forged = {UINT64_MAX};
    const void *value = NULL;
    dc_query query = {0};
    dc_text text;
    assert_status(dc_entity_get(NULL, hero, position, &value), DC_INVALID_ARGUMENT);
    assert_status(dc_entity_get(world, hero, position, NULL), DC_INVALID_ARGUMENT);
    assert_status(dc_entity_get(world, forged, position, &value), DC_UNKNOWN_ENTITY);
    assert_status(dc_entity_get(world, hero, unknown, &value), DC_UNKNOWN_COMPONENT);
    assert_status(dc_entity_get(world, hero, (dc_component){0}, &value), DC_UNKNOWN_COMPONENT);
    assert_status(dc_entity_set(world, hero, position, &query, sizeof query), DC_LAYOUT_MISMATCH);
    assert_status(dc_entity_path(world, forged, &text), DC_UNKNOWN_ENTITY);
    ck_assert_uint_eq(dc_entity_parent(world, forged).bits, 0);
    assert_status(dc_query_create(world, &(dc_term){unknown}, 1, &query), DC_UNKNOWN_COMPONENT);
    assert_status(dc_query_create(world, &(dc_term){position, (dc_term_kind)(DC_TERM_CHANGED + 1)},
                                  1, &query),
                  DC_INVALID_ARGUMENT);
    assert_status(dc_query_each(world, (dc_query){999}, move, NULL), DC_INVALID_ARGUMENT);
    assert_status(dc_observer_add(world, NULL, NULL), DC_INVALID_ARGUMENT);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_host_writes_through_views_and_sees_what_changed);
    tcase_add_test(tests, a_string_or_a_list_belongs_to_its_entity);
    tcase_add_test(tests, bad_arguments_are_statuses);
}
