/* Reloads that are compiled on another thread: the watcher's, and those that the host starts. */
#include "reload/background.h"
#include "os/clock.h"
#include "os/watcher.h"
#include "world/reload.h"

static dc_status lack_resources(dc_world *world) {
    return dc__world_fail(
        world, DC_OUT_OF_MEMORY,
        "there is no memory, thread or file descriptor to work in the background");
}

static bool allows_threads(const dc_world_desc *desc) {
    return desc->thread_safe || (!desc->files.read && !desc->allocator.resize);
}

static bool set_up(dc_world *world, bool needs_thread) {
    if (!world->background) {
        world->background = dc__background_create(&world->desc.allocator, &world->file_system,
                                                  allows_threads(&world->desc));
        dc__world_share_baseline(world);
    }
    return world->background && (!needs_thread || dc__background_start(world->background));
}

#ifdef DIECAST_WITHOUT_WATCHER

static void tell_watcher(const dc_world *world) {
    (void)world;
}

dc_status dc_world_watch(dc_world *world) {
    return world ? dc__world_fail(world, DC_INVALID_ARGUMENT,
                                  "this build has no watcher: DIECAST_WITH_WATCHER was off")
                 : DC_INVALID_ARGUMENT;
}

#else

static bool order_reload(void *background, const dc__file_changes *changes) {
    const dc_reload_desc desc = {sizeof desc,
                                 .paths = changes->everything ? NULL : changes->paths.items,
                                 .path_count = changes->everything ? 0 : changes->paths.count};
    const bool any = changes->everything || changes->paths.count > 0;
    return dc__background_order(background, DC__CLIENT_WATCHER, any ? &desc : NULL) == DC_OK;
}

static void tell_watcher(const dc_world *world) {
    if (world->watcher && world->latest_files) {
        dc__watcher_set_baseline(world->watcher, &world->latest_files->inventory,
                                 world->latest_files->region);
    }
}

dc_status dc_world_watch(dc_world *world) {
    if (!world) {
        return DC_INVALID_ARGUMENT;
    }
    if (world->file_system.host.read) {
        return dc__world_fail(world, DC_INVALID_ARGUMENT,
                              "only a project that is a folder on disk can be watched");
    }
    if (!world->watcher && set_up(world, true)) {
        world->watcher = dc__watcher_start(&world->desc.allocator, &world->file_system,
                                           order_reload, world->background);
        tell_watcher(world);
    }
    return world->watcher ? DC_OK : lack_resources(world);
}

#endif

/* The watcher comes second, or an order that it gave for the new baseline could be dropped. */
void dc__world_share_baseline(dc_world *world) {
    if (world->background) {
        const dc__baseline baseline = dc__world_baseline(world);
        dc__background_set_baseline(world->background, &baseline);
    }
    tell_watcher(world);
}

void dc__world_stop_background(dc_world *world) {
    dc__watcher_stop(world->watcher);
    dc__background_free(world->background);
    world->watcher = NULL;
    world->background = NULL;
}

dc_status dc_world_reload_start(dc_world *world, const dc_reload_desc *desc) {
    dc_reload_desc ours;
    if (!world || !dc__reload_desc_read(&ours, desc)) {
        return DC_INVALID_ARGUMENT;
    }
    if (dc__world_is_busy(world)) {
        return DC_WORLD_BUSY;
    }
    if (!set_up(world, allows_threads(&world->desc))) {
        return lack_resources(world);
    }
    return dc__background_order(world->background, DC__CLIENT_HOST, &ours);
}

dc_status dc_world_poll(dc_world *world, dc_report **report) {
    if (report) {
        *report = NULL;
    }
    if (!world) {
        return DC_INVALID_ARGUMENT;
    }
    if (!world->background || !dc__background_is_ready(world->background)) {
        return DC_OK;
    }
    if (dc__world_is_busy(world)) {
        return DC_WORLD_BUSY;
    }
    dc__compile_job *job = dc__background_take(world->background);
    if (!job) {
        return DC_OK;
    }
    const double start = dc__clock_seconds() - job->candidate.seconds;
    if (!job->desc.dry_run) {
        dc__schedule_flush(world->schedule);
    }
    dc_status status = job->status;
    if (status == DC_OK) {
        status = dc__world_apply(world, &job->candidate, job->desc.dry_run, NULL);
    }
    if (status != DC_OK) {
        tell_watcher(world); /* so that it tells of the same changes again */
    }
    status = dc__world_deliver(world, status, job->candidate.report, start, report);
    dc__background_retire(world->background, job);
    return status;
}
