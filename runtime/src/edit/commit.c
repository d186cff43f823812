/* The end of an edit: a dry reload over its text, and then the files. */
#include "edit/edit.h"

#include "edit/hunks.h"
#include "os/path.h"
#include "os/replace.h"

static const char *final_path(const dc__open_file *file) {
    return file->result.new_path ? file->result.new_path : file->result.path;
}

static void overlay(dc__edit *edit, dc__paths *paths, const char *path, dc__bytes bytes) {
    if (!dc__overlay_put(edit->scope.allocator, &edit->edited.overlay, path, bytes.data,
                         bytes.length)) {
        dc__scope_abandon(&edit->scope, DC_OUT_OF_MEMORY);
    }
    DC__PUSH(&edit->scope.arena, paths, path);
}

/* Lines shift, so an error is known by the rest. */
static dc__map_entry *tally_of(dc__edit *edit, dc__map *tallies, const dc_diagnostic *error,
                               bool is_earlier) {
    dc__arena *arena = &edit->scope.arena;
    const char *path = error->location.file ? error->location.file : "";
    const dc__map_entry *open = is_earlier ? dc__map_find_text(&edit->by_path, path) : NULL;
    return dc__map_put_text(arena, tallies,
                            dc__arena_format(arena, "%d %s %s", (int)error->code,
                                             open ? final_path(open->pointer) : path,
                                             edit->renames ? "" : error->message));
}

static dc_status first_new_error(dc__edit *edit) {
    dc__map tallies = {0};
    const dc_diagnostic *each = NULL;
    for (size_t i = 0; (each = dc_report_diagnostic(edit->before.report, i)); i++) {
        if (each->severity == DC_SEVERITY_ERROR) {
            tally_of(edit, &tallies, each, true)->number++;
        }
    }
    for (size_t i = 0; (each = dc_report_diagnostic(edit->after.report, i)); i++) {
        if (each->severity == DC_SEVERITY_ERROR &&
            tally_of(edit, &tallies, each, false)->number-- == 0) {
            edit->error = each->message;
            return each->code;
        }
    }
    return DC_OK;
}

static void check(dc__scope *scope, void *context) {
    dc__edit *edit = context;
    dc__paths paths = {0};
    DC__PUSH(&scope->arena, &paths, NULL); /* without any, every file would be looked at */
    for (uint32_t i = 0; i < edit->changed.count; i++) {
        const dc__open_file *file = edit->changed.items[i];
        if (file->result.new_path) {
            overlay(edit, &paths, file->result.path, (dc__bytes){0});
        }
        overlay(edit, &paths, final_path(file), file->written);
    }
    const dc__compile_request request = {.system = &edit->edited,
                                         .paths = edit->reads_all ? NULL : paths.items,
                                         .path_count = edit->reads_all ? 0 : paths.count,
                                         .options = edit->after.baseline.options};
    dc__scope_require_ok(scope, dc__candidate_compile(&edit->after, &request));
    dc__scope_require_ok(scope, dc__world_apply(edit->world, &edit->after, true, NULL));
    edit->verdict = first_new_error(edit);
}

dc_status dc__edit_check(dc__edit *edit, const dc_report **report) {
    if (dc__edit_settle(edit) == DC_OK && !edit->is_checked) {
        edit->is_checked = true;
        edit->failure = dc__edit_try(edit, check, edit);
    }
    if (report) {
        *report = edit->failure == DC_OK ? edit->after.report : NULL;
    }
    return edit->failure == DC_OK ? edit->verdict : edit->failure;
}

const void *dc__edit_blame(const dc__edit *edit, const dc_location *place) {
    const dc__map_entry *entry =
        place->file ? dc__map_find_text(&edit->by_path, place->file) : NULL;
    const dc__open_file *file = entry ? entry->pointer : NULL;
    if (!file || !file->result.after) {
        return NULL;
    }
    const char *text = file->result.after;
    const size_t offset = (size_t)(dc__place_in_text(text, place->line, place->column) - text);
    for (uint32_t i = 0; i < file->rewrite.pieces.count; i++) {
        const dc__piece *piece = &file->rewrite.pieces.items[i];
        if (offset >= piece->offset && offset < piece->offset + strlen(piece->text)) {
            return piece->mark;
        }
    }
    return NULL;
}

static void write_files(dc__scope *scope, void *context) {
    dc__edit *edit = context;
    dc__arena *arena = &scope->arena;
    const dc__file_system *system = &edit->world->file_system;
    if (system->host.read) {
        dc__edit_fail(edit, DC_UNWRITABLE_FILE, "the project is not a folder on disk");
    }
    dc__replacement *files = DC__NEW_ARRAY(arena, dc__replacement, edit->changed.count);
    for (uint32_t i = 0; i < edit->changed.count; i++) {
        const dc__open_file *file = edit->changed.items[i];
        const char *new_path = file->result.new_path;
        files[i] = (dc__replacement){
            .path = dc__path_join(arena, system->root, file->result.path),
            .new_path = new_path ? dc__path_join(arena, system->root, new_path) : NULL,
            .old_bytes = file->read.data,
            .old_length = file->read.length,
            .bytes = file->written.data,
            .length = file->written.length,
        };
    }
    const dc__replace_failure failure =
        dc__files_replace(scope, system->root, files, edit->changed.count);
    if (failure.status != DC_OK) {
        dc__edit_fail(edit, failure.status, "cannot write \"%s\": %s%s",
                      edit->changed.items[failure.index]->result.path, failure.reason,
                      failure.is_partial ? ", and some files could not be put back" : "");
    }
}

dc_status dc__edit_write(dc__edit *edit) {
    const dc_status status = dc__edit_check(edit, NULL);
    return status == DC_OK ? dc__edit_try(edit, write_files, edit) : status;
}
