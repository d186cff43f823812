/* Opening an edit and its files, and working out what changes. */
#include "edit/edit.h"

#include "edit/hunks.h"
#include "os/path.h"
#include "json/cursor.h"

#include <stdlib.h>

dc_status dc__edit_try(dc__edit *edit, dc__task_fn *task, void *context) {
    const dc_status status = dc__scope_try(&edit->scope, task, context);
    if (status == DC_OUT_OF_MEMORY) {
        edit->error = "out of memory";
    }
    return status;
}

dc_status dc__edit_record(dc__edit *edit, dc__task_fn *task, void *context) {
    if (edit->failure == DC_OK && edit->is_settled) {
        edit->error = "the edit is finished";
        return DC_INVALID_ARGUMENT;
    }
    if (edit->failure == DC_OK) {
        edit->failure = dc__edit_try(edit, task, context);
    }
    return edit->failure;
}

void dc__edit_fail(dc__edit *edit, dc_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    edit->error = dc__arena_vformat(&edit->scope.arena, format, arguments);
    va_end(arguments);
    dc__scope_abandon(&edit->scope, status);
}

/* A rejected reload leaves its files and nothing more, so what they mean is compiled again. */
static dc_status compile_rejected(dc__edit *edit) {
    static const char *const NO_PATHS[] = {NULL};
    dc__candidate *before = &edit->before;
    dc_status status =
        dc__candidate_compile(before, &(dc__compile_request){.system = &edit->world->file_system,
                                                             .paths = NO_PATHS,
                                                             .options = before->baseline.options});
    if (status == DC_OK) {
        status = dc__world_apply(edit->world, before, true, NULL);
    }
    edit->files = before->files;
    edit->project = before->project;
    return status;
}

dc_status dc__edit_open(dc_world *world, dc__edit **edit) {
    *edit = NULL;
    if (dc__world_is_busy(world)) {
        return DC_WORLD_BUSY;
    }
    if (!world->latest_files) {
        return DC_NO_PROJECT;
    }
    const dc_allocator *allocator = &world->desc.allocator;
    const dc__baseline baseline = dc__world_baseline(world);
    dc__edit *made = dc__alloc(allocator, sizeof *made);
    if (!made) {
        return DC_OUT_OF_MEMORY;
    }
    *made = (dc__edit){.world = world,
                       .files = baseline.latest_files,
                       .project = baseline.project,
                       .edited = world->file_system,
                       .error = ""};
    made->edited.overlay = (dc__overlay){.below = &world->file_system.overlay};
    dc__scope_open(&made->scope, allocator);
    dc__candidate_open(&made->before, allocator, &baseline);
    dc__candidate_open(&made->after, allocator, &baseline);
    const bool was_accepted = baseline.project && baseline.project->files == baseline.latest_files;
    const dc_status status = was_accepted ? DC_OK : compile_rejected(made);
    if (status == DC_OK) {
        *edit = made;
    } else {
        dc__edit_close(made);
    }
    return status;
}

void dc__edit_close(dc__edit *edit) {
    if (edit) {
        const dc_allocator *allocator = edit->scope.allocator;
        dc__scope_close(&edit->scope);
        dc__candidate_close(&edit->after);
        dc__candidate_close(&edit->before);
        dc__overlay_free(allocator, &edit->edited.overlay);
        dc__free(allocator, edit);
    }
}

const char *dc__edit_error(const dc__edit *edit) {
    return edit->error;
}

void dc__edit_mark(dc__edit *edit, const void *mark) {
    edit->mark = mark;
}

/* For a file that is no part of a load. It has no source if it cannot be read. */
static dc__file_record read_record(dc__edit *edit, const char *path) {
    const dc__file_system *system = &edit->world->file_system;
    const dc__file_contents contents = dc__file_system_read(&edit->scope, system, path);
    dc__file_record record = {path, dc__file_hash(&contents)};
    if (contents.outcome == DC__READ_OK) {
        record.source = dc__source_adopt(
            &edit->scope, path, contents.bytes, contents.length,
            (dc__read_options){.max_depth = system->limits.json_depth, .quiet = true});
    }
    return record;
}

dc__open_file *dc__edit_open_file(dc__edit *edit, const char *path) {
    dc__arena *arena = &edit->scope.arena;
    const dc__map_entry *known = dc__map_find_text(&edit->by_path, path);
    if (known) {
        edit->latest = known->pointer;
        return edit->latest;
    }
    const dc__file_record *loaded = dc__inventory_find(&edit->files->inventory, path);
    const dc__file_record record = loaded && loaded->source ? *loaded : read_record(edit, path);
    if (!record.source) {
        return NULL;
    }
    dc__open_file *file = DC__NEW(arena, dc__open_file);
    *file = (dc__open_file){{record.source->path}, {arena, record.source}, .hash = record.hash};
    DC__PUSH(arena, &edit->open, file);
    dc__map_put_text(arena, &edit->by_path, file->result.path)->pointer = file;
    edit->latest = file;
    return file;
}

dc__bytes dc__edit_read_again(dc__edit *edit, const dc__open_file *file, dc__arena *arena) {
    const dc__file_contents contents =
        dc__file_system_read(&edit->scope, &edit->world->file_system, file->result.path);
    dc__arena_defer(arena, dc__free, contents.bytes);
    if (dc__file_hash(&contents) != file->hash) {
        dc__edit_fail(edit, DC_EDIT_CONFLICT, "\"%s\" has changed since it was read",
                      file->result.path);
    }
    return (dc__bytes){contents.bytes, contents.length};
}

typedef struct read_job {
    dc__edit *edit;
    const char *path;
    const dc_json *root;
} read_job;

static void read_root(dc__scope *scope, void *context) {
    read_job *job = context;
    const dc__open_file *file =
        dc__edit_open_file(job->edit, dc__path_normalise(&scope->arena, job->path));
    job->root = file && file->rewrite.source ? file->rewrite.source->root : NULL;
}

const dc_json *dc__edit_read(dc__edit *edit, const char *path) {
    read_job job = {edit, path};
    if (dc__edit_try(edit, read_root, &job) != DC_OK) {
        edit->failure = DC_OUT_OF_MEMORY;
    }
    return job.root;
}

static void decode(dc__scope *scope, void *context) {
    dc__bytes *bytes = context;
    bytes->data = dc__text_decode(&scope->arena, *bytes);
}

const char *dc__edit_decode(dc__edit *edit, const char *bytes, size_t length) {
    dc__bytes text = {bytes, length};
    return dc__edit_try(edit, decode, &text) == DC_OK ? text.data : NULL;
}

typedef struct parse_job {
    const char *text;
    const dc_json *value;
} parse_job;

static void parse_value(dc__scope *scope, void *context) {
    parse_job *job = context;
    job->value = dc__json_read(&scope->arena, job->text, strlen(job->text), (dc__read_options){0});
}

const dc_json *dc__edit_parse(dc__edit *edit, const char *json) {
    parse_job job = {dc__arena_strdup(&edit->scope.arena, json)};
    const dc__diagnostic_list problems = dc__scope_collect(&edit->scope, parse_value, &job);
    if (problems.count > 0) {
        dc__edit_fail(edit, problems.items[0].code, "%s", problems.items[0].message);
    }
    return job.value;
}

static int by_path(const void *a, const void *b) {
    return strcmp((*(dc__open_file *const *)a)->result.path,
                  (*(dc__open_file *const *)b)->result.path);
}

static void finish_text(dc__edit *edit, dc__open_file *file) {
    const char *overlap = dc__rewrite_finish(&file->rewrite, &file->result);
    if (overlap) {
        const dc__line_ends ends = dc__line_ends_of(&edit->scope.arena, file->rewrite.source);
        dc__edit_fail(edit, DC_EDIT_CONFLICT, "two edits overlap at %s:%u", file->result.path,
                      (unsigned)dc__line_at(&ends, overlap));
    }
}

static void settle(dc__scope *scope, void *context) {
    dc__edit *edit = context;
    for (uint32_t i = 0; i < edit->open.count; i++) {
        dc__open_file *file = edit->open.items[i];
        dc__edited_file *result = &file->result;
        if (file->read.data) {
            finish_text(edit, file);
        }
        if (result->after &&
            (!result->before || result->new_path || strcmp(result->before, result->after) != 0)) {
            file->written = dc__text_encode(&scope->arena, result->after, file->read);
            dc__hunks_make(&scope->arena, result);
            DC__PUSH(&scope->arena, &edit->changed, file);
        }
    }
    if (edit->changed.count > 0) {
        qsort((void *)edit->changed.items, edit->changed.count, sizeof(dc__open_file *), by_path);
    }
}

dc_status dc__edit_settle(dc__edit *edit) {
    if (!edit->is_settled) {
        (void)dc__edit_record(edit, settle, edit);
        edit->is_settled = true;
    }
    return edit->failure;
}

const dc__edited_file *dc__edit_file(dc__edit *edit, size_t index) {
    const bool is_there = dc__edit_settle(edit) == DC_OK && index < edit->changed.count;
    return is_there ? &edit->changed.items[index]->result : NULL;
}
