/* The wall turns, lays out its bricks, and clears away the broken ones. */
#include "components.h"
#include "plane.h"
#include "scripts.h"

#include <diecast/value.h>

#include <string.h>

enum {
    WALL,
    ROTATION,
    POSITION,
    /* These are for its children. */
    BRICK,
    COLOR,
    FILLED
};

typedef struct place {
    uint32_t ring;
    float radius;
    float angle;
} place;

/* A place depends on the slot alone, so no brick moves when others come or go. */
static place place_of(const Wall *wall, uint32_t slot) {
    for (uint32_t ring = 0;; ring++) {
        const float radius = wall->radius + (float)ring * wall->spacing;
        const float slots = fmaxf(floorf(FULL_TURN * radius / wall->pitch), 1);
        if ((float)slot < slots) {
            return (place){ring, radius, FULL_TURN * (float)slot / slots};
        }
        slot -= (uint32_t)slots;
    }
}

static void paint(const dc_call *call, dc_entity brick, dc_list palette, uint32_t ring) {
    const dc_string *color = dc_call_get(call, COLOR, brick);
    const dc_string *colors = dc_list_items(palette);
    if (!color || dc_list_count(palette) == 0) {
        return;
    }
    const char *wanted = dc_string_text(colors[ring % dc_list_count(palette)]);
    if (strcmp(dc_string_text(*color), wanted) != 0) {
        dc_entity_set_string(call->world, brick, call->bindings[COLOR].component, "color", wanted);
    }
}

static void tend(const dc_call *call, const Wall *wall, dc_entity entity) {
    const Brick *brick = dc_call_get(call, BRICK, entity);
    Position *position = dc_call_get(call, POSITION, entity);
    Rotation *rotation = dc_call_get(call, ROTATION, entity);
    bool *filled = dc_call_get(call, FILLED, entity);
    if (!brick || !position || !rotation || !filled) {
        return;
    }
    const place at = place_of(wall, brick->slot);
    const vector center = rotated((vector){0, at.radius}, at.angle);
    *position = (Position){center.x, center.y};
    set_angle(rotation, at.angle);
    paint(call, entity, wall->colors, at.ring);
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
        tend(call, wall, brick);
    }
}

const dc_script_desc wall_script = {
    .size = sizeof(dc_script_desc),
    .name = "wall",
    .needs = DC_NEEDS({DC_READ(Wall)}, {DC_WRITE(Rotation)}, {DC_WRITE(Position)},
                      {DC_READ(Brick), .term = DC_TERM_OPTIONAL},
                      {DC_READ_FIELD("Shape", "color", DC_KIND_STRING), .term = DC_TERM_OPTIONAL},
                      {DC_WRITE_FIELD("Shape", "filled", DC_KIND_BOOL), .term = DC_TERM_OPTIONAL}),
    .run = run_wall,
};
