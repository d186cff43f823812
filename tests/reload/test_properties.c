/* What holds for any project and any edit, tried on seeded random ones. */
#include "base/hash.h"
#include "support/random_project.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SEEDS = 8,
    EDITS = 25,
    PREFABS = 5,
    SPAWNS = 2 * PREFABS,
    WITH_STATES = 500000,   /* added to any seed, it gives the project states */
    WITH_FORMULAS = 1000000 /* the first seed whose project has constants, expressions and picks */
};

/* Writes a description with each id replaced by that entity's name, since ids may differ. */
static void write_without_ids(FILE *out, dc_world *world, dc_entity entity) {
    dc_text text = {0};
    assert_ok(dc_entity_describe(world, entity, &text));
    for (char *at = text.data; *at; at++) {
        if (*at != '#') {
            (void)fputc(*at, out);
            continue;
        }
        char *id = strndup(at, strcspn(at, "\""));
        dc_text name = {0};
        assert_ok(dc_entity_name(world, entity_at(world, id), &name));
        (void)fputs(name.data ? name.data : "", out);
        at += strlen(id) - 1;
        dc_text_free(&name);
        free(id);
    }
    dc_text_free(&text);
}

static char *without_ids(dc_world *world, dc_entity entity) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    write_without_ids(out, world, entity);
    (void)fclose(out);
    return text;
}

static void assert_same_tree(dc_world *world, dc_entity entity, dc_world *other, dc_entity twin) {
    char *actual = without_ids(world, entity);
    char *expected = without_ids(other, twin);
    if (strcmp(actual, expected) != 0) {
        assert_json(actual, "", expected);
    }
    free(actual);
    free(expected);
    twin = dc_entity_first_child(other, twin);
    for (entity = dc_entity_first_child(world, entity); entity.bits;
         entity = dc_entity_next_sibling(world, entity)) {
        assert_same_tree(world, entity, other, twin);
        twin = dc_entity_next_sibling(other, twin);
    }
}

static bool has_formulas(dc_world *world) {
    return dc_component_named(world, "Level").id != 0;
}

/* Where there are formulas, each prefab is also spawned with a layer that they read or are in. */
static void spawn_each(dc_world *world, dc_entity *out) {
    static const char *const LAYERS[PREFABS] = {
        "{'Level': {'value': 1}}",
        "{'Level': {'value': {'$expr': 'K1'}}}",
        "{'Level': {'value': 3}, 'C0': {'n': 5}}",
        "{'C1': {'u': {'$expr': 'C1.n + K0'}, 'm': {'k7': {'$expr': 'K2'}}}}",
        "{'Level': {'value': 2}, 'C2': {'v': {'a': {'$expr': 'inherited + Level.value'}}}}",
    };
    for (int i = 0; i < SPAWNS; i++) {
        const bool is_layered = i >= PREFABS && has_formulas(world);
        const char name[] = {is_layered ? 'Q' : 'P', (char)('0' + i % PREFABS), '\0'};
        const dc_spawn_desc desc = {sizeof desc, prefab_named(world, name),
                                    .components = is_layered ? quoted(LAYERS[i - PREFABS]) : NULL};
        ck_assert_msg(dc_entity_spawn_with(world, &desc, 1, &out[i]) == DC_OK, "%s",
                      dc_world_error(world));
    }
}

static dc_world *another_world(test_project *project) {
    const dc_world_desc desc = project_desc(project);
    dc_world *world = NULL;
    assert_ok(dc_world_create(&desc, &world));
    return world;
}

static void assert_like_cold_start(test_project *project, dc_world *world,
                                   const dc_entity *spawns) {
    dc_world *cold = another_world(project);
    dc_entity twins[SPAWNS];
    assert_ok(dc_world_reload(cold, NULL, NULL));
    spawn_each(cold, twins);
    ck_assert_uint_eq(dc_entity_count(world), dc_entity_count(cold));
    assert_same_tree(world, entity_at(world, "/"), cold, entity_at(cold, "/"));
    for (int i = 0; i < SPAWNS; i++) {
        assert_same_tree(world, spawns[i], cold, twins[i]);
    }
    dc_world_destroy(cold);
}

/* The heirs to spawn with layers. They have every component, since one that only a layer brought
 * keeps its values when the prefab gains it, unlike in a cold start. */
static void write_full_heirs(test_project *project) {
    for (int i = 0; i < PREFABS; i++) {
        char path[32];
        (void)snprintf(path, sizeof path, "prefabs/Q%d.json", i);
        project_write(
            project, path,
            "{'extends': 'P%d', 'components': {'Level': {}, 'C0': {}, 'C1': {}, 'C2': {}}}", i);
    }
}

static test_project *random_project(uint64_t *state) {
    test_project *project = project_new();
    project->has_states = *state % WITH_FORMULAS >= WITH_STATES;
    project->is_format_2 = *state % 3 == 2;
    const bool has_mods = *state % 4 == 1;
    if (*state >= WITH_FORMULAS) {
        random_project_use_formulas(project, state);
        write_full_heirs(project);
    }
    if (has_mods) {
        random_project_use_mods(project, state);
    }
    random_project_write(project, state);
    return project;
}

static test_project *random_start(uint64_t *state, dc_entity *spawns) {
    test_project *project = random_project(state);
    ck_assert_msg(project_reload(project) == DC_OK, "%s", dc_world_error(project->world));
    spawn_each(project->world, spawns);
    return project;
}

static void edit(test_project *project, uint64_t *state) {
    for (uint32_t i = 0, count = 1 + random_below(state, 2); i < count; i++) {
        random_project_edit(project, state);
    }
}

/* A started reload compares the definitions before it knows which have instances. */
static dc_status reload_either_way(test_project *project, bool started) {
    if (!started) {
        return project_reload(project);
    }
    assert_ok(dc_world_reload_start(project->world, NULL));
    return await_poll(project->world, NULL);
}

START_TEST(an_untouched_world_equals_a_cold_start_after_any_reload_or_restore) {
    uint64_t state = (uint64_t)_i;
    dc_entity spawns[SPAWNS];
    test_project *project = random_start(&state, spawns);
    for (int i = 0; i < EDITS; i++) {
        dc_text save = {0};
        assert_ok(dc_world_save_text(project->world, &save));
        edit(project, &state);
        if (i % 5 == 4) {
            assert_ok(dc_world_restore_text(project->world, save.data, save.length, NULL));
        } else {
            assert_ok(reload_either_way(project, i % 2));
        }
        dc_text_free(&save);
        assert_like_cold_start(project, project->world, spawns);
    }
    project_free(project);
}
END_TEST

/* Many different children, of which each edit reaches a few. Values that change no prefab's outline
 * let the scene be refreshed, and the others make it resolve in full. */
START_TEST(a_wide_scene_equals_a_cold_start_after_edits_of_its_leaves) {
    enum {
        LEAVES = 48
    };
    uint64_t state = 3000 + (uint64_t)_i;
    dc_entity spawns[SPAWNS];
    test_project *project = random_start(&state, spawns);
    char children[LEAVES * 160] = "";
    char path[32];
    for (int i = 0; i < LEAVES; i++) {
        static const char *const FORMS[] = {"'extends': 'L%d'",
                                            "'extends': ['P0', 'L%d'], 'count': 2",
                                            ("'children': {'In': {'extends': 'L%d', 'components': "
                                             "{'Health': {'max': {'$add': -1}}}}}")};
        char child[120];
        (void)snprintf(child, sizeof child, FORMS[i % 3], i);
        (void)snprintf(children + strlen(children), sizeof children - strlen(children),
                       "'W%d': {%s}, ", i, child);
        (void)snprintf(path, sizeof path, "prefabs/L%d.json", i);
        project_write(project, path, "{}");
    }
    project_write(project, "prefabs/Wide.json", "{'children': {%s}}", children);
    project_write(project, "prefabs/Scene.json",
                  "{'extends': ['Empty', 'Wide'], 'children': {'Fixed': {}, 'Copies': {'count': "
                  "1}, 'T0': {}, 'T1': {}, 'Again': {'extends': 'Wide'}}}");
    project_write(project, "prefabs/Empty.json", "{}");
    ck_assert_msg(project_reload(project) == DC_OK, "%s", dc_world_error(project->world));
    for (int i = 0; i < EDITS; i++) {
        const uint32_t leaf = random_below(&state, LEAVES);
        (void)snprintf(path, sizeof path, "prefabs/L%u.json", leaf);
        project_write(project, path, "{'components': {'Health': {'max': 1}}}");
        assert_status(project_reload(project), leaf % 3 == 2 ? DC_INVALID_VALUE : DC_OK);
        project_write(project, path, "{'components': {'Health': {'max': %d}}, 'children': {%s}}",
                      i + 2, i % 7 == 6 ? "'Hat': {}" : "");
        ck_assert_msg(project_reload(project) == DC_OK, "%s", dc_world_error(project->world));
        assert_like_cold_start(project, project->world, spawns);
    }
    project_free(project);
}
END_TEST

enum {
    CROWD = 1300, /* more than a chunk holds */
    CROWD_EDITS = 12
};

/* Long runs of one prefab, and then the two by turns, so that an edit of one leaves gaps. */
static void spawn_crowd(dc_world *world, dc_entity *out) {
    for (int i = 0; i < CROWD; i++) {
        const bool is_twin = i < CROWD - 200 ? i % 500 < 40 : i % 3 == 0;
        out[i] = spawn_named(world, is_twin ? "Twin" : "Unit");
    }
}

/* Twin starts in Unit's archetype, and has a child in some versions. */
static void edit_crowd(test_project *project, uint64_t *state) {
    const uint32_t choice = random_below(state, 8);
    if (choice < 4) {
        random_project_write_leaf(project, state, "prefabs/Unit.json");
    } else if (choice < 6) {
        project_write(project, "prefabs/Twin.json",
                      "{'extends': 'Unit', 'components': {%s}, 'children': {%s}}",
                      random_below(state, 2) ? "'Armor': {'value': {'$random': [0, 99]}}" : "",
                      random_below(state, 3) ? "" : "'Hat': {'extends': 'Unit', 'count': 2}");
    } else if (choice == 6 && has_formulas(project->world)) {
        random_project_use_formulas(project, state);
    } else {
        random_project_edit_schema(project, state);
    }
}

START_TEST(a_crowd_equals_a_cold_start_after_edits_by_column) {
    uint64_t state = 4000 + (uint64_t)_i;
    static dc_entity crowd[CROWD];
    static dc_entity twins[CROWD];
    test_project *project = random_project(&state);
    random_project_write_leaf(project, &state, "prefabs/Unit.json");
    project_write(project, "prefabs/Twin.json", "{'extends': 'Unit'}");
    project_write(
        project, "prefabs/Scene.json",
        "{'children': {'Fixed': {}, 'T0': {}, 'T1': {}, 'Copies': {'extends': 'Unit', 'count': 40, "
        "'children': {'In': {'extends': 'Twin', 'count': 2}}}}}");
    ck_assert_msg(project_reload(project) == DC_OK, "%s", dc_world_error(project->world));
    spawn_crowd(project->world, crowd);
    for (int i = 0; i < CROWD_EDITS; i++) {
        edit_crowd(project, &state);
        assert_ok(reload_either_way(project, i % 2));
        dc_world *cold = another_world(project);
        assert_ok(dc_world_reload(cold, NULL, NULL));
        spawn_crowd(cold, twins);
        ck_assert_uint_eq(dc_entity_count(project->world), dc_entity_count(cold));
        assert_same_tree(project->world, entity_at(project->world, "/"), cold,
                         entity_at(cold, "/"));
        for (int j = 0; j < CROWD; j++) {
            assert_same_tree(project->world, crowd[j], cold, twins[j]);
        }
        dc_world_destroy(cold);
    }
    project_free(project);
}
END_TEST

static dc_entity any_entity(const dc_world *world, uint64_t *state) {
    dc_entity entity = {0};
    for (uint32_t i = 0, count = random_below(state, (uint32_t)dc_entity_count(world)); i <= count;
         i++) {
        entity = dc_entity_next(world, entity);
    }
    return entity;
}

/* A switch or a change of prefab. Many entities lack the state, and the scene stays what it is. */
static void redefine(dc_world *world, uint64_t *state, dc_entity entity) {
    const char set[] = {'s', (char)('0' + random_below(state, 2)), '\0'};
    const char choice[] = {'c', (char)('0' + random_below(state, 3)), '\0'};
    const char prefab[] = {'P', (char)('0' + random_below(state, PREFABS)), '\0'};
    dc_state found = {0};
    dc_status status = DC_OK;
    if (random_below(state, 4) == 0 && entity.bits != entity_at(world, "/").bits) {
        status = dc_entity_become(world, entity, prefab_named(world, prefab));
    } else if (dc_state_find(world, set, choice, &found) == DC_OK) {
        status = dc_entity_switch(world, entity, &found, 1);
    }
    ck_assert_msg(status == DC_OK || status == DC_UNKNOWN_STATE, "%s", dc_world_error(world));
}

/* Takes a twin straight to the prefab and the choices that its entity has come to, and likewise
 * those below. */
static void catch_up(dc_world *world, dc_entity entity, dc_world *cold, dc_entity twin) {
    const char *prefab = dc_prefab_name(world, dc_entity_prefab(world, entity));
    if (prefab && dc_entity_prefab(cold, twin).id != prefab_named(cold, prefab).id) {
        assert_ok(dc_entity_become(cold, twin, prefab_named(cold, prefab)));
    }
    dc_state states[2];
    size_t count = 0;
    dc_choice choice;
    for (size_t i = 0; dc_entity_choice(world, entity, i, &choice); i++) {
        if (choice.is_chosen) {
            assert_ok(dc_state_find(cold, choice.set, choice.name, &states[count++]));
        }
    }
    assert_ok(dc_entity_switch(cold, twin, states, count));
    twin = dc_entity_first_child(cold, twin);
    for (entity = dc_entity_first_child(world, entity); entity.bits && twin.bits;
         entity = dc_entity_next_sibling(world, entity)) {
        catch_up(world, entity, cold, twin);
        twin = dc_entity_next_sibling(cold, twin);
    }
}

/* The twins are switched too, so this is the witness that does not depend on the switch. */
static void assert_as_defined(dc_world *world, dc_entity entity) {
    dc_text why = {0};
    assert_ok(dc_entity_explain(world, entity, &why));
    const char *fault = strstr(why.data, "\"differs\":true");
    ck_assert_msg(!fault, "%.600s", fault - why.data > 300 ? fault - 300 : why.data);
    dc_text_free(&why);
    for (entity = dc_entity_first_child(world, entity); entity.bits;
         entity = dc_entity_next_sibling(world, entity)) {
        assert_as_defined(world, entity);
    }
}

START_TEST(the_way_to_an_entitys_states_and_prefab_leaves_no_trace) {
    uint64_t state = WITH_STATES + (uint64_t)_i;
    dc_entity spawns[SPAWNS];
    dc_entity twins[SPAWNS];
    test_project *project = random_start(&state, spawns);
    dc_world *world = project->world;
    for (int i = 0; i < EDITS / 3; i++) {
        for (int j = 0; j < 24; j++) {
            redefine(world, &state, j % 3 ? any_entity(world, &state) : spawns[j / 3 + i % 3]);
        }
        redefine(world, &state, entity_at(world, "/"));
        assert_as_defined(world, entity_at(world, "/"));
        for (int j = 0; j < PREFABS; j++) {
            assert_as_defined(world, spawns[j]); /* the rest may differ by what they were given */
        }
        dc_text save = {0};
        assert_ok(dc_world_save_text(world, &save));
        edit(project, &state);
        const dc_status status = i % 3 == 2
                                     ? dc_world_restore_text(world, save.data, save.length, NULL)
                                     : reload_either_way(project, i % 2);
        ck_assert_msg(status == DC_OK, "%s", dc_world_error(world));
        dc_text_free(&save);
        dc_world *cold = another_world(project);
        assert_ok(dc_world_reload(cold, NULL, NULL));
        spawn_each(cold, twins);
        catch_up(world, entity_at(world, "/"), cold, entity_at(cold, "/"));
        assert_same_tree(world, entity_at(world, "/"), cold, entity_at(cold, "/"));
        for (int j = 0; j < SPAWNS; j++) {
            catch_up(world, spawns[j], cold, twins[j]);
            assert_same_tree(world, spawns[j], cold, twins[j]);
        }
        ck_assert_uint_eq(dc_entity_count(world), dc_entity_count(cold));
        dc_world_destroy(cold);
    }
    project_free(project);
}
END_TEST

/* Some of these are refused, as a cycle or a taken name. */
static void play(dc_world *world, uint64_t *state) {
    const dc_component component =
        component_named(world, (char[]){'C', (char)('0' + random_below(state, 3)), '\0'});
    const dc_entity entity = any_entity(world, state);
    const dc_entity other = any_entity(world, state);
    const dc_spawn_desc guest = {sizeof guest, prefab_named(world, "P2"), .parent = entity,
                                 .name = "key1.1",
                                 .components = quoted("{'C1': {'u': 9, 'm': {'k1': 9}}}")};
    switch (random_below(state, 6)) {
    case 0:
        dc_entity_reparent(world, entity, other);
        break;
    case 1:
        assert_ok(dc_entity_parent(world, entity).bits ? dc_entity_destroy(world, entity) : DC_OK);
        break;
    case 2:
        assert_ok(dc_entity_remove(world, entity, component));
        break;
    case 3:
        dc_entity_spawn_with(world, &guest, 1, NULL);
        break;
    default:
        if (has_formulas(world) && random_below(state, 2)) {
            assert_ok(dc_entity_merge(world, entity, component,
                                      quoted("{'n': {'$expr': 'inherited + K0'}}")));
        }
        assert_ok(
            dc_entity_merge(world, entity, component,
                            quoted("{'u': 77, 'l': {'$append': [7]}, 'm': {'k9': 1}, 'e': '.'}")));
    }
}

static void play_with_states(const test_project *project, dc_world *world, uint64_t *state) {
    play(world, state);
    for (int i = 0; project->has_states && i < 3; i++) {
        redefine(world, state, any_entity(world, state));
    }
    if (project->has_states && random_below(state, 4) == 0) {
        const dc_status status = dc_entity_reset(world, any_entity(world, state));
        ck_assert_msg(status == DC_OK || status == DC_UNKNOWN_PREFAB, "%s", dc_world_error(world));
    }
}

static void assert_same_counts(const dc_report *a, const dc_report *b) {
    ck_assert_uint_eq(dc_report_summary(a)->changed, dc_report_summary(b)->changed);
    ck_assert_uint_eq(dc_report_summary(a)->spawned, dc_report_summary(b)->spawned);
    ck_assert_uint_eq(dc_report_summary(a)->destroyed, dc_report_summary(b)->destroyed);
    for (size_t i = 0; dc_report_change(a, i) || dc_report_change(b, i); i++) {
        const dc_change *left = dc_report_change(a, i);
        const dc_change *right = dc_report_change(b, i);
        ck_assert(left && right);
        ck_assert_str_eq(left->field, right->field);
        ck_assert_uint_eq(left->taken, right->taken);
        ck_assert_uint_eq(left->kept_given, right->kept_given);
        ck_assert_uint_eq(left->kept_modified, right->kept_modified);
    }
}

START_TEST(a_played_world_survives_rejections_dry_runs_and_saves) {
    uint64_t state = 1000 + (uint64_t)_i;
    dc_entity spawns[SPAWNS];
    test_project *project = random_start(&state, spawns);
    dc_world *world = project->world;
    const int edits = project->has_states ? EDITS / 3 : EDITS; /* such a world grows quickly */
    for (int i = 0; i < edits; i++) {
        for (int j = 0; j < 6; j++) {
            play_with_states(project, world, &state);
        }
        dc_text save = {0};
        dc_world *twin = another_world(project);
        const uint64_t hash = dc_world_hash(world);
        const size_t count = dc_entity_count(world);
        assert_ok(dc_world_save_text(world, &save));
        assert_ok(dc_world_restore_text(twin, save.data, save.length, NULL));
        ck_assert_uint_eq(dc_world_hash(twin), hash);

        edit(project, &state);
        project_write(project, "prefabs/Typo.json", "{'components': {'C0': {'nn': 1}}}");
        assert_status(project_reload(project), DC_UNKNOWN_FIELD);
        project_remove(project, "prefabs/Typo.json");
        dc_report *dry = NULL;
        assert_ok(dc_world_reload(world, &(dc_reload_desc){sizeof(dc_reload_desc), true}, &dry));
        ck_assert_uint_eq(dc_world_hash(world), hash);

        ck_assert_msg(project_reload(project) == DC_OK, "%s", dc_world_error(project->world));
        assert_same_counts(dry, project->report);
        ck_assert_uint_eq(dc_entity_count(world), count + dc_report_summary(dry)->spawned -
                                                      dc_report_summary(dry)->destroyed);
        dc_report_free(dry);
        assert_ok(dc_world_reload(twin, NULL, &dry));
        ck_assert_uint_eq(dc_entity_count(twin), dc_entity_count(world));
        dc_report_free(dry);
        dc_text_free(&save);
        dc_world_destroy(twin);
    }
    project_free(project);
}
END_TEST

static void hash_order(dc_view *view, void *user) {
    uint64_t *hash = user;
    for (uint32_t i = 0; i < view->count; i++) {
        *hash = dc__hash_mix(*hash, view->entities[i].bits);
    }
}

static uint64_t iteration_order(dc_world *world) {
    dc_query all = {0};
    uint64_t hash = 0;
    assert_ok(dc_query_create(world, NULL, 0, &all));
    assert_ok(dc_query_each(world, all, hash_order, &hash));
    return hash;
}

/* Reloads renumber and free archetypes, and play makes and empties others. */
START_TEST(a_restored_world_goes_on_iterating_as_the_saved_one_does) {
    uint64_t state = 5000 + (uint64_t)_i;
    dc_entity spawns[SPAWNS];
    test_project *project = random_start(&state, spawns);
    for (int i = 0; i < EDITS / 2; i++) {
        edit(project, &state);
        ck_assert_msg(project_reload(project) == DC_OK, "%s", dc_world_error(project->world));
        play_with_states(project, project->world, &state);
        dc_text save = {0};
        dc_world *twin = another_world(project);
        assert_ok(dc_world_save_text(project->world, &save));
        assert_ok(dc_world_restore_text(twin, save.data, save.length, NULL));
        for (int j = 0; j < 12; j++) {
            ck_assert_uint_eq(iteration_order(twin), iteration_order(project->world));
            play_with_states(project, twin, &(uint64_t){state});
            play_with_states(project, project->world, &state);
        }
        dc_text_free(&save);
        dc_world_destroy(twin);
    }
    project_free(project);
}
END_TEST

typedef enum operation {
    LOAD,
    RELOAD,
    RESTORE,
    SPAWN,
    OPERATIONS
} operation;

static dc_status attempt(dc_world *world, operation what, const dc_text *save) {
    if (what == RESTORE) {
        return dc_world_restore_text(world, save->data, save->length, NULL);
    }
    if (what == SPAWN) {
        const dc_spawn_desc desc = {sizeof desc, dc_prefab_next(world, (dc_prefab){4}),
                                    .components =
                                        quoted("{'C1': {'m': {'k': {'$random': [1, 2]}}}}")};
        return dc_entity_spawn_with(world, &desc, 2, NULL);
    }
    return dc_world_reload(world, NULL, NULL);
}

/* Each attempt gets one allocation further. A few allocations are only caches, and may fail. */
START_TEST(any_failed_allocation_leaves_the_world_as_it_was) {
    const operation what = (operation)(_i % OPERATIONS);
    uint64_t state = 2000 + (uint64_t)_i;
    dc_entity spawns[SPAWNS];
    test_project *project = random_start(&state, spawns);
    dc_text save = {0};
    assert_ok(dc_world_save_text(project->world, &save));
    for (int i = 0; what != SPAWN && i < 8; i++) {
        edit(project, &state);
    }
    dc_world *world = what == LOAD ? another_world(project) : project->world;
    const uint64_t hash = dc_world_hash(world);
    long failures = 0;
    for (dc_status status = DC_OUT_OF_MEMORY; status != DC_OK;) {
        counting_allocator_fail(&project->memory, ++failures);
        status = attempt(world, what, &save);
        counting_allocator_failed(&project->memory);
        ck_assert_msg(status == DC_OK ||
                          (status == DC_OUT_OF_MEMORY && dc_world_hash(world) == hash),
                      "%s", dc_world_error(world));
    }
    ck_assert_int_gt(failures, 5);
    if (what == LOAD) {
        spawn_each(world, spawns);
    }
    if (what != SPAWN) {
        assert_like_cold_start(project, world, spawns);
    }
    dc_world_destroy(what == LOAD ? world : NULL);
    dc_text_free(&save);
    project_free(project);
}
END_TEST

/* With and without formulas. DIECAST_MORE_SEEDS multiplies the number of seeds. */
static void add_seeded(TCase *tests, const TTest *test, int first, int seeds) {
    const char *factor = getenv("DIECAST_MORE_SEEDS");
    seeds *= factor ? (int)strtol(factor, NULL, 10) : 1;
    tcase_add_loop_test(tests, test, first, first + seeds);
    tcase_add_loop_test(tests, test, first + WITH_FORMULAS,
                        first + WITH_FORMULAS + (seeds + 1) / 2);
}

void add_tests(TCase *tests) {
    add_seeded(tests, the_way_to_an_entitys_states_and_prefab_leaves_no_trace, 0, 3);
    add_seeded(tests, an_untouched_world_equals_a_cold_start_after_any_reload_or_restore,
               WITH_STATES, 2);
    add_seeded(tests, a_restored_world_goes_on_iterating_as_the_saved_one_does, WITH_STATES, 1);
    add_seeded(tests, a_played_world_survives_rejections_dry_runs_and_saves, WITH_STATES, 2);
    add_seeded(tests, an_untouched_world_equals_a_cold_start_after_any_reload_or_restore, 0, SEEDS);
    add_seeded(tests, a_wide_scene_equals_a_cold_start_after_edits_of_its_leaves, 0, 1);
    add_seeded(tests, a_crowd_equals_a_cold_start_after_edits_by_column, 0, 2);
    add_seeded(tests, a_restored_world_goes_on_iterating_as_the_saved_one_does, 0, 2);
    add_seeded(tests, a_played_world_survives_rejections_dry_runs_and_saves, 0, SEEDS / 2);
    add_seeded(tests, any_failed_allocation_leaves_the_world_as_it_was, 0, OPERATIONS);
}
