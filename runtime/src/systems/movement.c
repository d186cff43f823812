/* The `movement` system: position += velocity * dt. */
#include "systems/advance.h"
#include "systems/systems.h"

/* The first of the three needs of each component. */
enum {
    POSITION = 0,
    VELOCITY = 3,
    AXES = 3
};

/* Whether both components are just x, y and z, in the same order. */
static bool is_flat(const dc_binding *bindings) {
    for (uint32_t axis = 0; axis < AXES; axis++) {
        if (bindings[POSITION + axis].offset != bindings[VELOCITY + axis].offset) {
            return false;
        }
    }
    return bindings[POSITION].stride == AXES * sizeof(float) &&
           bindings[VELOCITY].stride == AXES * sizeof(float);
}

static float *column(const dc_batch *batch, uint32_t need) {
    return (float *)((char *)batch->data[need] - batch->bindings[need].offset);
}

static void move(const dc_call *call, const dc_batch *batch) {
    if (is_flat(batch->bindings)) {
        dc__advance(dc__vector_widest(), column(batch, POSITION), column(batch, VELOCITY),
                    (size_t)batch->count * AXES, call->dt);
        return;
    }
    const float dt = call->dt;
    for (uint32_t row = 0; row < batch->count; row++) {
        for (uint32_t axis = 0; axis < AXES; axis++) {
            DC_AT(float, batch, POSITION + axis, row) +=
                DC_AT(float, batch, VELOCITY + axis, row) * dt;
        }
    }
}

const dc_system_desc dc__movement_system = {
    .size = sizeof(dc_system_desc),
    .name = "movement",
    .needs = DC_NEEDS({DC__WRITES_FLOAT("Position", "x")}, {DC__WRITES_FLOAT("Position", "y")},
                      {DC__WRITES_FLOAT("Position", "z")}, {DC__READS_FLOAT("Velocity", "x")},
                      {DC__READS_FLOAT("Velocity", "y")}, {DC__READS_FLOAT("Velocity", "z")}),
    .chunk = move,
};
