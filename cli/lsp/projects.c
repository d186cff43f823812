/* Each project is a world that reloads from the editor's text, and spawns nothing. */
#include <stdlib.h>
#include <string.h>

#include "common/files.h"
#include "common/project.h"
#include "diecast/scenario.h"
#include "lsp/home.h"
#include "lsp/paths.h"
#include "lsp/server.h"
#include "tools/unsaved.h"

static lsp_project *open_project(lsp_server *server, const char *folder, const char *real_folder) {
    dc_world_desc desc = cli_project_definitions(server->call, real_folder);
    desc.no_plugins = true;
    dc_world *world = cli_project_create(server->call, desc);
    if (!world) {
        return NULL;
    }
    lsp_project *project = cli_allocate(1, sizeof *project);
    *project = (lsp_project){server->projects, cli_copy(folder), cli_copy(real_folder), world,
                             .is_outdated = true};
    server->projects = project;
    cli_strings_take(&server->folders, cli_copy(folder));
    cli_require(dc__workspace_open(world, &project->workspace));
    dc__workspace_watch(project->workspace);
    /* The saved files give the last good answers, should the editor's text be broken already. */
    const dc_status loaded =
        dc__workspace_load(project->workspace, NULL, 0, &project->findings.report);
    cli_require(project->findings.report ? DC_OK : loaded);
    return project;
}

lsp_project *lsp_project_of(lsp_server *server, const char *path, char **file) {
    const lsp_home home = lsp_home_find(path, &server->folders);
    *file = home.file;
    if (!home.folder) {
        return NULL;
    }
    char *real_folder = lsp_path_real(home.folder);
    lsp_project *project = server->projects;
    while (project && strcmp(project->real_folder, real_folder) != 0) {
        project = project->next;
    }
    project = project ? project : open_project(server, home.folder, real_folder);
    free(real_folder);
    free(home.folder);
    return project;
}

void lsp_project_close(lsp_server *server, lsp_project *project) {
    lsp_project **link = &server->projects;
    while (*link != project) {
        link = &(*link)->next;
    }
    *link = project->next;
    lsp_unpublish(server, project);
    cli_findings_free(&project->findings);
    dc__workspace_close(project->workspace);
    dc_world_destroy(project->world);
    free(project->real_folder);
    free(project->folder);
    free(project);
}

void lsp_project_doubt(lsp_project *project) {
    project->is_outdated = true;
    project->needs_full_load = true;
}

/* Hands the edited texts to the world, and returns the files that a load has to look at. The first
 * is null, which stands for none. */
static cli_strings put_edits(const lsp_server *server, const lsp_project *project) {
    cli_strings files = {0};
    cli_strings_take(&files, NULL);
    for (const lsp_document *each = server->documents; each; each = each->next) {
        if (each->project != project || !each->is_edited) {
            continue;
        }
        cli_require(dc__unsaved_put(project->world, each->file, cli_stream_text(&each->text),
                                    each->text.length));
        if (!cli_path_below("scenarios", each->file)) {
            cli_strings_take(&files, cli_copy(each->file));
        }
    }
    return files;
}

static void add_problems(void *findings, const dc_scenario_result *result) {
    for (size_t i = 0; result->diagnostics[i]; i++) {
        cli_findings_add(findings, result->diagnostics[i]);
    }
}

static void load(const lsp_server *server, lsp_project *project) {
    cli_strings files = put_edits(server, project);
    const bool is_full = project->needs_full_load;
    cli_findings_free(&project->findings);
    project->findings = (cli_findings){0};
    const dc_status loaded =
        dc__workspace_load(project->workspace, is_full ? NULL : (const char *const *)files.items,
                           is_full ? 0 : files.count, &project->findings.report);
    cli_require(project->findings.report ? DC_OK : loaded);
    cli_strings_free(&files);
    const dc_scenarios_desc desc = {sizeof desc, .result = add_problems,
                                    .user = &project->findings};
    const dc_status checked = dc_scenarios_check(project->world, &desc);
    cli_require(checked == DC_OUT_OF_MEMORY ? checked : DC_OK);
    project->had_partial_load = !is_full;
    project->needs_full_load = false;
    project->is_outdated = false;
}

void lsp_project_update(lsp_server *server, lsp_project *project) {
    if (!project->is_outdated) {
        return;
    }
    load(server, project);
    lsp_publish(server, project);
    for (lsp_document *each = server->documents; each; each = each->next) {
        each->is_edited = each->is_edited && each->project != project;
    }
    /* An edit of one file changes the values in others. */
    if (dc_report_summary(project->findings.report)->files > 0 &&
        dc_json_bool(lsp_capability(server, "workspace.inlayHint.refreshSupport"))) {
        lsp_send_request(&server->call->out, ++server->requests_sent,
                         "workspace/inlayHint/refresh");
    }
}

char *lsp_file_uri(const lsp_server *server, const lsp_project *project, const char *file) {
    const lsp_document *open = lsp_document_of(server, project, file);
    if (open) {
        return cli_copy(open->uri);
    }
    const bool is_outside = cli_path_below("..", file) != NULL;
    char *path = lsp_path_join(is_outside ? project->real_folder : project->folder, file);
    char *uri = lsp_uri_of_path(path);
    free(path);
    return uri;
}

const char *lsp_file_text(const lsp_project *project, const char *file) {
    dc__span span;
    cli_require(dc__workspace_text(project->workspace, file, &span));
    return span.text;
}
