/* What a host sees of a switch, a change of prefab and a reset: its own components, and events. */
#include "fixture.h"
#include "support/anchor.h"

#include <string.h>

static test_project *project;
static dc_world *world;
static dc_component anchor;
static int live_anchors;
static char heard[512];

static void set_up(void) {
    project = project_new();
    project_write(project, "manifest.json", "{'scene': 'Scene'}");
    project_write(
        project, "prefabs/all.json",
        "[{'name': 'Cow', 'components': {'Armor': {'value': 3}, 'Player': {}}, 'states': {'mood': {"
        "    'calm': {},"
        "    'angry': {'components': {'Armor': {'value': 5}, 'Player': null, 'Enemy': {}}},"
        "    'numb': {'components': {'Armor': {'$enabled': false}}},"
        "    'hot': {'children': {'Steam': {'components': {'Enemy': {}}}}}}}},"
        " {'name': 'Yak', 'components': {'Armor': {'value': 8, '$enabled': false}, 'Enemy': {}}},"
        " {'name': 'Scene', 'children': {'Cow': {'extends': 'Cow', 'count': 4}}}]");
    assert_ok(project_reload(project));
    world = project->world;
    live_anchors = 0;
    heard[0] = '\0';
    const dc_component_desc desc = {sizeof desc,      "Anchor",         sizeof(Anchor),
                                    _Alignof(Anchor), construct_anchor, destroy_anchor,
                                    move_anchor,      &live_anchors};
    assert_ok(dc_component_register(world, &desc, &anchor));
}

static void tear_down(void) {
    project_free(project);
    ck_assert_int_eq(live_anchors, 0);
}

static void switch_to(dc_entity entity, const char *mood) {
    dc_state state = {0};
    assert_ok(dc_state_find(world, "mood", mood, &state));
    assert_ok(dc_entity_switch(world, entity, &state, 1));
}

static dc_entity cow_number(int number, bool is_spawned) {
    char path[16];
    (void)snprintf(path, sizeof path, "/Cow[%d]", number);
    return is_spawned ? spawn_named(world, "Cow") : entity_at(world, path);
}

static void drop_anchor(dc_entity entity) {
    void *value = NULL;
    assert_ok(dc_entity_add(world, entity, anchor));
    assert_ok(dc_entity_modify(world, entity, anchor, &value));
    ((Anchor *)value)->owner = entity.bits;
}

enum {
    COWS = 4
};

/* The first cow has none, so that a way found for it would not do for the others. */
static void assert_anchored(const dc_entity *cows) {
    ck_assert_int_eq(live_anchors, COWS - 1);
    ck_assert_ptr_null(dc_entity_read(world, cows[0], anchor));
    for (int i = 1; i < COWS; i++) {
        const Anchor *found = dc_entity_read(world, cows[i], anchor);
        ck_assert_ptr_nonnull(found);
        ck_assert_ptr_eq(found->self, found);
        ck_assert_uint_eq(found->owner, cows[i].bits);
    }
}

START_TEST(host_components_stay_with_their_entities) {
    static const char *const MOODS[] = {"angry", "calm", "numb", "hot", "angry", "calm", "angry"};
    dc_entity cows[COWS];
    for (int i = 0; i < COWS; i++) {
        cows[i] = cow_number(i, _i);
        if (i > 0) {
            drop_anchor(cows[i]);
        }
    }
    for (size_t i = 0; i < COWS * sizeof MOODS / sizeof *MOODS; i++) {
        switch_to(cows[i % COWS], MOODS[i / COWS]);
        assert_anchored(cows);
    }
    for (int i = 0; i < COWS; i++) {
        assert_ok(dc_entity_become(world, cows[i], prefab_named(world, "Yak")));
        assert_anchored(cows);
        merge_json(world, cows[i], "Position", "{}");
        merge_json(world, cows[i], "Enemy", "null");
        assert_ok(dc_entity_reset(world, cows[i]));
        assert_entity(world, cows[i], "components", "{'Armor': {'value': 8}, 'Enemy': {}}");
        assert_anchored(cows);
    }
}
END_TEST

START_TEST(a_child_that_goes_takes_its_host_component_along) {
    const dc_entity cow = cow_number(0, _i);
    switch_to(cow, "hot");
    drop_anchor(dc_entity_first_child(world, cow));
    switch_to(cow, "calm");
    ck_assert_int_eq(live_anchors, 0);
}
END_TEST

static void note_event(dc_world *from, const dc_event *event, void *user) {
    static const char *const KINDS[] = {"added", "removed", "reloaded", "destroyed",
                                        "set",   "enabled", "disabled", "reparented"};
    (void)user;
    size_t kind = 0;
    while (1U << kind != event->kind) {
        kind++;
    }
    char change[32] = "";
    if (event->before) {
        (void)snprintf(change, sizeof change, " %d>%d", *(const int32_t *)event->before,
                       *(const int32_t *)event->value);
    }
    const char *name = dc_component_name(from, event->component);
    const size_t length = strlen(heard);
    (void)snprintf(heard + length, sizeof heard - length, "%s%s %s%s", length ? ", " : "",
                   KINDS[kind], name ? name : "it", change);
}

#define assert_heard(expected)                                                                     \
    do {                                                                                           \
        ck_assert_str_eq(heard, expected);                                                         \
        heard[0] = '\0';                                                                           \
    } while (0)

START_TEST(observers_hear_each_change_and_the_value_before) {
    const dc_entity cow = cow_number(0, _i);
    switch_to(cow_number(1, _i), "angry"); /* the way is known before anybody listens */
    drop_anchor(cow);
    const dc_observer_desc desc = {sizeof desc, 2 * DC_EVENT_WITH_BEFORE - 1, .notify = note_event};
    assert_ok(dc_observer_add(world, &desc, NULL));
    switch_to(cow, "angry");
    assert_heard("removed Player, reloaded Armor 3>5, added Enemy");
    switch_to(cow, "angry");
    assert_heard("");
    switch_to(cow, "numb");
    assert_heard("removed Enemy, reloaded Armor 5>3, disabled Armor, added Player");
    switch_to(cow, "hot");
    assert_heard("reloaded Armor 3>3, enabled Armor, added Enemy");
    assert_ok(dc_entity_become(world, cow, prefab_named(world, "Yak")));
    assert_heard("removed Enemy, destroyed it, removed Player, reloaded Armor 3>8, disabled Armor, "
                 "added Enemy");
    merge_json(world, cow, "Armor", "{'value': 1, '$enabled': true}");
    merge_json(world, cow, "Player", "{}");
    merge_json(world, cow, "Enemy", "null");
    heard[0] = '\0';
    assert_ok(dc_entity_reset(world, cow));
    assert_heard("removed Player, reloaded Armor 1>8, disabled Armor, added Enemy");
    assert_ok(dc_entity_reset(world, cow));
    assert_heard("");
}
END_TEST

static void strip_armor(dc_world *from, const dc_event *event, void *user) {
    void *armor = NULL;
    (void)user;
    assert_ok(dc_entity_modify(from, event->entity, component_named(from, "Armor"), &armor));
    *(int32_t *)armor = 0;
}

START_TEST(what_an_observer_of_a_loss_writes_counts_as_written_before) {
    const dc_entity cow = cow_number(0, _i);
    switch_to(cow_number(1, _i), "angry");
    const dc_observer_desc stripper = {sizeof stripper, DC_EVENT_REMOVED,
                                       component_named(world, "Player"), strip_armor};
    assert_ok(dc_observer_add(world, &stripper, NULL));
    const dc_observer_desc desc = {sizeof desc, DC_EVENT_RELOADED | DC_EVENT_WITH_BEFORE,
                                   component_named(world, "Armor"), note_event};
    assert_ok(dc_observer_add(world, &desc, NULL));
    switch_to(cow, "angry");
    assert_heard("reloaded Armor 0>5");
}
END_TEST

START_TEST(an_observer_of_one_component_hears_of_it_on_a_known_way) {
    static const char *const CASES[][2] = {{"Player", "removed Player"},
                                           {"Enemy", "added Enemy"},
                                           {"Armor", "reloaded Armor"},
                                           {"Position", ""}};
    const dc_entity cow = spawn_named(world, "Cow");
    switch_to(spawn_named(world, "Cow"), "angry");
    const dc_observer_desc desc = {sizeof desc, .component = component_named(world, CASES[_i][0]),
                                   .notify = note_event};
    assert_ok(dc_observer_add(world, &desc, NULL));
    switch_to(cow, "angry");
    assert_heard(CASES[_i][1]);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, host_components_stay_with_their_entities, 0, 2);
    tcase_add_loop_test(tests, a_child_that_goes_takes_its_host_component_along, 0, 2);
    tcase_add_loop_test(tests, observers_hear_each_change_and_the_value_before, 0, 2);
    tcase_add_loop_test(tests, what_an_observer_of_a_loss_writes_counts_as_written_before, 0, 2);
    tcase_add_loop_test(tests, an_observer_of_one_component_hears_of_it_on_a_known_way, 0, 4);
}
