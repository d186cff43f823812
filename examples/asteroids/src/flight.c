/* Steering, shooting and drifting. Nothing here knows a ship from an asteroid. */
#include "components.h"
#include "keyboard.h"
#include "plane.h"
#include "systems.h"

/* The systems that a human controls all begin with these needs. */
enum {
    KEYBOARD,
    HUMAN_CONTROLLED,
    ROTATION,
    POSITION,
    VELOCITY,
    RADIUS,
    DEVICE /* the engine or the gun */
};

typedef struct turn_params {
    dc_string left;
    dc_string right;
} turn_params;

static void turn(const dc_call *call, dc_entity entity, void *const *data) {
    (void)entity;
    const turn_params *keys = call->params;
    Rotation *rotation = data[ROTATION];
    const float side = key_axis(call, KEYBOARD, keys->left, keys->right);
    turn_by(rotation, side * radians(rotation->turn_rate) * call->dt);
}

const dc_system_desc turn_system = {
    .size = sizeof(dc_system_desc),
    .name = "turn",
    .needs = DC_NEEDS({READ_KEYBOARD}, {DC_WITH("HumanControlled")}, {DC_WRITE(Rotation)}),
    .params = "{\"properties\": {\"left\": {\"type\": \"string\"},"
              "                  \"right\": {\"type\": \"string\"}}}",
    .params_size = sizeof(turn_params),
    .entity = turn,
};

static const char KEY_PARAMS[] = "{\"properties\": {\"key\": {\"type\": \"string\"}}}";

static bool is_triggered(const dc_call *call) {
    const dc_string *key = call->params;
    return is_down(call, KEYBOARD, *key);
}

static vector nose(const Rotation *rotation) {
    return rotated((vector){0, 1}, angle_of(rotation));
}

/* Sends a prefab off from just outside the entity's shape, so that it cannot hit its sender. */
static void launch(const dc_call *call, void *const *data, dc_prefab prefab, vector direction,
                   float speed) {
    if (prefab.id == 0) {
        return;
    }
    const Position *from = data[POSITION];
    const Velocity *drift = data[VELOCITY];
    const float *radius = data[RADIUS];
    const vector offset = times(direction, *radius + 0.5f);
    const Position position = {from->x + offset.x, from->y + offset.y};
    const Velocity velocity = {drift->x + direction.x * speed, drift->y + direction.y * speed};
    const dc_spawn_value values[] = {{call->bindings[POSITION].component, .data = &position},
                                     {call->bindings[VELOCITY].component, .data = &velocity}};
    const dc_spawn_desc desc = {sizeof desc, prefab, .values = values, .value_count = 2};
    dc_commands_spawn_with(call->commands, &desc, 1, NULL);
}

static void thrust(const dc_call *call, dc_entity entity, void *const *data) {
    if (!is_triggered(call)) {
        return;
    }
    const Thrust *engine = data[DEVICE];
    const vector forward = nose(data[ROTATION]);
    Velocity *velocity = data[VELOCITY];
    velocity->x += forward.x * engine->acceleration * call->dt;
    velocity->y += forward.y * engine->acceleration * call->dt;

    dc_random random = dc_call_random(call, entity);
    const vector backward = rotated(forward, radians(dc_random_range(&random, 165, 195)));
    launch(call, data, engine->exhaust, backward, 20);
}

const dc_system_desc thrust_system = {
    .size = sizeof(dc_system_desc),
    .name = "thrust",
    .needs = DC_NEEDS({READ_KEYBOARD}, {DC_WITH("HumanControlled")}, {DC_READ(Rotation)},
                      {DC_READ(Position)}, {DC_WRITE(Velocity)},
                      {DC_READ_FIELD("Shape", "radius", DC_KIND_FLOAT)}, {DC_READ(Thrust)}),
    .params = KEY_PARAMS,
    .params_size = sizeof(dc_string),
    .entity = thrust,
};

static void shoot(const dc_call *call, dc_entity entity, void *const *data) {
    (void)entity;
    ProjectileLauncher *gun = data[DEVICE];
    gun->cooldown = fmaxf(gun->cooldown - call->dt, 0);
    if (gun->cooldown == 0 && is_triggered(call)) {
        gun->cooldown = gun->interval;
        launch(call, data, gun->projectile, nose(data[ROTATION]), gun->speed);
    }
}

const dc_system_desc shoot_system = {
    .size = sizeof(dc_system_desc),
    .name = "shoot",
    .needs =
        DC_NEEDS({READ_KEYBOARD}, {DC_WITH("HumanControlled")}, {DC_READ(Rotation)},
                 {DC_READ(Position)}, {DC_READ(Velocity)},
                 {DC_READ_FIELD("Shape", "radius", DC_KIND_FLOAT)}, {DC_WRITE(ProjectileLauncher)}),
    .params = KEY_PARAMS,
    .params_size = sizeof(dc_string),
    .entity = shoot,
};

static void spin(const dc_call *call, const dc_batch *batch) {
    Rotation *rotations = batch->data[0];
    for (uint32_t row = 0; row < batch->count; row++) {
        turn_by(&rotations[row], radians(DC_AT(float, batch, 1, row)) * call->dt);
    }
}

const dc_system_desc spin_system = {
    .size = sizeof(dc_system_desc),
    .name = "spin",
    .needs = DC_NEEDS({DC_WRITE(Rotation)}, {DC_READ_FIELD("Spin", "rate", DC_KIND_FLOAT)}),
    .chunk = spin,
};

static void drag(const dc_call *call, const dc_batch *batch) {
    Velocity *velocities = batch->data[0];
    for (uint32_t row = 0; row < batch->count; row++) {
        const float kept = exp2f(-call->dt / DC_AT(float, batch, 1, row));
        velocities[row].x *= kept;
        velocities[row].y *= kept;
    }
}

const dc_system_desc drag_system = {
    .size = sizeof(dc_system_desc),
    .name = "drag",
    .needs = DC_NEEDS({DC_WRITE(Velocity)}, {DC_READ_FIELD("Drag", "half_life", DC_KIND_FLOAT)}),
    .chunk = drag,
};

static void wrap(const dc_call *call, const dc_batch *batch) {
    Position *positions = batch->data[0];
    const Arena *arena = dc_call_singleton(call, 1);
    for (uint32_t row = 0; arena && row < batch->count; row++) {
        positions[row].x = remainderf(positions[row].x, arena->width);
        positions[row].y = remainderf(positions[row].y, arena->height);
    }
}

const dc_system_desc wrap_system = {
    .size = sizeof(dc_system_desc),
    .name = "wrap",
    .needs = DC_NEEDS({DC_WRITE(Position)}, {DC_READ(Arena), .term = DC_TERM_OPTIONAL},
                      {DC_WITH("Velocity")}),
    .chunk = wrap,
};
