/* Switches, changes of prefab and resets of live entities. */
#include "fixture.h"

#include <stdlib.h>
#include <string.h>

#define AGE                                                                                        \
    "'age': {'adult': {}, 'calf': {'components': {'Health': {'max': {'$mul': 0.5}}, "              \
    "'Armor': null}}}"
#define MOOD                                                                                       \
    "'mood': {'calm': {}, 'angry': {'components': {'Health': {'max': {'$add': 10}}, "              \
    "'Enemy': {}}, 'children': {'Steam': {}}}}"
#define COW(health, rest)                                                                          \
    "{'components': {'Health': {'max': " #health "}, 'Armor': {'value': 3}}, " rest "}"
#define STATES "'states': {" AGE ", " MOOD "}"

static test_project *start(const char *cow, const char *scene) {
    test_project *project = project_new();
    project_write(project, "manifest.json", "{'scene': 'Scene'}");
    project_write(project, "schemas/Health.json",
                  "{'properties': {'max': {'type': 'integer', 'default': 100, 'minimum': 1}, "
                  "'current': {'type': 'integer', 'x-default-from': 'max'}, "
                  "'born': {'type': 'integer', 'x-reload': 'never'}}}");
    project_write(project, "prefabs/Cow.json", "%s", cow);
    reload_with(project, "Scene", scene);
    return project;
}

static test_project *herd(void) {
    return start(COW(100, STATES),
                 "{'children': {'A': {'extends': 'Cow'}, 'B': {'extends': 'Cow', 'count': 2}}}");
}

static dc_state state_named(dc_world *world, const char *set, const char *choice) {
    dc_state state = {0};
    assert_ok(dc_state_find(world, set, choice, &state));
    return state;
}

static dc_status try_switch(dc_world *world, dc_entity entity, const char *set,
                            const char *choice) {
    const dc_state state = state_named(world, set, choice);
    return dc_entity_switch(world, entity, &state, 1);
}

static void switch_to(dc_world *world, dc_entity entity, const char *set, const char *choice) {
    ck_assert_msg(try_switch(world, entity, set, choice) == DC_OK, "%s", dc_world_error(world));
}

static void become(dc_world *world, dc_entity entity, const char *prefab) {
    ck_assert_msg(dc_entity_become(world, entity, prefab_named(world, prefab)) == DC_OK, "%s",
                  dc_world_error(world));
}

static void save_and_restore(test_project *project) {
    dc_text save = {0};
    const uint64_t hash = dc_world_hash(project->world);
    assert_ok(dc_world_save_text(project->world, &save));
    assert_ok(dc_world_restore_text(project->world, save.data, save.length, NULL));
    ck_assert_uint_eq(dc_world_hash(project->world), hash);
    dc_text_free(&save);
}

#define assert_max(world, entity, expected)                                                        \
    assert_entity(world, entity, "components.Health.max", expected)

START_TEST(each_copy_switches_alone_and_comes_back_as_it_was) {
    test_project *project = herd();
    dc_world *world = project->world;
    const dc_entity cow = _i ? spawn_named(world, "Cow") : entity_at(world, "/B[1]");
    merge_json(world, cow, "Health", "{'current': 7}");
    const uint64_t hash = dc_world_hash(world);
    for (int round = 0; round < 3; round++) {
        switch_to(world, cow, "mood", "angry");
        switch_to(world, cow, "age", "calf");
        assert_entity(world, cow, "components",
                      "{'Health': {'max': 60, 'current': 7, 'born': 0}, 'Enemy': {}}");
        assert_entity(world, cow, "states", "{'age': 'calf', 'mood': 'angry'}");
        ck_assert(dc_entity_is_in(world, cow, state_named(world, "age", "calf")));
        ck_assert(dc_entity_first_child(world, cow).bits);
        assert_max(world, entity_at(world, "/B[0]"), "100");
        switch_to(world, cow, "mood", "calm");
        switch_to(world, cow, "age", "adult");
        ck_assert_uint_eq(dc_world_hash(world), hash);
    }
    ck_assert_str_eq(dc_entity_state(world, cow, "age"), "adult");
    ck_assert_ptr_null(dc_entity_state(world, cow, "size"));
    project_free(project);
}
END_TEST

START_TEST(heirs_add_restate_and_remove_choices) {
    test_project *project = herd();
    reload_with(project, "Bull",
                "{'extends': 'Cow', 'start_in': {'mood': 'angry'}, 'states': {'size': {'big': "
                "{'components': {'Health': {'max': {'$add': 1}}}}}, 'age': {'adult': null}, "
                "'mood': {'angry': {'components': {'Health': {'max': {'$mul': 2}}}}}}}");
    assert_prefab(project->world, "Bull", "components.Health.max", "121");
    reload_with(project, "Ox", "{'extends': 'Bull', 'states': {'mood': null}}");
    assert_prefab(project->world, "Ox", "states", "{'age': 'calf', 'size': 'big'}");
    dc_choice choice;
    ck_assert(dc_prefab_choice(project->world, prefab_named(project->world, "Bull"), 2, &choice));
    ck_assert(choice.is_chosen && strcmp(choice.name, "angry") == 0);
    ck_assert(!dc_prefab_choice(project->world, prefab_named(project->world, "Bull"), 4, &choice));
    project_free(project);
}
END_TEST

START_TEST(faults_in_states_are_found_when_the_project_loads) {
    static const char *const FAULTS[][2] = {
        {"'start_in': {'mood': 'angyr'}", "unknown-state"},
        {"'start_in': {'mod': 'angry'}", "unknown-state"},
        {"'states': {'size': {}}", "invalid-value"},
        {"'states': {'a/b': {'c': {}}}", "invalid-value"},
        {"'states': {'size': {'big': 1}}", "type-mismatch"},
        {"'states': {'mood': {'sad': {'start_in': {}}}}", "unknown-key"},
        {"'states': {'mood': {'sad': {'children': {'X': {'states': {}}}}}}", "unknown-key"},
        {"'states': {'mood': {'sad': {'components': {'Health': {'max': 0}}}}}", "invalid-value"},
        {"'states': {'mood': {'sad': {'overrides': {'Tail': {}}}}}", "unknown-child"},
        {"'states': {'mood': {'sad': {'components': {'Aim': {'target': 'Tail'}}}}}",
         "unknown-entity"},
        {"'children': {'Steam': {}}", "duplicate-name"},
        {"'children': {'C': {'extends': 'Cow', 'states': {'age': {'calf': {'components': "
         "{'Health': {'max': 0}}}}}}}",
         "invalid-value"},
        {"'abstract': true, 'states': {'mood': {'sad': {'components': {'Armor': {'x': 1}}}}}",
         "unknown-field"},
    };
    test_project *project = herd();
    for (size_t i = 0; i < sizeof FAULTS / sizeof FAULTS[0]; i++) {
        project_write(project, "prefabs/Bull.json", "{'extends': 'Cow', %s}", FAULTS[i][0]);
        project_reload(project);
        ck_assert_msg(strcmp(project_codes(project), FAULTS[i][1]) == 0, "%s gives \"%s\"",
                      FAULTS[i][0], project_codes(project));
    }
    project_free(project);
}
END_TEST

START_TEST(paths_that_leave_a_choice_are_checked_where_it_stands) {
    static const struct {
        const char *path;
        bool leads_somewhere;
    } CASES[] = {{"../B", true},  {"/Pen/B", true}, {"/Pen/A/Horn", true},
                 {"../C", false}, {"/B", false},    {"../../..", false}};
    test_project *project = start("{}", "{'children': {'Pen': {'children': {'A': {'extends': "
                                        "'Cow'}, 'B': {}}}}}");
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        project_write(project, "prefabs/Cow.json",
                      "{'states': {'mood': {'calm': {}, 'angry': {'children': {'Horn': {}}, "
                      "'components': {'Aim': {'target': '%s'}}}}}}",
                      CASES[i].path);
        project_reload(project);
        ck_assert_str_eq(project_codes(project), CASES[i].leads_somewhere ? "" : "unknown-entity");
    }
    project_free(project);
}
END_TEST

START_TEST(a_parents_choices_come_after_its_childs) {
    test_project *project =
        start(COW(100, STATES), "{'children': {'A': {'extends': 'Cow'}}, 'states': {'day': {'on': "
                                "{}, 'off': {'overrides': {'A': {'components': {'Health': {'max': "
                                "{'$add': 1000}}}}}}}}}");
    dc_world *world = project->world;
    const dc_entity cow = entity_at(world, "/A");
    switch_to(world, _i ? cow : entity_at(world, "/"), _i ? "age" : "day", _i ? "calf" : "off");
    switch_to(world, _i ? entity_at(world, "/") : cow, _i ? "day" : "age", _i ? "off" : "calf");
    assert_max(world, cow, "1050");
    save_and_restore(project);
    switch_to(world, entity_at(world, "/"), "day", "on");
    assert_max(world, cow, "50");
    project_free(project);
}
END_TEST

START_TEST(expressions_and_counts_below_are_worked_out_again) {
    test_project *project = start(
        COW(4, STATES ", 'children': {'Spot': {'count': {'$expr': 'parent.Health.max'}, "
                      "'components': {'Armor': {'value': {'$expr': 'parent.Health.max + index'}}}, "
                      "'states': {'tone': {'pale': {}, 'dark': {'components': {'Armor': {'value': "
                      "{'$expr': 'inherited * count * parent.Health.max'}}}}}}}}"),
        "{'children': {'A': {'extends': 'Cow'}}}");
    dc_world *world = project->world;
    const dc_entity spot = entity_at(world, "/A/Spot[1]");
    switch_to(world, spot, "tone", "dark");
    switch_to(world, entity_at(world, "/A/Spot[3]"), "tone", "dark");
    assert_entity(world, spot, "components.Armor.value", "80");
    switch_to(world, entity_at(world, "/A"), "age", "calf");
    assert_entity(world, spot, "components.Armor.value", "12");
    ck_assert_uint_eq(dc_entity_count(world), 4);
    project_free(project);
}
END_TEST

START_TEST(never_and_following_fields_act_as_untouched) {
    test_project *project = start(
        COW(100, "'states': {'age': {'adult': {}, 'old': {'components': {'Health': {'max': 200, "
                 "'born': 9}}}, 'healed': {'components': {'Health': {'current': 99}}}}}"),
        "{}");
    dc_world *world = project->world;
    for (int round = 0; round < 2; round++) {
        const dc_entity well = spawn_named(world, "Cow");
        const dc_entity hurt = spawn_named(world, "Cow");
        merge_json(world, hurt, "Health", "{'max': 90, 'current': 7, 'born': 1}");
        switch_to(world, well, "age", "old");
        switch_to(world, hurt, "age", "old");
        assert_entity(world, well, "components.Health", "{'max': 200, 'current': 200, 'born': 9}");
        assert_entity(world, hurt, "components.Health", "{'max': 200, 'current': 7, 'born': 1}");
        switch_to(world, hurt, "age", "healed");
        assert_entity(world, hurt, "components.Health.current", "99");
    }
    project_free(project);
}
END_TEST

START_TEST(a_spawns_layer_lies_below_the_choices) {
    test_project *project = herd();
    dc_world *world = project->world;
    const dc_entity calf =
        spawn_given(world, "Cow", "{'Health': {'max': 8}, 'Armor': {'value': 5}}");
    const dc_entity adult = spawn_given(world, "Cow", "{'Health': {'max': {'$mul': 2}}}");
    switch_to(world, calf, "age", "calf");
    assert_entity(world, calf, "components", "{'Health': {'max': 4, 'current': 4, 'born': 0}}");
    reload_with(project, "Cow",
                COW(300, "'states': {'age': {'adult': {}, 'calf': {'components': {'Health': "
                         "{'max': {'$mul': 0.25}}, 'Armor': null}}}}"));
    assert_max(world, calf, "2");
    assert_max(world, adult, "200");
    save_and_restore(project);
    switch_to(world, calf, "age", "adult");
    assert_max(world, calf, "8");
    assert_entity(world, calf, "components.Armor.value", "5");
    project_free(project);
}
END_TEST

START_TEST(choices_that_come_later_build_on_a_spawns_layer_in_a_reload_and_in_a_load) {
    test_project *project = start(COW(100, "'description': ''"), "{}");
    dc_world *world = project->world;
    const dc_entity hurt = spawn_given(world, "Cow", "{'Health': {'max': 8}}");
    const dc_entity half = spawn_given(world, "Cow", "{'Health': {'max': {'$mul': 0.5}}}");
    const dc_entity placed = spawn_given(world, "Cow", "{'Position': {'x': 3}}");
    merge_json(world, hurt, "Health", "{'current': 1}");
    dc_text save = {0};
    assert_ok(dc_world_save_text(world, &save));
    project_write(project, "schemas/Health.json",
                  "{'properties': {'max': {'type': 'integer'}, 'current': {'type': 'integer', "
                  "'x-default-from': 'max', 'x-reload': 'untouched'}}}");
    reload_with(project, "Cow",
                COW(100, "'states': {'size': {'big': {'components': {'Health': {'max': {'$mul': "
                         "2}}, 'Position': {'x': {'$add': 1}}}}}}"));
    if (_i) {
        assert_ok(dc_world_restore_text(world, save.data, save.length, NULL));
    }
    assert_entity(world, hurt, "components.Health", "{'max': 16, 'current': 1}");
    assert_entity(world, half, "components.Health", "{'max': 100, 'current': 100}");
    assert_entity(world, placed, "components.Position.x", "4");
    dc_text_free(&save);
    project_free(project);
}
END_TEST

#define GROWN                                                                                      \
    "'grown': {'components': {'Health': {'max': {'$mul': 2}, '$enabled': true}, 'Loot': "          \
    "{'items': "                                                                                   \
    "{'$append': ['c']}, 'odds': {'gem': {'$mul': 2}}}, 'Position': {'y': {'$add': 1}}}}"
#define LADEN(states)                                                                              \
    "{'components': {'Health': {}, 'Loot': {'items': ['a'], 'odds': {'gem': 1}}, "                 \
    "'Position': {'x': {'$random': [0, 5]}}}, 'states': {" states "}}"

static const char *const LAYERS[] = {
    "{'Health': {'max': 7}}",         "{'Health': {'$enabled': false}}",
    "{'Loot': {'odds': {'gem': 4}}}", "{'Loot': {'items': {'$append': ['b']}}}",
    "{'Position': {'y': 2}}",
};

START_TEST(a_load_agrees_with_a_reload_as_choices_come_change_and_go) {
    static const char *const STEPS[] = {LADEN("'size': {" GROWN "}"),
                                        LADEN("'size': {'small': {}, " GROWN "}"),
                                        LADEN("'size': {" GROWN "}"), LADEN("")};
    test_project *project = start(LADEN(""), "{}");
    dc_world *world = project->world;
    spawn_given(world, "Cow", LAYERS[_i]);
    for (size_t i = 0; i < sizeof STEPS / sizeof *STEPS; i++) {
        dc_text save = {0};
        assert_ok(dc_world_save_text(world, &save));
        reload_with(project, "Cow", STEPS[i]);
        const uint64_t hash = dc_world_hash(world);
        assert_ok(dc_world_restore_text(world, save.data, save.length, NULL));
        ck_assert_msg(dc_world_hash(world) == hash, "step %d", (int)i);
        dc_text_free(&save);
    }
    project_free(project);
}
END_TEST

#define REARMED(bare)                                                                              \
    COW(100, "'states': {'a': {'bare': " bare "}, 'b': {'armed': {'components': {'Armor': {}}}}}")

START_TEST(what_a_spawn_gave_goes_with_a_component_that_a_choice_removes) {
    test_project *project = start(REARMED("{'components': {'Armor': null}}"), "{}");
    const dc_entity cow = spawn_given(project->world, "Cow", "{'Armor': {'value': 8}}");
    project_write(project, "schemas/Armor.json",
                  "{'properties': {'value': {'type': 'integer', 'default': 77}}}");
    assert_ok(project_reload(project));
    assert_entity(project->world, cow, "components.Armor.value", "77");
    reload_with(project, "Cow", REARMED("{}"));
    assert_entity(project->world, cow, "components.Armor.value", "8");
    project_free(project);
}
END_TEST

START_TEST(bytes_given_at_spawn_stay_through_a_switch) {
    test_project *project = herd();
    dc_world *world = project->world;
    const int32_t max = 8;
    const dc_spawn_value value = {component_named(world, "Health"), 0, sizeof max, &max};
    const dc_state angry = state_named(world, "mood", "angry");
    const dc_spawn_desc desc = {sizeof desc,      prefab_named(world, "Cow"), .values = &value,
                                .value_count = 1, .states = &angry,           .state_count = 1};
    dc_entity cow = {0};
    assert_ok(dc_entity_spawn_with(world, &desc, 1, &cow));
    ck_assert(dc_entity_first_child(world, cow).bits);
    switch_to(world, cow, "age", "calf");
    assert_max(world, cow, "8");
    assert_ok(dc_entity_reset(world, cow));
    assert_max(world, cow, "8");
    project_free(project);
}
END_TEST

START_TEST(named_choices_stay_through_edits_and_others_follow) {
    test_project *project = herd();
    dc_world *world = project->world;
    const dc_entity cow = _i ? spawn_named(world, "Cow") : entity_at(world, "/A");
    const dc_state calf = state_named(world, "age", "calf");
    switch_to(world, cow, "mood", "calm");
    reload_with(project, "Cow", COW(300, STATES ", 'start_in': {'age': 'calf', 'mood': 'angry'}"));
    assert_entity(world, cow, "states", "{'age': 'calf', 'mood': 'calm'}");
    assert_max(world, cow, "150");
    assert_ok(dc_entity_switch(world, cow, &calf, 1));
    reload_with(project, "Cow",
                COW(300, "'states': {" MOOD ", 'age': {'adult': {}, 'young': {'was': 'calf'}}}"));
    ck_assert_str_eq(project_codes(project), "");
    ck_assert_str_eq(dc_entity_state(world, cow, "age"), "young");
    ck_assert(dc_entity_is_in(world, cow, calf));
    reload_with(project, "Cow", COW(300, "'states': {" MOOD ", 'age': {'adult': {}}}"));
    ck_assert_str_eq(project_codes(project), "value-reset");
    ck_assert_str_eq(dc_entity_state(world, cow, "age"), "adult");
    assert_status(dc_entity_switch(world, cow, &calf, 1), DC_UNKNOWN_STATE);
    project_free(project);
}
END_TEST

#define LESS "{'no': {}, 'yes': {'components': {'Health': {'max': {'$add': -60}}}}}"
#define FRAIL(health) COW(health, "'states': {'sick': " LESS ", 'old': " LESS "}")

START_TEST(an_invalid_combination_is_refused_rejects_a_reload_and_is_reset_by_a_load) {
    test_project *project = start(FRAIL(100), "{'children': {'A': {'extends': 'Cow'}}}");
    dc_world *world = project->world;
    const dc_entity cow = _i ? spawn_named(world, "Cow") : entity_at(world, "/A");
    switch_to(world, cow, "sick", "yes");
    const uint64_t hash = dc_world_hash(world);
    for (int round = 0; round < 2; round++) {
        assert_status(try_switch(world, cow, "old", "yes"), DC_INVALID_VALUE);
        ck_assert_ptr_nonnull(strstr(dc_world_error(world), "old=yes, sick=yes"));
        ck_assert_uint_eq(dc_world_hash(world), hash);
    }
    reload_with(project, "Cow", FRAIL(200));
    switch_to(world, cow, "old", "yes");
    dc_text save = {0};
    assert_ok(dc_world_save_text(world, &save));
    project_write(project, "prefabs/Cow.json", FRAIL(100));
    assert_status(project_reload(project), DC_INVALID_VALUE);
    assert_max(world, cow, "80");
    dc_report *report = NULL;
    assert_ok(dc_world_restore_text(world, save.data, save.length, &report));
    assert_status(dc_report_diagnostic(report, 0)->code, DC_VALUE_RESET);
    assert_entity(world, cow, "states", "{'sick': 'no', 'old': 'no'}");
    assert_max(world, cow, "100");
    dc_report_free(report);
    dc_text_free(&save);
    project_free(project);
}
END_TEST

/* Enough children to share a shape, with a value that a choice builds on and one that it leaves. */
START_TEST(placed_children_keep_their_own_values) {
    char scene[4096] = "{'children': {";
    for (int i = 0; i < 20; i++) {
        (void)snprintf(scene + strlen(scene), sizeof scene - strlen(scene),
                       "'T%d': {'extends': 'Cow', 'components': {'Position': {'x': %d}, 'Health': "
                       "{'max': %d}}}%s",
                       i, i, 10 + 10 * (i % 2), i < 19 ? ", " : "}}");
    }
    test_project *project = start(COW(100, STATES ", 'start_in': {'age': 'calf'}"), scene);
    dc_world *world = project->world;
    const dc_entity cow = entity_at(world, "/T3");
    assert_max(world, cow, "10");
    switch_to(world, cow, "age", "adult");
    assert_max(world, cow, "20");
    reload_with(
        project, "Statue",
        "{'components': {'Armor': {'value': {'$expr': 'has(Position) ? Position.x : 0'}}}}");
    become(world, entity_at(world, "/T5"), "Statue");
    become(world, entity_at(world, "/T7"), "Statue");
    save_and_restore(project);
    assert_entity(world, entity_at(world, "/T7"), "components.Armor.value", "7");
    strstr(scene, "'x': 3")[5] = '9';
    reload_with(project, "Scene", scene);
    assert_entity(world, cow, "components.Position.x", "9");
    assert_max(world, cow, "20");
    dc_text why = {0};
    assert_ok(dc_entity_explain(world, cow, &why));
    ck_assert_ptr_nonnull(strstr(why.data, "\"stated\":9"));
    dc_text_free(&why);
    project_free(project);
}
END_TEST

START_TEST(a_switched_child_is_still_renamed_referred_to_and_removed) {
    test_project *project = start(COW(100, STATES ", 'children': {'Bell': {}}"),
                                  "{'children': {'A': {'extends': 'Cow'}, 'B': {}}}");
    dc_world *world = project->world;
    const dc_entity cow = entity_at(world, "/A");
    switch_to(world, cow, "mood", "angry");
    reload_with(project, "Scene",
                "{'children': {'B': {'components': {'Aim': {'target': '../C/Bell'}}}, "
                "'C': {'was': 'A', 'extends': 'Cow'}}}");
    ck_assert_uint_eq(dc_entity_next_sibling(world, entity_at(world, "/B")).bits, cow.bits);
    const dc_entity *target =
        dc_entity_read(world, entity_at(world, "/B"), component_named(world, "Aim"));
    ck_assert_uint_eq(target->bits, entity_at(world, "/C/Bell").bits);
    assert_ok(dc_entity_reparent(world, entity_at(world, "/C/Steam"), (dc_entity){0}));
    reload_with(project, "Scene", "{}");
    ck_assert_uint_eq(dc_entity_count(world), 1);
    project_free(project);
}
END_TEST

START_TEST(become_replaces_what_is_extended_and_keeps_the_rest) {
    test_project *project = start(
        COW(100, STATES ", 'children': {'Bell': {}, 'Tail': {}}"),
        "{'children': {'A': {'extends': 'Cow', 'components': {'Health': {'max': {'$add': 1}}}, "
        "'overrides': {'Bell': {'components': {'Player': {}}}}}}}");
    dc_world *world = project->world;
    reload_with(project, "Yak", COW(500, "'states': {" MOOD "}, 'children': {'Tail': {}}"));
    const dc_entity cow = entity_at(world, "/A");
    const dc_entity tail = entity_at(world, "/A/Tail");
    switch_to(world, cow, "mood", "angry");
    switch_to(world, cow, "age", "calf");
    become(world, cow, "Yak");
    assert_entity(world, cow, "prefab", "'Yak'");
    assert_entity(world, cow, "states", "{'mood': 'angry'}");
    assert_max(world, cow, "511");
    ck_assert_uint_eq(dc_entity_first_child(world, cow).bits, tail.bits);
    save_and_restore(project);
    reload_with(project, "Cow", COW(7, "'children': {'Bell': {}}"));
    assert_max(world, cow, "511");
    reload_with(project, "Yak", COW(600, "'states': {" MOOD "}, 'children': {'Bell': {}}"));
    assert_max(world, cow, "611");
    assert_entity(world, entity_at(world, "/A/Bell"), "components", "{'Player': {}}");

    project_remove(project, "prefabs/Yak.json");
    assert_ok(project_reload(project));
    ck_assert_str_eq(project_codes(project), "orphaned-instances");
    save_and_restore(project);
    assert_entity(world, cow, "states", "{'mood': 'angry'}");
    assert_status(dc_entity_reset(world, cow), DC_UNKNOWN_PREFAB);
    become(world, cow, "Cow");
    assert_max(world, cow, "8");
    project_free(project);
}
END_TEST

START_TEST(spawned_bare_and_root_entities_become_other_prefabs) {
    test_project *project = herd();
    dc_world *world = project->world;
    reload_with(project, "Base", "{'abstract': true}");
    reload_with(project, "Twin", "{'extends': 'Cow', 'start_in': {'age': 'calf'}}");
    const dc_entity given = spawn_given(world, "Cow", "{'Health': {'max': 8}}");
    const uint64_t hash = dc_world_hash(world);
    assert_status(dc_entity_become(world, given, prefab_named(world, "Base")), DC_ABSTRACT_PREFAB);
    assert_status(dc_entity_become(world, given, (dc_prefab){0}), DC_UNKNOWN_PREFAB);
    become(world, given, "Twin");
    assert_max(world, given, "8");
    ck_assert_uint_ne(dc_world_hash(world), hash);
    become(world, given, "Cow");
    ck_assert_uint_eq(dc_world_hash(world), hash);
    dc_entity bare = {0};
    assert_ok(dc_entity_create(world, &bare));
    assert_status(try_switch(world, bare, "age", "calf"), DC_UNKNOWN_STATE);
    become(world, bare, "Twin");
    become(world, entity_at(world, "/"), "Cow");
    save_and_restore(project);
    reload_with(project, "Cow", COW(30, STATES));
    assert_max(world, bare, "15");
    assert_max(world, entity_at(world, "/"), "30");
    project_free(project);
}
END_TEST

START_TEST(reset_brings_back_the_definition_and_keeps_ids_choices_and_guests) {
    test_project *project = start(
        COW(100, STATES ", 'children': {'Bell': {'children': {'Clapper': {'children': {'Tip': "
                        "{}}}}}, 'Tail': {}}"),
        "{'children': {'A': {'extends': 'Cow'}, 'B': {'extends': 'Cow'}}}");
    dc_world *world = project->world;
    const dc_entity cow = entity_at(world, "/A");
    const dc_entity tail = entity_at(world, "/A/Tail");
    const dc_entity clapper = entity_at(world, "/A/Bell/Clapper");
    switch_to(world, cow, "mood", "angry");
    merge_json(world, cow, "Health", "{'current': 1, 'born': 4, '$enabled': false}");
    merge_json(world, cow, "Armor", "null");
    merge_json(world, tail, "Player", "{}");
    assert_ok(dc_entity_reparent(world, clapper, cow));
    assert_ok(dc_entity_destroy(world, entity_at(world, "/A/Bell")));
    assert_ok(dc_entity_destroy(world, entity_at(world, "/B")));
    assert_ok(dc_entity_reset(world, entity_at(world, _i ? "/" : "/A")));
    assert_entity(world, cow, "components",
                  "{'Health': {'max': 110, 'current': 110, 'born': 0}, 'Armor': {'value': 3}, "
                  "'Enemy': {}}");
    assert_entity(world, cow, "disabled", "[]");
    assert_entity(world, tail, "components", "{}");
    ck_assert_uint_eq(dc_entity_next_sibling(world, entity_at(world, "/A/Bell")).bits, tail.bits);
    ck_assert_uint_eq(entity_at(world, "/A/Clapper").bits, clapper.bits);
    ck_assert_uint_eq(dc_entity_count(world), _i ? 14 : 9);
    save_and_restore(project);
    project_free(project);
}
END_TEST

static void count_log(void *user, const dc_diagnostic *diagnostic) {
    *(int *)user += diagnostic->code == DC_INVALID_VALUE;
}

START_TEST(buffered_switches_take_provisional_handles_and_log_their_faults) {
    test_project *project = start(FRAIL(100), "{}");
    int faults = 0;
    dc_world_desc desc = project_desc(project);
    desc.log = count_log;
    desc.log_user = &faults;
    dc_world *world = NULL;
    assert_ok(dc_world_create(&desc, &world));
    assert_ok(dc_world_reload(world, NULL, NULL));
    dc_commands *commands = dc_world_commands(world);
    const dc_state sick = state_named(world, "sick", "yes");
    const dc_state old = state_named(world, "old", "yes");
    const dc_spawn_desc spawn = {sizeof spawn,          prefab_named(world, "Cow"),
                                 entity_at(world, "/"), "A",
                                 .states = &sick,       .state_count = 1};
    dc_entity cow = {0};
    assert_ok(dc_commands_spawn_with(commands, &spawn, 1, &cow));
    assert_ok(dc_commands_switch(commands, cow, &old, 1));
    assert_ok(dc_world_flush(world));
    ck_assert_int_eq(faults, 1);
    assert_entity(world, entity_at(world, "/A"), "states", "{'sick': 'yes', 'old': 'no'}");
    dc_world_destroy(world);
    project_free(project);
}
END_TEST

/* Each attempt gets one allocation further, on a fresh world, so that nothing is cached. */
START_TEST(any_failed_allocation_of_a_switch_changes_nothing) {
    long failures = 0;
    for (bool failed = true; failed;) {
        test_project *project = start(
            COW(100, STATES ", 'children': {'Kid': {'states': {" MOOD "}}, 'Bell': {}}"),
            "{'children': {'A': {'extends': 'Cow', 'components': {'Loot': {'odds': {'a': 1}}}}}}");
        dc_world *world = project->world;
        reload_with(project, "Yak",
                    "{'components': {'Loot': {'odds': {'b': 2}}}, 'children': {'Horn': {}}}");
        const dc_entity cow =
            _i % 2 ? entity_at(world, "/A") : spawn_given(world, "Cow", "{'Health': {'max': 8}}");
        switch_to(world, dc_entity_first_child(world, cow), "mood", "angry");
        assert_ok(dc_entity_destroy(
            world, dc_entity_next_sibling(world, dc_entity_first_child(world, cow))));
        const dc_state states[] = {state_named(world, "mood", "angry"),
                                   state_named(world, "age", "calf")};
        const dc_prefab yak = prefab_named(world, "Yak");
        const uint64_t hash = dc_world_hash(world);
        counting_allocator_fail(&project->memory, failures + 1);
        dc_status status = DC_OUT_OF_MEMORY;
        for (int attempt = 0; status != DC_OK; attempt++) {
            ck_assert_uint_eq(dc_world_hash(world), hash);
            status = _i / 2 == 0   ? dc_entity_switch(world, cow, states, 2)
                     : _i / 2 == 1 ? dc_entity_become(world, cow, yak)
                                   : dc_entity_reset(world, cow);
            failed = attempt > 0 || counting_allocator_failed(&project->memory);
            assert_status(status, status != DC_OK && attempt == 0 ? DC_OUT_OF_MEMORY : DC_OK);
        }
        failures += failed;
        ck_assert_uint_ne(dc_world_hash(world), hash);
        save_and_restore(project);
        project_free(project);
    }
    ck_assert_int_gt(failures, 3);
}
END_TEST

START_TEST(wandering_through_combinations_keeps_memory_bounded) {
    enum {
        SETS = 16,
        ROUND = 3000
    };
    char cow[2048] = "{'states': {";
    for (int i = 0; i < SETS; i++) {
        (void)snprintf(
            cow + strlen(cow), sizeof cow - strlen(cow),
            "'%c': {'no': {}, 'yes': {'components': {'Armor': {'value': {'$add': 1}}}}}%s", 'a' + i,
            i < SETS - 1 ? ", " : "}}");
    }
    test_project *project = start(cow, "{}");
    const dc_entity entity = spawn_named(project->world, "Cow");
    long most[2] = {0};
    for (unsigned i = 1; i < 3 * ROUND; i++) {
        const int set = __builtin_ctz(i); /* a Gray code, so that no combination comes twice */
        switch_to(project->world, entity, (char[]){(char)('a' + set), '\0'},
                  ((i ^ i >> 1U) >> set) & 1U ? "yes" : "no");
        long *peak = &most[i >= 2 * ROUND];
        *peak = project->memory.bytes > *peak ? project->memory.bytes : *peak;
    }
    ck_assert_int_lt(most[1], most[0] + most[0] / 4);
    project_free(project);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, each_copy_switches_alone_and_comes_back_as_it_was, 0, 2);
    tcase_add_test(tests, heirs_add_restate_and_remove_choices);
    tcase_add_test(tests, faults_in_states_are_found_when_the_project_loads);
    tcase_add_test(tests, paths_that_leave_a_choice_are_checked_where_it_stands);
    tcase_add_loop_test(tests, a_parents_choices_come_after_its_childs, 0, 2);
    tcase_add_test(tests, expressions_and_counts_below_are_worked_out_again);
    tcase_add_test(tests, never_and_following_fields_act_as_untouched);
    tcase_add_test(tests, a_spawns_layer_lies_below_the_choices);
    tcase_add_loop_test(
        tests, choices_that_come_later_build_on_a_spawns_layer_in_a_reload_and_in_a_load, 0, 2);
    tcase_add_loop_test(tests, a_load_agrees_with_a_reload_as_choices_come_change_and_go, 0,
                        sizeof LAYERS / sizeof *LAYERS);
    tcase_add_test(tests, what_a_spawn_gave_goes_with_a_component_that_a_choice_removes);
    tcase_add_test(tests, bytes_given_at_spawn_stay_through_a_switch);
    tcase_add_loop_test(tests, named_choices_stay_through_edits_and_others_follow, 0, 2);
    tcase_add_loop_test(
        tests, an_invalid_combination_is_refused_rejects_a_reload_and_is_reset_by_a_load, 0, 2);
    tcase_add_test(tests, placed_children_keep_their_own_values);
    tcase_add_test(tests, a_switched_child_is_still_renamed_referred_to_and_removed);
    tcase_add_test(tests, become_replaces_what_is_extended_and_keeps_the_rest);
    tcase_add_test(tests, spawned_bare_and_root_entities_become_other_prefabs);
    tcase_add_loop_test(tests, reset_brings_back_the_definition_and_keeps_ids_choices_and_guests, 0,
                        2);
    tcase_add_test(tests, buffered_switches_take_provisional_handles_and_log_their_faults);
    tcase_add_loop_test(tests, any_failed_allocation_of_a_switch_changes_nothing, 0, 6);
    tcase_add_test(tests, wandering_through_combinations_keeps_memory_bounded);
}
