/* The calls of tools/unsaved.h. */
#include "tools/unsaved.h"

#include "os/path.h"
#include "world/world.h"

typedef struct unsaved_job {
    dc__overlay *overlay;
    const char *path;
    const char *bytes;
    size_t length;
} unsaved_job;

static void put(dc__scope *scope, void *context) {
    const unsaved_job *job = context;
    if (!dc__overlay_put(scope->allocator, job->overlay,
                         dc__path_normalise(&scope->arena, job->path), job->bytes, job->length)) {
        dc__scope_abandon(scope, DC_OUT_OF_MEMORY);
    }
}

static void drop(dc__scope *scope, void *context) {
    const unsaved_job *job = context;
    dc__overlay_drop(scope->allocator, job->overlay, dc__path_normalise(&scope->arena, job->path));
}

static dc_status run(dc_world *world, dc__task_fn *task, unsaved_job job) {
    if (world->background || dc__world_is_busy(world)) {
        return DC_WORLD_BUSY;
    }
    job.overlay = &world->file_system.overlay;
    return dc__stage_try(world->stage, task, &job);
}

dc_status dc__unsaved_put(dc_world *world, const char *path, const char *bytes, size_t length) {
    return run(world, put, (unsaved_job){NULL, path, bytes, length});
}

dc_status dc__unsaved_drop(dc_world *world, const char *path) {
    return run(world, drop, (unsaved_job){NULL, path});
}
