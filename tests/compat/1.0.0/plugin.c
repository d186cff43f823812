/* A plugin as release 1.0.0 took it: a system of each kind, and scripts. */
#include "components.h"

#include <diecast/diecast.h>
#include <math.h>

typedef struct heal_params {
    int32_t amount;
    int32_t spare;
} heal_params;

static void heal(const dc_call *call, const dc_batch *batch) {
    const heal_params *params = call->params;
    const dc_kind kind = batch->bindings[0].kind;
    for (uint32_t row = 0; row < batch->count; row++) {
        void *current = &DC_AT(char, batch, 0, row);
        const double healed = dc_number_get(kind, current) + params->amount;
        if (healed <= DC_AT(int32_t, batch, 1, row) + params->spare) {
            dc_number_set(kind, current, healed);
        }
    }
}

static void jitter(const dc_call *call, dc_entity entity, void *const *data) {
    Position *position = data[0];
    const Scale *scale = data[1];
    dc_random random = dc_call_random(call, entity);
    position->z += dc_random_range(&random, -1, 1) * call->dt * (scale ? scale->x : 1);
    position->y += (float)(dc_random_bits(&random) & 1);
}

static void *start_census(const dc_call *call) {
    int32_t *step = dc_world_realloc(call->world, NULL, sizeof *step);
    if (step) {
        *step = 1;
    }
    return step;
}

static void stop_census(const dc_call *call) {
    dc_world_realloc(call->world, call->state, 0);
}

static void take_census(const dc_call *call) {
    Census *census = dc_call_singleton(call, 0);
    const int32_t *step = call->state;
    if (!census || !step) {
        return;
    }
    census->turns += *step;
    census->count = 0;
    for (dc_cursor each = dc_call_query(call, "counted"); dc_cursor_next(&each);) {
        const Health *health = each.data[0];
        census->count += health->current > 0;
    }
}

static void count(const dc_call *call, dc_entity entity, void *const *data) {
    Numbers *numbers = data[0];
    numbers->u32 += (uint32_t)call->tick;
    if (call->tick == 2) {
        dc_commands_merge(call->commands, entity, dc_component_named(call->world, "Kit"),
                          "{\"levels\": {\"$append\": [3]}}");
    }
}

/* Writes what no file can state. */
static void overflow(const dc_call *call, dc_entity entity, void *const *data) {
    (void)data;
    Numbers *numbers = dc_call_get(call, 0, entity);
    numbers->f32 = NAN;
    numbers->f64 = -INFINITY;
}

DC_PLUGIN(world) {
    const dc_system_desc systems[] = {
        {.size = sizeof(dc_system_desc),
         .name = "heal",
         .needs = DC_NEEDS({DC_WRITE_FIELD("Health", "current", 0)},
                           {DC_READ_FIELD("Health", "max", DC_KIND_INT32)}, {DC_WITH("Friend")}),
         .params = "{\"properties\": {\"amount\": {\"type\": \"integer\", \"default\": 1},"
                   "\"spare\": {\"type\": \"integer\", \"default\": 3}}}",
         .params_size = sizeof(heal_params),
         .chunk = heal},
        {.size = sizeof(dc_system_desc),
         .name = "jitter",
         .needs = DC_NEEDS({DC_WRITE(Position)}, {DC_READ(Scale), .term = DC_TERM_OPTIONAL},
                           {DC_WITH("Foe")}, {DC_WITHOUT("Spawner")}),
         .entity = jitter},
        {.size = sizeof(dc_system_desc),
         .name = "census",
         .needs = DC_NEEDS({DC_WRITE(Census), .term = DC_TERM_OPTIONAL}),
         .queries = DC_QUERIES({"counted", DC_NEEDS({DC_READ(Health)})}),
         .tick = take_census,
         .start = start_census,
         .stop = stop_census,
         .calling_thread = true},
    };
    for (size_t i = 0; i < sizeof systems / sizeof systems[0]; i++) {
        dc_system_register(world, &systems[i]);
    }
    const dc_need *needs = DC_NEEDS({DC_WRITE(Numbers)});
    dc_script_register(world, &(dc_script_desc){sizeof(dc_script_desc), "count", needs, count});
    return dc_script_register(
        world, &(dc_script_desc){sizeof(dc_script_desc), "overflow", needs, overflow});
}
