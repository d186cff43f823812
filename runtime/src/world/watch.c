/* Hot reload by the watcher. */
#include "os/watcher.h"
#include "world/world.h"

dc_status dc_world_watch(dc_world *world) {
    if (!world) {
        return DC_INVALID_ARGUMENT;
    }
    if (world->file_system.host.read) {
        return dc__world_fail(world, DC_INVALID_ARGUMENT,
                              "only a project that is a folder on disk can be watched");
    }
    if (world->watcher) {
        return DC_OK;
    }
    world->watcher = dc__watcher_start(&world->desc.allocator, &world->file_system);
    if (!world->watcher) {
        return dc__world_fail(world, DC_OUT_OF_MEMORY,
                              "there is no memory, thread or file descriptor for the watcher");
    }
    dc__world_refresh_watch(world);
    return DC_OK;
}

dc_status dc_world_poll(dc_world *world, dc_report **report) {
    if (report) {
        *report = NULL;
    }
    if (!world) {
        return DC_INVALID_ARGUMENT;
    }
    const dc__file_changes *changes = world->watcher ? dc__watcher_take(world->watcher) : NULL;
    if (!changes) {
        return DC_OK;
    }
    dc_reload_desc desc = {.size = sizeof desc};
    if (!changes->everything) {
        desc.paths = changes->paths.items;
        desc.path_count = changes->paths.count;
    }
    const dc_status status = dc_world_reload(world, &desc, report);
    dc__region_release(changes->region);
    return status;
}

void dc__world_refresh_watch(dc_world *world) {
    const dc__files *files = world->latest_files;
    if (world->watcher && files) {
        dc__watcher_set_baseline(world->watcher, &files->inventory, files->region);
    }
}

void dc__world_stop_watch(dc_world *world) {
    dc__watcher_stop(world->watcher);
    world->watcher = NULL;
}
