/* The `spawner` system: spawns a prefab at intervals, at the spawner's place in the world. */
#include "diecast/prefab.h"
#include "systems/frame_cache.h"
#include "systems/systems.h"

enum {
    PREFAB,
    INTERVAL,
    TIMER,
    POSITION,
    AXES = 3
};

/* The frames of ancestors, which spawners along one chain of parents would each work out again. */
typedef struct spawner_state {
    dc__frame_cache cache;
    uint64_t mark; /**< of the turn that the cache is good for; a tick may have several */
} spawner_state;

static dc_status find_place(const dc_call *call, const dc__frames *frames, dc_entity spawner,
                            float *matrix) {
    spawner_state *state = call->state;
    dc__pose pose;
    if (!state || !dc__frames_pose(frames, call->world, spawner, &pose)) {
        return dc__frames_to_world(frames, call->world, spawner, matrix);
    }
    const uint64_t mark = dc_query_mark(call->world);
    if (state->mark != mark) {
        state->mark = mark;
        dc__frame_cache_begin(&state->cache, *frames);
    }
    const dc_entity parent = dc_entity_parent(call->world, spawner);
    dc__frames_compose(frames, dc__frame_cache_get(&state->cache, parent), pose, matrix);
    return state->cache.failed ? DC_OUT_OF_MEMORY : DC_OK;
}

/* Gives only x, y and z, so that other fields of Position keep following the prefab. */
static void spawn_in_place(const dc_call *call, const dc__frames *frames, dc_entity spawner,
                           dc_prefab prefab) {
    float matrix[DC__MATRIX_ITEMS];
    const dc_status status = find_place(call, frames, spawner, matrix);
    if (status != DC_OK) {
        dc_call_fail(call, status, NULL);
        return;
    }
    dc_spawn_value values[AXES];
    size_t count = 0;
    for (uint32_t axis = 0; axis < AXES; axis++) {
        const uint32_t offset = frames->position.offsets[axis];
        if (count > 0 && values[count - 1].offset + values[count - 1].size == offset) {
            values[count - 1].size += sizeof(float);
        } else {
            values[count++] = (dc_spawn_value){frames->position.component, offset, sizeof(float),
                                               &matrix[DC__MATRIX_PLACE + axis]};
        }
    }
    const dc_spawn_desc desc = {
        .size = sizeof desc, .prefab = prefab, .values = values, .value_count = count};
    dc_commands_spawn_with(call->commands, &desc, 1, NULL);
}

static void run_timers(const dc_call *call, const dc_batch *batch) {
    const dc_component position = batch->bindings[POSITION].component;
    dc__frames frames = {0};
    for (uint32_t row = 0; row < batch->count; row++) {
        float *timer = &DC_AT(float, batch, TIMER, row);
        const float interval = DC_AT(float, batch, INTERVAL, row);
        const dc_prefab prefab = DC_AT(dc_prefab, batch, PREFAB, row);
        *timer += call->dt;
        const bool is_due = *timer >= interval;
        *timer = is_due ? *timer - interval : *timer;
        if (!is_due || prefab.id == 0) {
            continue;
        }
        if (batch->data[POSITION] && dc_prefab_has(call->world, prefab, position)) {
            frames = frames.position.component.id ? frames : dc__frames_find(call->world);
            spawn_in_place(call, &frames, batch->entities[row], prefab);
        } else {
            dc_commands_spawn(call->commands, prefab, NULL);
        }
    }
}

static void *start(const dc_call *call) {
    spawner_state *state = dc_world_realloc(call->world, NULL, sizeof *state);
    if (state) {
        *state = (spawner_state){.cache = {.world = call->world}, .mark = UINT64_MAX};
    }
    return state;
}

static void stop(const dc_call *call) {
    spawner_state *state = call->state;
    if (state) {
        dc__frame_cache_free(&state->cache);
        dc_world_realloc(call->world, state, 0);
    }
}

const dc_system_desc dc__spawner_system = {
    .size = sizeof(dc_system_desc),
    .name = "spawner",
    .needs =
        DC_NEEDS({DC_READ_FIELD("Spawner", "prefab", DC_KIND_PREFAB)},
                 {DC__READS_FLOAT("Spawner", "interval")}, {DC__WRITES_FLOAT("Spawner", "timer")},
                 {DC__READS_FLOAT("Position", "x"), .term = DC_TERM_OPTIONAL},
                 {DC__READS_FLOAT("Position", "y"), .term = DC_TERM_OPTIONAL},
                 {DC__READS_FLOAT("Position", "z"), .term = DC_TERM_OPTIONAL}),
    .chunk = run_timers,
    .start = start,
    .stop = stop,
    .calling_thread = true,
};
