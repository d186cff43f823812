#include "world/world.h"
#include "systems/systems.h"
#include "tools/step.h"

#include <math.h>
#include <stdio.h>

enum {
    USUAL_ENTITIES = 1U << 24U
};

static uint32_t or_default(uint32_t chosen, uint32_t usual) {
    return chosen ? chosen : usual;
}

static dc_limits complete_limits(dc_limits limits) {
    return (dc_limits){
        .file_bytes = or_default(limits.file_bytes, 256U << 20U),
        .json_depth = or_default(limits.json_depth, 512),
        .extends_depth = or_default(limits.extends_depth, 256),
        .child_depth = or_default(limits.child_depth, 128),
        .prefab_entities = or_default(limits.prefab_entities, USUAL_ENTITIES),
        .component_bytes = or_default(limits.component_bytes, 1U << 20U),
    };
}

/* By default there is room for the largest prefab. One change adds fewer than INT32_MAX. */
static uint32_t entity_limit(const dc_world_desc *desc) {
    const uint32_t largest = desc->limits.prefab_entities;
    const uint32_t limit =
        or_default(desc->entity_limit, largest > USUAL_ENTITIES ? largest : USUAL_ENTITIES);
    return limit < INT32_MAX ? limit : INT32_MAX - 1;
}

static bool is_text_list(const char *const *items, size_t count) {
    bool is_good = count == 0 || (items && count <= UINT32_MAX);
    for (size_t i = 0; is_good && i < count; i++) {
        is_good = items[i] != NULL;
    }
    return is_good;
}

/* One allocation holds the list and its text. False if there is no memory for it. */
static bool copy_texts(const dc_allocator *allocator, const char *const *items, size_t count,
                       dc__paths *out) {
    size_t size = count * sizeof *items;
    for (size_t i = 0; i < count; i++) {
        size += strlen(items[i]) + 1;
    }
    const char **copies = count ? (const char **)dc__alloc(allocator, size) : NULL;
    if (!copies) {
        return count == 0;
    }
    char *text = (char *)(copies + count);
    for (size_t i = 0; i < count; i++) {
        const size_t length = strlen(items[i]) + 1;
        copies[i] = memcpy(text, items[i], length);
        text += length;
    }
    *out = (dc__paths){copies, (uint32_t)count};
    return true;
}

static dc_status set_up(dc_world *world) {
    dc_world_desc *desc = &world->desc;
    world->project = dc__strdup(&desc->allocator, desc->project ? desc->project : ".");
    world->scene = desc->scene ? dc__strdup(&desc->allocator, desc->scene) : NULL;
    if (!world->project || (desc->scene && !world->scene)) {
        return DC_OUT_OF_MEMORY;
    }
    world->seed = desc->seed ? *desc->seed : 0;
    desc->project = world->project;
    desc->scene = world->scene;
    desc->seed = desc->seed ? &world->seed : NULL;
    world->scene_options = (dc__scene_options){.scene = desc->scene, .seed = desc->seed};
    desc->limits = complete_limits(desc->limits);
    world->file_system = (dc__file_system){world->project, desc->files, desc->limits,
                                           desc->files.read ? desc->identify_folder : NULL};
    dc__file_system *system = &world->file_system;
    if (!copy_texts(&desc->allocator, desc->mods, desc->mod_count, &system->added_mods) ||
        !copy_texts(&desc->allocator, desc->constants, desc->constant_count,
                    &system->added_constants)) {
        return DC_OUT_OF_MEMORY;
    }
    desc->mods = system->added_mods.items;
    desc->constants = system->added_constants.items;
    world->stage = dc__stage_create(&desc->allocator, entity_limit(desc));
    if (!world->stage) {
        return DC_OUT_OF_MEMORY;
    }
    world->store = dc__stage_store(world->stage);
    world->schedule = dc__schedule_create(world, desc, world->stage);
    return world->schedule ? dc__standard_systems_register(world) : DC_OUT_OF_MEMORY;
}

dc_status dc_world_create(const dc_world_desc *desc, dc_world **world) {
    dc_world_desc ours;
    if (!world) {
        return DC_INVALID_ARGUMENT;
    }
    *world = NULL;
    if (!dc__desc_read(&ours, sizeof ours, desc) || !ours.files.list != !ours.files.read ||
        !ours.hooks.begin_zone != !ours.hooks.end_zone) {
        return DC_INVALID_ARGUMENT;
    }
    if (!is_text_list(ours.mods, ours.mod_count) ||
        !is_text_list(ours.constants, ours.constant_count)) {
        return DC_INVALID_ARGUMENT;
    }
    dc_world *made = dc__alloc(&ours.allocator, sizeof *made);
    if (!made) {
        return DC_OUT_OF_MEMORY;
    }
    *made = (dc_world){.desc = ours};
    const dc_status status = set_up(made);
    if (status != DC_OK) {
        dc_world_destroy(made);
        return status;
    }
    *world = made;
    return DC_OK;
}

void dc_world_destroy(dc_world *world) {
    if (!world) {
        return;
    }
    const dc_allocator allocator = world->desc.allocator;
    dc__world_stop_background(world);
    dc__schedule_free(world->schedule);
    dc__stage_free(world->stage);
    dc__region_release(world->latest_files ? world->latest_files->region : NULL);
    dc__region_release(world->scene_options.region);
    dc__free(&allocator, (void *)world->file_system.added_mods.items);
    dc__free(&allocator, (void *)world->file_system.added_constants.items);
    dc__overlay_free(&allocator, &world->file_system.overlay);
    dc__free(&allocator, world->project);
    dc__free(&allocator, world->scene);
    dc__free(&allocator, world);
}

dc_status dc__world_fail(dc_world *world, dc_status status, const char *format, ...) {
    char message[sizeof world->stage->error];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return dc__stage_fail(world->stage, status, "%s", message);
}

bool dc__world_is_busy(const dc_world *world) {
    return dc__schedule_is_busy(world->schedule) || dc__store_is_locked(world->store);
}

static dc_status check_runnable(dc_world *world) {
    if (!world) {
        return DC_INVALID_ARGUMENT;
    }
    if (dc__world_is_busy(world)) {
        return DC_WORLD_BUSY;
    }
    if (!world->stage->project) {
        return dc__world_fail(world, DC_NO_PROJECT, "no project is loaded");
    }
    return DC_OK;
}

dc_status dc_world_step(dc_world *world) {
    const dc_status status = check_runnable(world);
    return status == DC_OK ? dc__schedule_step(world->schedule, ++world->tick) : status;
}

dc_status dc__world_step_all(dc_world *world) {
    const bool usual = world->desc.steps_manual_groups;
    world->desc.steps_manual_groups = true;
    const dc_status status = dc_world_step(world);
    world->desc.steps_manual_groups = usual;
    return status;
}

dc_status dc_world_run_group(dc_world *world, const char *group, float dt) {
    const dc_status status = group ? check_runnable(world) : DC_INVALID_ARGUMENT;
    if (status != DC_OK) {
        return status;
    }
    if (dt < 0 || !isfinite(dt)) {
        return dc__world_fail(world, DC_INVALID_ARGUMENT,
                              "the group \"%s\" cannot run for %g seconds", group, (double)dt);
    }
    return dc__schedule_run_group(world->schedule, world->tick, group, dt);
}

bool dc_world_run_error(const dc_world *world, size_t index, dc_run_error *out) {
    return world && out && dc__schedule_run_error(world->schedule, index, out);
}

uint64_t dc_world_tick_count(const dc_world *world) {
    return world ? world->tick : 0;
}

uint64_t dc_world_seed(const dc_world *world) {
    return world && world->stage->project ? world->stage->project->seed : 0;
}

double dc_world_tick_rate(const dc_world *world) {
    return world && world->stage->project ? world->stage->project->manifest->tick_rate : 0;
}
