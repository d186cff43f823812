/* The loader's search of a folder and its reading of a file, for a host's own files. */
#include "os/path.h"
#include "tools/reading.h"
#include "world/world.h"

typedef struct list_job {
    const dc__file_system *system;
    const dc__files *loaded; /* or null */
    const char *folder;
    dc_entry_fn *entry;
    void *sink;
} list_job;

static void list_files(dc__scope *scope, void *context) {
    const list_job *job = context;
    const char *top = dc__path_normalise(&scope->arena, job->folder);
    const dc__scan scan = dc__file_system_scan(
        &scope->arena, job->system, (dc__scan_roots){&(dc__scan_root){top, DC__FIND_JSON}, 1});
    for (uint32_t i = 0; i < scan.folders.count; i++) {
        if (scan.folders.items[i].failure) {
            dc__error(scope, DC_UNREADABLE_FILE, NULL, "cannot read the folder \"%s\": %s",
                      scan.folders.items[i].path, scan.folders.items[i].failure);
            return;
        }
    }
    dc__paths paths = {0};
    for (uint32_t i = 0; i < scan.files.count; i++) {
        DC__PUSH(&scope->arena, &paths, scan.files.items[i].path);
    }
    for (uint32_t i = 0; job->loaded && i < job->loaded->lua.count; i++) {
        const char *path = job->loaded->lua.items[i].source->path;
        if (dc__path_within(top, path)) {
            DC__PUSH(&scope->arena, &paths, path);
        }
    }
    dc__paths_sort(&paths);
    for (uint32_t i = 0; i < paths.count; i++) {
        job->entry(job->sink, paths.items[i], false);
    }
}

dc_status dc__world_list_files(dc_world *world, const char *folder, dc_entry_fn *entry,
                               void *sink) {
    if (!world || !folder || !entry) {
        return DC_INVALID_ARGUMENT;
    }
    if (dc__world_is_busy(world)) {
        return DC_WORLD_BUSY;
    }
    const dc__project *project = world->stage->project;
    return dc__stage_try(
        world->stage, list_files,
        &(list_job){&world->file_system, project ? project->files : NULL, folder, entry, sink});
}

typedef struct read_job {
    const dc_world *world;
    const char *path;
    dc_text *out;
} read_job;

static void read_file(dc__scope *scope, void *context) {
    const read_job *job = context;
    const dc__file_system *system = &job->world->file_system;
    const dc__file_contents contents =
        dc__file_system_read(scope, system, dc__path_normalise(&scope->arena, job->path));
    if (contents.outcome == DC__READ_OK) {
        contents.bytes[contents.length] = '\0';
        *job->out = (dc_text){contents.bytes, contents.length, job->world->desc.allocator};
    } else if (contents.outcome == DC__READ_TOO_LARGE) {
        dc__error(scope, DC_LIMIT_EXCEEDED, NULL, "\"%s\" is larger than the limit of %u bytes",
                  job->path, (unsigned)system->limits.file_bytes);
    } else {
        dc__error(scope, DC_UNREADABLE_FILE, NULL, "cannot read \"%s\": %s", job->path,
                  contents.reason);
    }
}

dc_status dc_world_read_file(dc_world *world, const char *path, dc_text *out) {
    if (!world || !path || !out) {
        return DC_INVALID_ARGUMENT;
    }
    *out = (dc_text){0};
    if (dc__world_is_busy(world) && !dc__schedule_is_loading(world->schedule)) {
        return DC_WORLD_BUSY;
    }
    return dc__stage_try(world->stage, read_file, &(read_job){world, path, out});
}
