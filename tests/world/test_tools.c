/* What the library gives to tools: documents, the schema checker and the search for files. */
#include "support/project.h"
#include "tools/describe.h"
#include "tools/reading.h"

#include <string.h>

enum {
    LIST_SIZE = 200
};

static test_project *project;

static void set_up(void) {
    project = project_new();
    project_write(
        project, "schemas/Odd.json",
        "{'properties': {'ratio': {'type': 'number', 'default': 0.1},"
        "'far': {'type': 'number', 'default': 1.2345679e18},"
        "'zero': {'type': 'number', 'default': -0.0},"
        "'serial': {'type': 'integer', 'format': 'uint64', 'default': 18446744073709551615},"
        "'any': {'default': {'a': [1.5, null, 'b', {}]}}}}");
    project_write(
        project, "prefabs/Orc.json",
        "{'components': {'Odd': {}, 'Loot': {}, 'Enemy': {'$enabled': false}}, 'children':"
        "{'Hat': {'count': 2, 'components': {'Position': {'x': {'$random': [0.1, 2]}}}}}}");
    assert_ok(project_reload(project));
}

static void tear_down(void) {
    project_free(project);
}

static dc_status describe(int which, dc_entity orc, dc_text *text, dc_json_document **document) {
    dc_world *world = project->world;
    const dc_prefab prefab = dc_entity_prefab(world, orc);
    switch (which) {
    case 0:
        return text ? dc_prefab_describe(world, prefab, text)
                    : dc__prefab_describe_document(world, prefab, document);
    case 1:
        return text ? dc_entity_describe(world, orc, text)
                    : dc__entity_describe_document(world, orc, document);
    default:
        return text ? dc_entity_explain(world, orc, text)
                    : dc__entity_explain_document(world, orc, document);
    }
}

START_TEST(a_document_holds_what_the_text_says_and_outlives_its_world) {
    const dc_entity orc = spawn_named(project->world, "Orc");
    dc_text text = {0};
    dc_json_document *document = NULL;
    assert_ok(describe(_i, orc, &text, NULL));
    bool failed = true;
    for (long nth = 1; failed; nth++) {
        counting_allocator_fail(&project->memory, nth);
        const dc_status status = describe(_i, orc, NULL, &document);
        failed = counting_allocator_failed(&project->memory);
        assert_status(status, failed ? DC_OUT_OF_MEMORY : DC_OK);
        ck_assert(failed == (document == NULL));
    }
    dc_world_destroy(project->world);
    project->world = NULL;
    dc_json_document *read = NULL;
    assert_ok(
        dc_json_parse(&(dc_json_desc){sizeof(dc_json_desc), text.data, text.length}, &read, NULL));
    dc_text printed = {0};
    dc_text expected = {0};
    assert_ok(dc_json_print(dc_json_root(document), &printed));
    assert_ok(dc_json_print(dc_json_root(read), &expected));
    ck_assert_str_eq(printed.data, expected.data);
    ck_assert_ptr_null(dc_json_locate(document, dc_json_root(document), false).file);
    dc_json_free(read);
    dc_text_free(&printed);
    dc_text_free(&expected);
    dc_text_free(&text);
    dc_json_free(document);
}

START_TEST(what_is_not_there_has_no_document) {
    dc_json_document *document = NULL;
    assert_status(describe(_i, (dc_entity){0}, NULL, &document),
                  _i == 0 ? DC_UNKNOWN_PREFAB : DC_UNKNOWN_ENTITY);
    ck_assert_ptr_null(document);
}

static dc_json_document *parse(const char *json, bool plain) {
    const dc_json_desc desc = {sizeof desc,  quoted(json),
                               strlen(json), "level.json",
                               plain,        counting_allocator_for(&project->memory)};
    dc_json_document *document = NULL;
    assert_ok(dc_json_parse(&desc, &document, NULL));
    return document;
}

static const char SCHEMA[] = "{'properties': {'size': {'$ref': '#/$defs/size'},"
                             "'name': {'pattern': '^x'}}, 'required': ['size'],"
                             "'additionalProperties': false, '$defs': {'size': {'minimum': 1}}}";

static const struct {
    const char *json;
    bool plain;
    dc_status status;
    uint32_t column;
} CHECKS[] = {
    {"{'size': 1, 'name': 'y', '// why': 0}", false, DC_OK},
    {"{'size': 1, '// why': 0}", true, DC_UNKNOWN_KEY, 13},
    {"{'size': 0}", false, DC_INVALID_VALUE, 10},
    {"{'sise': 1}", false, DC_UNKNOWN_KEY, 2},
    {"{}", false, DC_MISSING_FIELD, 1},
};

START_TEST(a_document_is_checked_against_a_schema) {
    dc_json_document *document = parse(CHECKS[_i].json, CHECKS[_i].plain);
    const dc__json_check_desc desc = {sizeof desc, parse(SCHEMA, false)};
    dc_report *report = NULL;
    for (long nth = 1; !report; nth++) {
        counting_allocator_fail(&project->memory, nth);
        const dc_status status = dc__json_check(document, &desc, &report);
        const bool failed = counting_allocator_failed(&project->memory);
        assert_status(status, failed ? DC_OUT_OF_MEMORY : CHECKS[_i].status);
    }
    dc_json_free(desc.schemas);
    dc_json_free(document);
    ck_assert_uint_eq(dc_report_summary(report)->errors, CHECKS[_i].status != DC_OK);
    if (CHECKS[_i].status != DC_OK) {
        ck_assert_uint_eq(dc_report_diagnostic(report, 0)->location.column, CHECKS[_i].column);
    }
    dc_report_free(report);
}

START_TEST(a_broken_or_missing_schema_passes_nothing) {
    dc_json_document *document = parse("1", false);
    const dc__json_check_desc desc = {sizeof desc, parse("{'$ref': '#/nowhere'}", false)};
    assert_status(dc__json_check(document, &desc, NULL), DC_INVALID_SCHEMA);
    assert_status(dc__json_check(document, NULL, NULL), DC_INVALID_ARGUMENT);
    dc_json_free(desc.schemas);
    dc_json_free(document);
}

static void note_path(void *list, const char *path, bool is_folder) {
    const size_t length = strlen(list);
    (void)snprintf((char *)list + length, LIST_SIZE - length, "%s%s ", path, is_folder ? "/" : "");
}

START_TEST(a_folders_json_files_are_listed_in_order) {
    char list[LIST_SIZE] = "";
    project_write(project, "levels/b.json", "{");
    project_write(project, "levels/a/deep.JSONC", "{}");
    project_write(project, "levels/.hidden.json", "{}");
    project_write(project, "levels/notes.txt", "{}");
    dc_text text = {0};
    project_write(project, "notes/a.txt", "text");
    assert_ok(dc_world_read_file(project->world, "./notes/a.txt", &text));
    ck_assert_str_eq(text.data, "text");
    dc_text_free(&text);
    assert_status(dc_world_read_file(project->world, "absent", &text), DC_UNREADABLE_FILE);
    assert_ok(dc__world_list_files(project->world, "absent", note_path, list));
    assert_ok(dc__world_list_files(project->world, "./levels/", note_path, list));
    ck_assert_str_eq(list, "levels/a/deep.JSONC levels/b.json ");
}

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, a_document_holds_what_the_text_says_and_outlives_its_world, 0, 3);
    tcase_add_loop_test(tests, what_is_not_there_has_no_document, 0, 3);
    tcase_add_loop_test(tests, a_document_is_checked_against_a_schema, 0,
                        sizeof CHECKS / sizeof *CHECKS);
    tcase_add_test(tests, a_broken_or_missing_schema_passes_nothing);
    tcase_add_test(tests, a_folders_json_files_are_listed_in_order);
}
