#include "workflow.h"

#include <stdlib.h>
#include <string.h>

#include "common/files.h"
#include "common/json.h"
#include "common/project.h"
#include "common/repository.h"
#include "shared/embedded.h"

extern const dc__embedded cli_starter_workflow[];

enum {
    LARGEST_WORKFLOW = 1 << 20
};

static const char PLAIN[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./";
static const char PROJECT_KEY[] = "\n  PROJECT: ";
static const char PLUGINS_KEY[] = "\n  BUILD_PLUGINS: ";

/* A JSON string is a YAML one. GitHub would evaluate "${{" in it, so that becomes an expression
 * which gives those characters. */
static void write_setting(cli_stream *out, const char *key, const char *value) {
    char *json = cli_json_take(cJSON_CreateString(value), false);
    const char *rest = json;
    cli_write_raw(out, key);
    for (const char *at = NULL; (at = strstr(rest, "${{")); rest = at + strlen("${{")) {
        cli_write_bytes(out, rest, (size_t)(at - rest));
        cli_write_raw(out, "${{ '${{' }}");
    }
    cli_write_raw(out, rest);
    free(json);
}

/* Copies the template as far as a setting, which gets `value`. Returns what follows its line. */
static const char *fill_in(cli_stream *out, const char *rest, const char *key, const char *value) {
    const char *at = strstr(rest, key);
    cli_write_bytes(out, rest, (size_t)(at - rest));
    write_setting(out, key, value);
    return strchr(at + 1, '\n');
}

static bool has_file(const char *folder, const char *name) {
    char *path = cli_format("%s/%s", folder, name);
    const bool exists = cli_file_exists(path);
    free(path);
    return exists;
}

/* For "libgame", the manual's command if game.c or game.cpp lies beside the manifest. */
static bool write_compile(cli_stream *out, const char *folder, const char *plugin) {
    static const char *const COMPILERS[][2] = {{"cc", "c"}, {"c++", "cpp"}};
    const char *name = strrchr(plugin, '/') ? strrchr(plugin, '/') + 1 : plugin;
    const char *stem = name + (strncmp(name, "lib", 3) == 0 ? 3 : 0);
    bool found = false;
    for (size_t i = 0; i < CLI_COUNT(COMPILERS) && !found && !plugin[strspn(plugin, PLAIN)]; i++) {
        char *source = cli_format("%s.%s", stem, COMPILERS[i][1]);
        found = has_file(folder, source);
        if (found && name > plugin) {
            cli_write(out, " && mkdir -p ./");
            cli_write_bytes(out, plugin, (size_t)(name - plugin));
        }
        if (found) {
            cli_write(out,
                      " && %s -shared -fPIC -fvisibility=hidden -Wl,--build-id ./%s -o ./%s.so -lm",
                      COMPILERS[i][0], source, plugin);
        }
        free(source);
    }
    return found;
}

/* False if nothing in the folder shows how the plugins are built. */
static bool write_build(cli_stream *out, const char *folder, const dc_json *plugins) {
    if (has_file(folder, "CMakeLists.txt")) {
        cli_write(out, "cmake -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build");
        return true;
    }
    if (has_file(folder, "Makefile")) {
        cli_write(out, "make");
        return true;
    }
    cli_write(out, "diecast export header --output components.h");
    for (size_t i = 0; i < dc_json_count(plugins); i++) {
        const char *plugin = dc_json_string(dc_json_item(plugins, i));
        if (!plugin || !write_compile(out, folder, plugin)) {
            return false;
        }
    }
    return true;
}

/* True if a workflow is there, and checks another folder. One that names none checks the root. */
static bool is_taken(const char *path, const char *project) {
    cli_stream text = {0};
    cli_stream ours = {0};
    write_setting(&ours, PROJECT_KEY, project);
    const bool is_there = cli_file_read(path, LARGEST_WORKFLOW, &text) == 0;
    const bool is_ours = strstr(cli_stream_text(&text), PROJECT_KEY)
                             ? strstr(text.data, ours.data) != NULL
                             : strcmp(project, ".") == 0;
    cli_stream_free(&text);
    cli_stream_free(&ours);
    return is_there && !is_ours;
}

/* diecast.yml, or for further projects of the repository diecast-2.yml and so on. */
static char *choose_path(const char *root, const char *project) {
    const char *slash = root[strlen(root) - 1] == '/' ? "" : "/";
    char *path = cli_format("%s%s.github/workflows/diecast.yml", root, slash);
    for (unsigned number = 2; is_taken(path, project); number++) {
        free(path);
        path = cli_format("%s%s.github/workflows/diecast-%u.yml", root, slash, number);
    }
    return path;
}

cli_workflow cli_workflow_for(const char *folder) {
    char *root = cli_repository_root(folder);
    char *real = cli_real_path(folder);
    const char *below = root && real ? cli_path_below(root, real) : "";
    const char *project = *below ? below : ".";
    cli_workflow workflow = {choose_path(*below ? root : folder, project)};

    dc_json_document *manifest = cli_project_read_manifest(folder);
    const dc_json *plugins = dc_json_find(dc_json_root(manifest), "plugins");
    cli_stream build = {0};
    workflow.lacks_plugins = dc_json_count(plugins) > 0 && !write_build(&build, folder, plugins);
    const char *commands = workflow.lacks_plugins
                               ? "echo '::error::Set BUILD_PLUGINS in the workflow.'; exit 1"
                               : cli_stream_text(&build);
    cli_stream text = {0};
    const char *rest = fill_in(&text, cli_starter_workflow->bytes, PROJECT_KEY, project);
    cli_write_raw(&text, fill_in(&text, rest, PLUGINS_KEY, commands));
    workflow.text = text.data;

    cli_stream_free(&build);
    dc_json_free(manifest);
    free(real);
    free(root);
    return workflow;
}
