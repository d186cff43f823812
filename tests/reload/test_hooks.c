/* What stop hooks and observers write during a reload that edits the same components. */
#include "reload/fixture.h"

#include <string.h>

enum {
    UNITS = 40
};

typedef enum writer {
    STOP_HOOK,
    REMOVAL_OBSERVER,
    DESTRUCTION_OBSERVER,
    WRITERS
} writer;

#define STATS(head, hp, more)                                                                      \
    "{" head "'properties': {" more " 'hp': {" hp ", 'x-reload': 'untouched'}, 'tag': {'type': "   \
    "'string'}, 'bag': {'type': 'object', 'additionalProperties': {'type': 'integer'}}}}"
#define INTEGER "'type': 'integer'"
#define PLAIN STATS("", INTEGER, "")
#define EXTRA "'extra': {'type': 'integer'},"
#define STATED "'hp': 1, 'bag': {'a': 1}"
#define WRITTEN "'hp': 7, 'tag': 'mine', 'bag': {'a': 1, 'z': 9}"
#define UNWRITTEN "'hp': 1, 'tag': '', 'bag': {'a': 1}"

/* The first unit is written to, and the others are not. */
static const struct edit {
    const char *schema;
    const char *values;
    const char *first;
    const char *others;
} EDITS[] = {
    {STATS("", INTEGER, EXTRA), STATED ", 'extra': 4", "{'extra': 4, " WRITTEN "}",
     "{'extra': 4, " UNWRITTEN "}"},
    {STATS("", INTEGER ", 'format': 'int8'", EXTRA), STATED ", 'extra': 4",
     "{'extra': 4, " WRITTEN "}", "{'extra': 4, " UNWRITTEN "}"},
    {STATS("", "'type': 'number'", ""), STATED, "{" WRITTEN "}", "{" UNWRITTEN "}"},
    {STATS("'description': 'The same layout.', ", INTEGER, ""), STATED, "{" WRITTEN "}",
     "{" UNWRITTEN "}"},
    {PLAIN, "'hp': 2, 'bag': {'a': 1}", "{" WRITTEN "}", "{'hp': 2, 'tag': '', 'bag': {'a': 1}}"},
    {PLAIN, "'hp': 1, 'bag': {'a': 2, 'b': 3}",
     "{'hp': 7, 'tag': 'mine', 'bag': {'a': 2, 'b': 3, 'z': 9}}",
     "{'hp': 1, 'tag': '', 'bag': {'a': 2, 'b': 3}}"},
    {PLAIN, "'hp': 1, 'bag': {'a': {'$random': [5, 5]}}",
     "{'hp': 7, 'tag': 'mine', 'bag': {'a': 5, 'z': 9}}", "{'hp': 1, 'tag': '', 'bag': {'a': 5}}"},
};

enum {
    EDIT_COUNT = sizeof EDITS / sizeof EDITS[0]
};

static test_project *project;
static dc_entity units[UNITS];
static dc_component stats;
static int writes;

static void write_first_unit(dc_world *world) {
    writes += dc_entity_merge(world, units[0], stats,
                              quoted("{'hp': 7, 'tag': 'mine', 'bag': {'z': 9}}")) == DC_OK;
}

static void idle(const dc_call *call) {
    (void)call;
}

static void stop(const dc_call *call) {
    if (call->user) {
        write_first_unit(call->world);
    }
}

static void hear(dc_world *world, const dc_event *event, void *user) {
    (void)event;
    (void)user;
    write_first_unit(world);
}

static void write_project(const char *schema, const char *values, bool is_before) {
    project_write(project, "manifest.json", "{'scene': 'Scene', 'systems': [%s]}",
                  is_before ? "'scribe'" : "");
    project_write(project, "prefabs/Scene.json", "%s",
                  is_before ? "{'components': {'Enemy': {}}, 'children': {'Hat': {}}}" : "{}");
    project_write(project, "schemas/Stats.json", "%s", schema);
    /* Its column comes after that of Stats, and its values are converted one by one. */
    project_write(project, "schemas/Title.json", "{'properties': {'text': {%s}}}",
                  is_before ? "'enum': ['sir']" : "'type': 'string'");
    project_write(project, "prefabs/Unit.json", "{'components': {'Stats': {%s}}}", values);
}

static void set_up_edit(writer by, const struct edit *edit) {
    project = project_new();
    const dc_world_desc desc = project_desc(project);
    const dc_system_desc scribe = {sizeof scribe, "scribe", .tick = idle, .stop = stop,
                                   .user = by == STOP_HOOK ? project : NULL};
    assert_ok(dc_world_create(&desc, &project->world));
    assert_ok(dc_system_register(project->world, &scribe));
    write_project(PLAIN, STATED, true);
    assert_ok(project_reload(project));
    stats = component_named(project->world, "Stats");
    for (int i = 0; i < UNITS; i++) {
        units[i] = spawn_named(project->world, "Unit");
    }
    for (int i = 0; i < UNITS; i++) {
        merge_json(project->world, spawn_given(project->world, "Unit", "{'Stats': null}"), "Title",
                   "{}");
    }
    const dc_observer_desc observer = {
        sizeof observer, by == REMOVAL_OBSERVER ? DC_EVENT_REMOVED : DC_EVENT_DESTROYED,
        .notify = hear};
    assert_ok(by == STOP_HOOK ? DC_OK : dc_observer_add(project->world, &observer, NULL));
    write_project(edit->schema, edit->values, false);
    writes = 0;
}

START_TEST(a_write_comes_along_and_counts_as_made_before_the_edit) {
    const struct edit *edit = &EDITS[_i / WRITERS];
    set_up_edit((writer)(_i % WRITERS), edit);
    assert_ok(project_reload(project));
    ck_assert_int_eq(writes, 1);
    assert_entity(project->world, units[0], "components.Stats", edit->first);
    assert_entity(project->world, units[UNITS - 1], "components.Stats", edit->others);
    for (size_t i = 0; dc_report_change(project->report, i); i++) {
        const dc_change *change = dc_report_change(project->report, i);
        if (strncmp(change->field, "Stats.", strlen("Stats.")) == 0) {
            ck_assert_uint_eq(change->kept_modified, strcmp(change->field, "Stats.hp") == 0);
            ck_assert_uint_eq(change->taken + change->kept_modified, UNITS);
        }
    }
    project_free(project);
}
END_TEST

START_TEST(a_write_follows_its_component_into_another) {
    set_up_edit((writer)_i, &EDITS[0]);
    project_write(project, "schemas/Vitals.json", PLAIN);
    project_write(project, "schemas/Stats.json", PLAIN);
    write_project(PLAIN, STATED, true);
    assert_ok(project_reload(project));
    write_project(PLAIN, STATED, false);
    project_remove(project, "schemas/Stats.json");
    project_write(project, "schemas/Vitals.json", STATS("'x-was': 'Stats', ", INTEGER, ""));
    assert_ok(project_reload(project));
    assert_entity(project->world, units[0], "components", "{'Vitals': {" WRITTEN "}}");
    project_free(project);
}
END_TEST

START_TEST(a_write_that_the_new_type_cannot_hold_is_reported) {
    set_up_edit((writer)_i, &EDITS[0]);
    project_write(project, "schemas/Stats.json", "{'properties': {'tag': {'enum': ['']}}}");
    project_write(project, "prefabs/Unit.json", "{'components': {'Stats': {}}}");
    assert_ok(project_reload(project));
    ck_assert_str_eq(project_codes(project), "value-reset");
    project_free(project);
}
END_TEST

/* Once the callbacks have run there is no way back, so the reload must go through. */
START_TEST(a_failed_allocation_costs_at_most_the_write) {
    const struct edit *edit = &EDITS[_i];
    for (long nth = 1, failed = true; failed; nth++) {
        set_up_edit((writer)(_i % WRITERS), edit);
        const uint64_t hash = dc_world_hash(project->world);
        counting_allocator_fail(&project->memory, nth);
        dc_status status = dc_world_reload_start(project->world, NULL);
        status = status == DC_OK ? await_poll(project->world, NULL) : status;
        failed = counting_allocator_failed(&project->memory);
        if (status == DC_OK) {
            assert_entity(project->world, units[UNITS - 1], "components.Stats", edit->others);
        } else {
            assert_status(status, DC_OUT_OF_MEMORY);
            ck_assert_uint_eq(dc_world_hash(project->world), hash);
        }
        project_free(project);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_write_comes_along_and_counts_as_made_before_the_edit, 0,
                        EDIT_COUNT * WRITERS);
    tcase_add_loop_test(tests, a_write_follows_its_component_into_another, 0, WRITERS);
    tcase_add_loop_test(tests, a_write_that_the_new_type_cannot_hold_is_reported, 0, WRITERS);
    tcase_add_loop_test(tests, a_failed_allocation_costs_at_most_the_write, 0, EDIT_COUNT);
}
