/* The wall turns, and clears away its broken bricks. */
#include "components.h"
#include "plane.h"
#include "scripts.h"

enum {
    WALL,
    ROTATION,
    /* These are for its children. */
    BRICK,
    FILLED
};

static void tend(const dc_call *call, dc_entity entity) {
    const Brick *brick = dc_call_get(call, BRICK, entity);
    bool *filled = dc_call_get(call, FILLED, entity);
    if (!brick || !filled) {
        return;
    }
    *filled = brick->hits < brick->toughness - brick->hits;
    if (brick->hits >= brick->toughness) {
        dc_commands_destroy(call->commands, entity);
    }
}

static void run_wall(const dc_call *call, dc_entity entity, void *const *data) {
    const Wall *wall = data[WALL];
    turn_by(data[ROTATION], radians(wall->spin) * call->dt);
    for (dc_entity brick = dc_entity_first_child(call->world, entity); brick.bits;
         brick = dc_entity_next_sibling(call->world, brick)) {
        tend(call, brick);
    }
}

const dc_script_desc wall_script = {
    .size = sizeof(dc_script_desc),
    .name = "wall",
    .needs =
        DC_NEEDS({DC_READ(Wall)}, {DC_WRITE(Rotation)}, {DC_READ(Brick), .term = DC_TERM_OPTIONAL},
                 {DC_WRITE_FIELD("Shape", "filled", DC_KIND_BOOL), .term = DC_TERM_OPTIONAL}),
    .run = run_wall,
};
