/* A prefab whose text an edit left alone is not resolved again, wherever in its file it now is. */
#include "reload/fixture.h"

enum {
    PREFABS = 200,
    TEXT_BYTES = PREFABS * 80
};

static const char ORC[] = "{'name': 'Orc', 'components': {'Health': {'max': 10}}}";
static const char CHIEF[] = "{'name': 'Chief', 'extends': 'Orc'}";

static uint32_t resolved(const test_project *project) {
    return dc_report_summary(project->report)->prefabs;
}

static void assert_place(const test_project *project, size_t index, uint32_t line,
                         uint32_t column) {
    const dc_diagnostic *diagnostic = dc_report_diagnostic(project->report, index);
    ck_assert_ptr_nonnull(diagnostic);
    ck_assert_str_eq(diagnostic->location.file, "prefabs/all.json");
    ck_assert_uint_eq(diagnostic->location.line, line);
    ck_assert_uint_eq(diagnostic->location.column, column);
}

START_TEST(only_the_edited_prefab_and_its_dependants_are_resolved) {
    test_project *project = project_new();
    project_write(project, "prefabs/all.json", "[%s, %s, {'name': 'Elf'}]", ORC, CHIEF);
    assert_ok(project_reload(project));
    ck_assert_uint_eq(resolved(project), 3);

    project_write(project, "prefabs/all.json", "[%s, %s, {'name': 'Elf', 'description': '}]'}]",
                  ORC, CHIEF);
    assert_ok(project_reload(project));
    ck_assert_uint_eq(resolved(project), 1);

    project_write(project, "prefabs/all.json",
                  "[{'name': 'Elf', 'description': '}]'}, // moved\n%s, %s, {'name': 'Imp'}]",
                  CHIEF, ORC);
    assert_ok(project_reload(project));
    ck_assert_uint_eq(resolved(project), 1);

    project_write(project, "prefabs/all.json", "[{'name': 'Orc' /* } */}, %s, {'name': 'Imp'}]",
                  CHIEF);
    assert_ok(project_reload(project));
    ck_assert_uint_eq(resolved(project), 2);
    assert_prefab(project->world, "Chief", "components", "{}");
    project_free(project);
}
END_TEST

START_TEST(a_schema_edit_resolves_only_the_prefabs_that_state_it) {
    test_project *project = project_new();
    project_write(project, "prefabs/all.json", "[%s, %s, {'name': 'Elf'}]", ORC, CHIEF);
    assert_ok(project_reload(project));
    project_write(project, "schemas/Health.json", "{'properties': {'max': {'type': 'number'}}}");
    assert_ok(project_reload(project));
    ck_assert_uint_eq(resolved(project), 2);
    assert_prefab(project->world, "Chief", "components.Health", "{'max': 10}");
    project_free(project);
}
END_TEST

START_TEST(patches_that_read_alike_or_change_places_each_count) {
    static const char TWICE[] = "{'patch': 'Orc', 'components': {'Health': {'max': {'$mul': 2}}}}";
    static const char MORE[] = "{'patch': 'Orc', 'components': {'Health': {'max': {'$add': 1}}}}";
    test_project *project = project_new();
    project_write(project, "prefabs/all.json", "[%s, %s, %s]", ORC, TWICE, MORE);
    assert_ok(project_reload(project));
    project_write(project, "prefabs/all.json", "[%s, %s, %s]", ORC, MORE, TWICE);
    assert_ok(project_reload(project));
    assert_prefab(project->world, "Orc", "components.Health.max", "22");
    project_write(project, "prefabs/all.json", "[%s, %s, %s, %s]", ORC, TWICE, MORE, TWICE);
    assert_ok(project_reload(project));
    assert_prefab(project->world, "Orc", "components.Health.max", "42");
    project_free(project);
}
END_TEST

START_TEST(a_prefab_that_moved_is_explained_and_blamed_where_it_is_now) {
    test_project *project = project_new();
    project_write(project, "prefabs/all.json", "[%s, %s]", ORC, CHIEF);
    assert_ok(project_reload(project));
    project_write(project, "prefabs/all.json", "[{'name': 'Elf'},\n%s,\n  %s]", CHIEF, ORC);
    assert_ok(project_reload(project));
    dc_text text = {0};
    assert_ok(dc_prefab_explain(project->world, prefab_named(project->world, "Chief"), &text));
    ck_assert_ptr_nonnull(strstr(text.data, quoted("'file':'prefabs/all.json','line':3,")));
    dc_text_free(&text);

    project_write(project, "prefabs/all.json",
                  "[\n\n\n %s,\n{'name': 'Elf', 'extends': 'Nobody'},\n%s]", CHIEF,
                  "{'name': 'Ork'}");
    assert_status(project_reload(project), DC_UNKNOWN_PREFAB);
    ck_assert_str_eq(project_codes(project), "unknown-prefab unknown-prefab");
    assert_place(project, 0, 4, 31);
    assert_place(project, 1, 5, 28);

    project_write(project, "prefabs/all.json", "[\n%s,\n{'name': 'Orc', 'extends': 'Chief'}]",
                  CHIEF);
    assert_status(project_reload(project), DC_CYCLE);
    assert_place(project, 0, 2, 30);
    project_free(project);
}
END_TEST

static void write_values(test_project *project, const int *values) {
    static char text[TEXT_BYTES];
    size_t length = 0;
    for (int i = 0; i < PREFABS; i++) {
        length += (size_t)snprintf(text + length, sizeof text - length,
                                   "{'name': 'P%d', 'components': {'Armor': {'value': %d}}},\n", i,
                                   values[i]);
    }
    project_write(project, "prefabs/all.json", "[%s]", text);
}

START_TEST(edits_of_each_prefab_in_turn_keep_no_old_files_alive) {
    test_project *project = project_new();
    int values[PREFABS] = {0};
    write_values(project, values);
    assert_ok(project_reload(project));
    const long at_first = project->memory.bytes;
    for (int edit = 0; edit < 10 * PREFABS; edit++) {
        values[edit * 7 % PREFABS]++;
        write_values(project, values);
        assert_ok(project_reload(project));
        ck_assert_uint_eq(resolved(project), 1);
        ck_assert_int_lt(project->memory.bytes, 3 * at_first);
    }
    assert_prefab(project->world, "P7", "components.Armor.value", "10");
    project_free(project);
}
END_TEST

START_TEST(running_out_of_memory_while_keeping_prefabs_changes_nothing) {
    test_project *project = project_new();
    project_write(project, "prefabs/all.json", "[%s, %s]", ORC, CHIEF);
    assert_ok(project_reload(project));
    project_write(project, "prefabs/all.json", "[{'name': 'Elf'}, %s, %s]", ORC, CHIEF);
    dc_status status = DC_OUT_OF_MEMORY;
    for (long nth = 1; status == DC_OUT_OF_MEMORY; nth++) {
        counting_allocator_fail(&project->memory, nth);
        status = project_reload(project);
        counting_allocator_failed(&project->memory);
        assert_prefab(project->world, "Chief", "components.Health.max", "10");
    }
    assert_ok(status);
    ck_assert_uint_eq(resolved(project), 1);
    project_free(project);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, only_the_edited_prefab_and_its_dependants_are_resolved);
    tcase_add_test(tests, a_schema_edit_resolves_only_the_prefabs_that_state_it);
    tcase_add_test(tests, patches_that_read_alike_or_change_places_each_count);
    tcase_add_test(tests, a_prefab_that_moved_is_explained_and_blamed_where_it_is_now);
    tcase_add_test(tests, edits_of_each_prefab_in_turn_keep_no_old_files_alive);
    tcase_add_test(tests, running_out_of_memory_while_keeping_prefabs_changes_nothing);
}
