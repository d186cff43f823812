/* The calls of save.h, and the world's hash. */
#include "diecast/save.h"

#include "os/clock.h"
#include "os/output.h"
#include "save/hash.h"
#include "world/reload.h"

uint64_t dc_world_hash(const dc_world *world) {
    return world ? dc__stage_hash(world->stage) : 0;
}

typedef struct text_job {
    const dc_world *world;
    dc__writer writer;
} text_job;

static void write_save(dc__scope *scope, void *context) {
    text_job *job = context;
    const dc_world *world = job->world;
    if (!world->stage->project) {
        dc__error(scope, DC_NO_PROJECT, NULL, "no project is loaded");
        return;
    }
    dc__save_write(scope, &job->writer, world->stage, world->tick, world->scene_options);
}

dc_status dc_world_save_text(dc_world *world, dc_text *out) {
    if (world && dc__world_is_busy(world)) {
        return DC_WORLD_BUSY;
    }
    if (!world || !out) {
        return DC_INVALID_ARGUMENT;
    }
    text_job job = {world, {&world->desc.allocator}};
    return dc__writer_finish_after(dc__stage_try(world->stage, write_save, &job), &job.writer, out);
}

typedef struct save_job {
    const char *path; /* null for a save in memory */
    const char *text;
    size_t length;
    const dc__source *source;
    dc__save save;
    dc_report *report;
} save_job;

static void write_file(dc__scope *scope, void *context) {
    const save_job *job = context;
    const char *reason = dc__file_write_atomic(scope, job->path, job->text, job->length);
    if (reason) {
        dc__error(scope, DC_INVALID_SAVE, NULL, "cannot write the save \"%s\": %s", job->path,
                  reason);
    }
}

dc_status dc_world_save(dc_world *world, const char *path) {
    dc_text text = {0};
    dc_status status = path ? dc_world_save_text(world, &text) : DC_INVALID_ARGUMENT;
    if (status == DC_OK) {
        status = dc__stage_try(world->stage, write_file, &(save_job){path, text.data, text.length});
    }
    dc_text_free(&text);
    return status;
}

static void open_save(dc__scope *scope, void *context) {
    save_job *job = context;
    const dc__read_options options = {
        .max_depth = UINT32_MAX, .quiet = true, .wrapping = DC__SAVE_WRAPPING};
    if (job->path) {
        const dc__file_contents contents =
            dc__file_read(scope->allocator, job->path, UINT32_MAX - 1);
        dc__scope_require_ok(scope,
                             contents.outcome == DC__READ_NO_MEMORY ? DC_OUT_OF_MEMORY : DC_OK);
        if (contents.outcome != DC__READ_OK) {
            dc__error(scope, DC_INVALID_SAVE, NULL, "cannot read the save \"%s\": %s", job->path,
                      contents.reason);
            dc__scope_abandon(scope, DC_INVALID_SAVE);
        }
        job->source = dc__source_adopt(scope, job->path, contents.bytes, contents.length, options);
    } else {
        job->source = dc__source_parse(scope, "save", job->text, job->length, options);
    }
    job->save = dc__save_open(scope, job->source);
}

/* The damage is the last diagnostic, and the only one that still matters. */
static void report_damage(dc__scope *scope, void *context) {
    save_job *job = context;
    const dc__diagnostic_list all = scope->diagnostics.raised;
    job->report = dc__report_of(scope, (dc__diagnostic_list){&all.items[all.count - 1], 1},
                                (dc__source_list){&job->source, job->source != NULL});
}

static dc_status restore(dc_world *world, save_job job, dc_report **report) {
    if (report) {
        *report = NULL;
    }
    if (!world || (!job.path && !job.text)) {
        return DC_INVALID_ARGUMENT;
    }
    if (dc__world_is_busy(world)) {
        return DC_WORLD_BUSY;
    }
    const double start = dc__clock_seconds();
    const dc__baseline baseline = dc__world_baseline(world);
    dc__candidate candidate;
    dc__candidate_open(&candidate, &world->desc.allocator, &baseline);
    dc_status status = dc__scope_try(&candidate.scope, open_save, &job);
    if (status == DC_OK) {
        dc__schedule_flush(world->schedule);
        job.save.scene_options = dc__world_scene_options(world, &job.save.scene_options);
        status = dc__candidate_compile(
            &candidate,
            &(dc__compile_request){&world->file_system, .options = job.save.scene_options,
                                   .mentioned = job.save.prefabs, .restoring = true});
    }
    if (status == DC_OK) {
        status = dc__world_apply(world, &candidate, false, &job.save);
        job.report = candidate.report;
    }
    if (status == DC_INVALID_SAVE) {
        status = dc__scope_try(&candidate.scope, report_damage, &job);
    }
    status = dc__world_deliver(world, status, job.report, start, report);
    dc__candidate_close(&candidate);
    return status;
}

dc_status dc_world_restore(dc_world *world, const char *path, dc_report **report) {
    return restore(world, (save_job){path}, report);
}

dc_status dc_world_restore_text(dc_world *world, const char *text, size_t length,
                                dc_report **report) {
    return restore(world, (save_job){NULL, text, length}, report);
}
