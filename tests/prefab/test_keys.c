/* Lists with an x-key: in layers, in a reload, and through a save. */
#include "support/project.h"

#include <stdlib.h>

static const char ROW[] = "{'k': %s, 'w': {'type': 'integer', 'default': 1}}";

static void write_schema(test_project *project, const char *key, const char *more) {
    char fields[256];
    (void)snprintf(fields, sizeof fields, ROW, key);
    project_write(project, "schemas/T.json",
                  "{'properties': {'t': {'type': 'array', 'x-key': 'k', %s"
                  " 'items': {'type': 'object', 'required': ['k'], 'properties': %s}}}}",
                  more, fields);
}

static void write_base(test_project *project, const char *rows) {
    project_write(project, "prefabs/Base.json", "{'components': {'T': {'t': %s}}}", rows);
}

static void write_heir(test_project *project, const char *rows) {
    project_write(project, "prefabs/Heir.json",
                  "{'extends': 'Base', 'components': {'T': {'t': %s}}}", rows);
}

static test_project *project_with(const char *base) {
    test_project *project = project_new();
    project_write(project, "manifest.json", "{'format': 2, 'allow': ['unused-constant']}");
    project_write(project, "prefabs/constants.json",
                  "{'constants': {'B': 'b', 'Row': {'k': 'z', 'w': 8}}}");
    write_schema(project, "{'type': 'string'}", "");
    write_base(project, base);
    return project;
}

static const char AB[] = "[{'k': 'a', 'w': 2}, {'k': 'b', 'w': 3}]";

static const char *const LAYERS[][2] = {
    {"{'b': {'w': {'$mul': 2}}, 'a': null, 'c': {}}", "[{'k': 'b', 'w': 6}, {'k': 'c', 'w': 1}]"},
    {"{'$remove': ['a'], '$append': [{'k': 'a'}]}", "[{'k': 'b', 'w': 3}, {'k': 'a', 'w': 1}]"},
    {"{'a': {'$replace': {}}, 'b': null}", "[{'k': 'a', 'w': 1}]"},
    {"{'$replace': {'$$x': {}}}", "[{'k': '$x', 'w': 1}]"},
    {"[{'k': 'b'}]", "[{'k': 'b', 'w': 1}]"},
    {"{'a': null, 'b': {'w': {'$expr': 'inherited + 4'}}}", "[{'k': 'b', 'w': 7}]"},
    {"{'$remove': [{'$expr': 'B'}]}", "[{'k': 'a', 'w': 2}]"},
    {"[{'k': {'$expr': 'B'}}, {'$expr': 'Row'}]", "[{'k': 'b', 'w': 1}, {'k': 'z', 'w': 8}]"},
    {"{'a': {'$expr': 'Row'}, 'b': null}", "[{'k': 'a', 'w': 8}]"},
};

START_TEST(a_layer_edits_rows_by_key) {
    test_project *project = project_with(AB);
    write_heir(project, LAYERS[_i][0]);
    assert_ok(project_reload(project));
    ck_assert_str_eq(project_codes(project), "");
    assert_prefab(project->world, "Heir", "components.T.t", LAYERS[_i][1]);
    project_free(project);
}
END_TEST

static const char *const MISTAKES[][2] = {
    {"[{'k': 'x'}, {'k': 'x'}]", "duplicate-key"},
    {"{'$append': [{'k': 'a'}]}", "duplicate-key"},
    {"[{'k': 'b'}, {'k': {'$expr': 'B'}}]", "duplicate-key"},
    {"[{'k': {'$pick': ['x', 'y']}}]", "invalid-operator"},
    {"[{'$pick': [{'k': 'x'}, {'k': 'y'}]}]", "invalid-operator"},
    {"[{'k': {'$expr': 'index > 0 ? B : B'}}]", "invalid-operator"},
    {"[{'k': 'x', 'w': {'$mul': 2}}]", "invalid-operator"},
    {"{'a': {'k': 'x'}}", "invalid-value"},
    {"{'a': {'ww': 1}}", "unknown-field"},
    {"{'a': 4}", "type-mismatch"},
    {"{'$remove': [{'k': 'a'}]}", "type-mismatch"},
    {"[{'w': 1}]", "missing-field"},
    {"7", "type-mismatch"},
};

START_TEST(a_bad_layer_is_refused) {
    test_project *project = project_with(AB);
    write_heir(project, MISTAKES[_i][0]);
    ck_assert_int_ne(project_reload(project), DC_OK);
    ck_assert_str_eq(project_codes(project), MISTAKES[_i][1]);
    project_free(project);
}
END_TEST

static const char *const KINDS[][4] = {
    {"{'type': 'integer'}", "-7", "'-7'", "'07'"},
    {"{'enum': ['x', 'y']}", "'y'", "'y'", "'z'"},
    {"{'type': 'string', 'format': 'prefab'}", "'Base'", "'Base'", "'Nobody'"},
};

START_TEST(a_key_may_be_an_integer_an_enum_or_a_prefab) {
    char text[128];
    (void)snprintf(text, sizeof text, "[{'k': %s}]", KINDS[_i][1]);
    test_project *project = project_with(text);
    write_schema(project, KINDS[_i][0], "");
    (void)snprintf(text, sizeof text, "{%s: {'w': 5}}", KINDS[_i][2]);
    write_heir(project, text);
    assert_ok(project_reload(project));
    (void)snprintf(text, sizeof text, "[{'k': %s, 'w': 5}]", KINDS[_i][1]);
    assert_prefab(project->world, "Heir", "components.T.t", text);
    (void)snprintf(text, sizeof text, "{%s: {}}", KINDS[_i][3]);
    write_heir(project, text);
    ck_assert_int_ne(project_reload(project), DC_OK);
    project_free(project);
}
END_TEST

static const char *const UNIONS[][3] = {
    {"is", "{'burn': {'n': {'$mul': 2}}, 'call': {'id': 'c'}}",
     "[{'is': 'burn', 'n': 6, 'id': 'a'}, {'is': 'call', 'id': 'c'}]"},
    {"id", "{'a': {'n': {'$mul': 2}}, 'c': {'is': 'call'}}",
     "[{'is': 'burn', 'n': 6, 'id': 'a'}, {'is': 'call', 'id': 'c'}]"},
    {"id", "{'a': {'is': 'call'}}", "[{'is': 'call', 'id': 'a'}]"},
    {"is", "{'$remove': ['burn']}", "[]"},
};

START_TEST(unions_are_known_by_their_tag_or_a_shared_field) {
    test_project *project = project_with("[{'is': 'burn', 'id': 'a', 'n': 3}]");
    project_write(
        project, "schemas/T.json",
        "{'properties': {'t': {'type': ['array', 'null'], 'x-key': '%s', 'items': {'oneOf': ["
        "{'properties': {'is': {'const': 'burn'}, 'n': {'type': 'integer'}, 'id': {'type': "
        "'string'}}, 'type': 'object'},"
        "{'properties': {'is': {'const': 'call'}, 'id': {'type': 'string'}}, 'type': "
        "'object'}]}}}}",
        UNIONS[_i][0]);
    write_heir(project, "{}");
    assert_ok(project_reload(project));
    const dc_entity reloaded = spawn_named(project->world, "Heir");
    const dc_entity merged = spawn_named(project->world, "Base");
    write_heir(project, UNIONS[_i][1]);
    assert_ok(project_reload(project));
    assert_prefab(project->world, "Heir", "components.T.t", UNIONS[_i][2]);
    assert_entity(project->world, reloaded, "components.T.t", UNIONS[_i][2]);
    char layer[128];
    (void)snprintf(layer, sizeof layer, "{'t': %s}", UNIONS[_i][1]);
    merge_json(project->world, merged, "T", layer);
    assert_entity(project->world, merged, "components.T.t", UNIONS[_i][2]);
    project_free(project);
}
END_TEST

START_TEST(a_key_that_cannot_be_one_is_an_error_of_the_schema) {
    test_project *project = project_with("[]");
    write_schema(project, "{'type': 'number'}", "");
    ck_assert_int_eq(project_reload(project), DC_INVALID_SCHEMA);
    project_write(project, "manifest.json", "{'format': 1}");
    assert_ok(project_reload(project));
    project_free(project);
}
END_TEST

/* The text of the last row of an entity's list. */
static char *last_row(dc_world *world, dc_entity entity) {
    dc_text text = {0};
    assert_ok(dc_entity_describe(world, entity, &text));
    const char *start = strstr(text.data, "{\"k\":\"z\"");
    char *row = strndup(start, strcspn(start, "}"));
    dc_text_free(&text);
    return row;
}

START_TEST(a_draw_follows_the_first_name_of_a_prefab_key_through_reloads) {
    static const char *const DEFINITIONS[] = {"{}", "{'was': ['y']}", "{}"};
    test_project *project = project_with("[{'k': 'z', 'w': {'$random': [0, 999999]}}]");
    write_schema(project, "{'type': 'string', 'format': 'prefab'}", "");
    dc_entity entity = {0};
    char *rows[3];
    for (size_t i = 0; i < 3; i++) {
        project_write(project, "prefabs/z.json", "%s", DEFINITIONS[i]);
        assert_ok(project_reload(project));
        entity = i == 0 ? spawn_named(project->world, "Base") : entity;
        rows[i] = last_row(project->world, entity);
    }
    ck_assert_str_ne(rows[0], rows[1]);
    ck_assert_str_eq(rows[0], rows[2]);
    for (size_t i = 0; i < 3; i++) {
        free(rows[i]);
    }
    project_free(project);
}
END_TEST

START_TEST(a_draw_follows_its_row) {
    test_project *project = project_with("[{'k': 'z', 'w': {'$random': [0, 999999]}}]");
    assert_ok(project_reload(project));
    const dc_entity entity = spawn_named(project->world, "Base");
    char *before = last_row(project->world, entity);
    write_base(project, "[{'k': 'a'}, {'k': 'z', 'w': {'$random': [0, 999999]}}]");
    assert_ok(project_reload(project));
    char *after = last_row(project->world, entity);
    ck_assert_str_eq(before, after);
    free(before);
    free(after);
    project_free(project);
}
END_TEST

static const char EDITED[] =
    "[{'k': 'n'}, {'k': 'c', 'w': 5}, {'k': 'b', 'w': 6}, {'k': 'a', 'w': 2}]";

static dc_entity play(test_project *project) {
    write_base(project, "[{'k': 'a', 'w': 2}, {'k': 'b'}, {'k': 'c'}, {'k': 'd'}]");
    assert_ok(project_reload(project));
    const dc_entity entity = spawn_named(project->world, "Base");
    merge_json(project->world, entity, "T", "{'t': {'a': {'w': 9}, 'c': null, 'x': {}}}");
    return entity;
}

static const char FOLLOWED[] =
    "[{'k': 'n', 'w': 1}, {'k': 'b', 'w': 6}, {'k': 'a', 'w': 9}, {'k': 'x', 'w': 1}]";

START_TEST(a_reload_goes_row_by_row) {
    test_project *project = project_with("[]");
    const dc_entity entity = play(project);
    write_base(project, EDITED);
    assert_ok(project_reload(project));
    assert_entity(project->world, entity, "components.T.t", FOLLOWED);
    project_free(project);
}
END_TEST

START_TEST(a_restore_goes_row_by_row) {
    test_project *project = project_with("[]");
    const dc_entity entity = play(project);
    dc_text save = {0};
    assert_ok(dc_world_save_text(project->world, &save));
    write_base(project, EDITED);
    assert_ok(dc_world_restore_text(project->world, save.data, save.length, NULL));
    assert_entity(project->world, entity, "components.T.t", FOLLOWED);
    dc_text_free(&save);
    project_free(project);
}
END_TEST

START_TEST(a_list_that_never_reloads_keeps_its_rows_and_their_order) {
    test_project *project = project_with(AB);
    write_schema(project, "{'type': 'string'}", "'x-reload': 'never',");
    assert_ok(project_reload(project));
    const dc_entity entity = spawn_named(project->world, "Base");
    write_base(project, EDITED);
    assert_ok(project_reload(project));
    assert_entity(project->world, entity, "components.T.t", AB);
    project_free(project);
}
END_TEST

START_TEST(only_the_rows_that_a_spawn_gives_are_kept) {
    test_project *project = project_with(AB);
    assert_ok(project_reload(project));
    dc_entity entity = {0};
    const dc_spawn_desc desc = {sizeof desc, prefab_named(project->world, "Base"),
                                .components = quoted("{'T': {'t': {'a': {'w': 7}}}}")};
    assert_ok(dc_entity_spawn_with(project->world, &desc, 1, &entity));
    write_base(project, "[{'k': 'a', 'w': 4}, {'k': 'b', 'w': 4}]");
    assert_ok(project_reload(project));
    assert_entity(project->world, entity, "components.T.t",
                  "[{'k': 'a', 'w': 7}, {'k': 'b', 'w': 4}]");
    project_free(project);
}
END_TEST

START_TEST(each_row_is_explained_by_its_key) {
    test_project *project = project_with(AB);
    write_heir(project, "{'b': {'w': {'$add': 1}}}");
    assert_ok(project_reload(project));
    dc_text text = {0};
    assert_ok(dc_prefab_explain(project->world, prefab_named(project->world, "Heir"), &text));
    ck_assert_ptr_nonnull(strstr(text.data, "\"field\":\"t.b.w\",\"value\":4"));
    dc_text_free(&text);
    project_free(project);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_layer_edits_rows_by_key, 0, sizeof LAYERS / sizeof *LAYERS);
    tcase_add_loop_test(tests, a_bad_layer_is_refused, 0, sizeof MISTAKES / sizeof *MISTAKES);
    tcase_add_loop_test(tests, a_key_may_be_an_integer_an_enum_or_a_prefab, 0, 3);
    tcase_add_test(tests, a_key_that_cannot_be_one_is_an_error_of_the_schema);
    tcase_add_loop_test(tests, unions_are_known_by_their_tag_or_a_shared_field, 0, 4);
    tcase_add_test(tests, a_draw_follows_its_row);
    tcase_add_test(tests, a_draw_follows_the_first_name_of_a_prefab_key_through_reloads);
    tcase_add_test(tests, a_reload_goes_row_by_row);
    tcase_add_test(tests, a_restore_goes_row_by_row);
    tcase_add_test(tests, a_list_that_never_reloads_keeps_its_rows_and_their_order);
    tcase_add_test(tests, only_the_rows_that_a_spawn_gives_are_kept);
    tcase_add_test(tests, each_row_is_explained_by_its_key);
}
