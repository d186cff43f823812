/* Loading a workspace, and keeping the project that it answers from. */
#include "workspace/workspace.h"

#include "edit/edit.h"
#include "os/clock.h"
#include "json/fragment.h"

static void keep_project(const dc__project **kept, const dc__project *project) {
    if (project) {
        dc__region_retain(project->region);
    }
    dc__region_release(*kept ? (*kept)->region : NULL);
    *kept = project;
}

static bool is_unread(const dc__file_record *record) {
    return record->source && record->source->faulty && !record->source->root;
}

static bool has_unread(const dc__file_records *records) {
    bool found = false;
    for (uint32_t i = 0; !found && i < records->count; i++) {
        found = is_unread(&records->items[i]);
    }
    return found;
}

static void keep_files(const dc__files **kept, const dc__files *files) {
    if (files) {
        dc__region_retain(files->region);
    }
    dc__region_release(*kept ? (*kept)->region : NULL);
    *kept = files;
}

static void keep_latest(dc__workspace *workspace, const dc__files *files,
                        const dc__project *project) {
    keep_files(&workspace->files, files);
    keep_project(&workspace->latest, project);
    workspace->is_view_stale = workspace->view && (has_unread(&files->inventory.found) ||
                                                   has_unread(&files->inventory.sought));
    if (!workspace->is_view_stale && project) {
        keep_project(&workspace->view, project);
    }
}

dc_status dc__workspace_open(dc_world *world, dc__workspace **workspace) {
    dc__workspace *made = dc__alloc(&world->desc.allocator, sizeof *made);
    *workspace = made;
    if (!made) {
        return DC_OUT_OF_MEMORY;
    }
    *made = (dc__workspace){.world = world, .error = ""};
    dc__scope_open(&made->answers[0], &world->desc.allocator);
    dc__scope_open(&made->answers[1], &world->desc.allocator);
    return DC_OK;
}

dc_status dc__workspace_open_edit(dc__edit *edit, dc__workspace **workspace) {
    const dc_status status = dc__workspace_open(edit->world, workspace);
    if (status == DC_OK) {
        keep_latest(*workspace, edit->files, edit->project);
    }
    return status;
}

void dc__workspace_close(dc__workspace *workspace) {
    if (workspace) {
        dc__watcher_stop(workspace->watcher);
        dc__scope_close(&workspace->answers[0]);
        dc__scope_close(&workspace->answers[1]);
        keep_project(&workspace->latest, NULL);
        keep_project(&workspace->view, NULL);
        keep_files(&workspace->files, NULL);
        keep_files(&workspace->surveyed, NULL);
        dc__region_release(workspace->warnings_region);
        dc_report_free(workspace->report);
        dc__free(&workspace->world->desc.allocator, workspace);
    }
}

const char *dc__workspace_error(const dc__workspace *workspace) {
    return workspace->error;
}

/* The disk */

static bool note_changes(void *user, const dc__file_changes *changes) {
    (void)changes;
    atomic_store(&((dc__workspace *)user)->has_changes, true);
    return true;
}

void dc__workspace_watch(dc__workspace *workspace) {
    workspace->saved = workspace->world->file_system;
    workspace->saved.overlay = (dc__overlay){0};
    workspace->watcher = dc__watcher_start(&workspace->world->desc.allocator, &workspace->saved,
                                           note_changes, workspace);
}

bool dc__workspace_take_changes(dc__workspace *workspace) {
    return atomic_exchange(&workspace->has_changes, false) != 0;
}

typedef struct survey {
    dc__workspace *workspace;
    const dc__files *files;
    bool has_changes;
} survey;

/* The watcher takes unsaved text for a change, and tells of it once for each baseline. So it gets a
 * new one only if something is new. */
static void take_survey(dc__scope *scope, void *context) {
    survey *work = context;
    dc__workspace *workspace = work->workspace;
    const dc__inventory *now = &work->files->inventory;
    const dc__inventory *before = workspace->surveyed ? &workspace->surveyed->inventory : NULL;
    dc__paths changed = {0};
    if (before) {
        dc__inventory_diff(&scope->arena, before, now, &changed);
    }
    work->has_changes = !before || changed.count > 0 || before->outline != now->outline;
    if (work->has_changes) {
        keep_files(&workspace->surveyed, work->files);
    }
    if (work->has_changes && workspace->watcher) {
        dc__watcher_set_baseline(workspace->watcher, now, work->files->region);
    }
}

/* Warnings. A compile raises only those of what it resolves again. */

typedef struct loading {
    dc__workspace *workspace;
    dc__candidate *candidate;
    const dc__files *warned; /* the files that the warnings are about */
    dc__diagnostic_list warnings;
} loading;

static void raise_again(dc__scope *scope, void *context) {
    const loading *work = context;
    const dc__source_list before = dc__files_sources(scope, work->warned);
    bool *is_gone = DC__NEW_ARRAY(&scope->arena, bool, work->warnings.count);
    for (uint32_t i = 0; i < before.count; i++) {
        const dc__file_record *record =
            dc__inventory_find(&work->candidate->files->inventory, before.items[i]->path);
        const dc__source *now = record ? record->source : NULL;
        for (uint32_t j = 0; now != before.items[i] && j < work->warnings.count; j++) {
            const char *at = work->warnings.items[j].at;
            is_gone[j] |=
                dc__source_place(before.items[i], at) && !(now && dc__source_place(now, at));
        }
    }
    for (uint32_t i = 0; i < work->warnings.count; i++) {
        const dc__diagnostic *each = &work->warnings.items[i];
        if (!is_gone[i] && each->severity == DC_SEVERITY_WARNING) {
            dc__diagnose_as(scope, *each, "%s", each->message);
        }
    }
}

static dc_status raise_warnings(loading work) {
    return work.warnings.count > 0 ? dc__scope_try(&work.candidate->scope, raise_again, &work)
                                   : DC_OK;
}

/* Only a compile from nothing finds them all. It shares the candidate's files. */
static dc_status raise_all_warnings(dc__workspace *workspace, dc__candidate *candidate) {
    dc__candidate cold;
    dc__candidate_open(&cold, &workspace->world->desc.allocator,
                       &(dc__baseline){.latest_files = candidate->files});
    dc_status status = dc__candidate_compile(&cold, &candidate->request);
    if (status == DC_OK) {
        status = raise_warnings(
            (loading){workspace, candidate, cold.files, cold.scope.diagnostics.raised});
    }
    dc__candidate_close(&cold);
    return status;
}

static void keep_warnings(dc__scope *scope, void *context) {
    dc__workspace *workspace = context;
    dc__region *region = dc__region_new(scope);
    dc__diagnostic_list kept = {0};
    for (uint32_t i = 0; i < scope->diagnostics.raised.count; i++) {
        dc__diagnostic warning = scope->diagnostics.raised.items[i];
        warning.message = dc__arena_strdup(&region->arena, warning.message);
        if (warning.at) {
            DC__PUSH(&region->arena, &kept, warning);
        }
    }
    dc__region_retain(region);
    dc__region_release(workspace->warnings_region);
    workspace->warnings_region = region;
    workspace->warnings = kept;
}

/* An edit may settle a warning in another file, and in format 2 it may cause one there too. The
 * kept ones are those of the last good load, so a rejected one counts as an edit. */
static bool are_warnings_in_doubt(const dc__workspace *workspace, const dc__project *good,
                                  bool has_changes) {
    return good && (workspace->warnings.count > 0 || good->manifest->format >= 2) &&
           (has_changes || workspace->has_partial_loads || good != workspace->latest);
}

static dc_status load(dc__workspace *workspace, dc__candidate *candidate,
                      const dc__compile_request *request) {
    const dc__project *good = candidate->baseline.project;
    dc_status status = dc__candidate_compile(candidate, request);
    survey seen = {workspace, candidate->files};
    if (status == DC_OK && !request->paths) {
        status = dc__scope_try(&candidate->scope, take_survey, &seen);
    }
    const bool wants_all =
        !request->paths && are_warnings_in_doubt(workspace, good, seen.has_changes);
    workspace->has_partial_loads = request->paths != NULL;
    if (status == DC_OK && good && candidate->project) {
        status =
            wants_all
                ? raise_all_warnings(workspace, candidate)
                : raise_warnings((loading){workspace, candidate, good->files, workspace->warnings});
    }
    if (status == DC_OK) {
        status = dc__world_apply(workspace->world, candidate, false, NULL);
    }
    if (status != DC_OK) {
        return status;
    }
    keep_latest(workspace, candidate->files, candidate->project);
    if (candidate->report->summary.ok) {
        workspace->warnings.count = 0;
        status = dc__scope_try(&candidate->scope, keep_warnings, workspace);
    }
    return status;
}

dc_status dc__workspace_load(dc__workspace *workspace, const char *const *paths, size_t path_count,
                             const dc_report **report) {
    dc_world *world = workspace->world;
    const double start = dc__clock_seconds();
    const dc__baseline baseline = dc__world_baseline(world);
    dc__candidate candidate;
    dc__candidate_open(&candidate, &world->desc.allocator, &baseline);
    dc_status status =
        load(workspace, &candidate,
             &(dc__compile_request){&world->file_system, paths, path_count, baseline.options});
    dc_report_free(workspace->report);
    workspace->report = NULL;
    status = dc__world_deliver(world, status, candidate.report, start, &workspace->report);
    dc__candidate_close(&candidate);
    *report = workspace->report;
    return status;
}

/* The view */

typedef struct mending {
    dc__workspace *workspace;
    dc__file_system system;
    dc__paths paths;
} mending;

static void mend_files(dc__scope *scope, mending *work, const dc__file_records *records) {
    for (uint32_t i = 0; i < records->count; i++) {
        const char *path = records->items[i].path;
        const dc__file_record *last =
            is_unread(&records->items[i])
                ? dc__inventory_find(&work->workspace->view->files->inventory, path)
                : NULL;
        if (!last || !last->source || !last->source->root) {
            continue;
        }
        DC__PUSH(&scope->arena, &work->paths, path);
        if (!dc__overlay_put(scope->allocator, &work->system.overlay, path, last->source->text,
                             last->source->length)) {
            dc__scope_abandon(scope, DC_OUT_OF_MEMORY);
        }
    }
}

static void mend(dc__scope *scope, void *context) {
    mending *work = context;
    DC__PUSH(&scope->arena, &work->paths, NULL); /* without any, every file would be looked at */
    mend_files(scope, work, &work->workspace->files->inventory.found);
    mend_files(scope, work, &work->workspace->files->inventory.sought);
}

static dc_status refresh_view(dc__workspace *workspace) {
    const dc_world *world = workspace->world;
    const dc__baseline baseline = dc__world_baseline(world);
    mending work = {workspace, world->file_system};
    work.system.overlay = (dc__overlay){.below = &world->file_system.overlay};
    dc__candidate candidate;
    dc__candidate_open(&candidate, &world->desc.allocator, &baseline);
    dc_status status = dc__scope_try(&candidate.scope, mend, &work);
    if (status == DC_OK) {
        status = dc__candidate_compile(&candidate,
                                       &(dc__compile_request){&work.system, work.paths.items,
                                                              work.paths.count, baseline.options});
    }
    if (status == DC_OK && candidate.project) {
        keep_project(&workspace->view, candidate.project);
    }
    workspace->is_view_stale = status != DC_OK;
    dc__candidate_close(&candidate);
    dc__overlay_free(&world->desc.allocator, &work.system.overlay);
    return status;
}

/* Questions */

typedef struct asking {
    dc__question question;
    dc__answer_fn *answer;
    void *context;
} asking;

static void run_answer(dc__scope *scope, void *context) {
    (void)scope;
    asking *work = context;
    work->answer(&work->question, work->context);
}

static dc_status ask(dc__workspace *workspace, dc__answer_fn *answer, void *context) {
    workspace->turn = 1 - workspace->turn;
    dc__scope *scope = &workspace->answers[workspace->turn];
    dc__scope_close(scope);
    dc__scope_open(scope, &workspace->world->desc.allocator);
    workspace->error = "out of memory";
    return dc__scope_try(scope, run_answer,
                         &(asking){{workspace, scope, workspace->view}, answer, context});
}

dc_status dc__workspace_ask(dc__workspace *workspace, dc__answer_fn *answer, void *context) {
    const dc_status status = workspace->is_view_stale ? refresh_view(workspace) : DC_OK;
    return status == DC_OK ? ask(workspace, answer, context) : status;
}

void dc__question_fail(dc__question *question, dc_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    question->workspace->error = dc__arena_vformat(&question->scope->arena, format, arguments);
    va_end(arguments);
    dc__scope_abandon(question->scope, status);
}

const dc__source *dc__question_read(dc__question *question, const char *file) {
    const dc__workspace *workspace = question->workspace;
    const dc__file_system *system = &workspace->world->file_system;
    const dc__file_record *record =
        workspace->files ? dc__inventory_find(&workspace->files->inventory, file) : NULL;
    if (record && record->source) {
        return record->source;
    }
    const dc__file_contents contents = dc__file_system_read(question->scope, system, file);
    const dc__read_options options = {.max_depth = system->limits.json_depth, .quiet = true};
    return contents.outcome == DC__READ_OK
               ? dc__source_adopt(question->scope, file, contents.bytes, contents.length, options)
               : NULL;
}

static void read_text(dc__question *question, void *context) {
    dc__span *span = context;
    const dc__source *source = dc__question_read(question, span->file);
    span->text = source ? source->text : NULL;
    span->end = source ? source->length : 0;
}

dc_status dc__workspace_text(dc__workspace *workspace, const char *file, dc__span *out) {
    *out = (dc__span){file};
    return ask(workspace, read_text, out);
}
