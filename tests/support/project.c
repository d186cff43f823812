#include "support/project.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <threads.h>

#define VECTOR                                                                                     \
    "{'properties': {'x': {'type': 'number'}, 'y': {'type': 'number'}, 'z': {'type': 'number'}}}"

static const char *const SCHEMAS[][2] = {
    {"schemas/Position.json", VECTOR},
    {"schemas/Velocity.json", VECTOR},
    {"schemas/Health.json", "{'properties': {'max': {'type': 'integer', 'default': 100, 'minimum': "
                            "1}, 'current': {'type': 'integer', 'default': 100}}}"},
    {"schemas/Armor.json", "{'properties': {'value': {'type': 'integer', 'default': 1}}}"},
    {"schemas/Loot.json",
     "{'properties': {'items': {'type': 'array', 'items': {'type': 'string'}}, 'odds': {'type': "
     "'object', 'additionalProperties': {'type': 'number'}}}}"},
    {"schemas/Look.json",
     "{'properties': {'title': {'type': 'string'}, 'element': {'enum': ['fire', 'ice', 'storm']}, "
     "'color': {'type': 'array', 'items': {'type': 'number'}, 'minItems': 3, 'maxItems': 3}}}"},
    {"schemas/Aim.json", "{'properties': {'target': {'type': 'string', 'format': 'entity'}, "
                         "'ammo': {'type': 'string', 'format': 'prefab'}}}"},
    {"schemas/Enemy.json", "{'type': 'object'}"},
    {"schemas/Player.json", "{'type': 'object'}"},
};

static char *requote(char *text) {
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    return text;
}

const char *quoted(const char *json) {
    static _Thread_local char copies[8][4096];
    static _Thread_local size_t next;
    char *copy = copies[next++ % 8];
    ck_assert_uint_lt(strlen(json), sizeof copies[0]);
    return requote(memcpy(copy, json, strlen(json) + 1));
}

static test_file *find_file(const test_project *project, const char *path) {
    for (size_t i = 0; i < project->file_count; i++) {
        if (strcmp(project->files[i].path, path) == 0) {
            return &project->files[i];
        }
    }
    return NULL;
}

void project_write(test_project *project, const char *path, const char *format, ...) {
    test_file *file = find_file(project, path);
    if (!file) {
        test_file *files = realloc(project->files, (project->file_count + 1) * sizeof *files);
        ck_assert_ptr_nonnull(files);
        project->files = files;
        file = &files[project->file_count++];
        *file = (test_file){strdup(path), NULL};
    }
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(stream, format, arguments);
    va_end(arguments);
    (void)fclose(stream);
    free(file->text);
    file->text = requote(text);
}

void project_remove(test_project *project, const char *path) {
    test_file *file = find_file(project, path);
    ck_assert_ptr_nonnull(file);
    free(file->path);
    free(file->text);
    *file = project->files[--project->file_count];
}

test_project *project_new(void) {
    test_project *project = calloc(1, sizeof *project);
    ck_assert_ptr_nonnull(project);
    for (size_t i = 0; i < sizeof SCHEMAS / sizeof SCHEMAS[0]; i++) {
        project_write(project, SCHEMAS[i][0], "%s", SCHEMAS[i][1]);
    }
    return project;
}

void project_free(test_project *project) {
    dc_report_free(project->report);
    dc_world_destroy(project->world);
    ck_assert_int_eq(project->memory.blocks, 0);
    for (size_t i = 0; i < project->file_count; i++) {
        free(project->files[i].path);
        free(project->files[i].text);
    }
    free(project->files);
    free(project);
}

static bool list_folder(void *user, const char *folder, dc_entry_fn *entry, void *sink) {
    const test_project *project = user;
    const size_t skip = strcmp(folder, ".") == 0 ? 0 : strlen(folder) + 1;
    bool found = skip == 0;
    for (size_t i = 0; i < project->file_count; i++) {
        const char *path = project->files[i].path;
        if (skip && (strncmp(path, folder, skip - 1) != 0 || path[skip - 1] != '/')) {
            continue;
        }
        const size_t end = skip + strcspn(path + skip, "/");
        bool listed = false;
        for (size_t j = 0; j < i && path[end]; j++) {
            listed = listed || strncmp(project->files[j].path, path, end + 1) == 0;
        }
        char *name = strndup(path + skip, end - skip);
        if (!listed) {
            entry(sink, name, path[end] == '/');
        }
        free(name);
        found = true;
    }
    return found;
}

static bool read_file(void *user, const char *path, dc_bytes_fn *bytes, void *sink) {
    const test_file *file = find_file(user, path);
    if (file) {
        bytes(sink, file->text, strlen(file->text));
    }
    return file != NULL;
}

dc_world_desc project_desc(test_project *project) {
    return (dc_world_desc){
        .size = sizeof(dc_world_desc),
        .threads = 1,
        .allocator = counting_allocator_for(&project->memory),
        .files = {list_folder, read_file, project},
    };
}

dc_status project_reload(test_project *project) {
    if (!project->world) {
        const dc_world_desc desc = project_desc(project);
        assert_ok(dc_world_create(&desc, &project->world));
    }
    dc_report_free(project->report);
    return dc_world_reload(project->world, NULL, &project->report);
}

dc_status await_poll(dc_world *world, dc_report **report) {
    dc_report *taken = NULL;
    dc_status status = dc_world_poll(world, &taken);
    while (status == DC_OK && !taken) {
        (void)thrd_sleep(&(struct timespec){.tv_nsec = 100000}, NULL);
        status = dc_world_poll(world, &taken);
    }
    if (report) {
        *report = taken;
    } else {
        dc_report_free(taken);
    }
    return status;
}

const char *project_codes(const test_project *project) {
    static _Thread_local char codes[1024];
    size_t length = 0;
    codes[0] = '\0';
    for (size_t i = 0; dc_report_diagnostic(project->report, i) && length < sizeof codes; i++) {
        const char *name = dc_status_name(dc_report_diagnostic(project->report, i)->code);
        length +=
            (size_t)snprintf(codes + length, sizeof codes - length, "%s%s", i ? " " : "", name);
    }
    return codes;
}

dc_component component_named(dc_world *world, const char *name) {
    dc_component component = {0};
    assert_ok(dc_component_find(world, name, &component));
    return component;
}

dc_prefab prefab_named(dc_world *world, const char *name) {
    dc_prefab prefab = {0};
    assert_ok(dc_prefab_find(world, name, &prefab));
    return prefab;
}

dc_entity entity_at(dc_world *world, const char *path) {
    dc_entity entity = {0};
    ck_assert_msg(dc_entity_find(world, entity, path, &entity) == DC_OK, "no entity at %s", path);
    return entity;
}

dc_entity spawn_named(dc_world *world, const char *prefab) {
    dc_entity entity = {0};
    assert_ok(dc_entity_spawn(world, prefab_named(world, prefab), &entity));
    return entity;
}

void merge_json(dc_world *world, dc_entity entity, const char *component, const char *json) {
    const dc_status status =
        dc_entity_merge(world, entity, component_named(world, component), quoted(json));
    ck_assert_msg(status == DC_OK, "%s: %s", dc_status_name(status), dc_world_error(world));
}

static dc_json_document *parse(const char *text) {
    const dc_json_desc desc = {.size = sizeof desc, .bytes = text, .length = strlen(text)};
    dc_json_document *document = NULL;
    ck_assert_msg(dc_json_parse(&desc, &document, NULL) == DC_OK, "not JSON: %.300s", text);
    return document;
}

void check_json(const char *actual, const char *path, const char *expected, const char *file,
                int line) {
    dc_json_document *whole = parse(actual);
    dc_json_document *wanted = parse(quoted(expected));
    const dc_json *part = dc_json_root(whole);
    for (const char *rest = path; *rest;) {
        char *key = strndup(rest, strcspn(rest, "."));
        const bool is_array = dc_json_kind_of(part) == DC_JSON_ARRAY;
        part = is_array ? dc_json_item(part, strtoul(key, NULL, 10)) : dc_json_find(part, key);
        rest += strlen(key);
        rest += *rest == '.';
        free(key);
    }
    ck_assert_msg(part && dc_json_equal(part, dc_json_root(wanted)),
                  "%s:%d: \"%s\" should be %s in %.1500s", file, line, path, expected, actual);
    dc_json_free(whole);
    dc_json_free(wanted);
}

void check_entity(dc_world *world, dc_entity entity, const char *path, const char *expected,
                  const char *file, int line) {
    dc_text text = {0};
    assert_ok(dc_entity_describe(world, entity, &text));
    check_json(text.data, path, expected, file, line);
    dc_text_free(&text);
}

void check_prefab(dc_world *world, const char *name, const char *path, const char *expected,
                  const char *file, int line) {
    dc_text text = {0};
    assert_ok(dc_prefab_describe(world, prefab_named(world, name), &text));
    check_json(text.data, path, expected, file, line);
    dc_text_free(&text);
}
