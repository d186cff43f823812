#include "common/project.h"

#include <stdlib.h>
#include <string.h>

#include "common/diagnostics.h"
#include "common/files.h"

#ifdef DIECAST_WITH_LUA
#include "diecast/lua.h"
#endif

enum {
    LARGEST_MANIFEST = 256 << 20
};

dc_world_desc cli_project_definitions(const cli_call *call, const char *folder) {
    return (dc_world_desc){.project = folder,
                           .threads = 1,
                           .definitions_only = true,
                           .no_plugins = cli_call_option(call, "--no-plugins") != NULL};
}

/* Its last part stays as it was typed, since that names the mod even if it is a link. */
static char *absolute_folder(const char *path) {
    char *typed = cli_path_with_slashes(cli_copy(path));
    for (size_t end = strlen(typed); end > 1 && typed[end - 1] == '/'; end--) {
        typed[end - 1] = '\0';
    }
    const char *slash = strrchr(typed, '/');
    const char *name = slash ? slash + 1 : typed;
    char *above = cli_format("%.*s.", (int)(name - typed), typed);
    char *real = cli_real_path(name[strspn(name, ".")] ? above : typed);
    char *folder =
        real && name[strspn(name, ".")] ? cli_format("%s/%s", real, name) : cli_copy(real);
    free(real);
    free(above);
    free(typed);
    return folder;
}

cli_strings cli_project_mods(const cli_call *call) {
    const cli_strings given = cli_call_list(call, "--with");
    cli_strings mods = {0};
    for (size_t i = 0; i < given.count; i++) {
        char *folder = cli_file_exists(given.items[i]) ? absolute_folder(given.items[i]) : NULL;
        cli_strings_take(&mods, folder ? folder : cli_copy(given.items[i]));
    }
    return mods;
}

static void log_diagnostic(void *user, const dc_diagnostic *diagnostic) {
    cli_diagnostic_write(user, diagnostic, NULL);
}

dc_world *cli_project_create(cli_call *call, dc_world_desc desc) {
    desc.size = sizeof desc;
    desc.steps_manual_groups = true;
    if (!desc.log) {
        desc.log = log_diagnostic;
        desc.log_user = &call->err;
    }
    cli_strings mods = cli_project_mods(call);
    if (!desc.mods) {
        desc.mods = (const char *const *)mods.items;
        desc.mod_count = mods.count;
    }
    const cli_strings constants = cli_call_list(call, "--const");
    desc.constants = (const char *const *)constants.items;
    desc.constant_count = constants.count;
    dc_world *world = NULL;
    const dc_status status = dc_world_create(&desc, &world);
    cli_strings_free(&mods);
    if (status != DC_OK) {
        cli_call_fail(call, "cannot make a world [%s]", dc_status_name(status));
        return NULL;
    }
#ifdef DIECAST_WITH_LUA
    cli_require(dc_lua_enable(world));
#endif
    return world;
}

dc_json_document *cli_project_read_manifest(const char *folder) {
    char *path = cli_format("%s/manifest.json", folder);
    cli_stream bytes = {0};
    dc_json_document *manifest = NULL;
    if (cli_file_read(path, LARGEST_MANIFEST, &bytes) == 0) {
        dc_json_parse(&(dc_json_desc){sizeof(dc_json_desc), cli_stream_text(&bytes), bytes.length},
                      &manifest, NULL);
    }
    cli_stream_free(&bytes);
    free(path);
    return manifest;
}

bool cli_project_is_in(const char *folder) {
    static const char *const signs[] = {"manifest.json", "schemas", "prefabs"};
    bool found = false;
    for (size_t i = 0; i < CLI_COUNT(signs); i++) {
        char *path = cli_format("%s/%s", folder, signs[i]);
        found = found || cli_file_exists(path);
        free(path);
    }
    return found;
}

/* The nearest project folder above a path, or null. The caller frees it. */
static char *find_project_above(const char *path) {
    char *folder = cli_real_path(path);
    for (char *slash = NULL; folder && (slash = strrchr(folder, '/')) && slash != folder;) {
        *slash = '\0';
        if (cli_project_is_in(folder)) {
            return folder;
        }
    }
    free(folder);
    return NULL;
}

static void suggest_project(cli_call *call, const char *folder) {
    char *above = find_project_above(folder);
    if (above) {
        cli_write(&call->err, "Did you mean the project around it, \"%s\"?\n", above);
    } else if (cli_call_option(call, "--inspect") && !folder[strspn(folder, "0123456789")]) {
        cli_write(&call->err, "Did you mean \"--inspect=%s\"?\n", folder);
    } else {
        cli_write(&call->err, "\"diecast init DIR\" makes one.\n");
    }
    free(above);
}

int cli_project_check_found(cli_call *call, const char *folder, dc_status status,
                            const dc_report *report) {
    if (status == DC_NO_PROJECT) {
        cli_call_fail(call, "no project in \"%s\": %s", folder,
                      cli_file_exists(folder) ? "it has no manifest.json, schemas/ or prefabs/"
                                              : "there is no such folder");
        suggest_project(call, folder);
        return CLI_WRONG_CALL;
    }
    if (!report) {
        return cli_call_fail(call, "cannot load \"%s\" [%s]", folder, dc_status_name(status));
    }
    return CLI_FINE;
}

int cli_project_judge(cli_call *call, const char *folder, dc_status status,
                      const dc_report *report) {
    const int found = cli_project_check_found(call, folder, status, report);
    if (found != CLI_FINE) {
        return found;
    }
    cli_diagnostics_write(&call->err, &(cli_findings){report}, SIZE_MAX);
    if (status == DC_OK) {
        return CLI_FINE;
    }
    cli_diagnostics_write_count(&call->err, &(cli_findings){report});
    cli_write(&call->err, "\n");
    return CLI_PROBLEM;
}

int cli_project_load(cli_call *call, dc_world_desc desc, dc_world **world) {
    *world = cli_project_create(call, desc);
    if (!*world) {
        return CLI_PROBLEM;
    }
    dc_report *report = NULL;
    const dc_status status = dc_world_reload(*world, NULL, &report);
    const int result = cli_project_judge(call, desc.project, status, report);
    dc_report_free(report);
    if (result != CLI_FINE) {
        dc_world_destroy(*world);
        *world = NULL;
    }
    return result;
}
