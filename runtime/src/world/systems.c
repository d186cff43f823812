/* The calls of commands.h, system.h and language.h that take a world. */
#include "base/scope.h"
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

dc_status dc_language_register(dc_world *world, const dc_language_desc *desc) {
    if (!world) {
        return DC_INVALID_ARGUMENT;
    }
    return dc__world_is_busy(world) ? DC_WORLD_BUSY
                                    : dc__schedule_add_language(world->schedule, desc);
}

typedef struct require_job {
    const dc__stage *stage;
    dc__registry *registry;
    const dc_need *needs;
    bool is_for_next_load;
} require_job;

static void require(dc__scope *scope, void *context) {
    const require_job *job = context;
    dc__requirement *requirement = dc__requirement_new(scope, job->needs);
    if (!job->is_for_next_load && !scope->diagnostics.errors) {
        dc__needs_check(scope, job->stage->project->schemas, job->stage->store, requirement->needs);
    }
    if (!scope->diagnostics.errors) {
        dc__registry_add_requirement(job->registry, requirement);
    }
}

dc_status dc_world_require(dc_world *world, const dc_need *needs) {
    dc__registry *registry = world ? dc__schedule_registry(world->schedule) : NULL;
    if (!registry) {
        return world ? DC_WORLD_BUSY : DC_INVALID_ARGUMENT;
    }
    const bool is_plugin = dc__schedule_is_busy(world->schedule);
    require_job job = {world->stage, registry, needs, is_plugin || !world->stage->project};
    return dc__stage_try(world->stage, require, &job);
}

const dc_system_info *dc_world_system(const dc_world *world, size_t index) {
    return world ? dc__schedule_system(world->schedule, index) : NULL;
}

void dc_world_log(const dc_world *world, const dc_diagnostic *diagnostic) {
    if (world && diagnostic && world->desc.log) {
        world->desc.log(world->desc.log_user, diagnostic);
    }
}

void *dc_world_realloc(const dc_world *world, void *block, size_t size) {
    if (size == 0) {
        dc__free(&world->desc.allocator, block);
        return NULL;
    }
    return dc__resize(&world->desc.allocator, block, size);
}
