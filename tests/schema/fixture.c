#include "schema/fixture.h"

#include <stdlib.h>

fixture *fixture_new(void) {
    fixture *test = calloc(1, sizeof *test);
    ck_assert_ptr_nonnull(test);
    test->allocator = counting_allocator_for(&test->memory);
    test->component_bytes = 1U << 20U;
    dc__scope_open(&test->scope, &test->allocator);
    return test;
}

void fixture_free(fixture *test) {
    dc__scope_close(&test->scope);
    ck_assert_int_eq(test->memory.blocks, 0);
    free(test);
}

static const dc__source *parse(fixture *test, const char *path, char *text) {
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    return dc__source_parse(&test->scope, path, text, strlen(text), (dc__read_options){0});
}

void fixture_write(fixture *test, const char *path, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const dc__source *source =
        parse(test, path, dc__arena_vformat(&test->scope.arena, format, arguments));
    va_end(arguments);
    for (uint32_t i = 0; i < test->files.count; i++) {
        if (strcmp(test->files.items[i]->path, path) == 0) {
            test->files.items[i] = source;
            return;
        }
    }
    DC__PUSH(&test->scope.arena, &test->files, source);
}

const dc_json *fixture_json(fixture *test, const char *json) {
    const dc_json *value = parse(test, "value", dc__arena_strdup(&test->scope.arena, json))->root;
    ck_assert_msg(value, "not JSON: %s", json);
    return value;
}

static const dc__source *open_file(void *user, const char *path) {
    const fixture *test = user;
    for (uint32_t i = 0; i < test->files.count; i++) {
        if (strcmp(test->files.items[i]->path, path) == 0) {
            return test->files.items[i];
        }
    }
    return NULL;
}

dc__schema_input fixture_input(fixture *test) {
    DC__LIST(const dc__source *) files = {0};
    for (uint32_t i = 0; i < test->files.count; i++) {
        if (strncmp(test->files.items[i]->path, "schemas/", 8) == 0) {
            DC__PUSH(&test->scope.arena, &files, test->files.items[i]);
        }
    }
    return (dc__schema_input){.files = files.items,
                              .file_count = files.count,
                              .labels = {test->labels.items, test->labels.count},
                              .open = open_file,
                              .user = test,
                              .component_bytes = test->component_bytes};
}

const char *fixture_compile(fixture *test) {
    const dc__schema_input input = fixture_input(test);
    test->schemas = dc__schemas_compile(&test->scope, test->schemas, &input);
    return fixture_findings(test);
}

const char *fixture_findings(fixture *test) {
    const char *text = "";
    while (test->findings_seen < test->scope.diagnostics.raised.count) {
        const dc__diagnostic *finding =
            &test->scope.diagnostics.raised.items[test->findings_seen++];
        const bool string = *finding->at == '"';
        const char *token = finding->at + string;
        const size_t length =
            strchr("{[", *finding->at) ? 1 : strcspn(token, string ? "\"" : ",]} ");
        text = dc__arena_format(&test->scope.arena, "%s%s%s@%.*s", text, *text ? " " : "",
                                dc_status_name(finding->code), (int)length, token);
    }
    return text;
}

const char *fixture_message(const fixture *test) {
    const uint32_t count = test->scope.diagnostics.raised.count;
    ck_assert_uint_gt(count, 0);
    return test->scope.diagnostics.raised.items[count - 1].message;
}

const dc__component *fixture_component(const fixture *test, const char *name) {
    return dc__schemas_component(test->schemas, dc__names_find(&test->schemas->names, name));
}

const dc_type *fixture_field(fixture *test, const char *schema) {
    fixture_write(test, "schemas/A.json", "{'properties': {'v': %s}}", schema);
    const char *findings = fixture_compile(test);
    ck_assert_msg(!*findings, "%s gives %s", schema, findings);
    return dc_type_field(fixture_component(test, "A")->type, 0)->type;
}
