/* dc_entity_put. */
#include "support/project.h"

#include <string.h>

static test_project *project;
static dc_world *world;
static dc_entity box;

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define TEXT(words) (&(dc_value){.text = (words)})
#define INT(number) .data = &(int32_t){number}, .count = sizeof(int32_t)
#define MEMBERS(...)                                                                               \
    (&(dc_value){.members = (const dc_value[]){__VA_ARGS__},                                       \
                 .count = sizeof((const dc_value[]){__VA_ARGS__}) / sizeof(dc_value)})
#define assert_box(path, expected) assert_entity(world, box, "components.Box." path, expected)

static void set_up(void) {
    project = project_new();
    project_write(project, "manifest.json", "{'format': 2}");
    project_write(
        project, "schemas/Box.json",
        "{'properties': {'rows': {'type': 'array', 'items': {'$ref': '#/$defs/row'}},"
        " 'named': {'type': 'object', 'additionalProperties': {'$ref': '#/$defs/row'}},"
        " 'maybe': {'anyOf': [{'$ref': '#/$defs/row'}, {'type': 'null'}]}, 'any': {},"
        " 'ammo': {'type': 'string', 'format': 'prefab'}, 'size': {'enum': ['s', 'm']},"
        " 'to': {'type': 'array', 'items': {'type': 'string', 'format': 'entity'}},"
        " 'effect': {'oneOf': [{'type': 'object', 'properties': {'type': {'const': 'none'}}},"
        "  {'type': 'object', 'properties': {'type': {'const': 'say'},"
        "   'text': {'type': 'string', 'default': 'hey'}}}]}},"
        " '$defs': {'row': {'type': 'object', 'properties': {'name': {'type': 'string'},"
        "  'max': {'type': 'integer', 'default': 7},"
        "  'now': {'type': 'integer', 'x-default-from': 'max'}}}}}");
    project_write(project, "prefabs/Crate.json",
                  "{'components': {'Box': {'rows': [{'name': 'a'}]}}}");
    assert_ok(project_reload(project));
    world = project->world;
    box = spawn_named(world, "Crate");
}

static void tear_down(void) {
    project_free(project);
}

static dc_status put(const char *const *keys, const dc_value *value) {
    size_t count = 0;
    while (keys[count]) {
        count++;
    }
    return dc_entity_put(world, box, component_named(world, "Box"), keys, count, value);
}

START_TEST(items_are_replaced_appended_and_removed) {
    assert_ok(put(KEYS("rows", "0", "name"), TEXT("b")));
    assert_ok(put(KEYS("rows", "1"), MEMBERS({INT(3), .key = "max"})));
    assert_box("rows", "[{'name': 'b', 'max': 7, 'now': 7}, {'name': '', 'max': 3, 'now': 3}]");
    assert_entity(world, spawn_named(world, "Crate"), "components.Box.rows",
                  "[{'name': 'a', 'max': 7, 'now': 7}]");
    assert_ok(put(KEYS("rows", "0"), NULL));
    assert_box("rows", "[{'name': '', 'max': 3, 'now': 3}]");
    assert_ok(put(KEYS("rows"), &(dc_value){0}));
    assert_box("rows", "[]");
}
END_TEST

START_TEST(entries_stay_sorted) {
    assert_ok(put(KEYS("named", "m", "now"), &(dc_value){INT(1)}));
    assert_ok(put(KEYS("named", "z", "name"), TEXT("last")));
    assert_ok(put(KEYS("named", "a", "name"), TEXT("first")));
    assert_ok(put(KEYS("named", "z"), NULL));
    assert_ok(put(KEYS("named", "absent"), NULL));
    const dc_map *map =
        (const dc_map *)dc_entity_read(world, box, component_named(world, "Box")) + 1;
    ck_assert_uint_eq(dc_map_count(*map), 2);
    ck_assert_str_eq(dc_map_key(*map, 0), "a");
    assert_box("named.m", "{'name': '', 'max': 7, 'now': 1}");
}
END_TEST

START_TEST(removing_what_is_absent_adds_nothing_on_the_way) {
    project_write(project, "schemas/Box.json",
                  "{'properties': {'rows': {'anyOf': [{'$ref': '#/$defs/l'}, {'type': 'null'}]},"
                  " 'named': {'type': 'object', 'additionalProperties': {'$ref': '#/$defs/l'}}},"
                  " '$defs': {'l': {'type': 'array', 'items': {'type': 'string'}}}}");
    project_write(project, "prefabs/Crate.json", "{'components': {'Box': {'rows': null}}}");
    assert_ok(project_reload(project));
    box = spawn_named(world, "Crate");
    assert_ok(put(KEYS("named", "absent", "0"), NULL));
    assert_ok(put(KEYS("rows", "0"), NULL));
    assert_entity(world, box, "components.Box", "{'rows': null, 'named': {}}");
}
END_TEST

START_TEST(names_json_optionals_and_unions) {
    assert_ok(put(KEYS("ammo"), TEXT("Crate")));
    assert_ok(put(KEYS("size"), TEXT("m")));
    assert_ok(put(KEYS("any"), TEXT("{\"$mul\": [1]}")));
    assert_ok(put(KEYS("maybe", "name"), TEXT("here")));
    assert_ok(put(KEYS("effect", "type"), TEXT("say")));
    assert_box("ammo", "'Crate'");
    assert_box("size", "'m'");
    assert_box("any", "{'$mul': [1]}");
    assert_box("maybe", "{'name': 'here', 'max': 7, 'now': 7}");
    assert_box("effect", "{'type': 'say', 'text': 'hey'}");
    assert_ok(put(KEYS("maybe"), &(dc_value){0}));
    assert_ok(put(KEYS("effect"), MEMBERS({.text = "none", .key = "type"})));
    assert_box("maybe", "null");
    assert_box("effect", "{'type': 'none'}");
}
END_TEST

START_TEST(a_refusal_changes_nothing) {
    dc_entity later = {0};
    assert_ok(dc_commands_create(dc_world_commands(world), &later));
    const uint64_t hash = dc_world_hash(world);
    assert_status(put(KEYS("rwos"), TEXT("")), DC_UNKNOWN_FIELD);
    assert_status(put(KEYS("rows", "2", "name"), TEXT("")), DC_UNKNOWN_FIELD);
    assert_status(put(KEYS("rows", "-1"), NULL), DC_UNKNOWN_FIELD);
    assert_status(put(KEYS("size", "deeper"), TEXT("")), DC_UNKNOWN_FIELD);
    assert_status(put(KEYS("effect", "text"), TEXT("")), DC_UNKNOWN_FIELD);
    assert_status(put(KEYS("rows", "1", "max"), TEXT("3")), DC_TYPE_MISMATCH);
    assert_status(put(KEYS("rows"), &(dc_value){INT(1)}), DC_LAYOUT_MISMATCH);
    assert_status(put(KEYS("rows", "0", "name"), TEXT("\xff")), DC_INVALID_ENCODING);
    assert_status(put(KEYS("size"), TEXT("xl")), DC_INVALID_VALUE);
    assert_status(put(KEYS("size"), NULL), DC_INVALID_ARGUMENT);
    assert_status(put(KEYS("ammo"), TEXT("Nothing")), DC_UNKNOWN_PREFAB);
    assert_status(put(KEYS("any"), TEXT("{")), DC_INVALID_JSON);
    assert_status(put(KEYS("effect"), MEMBERS({.text = "a", .key = "text"})), DC_INVALID_VALUE);
    assert_status(put(KEYS("named"), MEMBERS({.key = "a"}, {.key = "a"})), DC_DUPLICATE_KEY);
    assert_status(put(KEYS("named"), MEMBERS({0})), DC_INVALID_ARGUMENT);
    assert_status(put(KEYS("to", "0"), &(dc_value){&later, .count = sizeof later}),
                  DC_UNKNOWN_ENTITY);
    ck_assert_uint_eq(dc_world_hash(world), hash);
}
END_TEST

static void count_rows(dc_world *from, const dc_event *event, void *heard) {
    (void)from;
    ((uint32_t *)heard)[0] += dc_list_count(*(const dc_list *)event->before);
    ((uint32_t *)heard)[1] += dc_list_count(*(const dc_list *)event->value);
}

START_TEST(observers_hear_it_once_whatever_memory_there_is) {
    uint32_t heard[2] = {0};
    const dc_observer_desc desc = {sizeof desc, DC_EVENT_SET | DC_EVENT_WITH_BEFORE,
                                   .notify = count_rows, .user = heard};
    assert_ok(dc_observer_add(world, &desc, NULL));
    for (long nth = 1; heard[0] == 0; nth++) {
        assert_box("rows", "[{'name': 'a', 'max': 7, 'now': 7}]");
        counting_allocator_fail(&project->memory, nth);
        const dc_status status = put(KEYS("rows", "1", "name"), TEXT("b"));
        assert_status(status,
                      counting_allocator_failed(&project->memory) ? DC_OUT_OF_MEMORY : DC_OK);
    }
    ck_assert(heard[0] == 1 && heard[1] == 2);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, items_are_replaced_appended_and_removed);
    tcase_add_test(tests, entries_stay_sorted);
    tcase_add_test(tests, removing_what_is_absent_adds_nothing_on_the_way);
    tcase_add_test(tests, names_json_optionals_and_unions);
    tcase_add_test(tests, a_refusal_changes_nothing);
    tcase_add_test(tests, observers_hear_it_once_whatever_memory_there_is);
}
