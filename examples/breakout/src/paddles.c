/* Steering. It turns one entity, and the paddles follow because they are its children. */
#include "components.h"
#include "keyboard.h"
#include "plane.h"
#include "scripts.h"

static void steer(const dc_call *call, dc_entity entity, void *const *data) {
    (void)entity;
    const Steering *steering = data[0];
    const float side = key_axis(call, 2, steering->anticlockwise, steering->clockwise);
    turn_by(data[1], side * radians(steering->rate) * call->dt);
}

const dc_script_desc steer_script = {
    .size = sizeof(dc_script_desc),
    .name = "steer",
    .needs = DC_NEEDS({DC_READ(Steering)}, {DC_WRITE(Rotation)}, {READ_KEYBOARD}),
    .run = steer,
};
