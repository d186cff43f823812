/* VS Code matches a pattern against the end of an absolute path, and the last that matches wins.
 * Only the name of the project's folder can tie one to the root. So each list starts with loose
 * patterns, for a checkout of another name, and exact ones then overrule those. */
#include "editor/settings.h"

#include <stdlib.h>
#include <string.h>

#include "common/files.h"
#include "common/json.h"
#include "common/memory.h"
#include "common/project.h"

static const char INTRODUCTION[] =
    "// Diecast's extension starts by itself in this folder, and then \"json.schemas\" can go.\n"
    "// Without the extension, those give the completions.\n"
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
    size_t capacity;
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

static void add_folder(folder_list *folders, const char *base, const char *path) {
    char *joined = cli_format("%s%s%s", base, *base ? "/" : "", path);
    folders->items =
        cli_reserve(folders->items, &folders->capacity, folders->count + 1, sizeof(folder_pattern));
    folders->items[folders->count++] = pattern_of(joined);
    free(joined);
}

/* Those under a key of the manifest in `base`. The key is also the name of the usual one. */
static void add_folders(folder_list *folders, const char *base, const dc_json *manifest,
                        const char *key) {
    const dc_json *paths = dc_json_find(manifest, key);
    if (dc_json_kind_of(paths) != DC_JSON_ARRAY) {
        add_folder(folders, base, key);
    }
    for (size_t i = 0; dc_json_string(dc_json_item(paths, i)); i++) {
        add_folder(folders, base, dc_json_string(dc_json_item(paths, i)));
    }
}

static folder_list folders_of(const dc_json *manifest, const char *key) {
    folder_list folders = {0};
    add_folders(&folders, "", manifest, key);
    return folders;
}

typedef struct mod_folders {
    folder_list tops;
    folder_list schemas;
    folder_list prefabs;
} mod_folders;

static void add_mod(mod_folders *mods, const char *folder, const dc_json *manifest) {
    add_folder(&mods->tops, "", folder);
    add_folders(&mods->schemas, folder, manifest, "schemas");
    add_folders(&mods->prefabs, folder, manifest, "prefabs");
}

/* Those that are listed, and any that may come to be in mods/. */
static mod_folders mods_of(const char *project, const dc_json *manifest) {
    const dc_json *listed = dc_json_find(manifest, "mods");
    mod_folders mods = {0};
    add_mod(&mods, "mods/*", NULL);
    for (size_t i = 0; dc_json_string(dc_json_item(listed, i)); i++) {
        const char *folder = dc_json_string(dc_json_item(listed, i));
        char *path = cli_format("%s/%s", project, folder);
        dc_json_document *own =
            cli_project_read_manifest(cli_path_is_absolute(folder) ? folder : path);
        add_mod(&mods, folder, dc_json_root(own));
        dc_json_free(own);
        free(path);
    }
    return mods;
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

/* `sign` is "!" to exclude them. */
static void put_manifests(cJSON *patterns, const char *sign, folder_list mods) {
    for (size_t i = 0; i < mods.count; i++) {
        if (mods.items[i].text.length > 1) {
            put_pattern(patterns, sign, mods.items[i].text.data, "manifest.json");
        }
    }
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
    if (!cJSON_GetObjectItemCaseSensitive(associations, pattern)) {
        dc__put_text(associations, pattern, "jsonc");
    }
    free(pattern);
}

static void associate_folders(cJSON *associations, folder_list folders, const char *end) {
    for (size_t i = 0; i < folders.count; i++) {
        if (folders.items[i].text.length > 1) {
            associate(associations, folders.items[i].text.data, end);
        }
    }
}

static cJSON *make_settings(const char *root, const dc_json *manifest, const mod_folders *mods) {
    const folder_list schemas = folders_of(manifest, "schemas");
    const folder_list prefabs = folders_of(manifest, "prefabs");
    const folder_list scenarios = folders_of(NULL, "scenarios");
    cJSON *settings = cJSON_CreateObject();
    cJSON *associations = dc__put_object(settings, "files.associations");
    associate(associations, root, "/manifest.json");
    associate_folders(associations, mods->tops, "manifest.json");
    const folder_list all[] = {schemas, prefabs, scenarios, mods->schemas, mods->prefabs};
    for (size_t i = 0; i < CLI_COUNT(all); i++) {
        associate_folders(associations, all[i], "**/*.json");
    }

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
        exclude(patterns, root, mods->tops);
    }
    include(patterns, root, mods->prefabs);
    exclude(patterns, root, mods->schemas);
    put_manifests(patterns, "!", mods->tops);

    patterns = put_schema(list, "./.diecast/scenario.schema.json");
    include(patterns, "", scenarios);
    exclude(patterns, "", schemas);
    exclude(patterns, "", prefabs);
    put_pattern(patterns, "!", root, "/**");
    include(patterns, root, scenarios);

    put_manifests(put_schema(list, "./.diecast/mod.schema.json"), "", mods->tops);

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
    const mod_folders mods = mods_of(project, dc_json_root(manifest));
    char *json = cli_json_take(make_settings(root.text.data, dc_json_root(manifest), &mods), true);
    char *text = cli_format("%s%s\n", INTRODUCTION, json);
    free(json);
    free_folders(mods.tops);
    free_folders(mods.schemas);
    free_folders(mods.prefabs);
    dc_json_free(manifest);
    cli_stream_free(&root.text);
    free(real);
    return text;
}
