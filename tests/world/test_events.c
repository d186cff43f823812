/* The events that an observer must ask for, and the value before. */
#include "support/project.h"

#include <string.h>

typedef struct Crate {
    float mass;
    dc_string label;
} Crate;

static test_project *project;
static dc_world *world;
static dc_component crate;
static dc_entity box;
static char heard[256];

static void write_box(const char *value) {
    project_write(project, "prefabs/all.json",
                  "[{'name': 'Box', 'components': {'Crate': %s}},"
                  " {'name': 'Level', 'children': {'Box': {'extends': 'Box'}, 'Shelf': {}}}]",
                  value);
}

static void set_up(void) {
    project = project_new();
    project_write(project, "manifest.json", "{'scene': 'Level'}");
    project_write(project, "schemas/Crate.json",
                  "{'properties': {'mass': {'type': 'number'}, 'label': {'type': 'string'}}}");
    write_box("{'mass': 1, 'label': 'a'}");
    assert_ok(project_reload(project));
    world = project->world;
    crate = component_named(world, "Crate");
    box = entity_at(world, "/Box");
    heard[0] = '\0';
}

static void tear_down(void) {
    project_free(project);
}

static void note_value(const char *mark, const Crate *value) {
    const size_t length = strlen(heard);
    (void)snprintf(heard + length, sizeof heard - length, "%s%g%s", mark, (double)value->mass,
                   dc_string_text(value->label));
}

static void note(dc_world *from, const dc_event *event, void *user) {
    (void)from;
    (void)user;
    const size_t length = strlen(heard);
    (void)snprintf(heard + length, sizeof heard - length, "[%d", event->kind);
    if (event->before) {
        note_value(" from ", event->before);
    }
    note_value(" to ", event->value);
    (void)snprintf(heard + strlen(heard), sizeof heard - strlen(heard), "]");
}

static void observe(uint32_t events) {
    assert_ok(dc_observer_add(
        world, &(dc_observer_desc){sizeof(dc_observer_desc), events, crate, note}, NULL));
}

static void edit_in_every_way(void) {
    assert_ok(dc_entity_set(world, box, crate, &(Crate){2}, sizeof(Crate)));
    assert_ok(dc_entity_set_string(world, box, crate, "label", "b"));
    merge_json(world, box, "Crate", "{'mass': {'$mul': 2}}");
    assert_ok(dc_entity_revert(world, box, crate, NULL, 0));
    assert_ok(dc_commands_set(dc_world_commands(world), box, crate, &(Crate){5}, sizeof(Crate)));
    assert_ok(dc_world_flush(world));
    assert_ok(dc_entity_enable(world, box, crate, false));
    assert_ok(dc_entity_enable(world, box, crate, false));
    assert_ok(dc_entity_enable(world, box, crate, true));
}

START_TEST(by_default_none_of_them_is_heard) {
    observe(0);
    edit_in_every_way();
    assert_ok(dc_entity_reparent(world, box, entity_at(world, "/Shelf")));
    ck_assert_str_eq(heard, "");
}
END_TEST

START_TEST(sets_and_switches_are_heard) {
    observe(DC_EVENT_SET | DC_EVENT_ENABLED | DC_EVENT_DISABLED);
    edit_in_every_way();
    ck_assert_str_eq(heard, "[16 to 2][16 to 2b][16 to 4b][16 to 1a][16 to 5][64 to 5][32 to 5]");
}
END_TEST

START_TEST(a_set_gives_the_value_before) {
    observe(DC_EVENT_SET | DC_EVENT_WITH_BEFORE);
    edit_in_every_way();
    ck_assert_str_eq(
        heard,
        "[16 from 1a to 2][16 from 2 to 2b][16 from 2b to 4b][16 from 4b to 1a][16 from 1a to 5]");
}
END_TEST

START_TEST(a_reload_gives_the_value_before_and_its_switches) {
    observe(DC_EVENT_RELOADED | DC_EVENT_DISABLED | DC_EVENT_WITH_BEFORE);
    write_box("{'mass': 3, 'label': 'c'}");
    assert_ok(project_reload(project));
    write_box("{'mass': 3, 'label': 'c', '$enabled': false}");
    assert_ok(project_reload(project));
    ck_assert_str_eq(heard, "[4 from 1a to 3c][4 from 3c to 3c][64 to 3c]");
}
END_TEST

START_TEST(the_value_before_has_the_new_layout) {
    project_write(project, "schemas/Crate.json",
                  "{'properties': {'label': {'type': 'string'}, 'mass': {'type': 'number'}}}");
    assert_ok(project_reload(project));
    observe(DC_EVENT_WITH_BEFORE);
    project_write(project, "schemas/Crate.json",
                  "{'properties': {'mass': {'type': 'number'}, 'label': {'type': 'string'}}}");
    write_box("{'mass': 9, 'label': 'a'}");
    assert_ok(project_reload(project));
    ck_assert_str_eq(heard, "[4 from 1a to 9a]");
}
END_TEST

static void clamp(dc_world *from, const dc_event *event, void *user) {
    ++*(int *)user;
    assert_ok(dc_entity_set(from, event->entity, crate, &(Crate){10}, sizeof(Crate)));
}

START_TEST(observers_that_answer_sets_with_sets_come_to_an_end) {
    int calls = 0;
    const dc_observer_desc desc = {sizeof desc, DC_EVENT_SET, crate, clamp, &calls};
    assert_ok(dc_observer_add(world, &desc, NULL));
    assert_ok(dc_observer_add(world, &desc, NULL));
    assert_ok(dc_entity_set(world, box, crate, &(Crate){99}, sizeof(Crate)));
    assert_entity(world, box, "components.Crate.mass", "10");
    ck_assert_int_eq(calls, 4);
}
END_TEST

static void keep_event(dc_world *from, const dc_event *event, void *user) {
    (void)from;
    *(dc_event *)user = *event;
}

START_TEST(a_new_parent_is_heard_with_the_old) {
    dc_event last = {0};
    const dc_entity shelf = entity_at(world, "/Shelf");
    const dc_observer_desc desc = {sizeof desc, DC_EVENT_REPARENTED, _i ? crate : (dc_component){0},
                                   keep_event, &last};
    assert_ok(dc_observer_add(world, &desc, NULL));
    assert_ok(dc_entity_reparent(world, box, entity_at(world, "/")));
    ck_assert_int_eq(last.kind, 0);
    assert_ok(dc_entity_reparent(world, box, shelf));
    ck_assert_uint_eq(last.entity.bits, box.bits);
    ck_assert_uint_eq(last.old_parent.bits, entity_at(world, "/").bits);
    assert_ok(dc_entity_reparent(world, shelf, (dc_entity){0}));
    ck_assert_uint_eq(last.entity.bits, _i ? box.bits : shelf.bits);
}
END_TEST

START_TEST(without_memory_for_the_value_before_nothing_is_set) {
    observe(DC_EVENT_SET | DC_EVENT_WITH_BEFORE);
    for (long nth = 1;; nth++) {
        counting_allocator_fail(&project->memory, nth);
        const dc_status status = dc_entity_set_string(world, box, crate, "label", "z");
        if (!counting_allocator_failed(&project->memory)) {
            break;
        }
        assert_status(status, DC_OUT_OF_MEMORY);
        assert_entity(world, box, "components.Crate.label", "'a'");
    }
    ck_assert_str_eq(heard, "[16 from 1a to 1z]");
}
END_TEST

static void note_memory(dc_world *from, const dc_event *event, void *user) {
    (void)from;
    (void)event;
    *(long *)user = project->memory.bytes;
}

/* What the reload holds while its observers run. */
static long bytes_in_reload(uint32_t events, const char *value) {
    long bytes = 0;
    dc_observer observer;
    const dc_observer_desc desc = {sizeof desc, events, crate, note_memory, &bytes};
    assert_ok(dc_observer_add(world, &desc, &observer));
    write_box(value);
    assert_ok(project_reload(project));
    assert_ok(dc_observer_remove(world, observer));
    return bytes;
}

START_TEST(an_observer_of_switches_has_no_values_copied) {
    enum {
        BOXES = 10000
    };
    const dc_spawn_desc many = {sizeof many, prefab_named(world, "Box")};
    assert_ok(dc_entity_spawn_with(world, &many, BOXES, NULL));
    const long usual = bytes_in_reload(DC_EVENT_RELOADED, "{'mass': 2}");
    ck_assert_int_lt(bytes_in_reload(DC_EVENT_RELOADED | DC_EVENT_DISABLED, "{'mass': 3}"),
                     usual + BOXES * (long)sizeof(Crate));
    observe(DC_EVENT_ENABLED | DC_EVENT_DISABLED);
    write_box("{'mass': 3, '$enabled': false}");
    assert_ok(project_reload(project));
    ck_assert_int_eq(strncmp(heard, "[64 to 3][64", 12), 0);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, by_default_none_of_them_is_heard);
    tcase_add_test(tests, sets_and_switches_are_heard);
    tcase_add_test(tests, a_set_gives_the_value_before);
    tcase_add_test(tests, a_reload_gives_the_value_before_and_its_switches);
    tcase_add_test(tests, an_observer_of_switches_has_no_values_copied);
    tcase_add_test(tests, the_value_before_has_the_new_layout);
    tcase_add_test(tests, observers_that_answer_sets_with_sets_come_to_an_end);
    tcase_add_loop_test(tests, a_new_parent_is_heard_with_the_old, 0, 2);
    tcase_add_test(tests, without_memory_for_the_value_before_nothing_is_set);
}
