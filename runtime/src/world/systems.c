/* The calls of commands.h and system.h that take a world. */
#include "world/world.h"

dc_commands *dc_world_commands(dc_world *world) {
    return world ? dc__schedule_commands(world->schedule) : NULL;
}

dc_status dc_world_flush(dc_world *world) {
    return world ? dc__schedule_flush(world->schedule) : DC_INVALID_ARGUMENT;
}

static dc_status explain(dc_world *world, const dc__registry *registry, dc_status status) {
    if (status == DC_OK || !registry->reason) {
        return status;
    }
    return dc__world_fail(world, status, "%s", registry->reason);
}

dc_status dc_system_register(dc_world *world, const dc_system_desc *desc) {
    dc__registry *registry = world ? dc__schedule_registry(world->schedule) : NULL;
    if (!registry) {
        return world ? DC_WORLD_BUSY : DC_INVALID_ARGUMENT;
    }
    return explain(world, registry, dc__registry_add_system(registry, desc));
}

dc_status dc_script_register(dc_world *world, const dc_script_desc *desc) {
    dc__registry *registry = world ? dc__schedule_registry(world->schedule) : NULL;
    if (!registry) {
        return world ? DC_WORLD_BUSY : DC_INVALID_ARGUMENT;
    }
    return explain(world, registry, dc__registry_add_script(registry, desc));
}

const dc_system_info *dc_world_system(const dc_world *world, size_t index) {
    return world ? dc__schedule_system(world->schedule, index) : NULL;
}

void *dc_world_realloc(const dc_world *world, void *block, size_t size) {
    if (size == 0) {
        dc__free(&world->desc.allocator, block);
        return NULL;
    }
    return dc__resize(&world->desc.allocator, block, size);
}
