/* VS Code matches a pattern against the end of an absolute path, and the last that matches wins.
 * Only the name of the project's folder can tie one to the root. So each list starts with loose
 * patterns, for a checkout of another name, and exact ones then overrule those. */
#include "editor/settings.h"

#include <stdlib.h>
#include <string.h>

#include "common/files.h"
#include "common/json.h"
#include "common/project.h"

static const char INTRODUCTION[] =
    "// After adding or changing a component or a prefab's name, bring the completions up to "
    "date:\n"
    "//   diecast export editor-schema --output .diecast/prefab.schema.json\n"
    "// Some patterns name this project's folder. In a folder of another name, manifest.json "
    "needs\n"
    "//   \"$schema\": \"./.diecast/manifest.schema.json\"\n";

/* A folder as a pattern that starts and ends with "/". */
typedef struct folder_pattern {
    cli_stream text;
    bool is_outside; /* of the project, so that only the end of its path is known */
} folder_pattern;

typedef struct folder_list {
    folder_pattern *items;
    size_t count;
} folder_list;

/* Patterns have no escapes, so a wildcard stands in for what they would misread. */
static void append_name(cli_stream *out, const char *name, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (!strchr("*?[]{}\\#", name[i])) {
            cli_write_raw(out, (const char[]){name[i], '\0'});
        } else if (out->data[out->length - 1] != '*') {
            cli_write_raw(out, "*");
        }
    }
    cli_write_raw(out, "/");
}

static folder_pattern pattern_of(const char *path) {
    folder_pattern folder = {.is_outside = cli_path_is_absolute(path)};
    cli_stream *out = &folder.text;
    cli_write_raw(out, "/");
    while (*path) {
        const size_t length = strcspn(path, "/");
        const bool goes_up = length == 2 && strncmp(path, "..", 2) == 0;
        if (goes_up && out->length == 1) {
            folder.is_outside = true;
        } else if (goes_up) {
            do {
                out->data[--out->length] = '\0';
            } while (out->data[out->length - 1] != '/');
        } else if (length > 1 || (length == 1 && *path != '.')) {
            append_name(out, path, length);
        }
        path += length + (path[length] == '/');
    }
    return folder;
}

/* The folders under a key of the manifest, which is also the name of the usual one. */
static folder_list folders_of(const dc_json *manifest, const char *key) {
    const dc_json *paths = dc_json_find(manifest, key);
    folder_list folders = {cli_allocate(dc_json_count(paths) + 1, sizeof(folder_pattern))};
    if (dc_json_kind_of(paths) != DC_JSON_ARRAY) {
        folders.items[folders.count++] = pattern_of(key);
    }
    for (size_t i = 0; dc_json_string(dc_json_item(paths, i)); i++) {
        folders.items[folders.count++] = pattern_of(dc_json_string(dc_json_item(paths, i)));
    }
    return folders;
}

static void free_folders(folder_list folders) {
    for (size_t i = 0; i < folders.count; i++) {
        cli_stream_free(&folders.items[i].text);
    }
    free(folders.items);
}

static void put_pattern(cJSON *patterns, const char *start, const char *folder, const char *end) {
    char *pattern = cli_format("%s%s%s", start, folder, end);
    dc__put_text(patterns, NULL, pattern);
    free(pattern);
}

static void include(cJSON *patterns, const char *root, folder_list folders) {
    for (size_t i = 0; i < folders.count; i++) {
        const folder_pattern *folder = &folders.items[i];
        const char *start = folder->is_outside ? "" : root;
        /* With nothing to go by, a pattern would take every file. */
        if (*start || folder->text.length > 1) {
            put_pattern(patterns, start, folder->text.data, "**/*.json");
            put_pattern(patterns, start, folder->text.data, "**/*.jsonc");
        }
    }
}

static void exclude(cJSON *patterns, const char *root, folder_list folders) {
    char *start = cli_format("!%s", root);
    for (size_t i = 0; i < folders.count; i++) {
        if (!folders.items[i].is_outside && folders.items[i].text.length > 1) {
            put_pattern(patterns, start, folders.items[i].text.data, "**");
        }
    }
    free(start);
}

static bool has_whole_project(folder_list folders) {
    for (size_t i = 0; i < folders.count; i++) {
        if (!folders.items[i].is_outside && folders.items[i].text.length == 1) {
            return true;
        }
    }
    return false;
}

/* Returns the list for the schema's patterns. */
static cJSON *put_schema(cJSON *list, const char *url) {
    cJSON *entry = dc__put_object(list, NULL);
    dc__put_text(entry, "url", url);
    return dc__put_array(entry, "fileMatch");
}

static void associate(cJSON *associations, const char *folder, const char *end) {
    char *pattern = cli_format("**%s%s", folder, end);
    dc__put_text(associations, pattern, "jsonc");
    free(pattern);
}

static void associate_folders(cJSON *associations, folder_list folders) {
    for (size_t i = 0; i < folders.count; i++) {
        if (folders.items[i].text.length > 1) {
            associate(associations, folders.items[i].text.data, "**/*.json");
        }
    }
}

static cJSON *make_settings(const char *root, const dc_json *manifest) {
    const folder_list schemas = folders_of(manifest, "schemas");
    const folder_list prefabs = folders_of(manifest, "prefabs");
    const folder_list scenarios = folders_of(NULL, "scenarios");
    cJSON *settings = cJSON_CreateObject();
    cJSON *associations = dc__put_object(settings, "files.associations");
    associate(associations, root, "/manifest.json");
    associate_folders(associations, schemas);
    associate_folders(associations, prefabs);
    associate_folders(associations, scenarios);

    cJSON *list = dc__put_array(settings, "json.schemas");
    put_pattern(put_schema(list, "./.diecast/manifest.schema.json"), root, "/", "manifest.json");

    cJSON *patterns = put_schema(list, "./.diecast/prefab.schema.json");
    include(patterns, "", prefabs);
    put_pattern(patterns, "!", root, "/**");
    include(patterns, root, prefabs);
    if (has_whole_project(prefabs)) {
        exclude(patterns, root, schemas);
        exclude(patterns, root, scenarios);
        put_pattern(patterns, "!", root, "/manifest.json");
        put_pattern(patterns, "!", root, "/.*/**");
    }

    patterns = put_schema(list, "./.diecast/scenario.schema.json");
    include(patterns, "", scenarios);
    exclude(patterns, "", schemas);
    exclude(patterns, "", prefabs);
    put_pattern(patterns, "!", root, "/**");
    include(patterns, root, scenarios);

    free_folders(schemas);
    free_folders(prefabs);
    free_folders(scenarios);
    return settings;
}

char *cli_editor_settings(const char *project) {
    char *real = cli_real_path(project);
    folder_pattern root = pattern_of(real ? strrchr(real, '/') + 1 : "");
    root.text.data[root.text.length - 1] = '\0';
    dc_json_document *manifest = cli_project_read_manifest(project);
    char *json = cli_json_take(make_settings(root.text.data, dc_json_root(manifest)), true);
    char *text = cli_format("%s%s\n", INTRODUCTION, json);
    free(json);
    dc_json_free(manifest);
    cli_stream_free(&root.text);
    free(real);
    return text;
}
