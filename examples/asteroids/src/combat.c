/* Collisions, and what follows from them. */
#include "components.h"
#include "plane.h"
#include "systems.h"

#include <diecast/value.h>

static void shield(const dc_call *call, dc_entity entity, void *const *data) {
    float *seconds = data[0];
    *seconds -= call->dt;
    if (*seconds <= 0) {
        dc_commands_remove(call->commands, entity, call->bindings[0].component);
    }
}

const dc_system_desc shield_system = {
    .size = sizeof(dc_system_desc),
    .name = "shield",
    .needs = DC_NEEDS({DC_WRITE_FIELD("Shield", "seconds", DC_KIND_FLOAT)}),
    .entity = shield,
};

/* What both sides of a collision need. Naming fields leaves designers free to add others. */
static const dc_need BODY_NEEDS[] = {{DC_READ(Position)},
                                     {DC_READ_FIELD("Shape", "radius", DC_KIND_FLOAT)},
                                     {DC_WRITE_FIELD("Health", "current", DC_KIND_INT32)},
                                     {0}};

typedef struct body {
    vector center;
    float radius;
    int32_t *health;
} body;

static body body_of(void *const *data) {
    const Position *position = data[0];
    const float *radius = data[1];
    return (body){{position->x, position->y}, *radius, data[2]};
}

static void collide(const dc_call *call, dc_entity entity, void *const *data) {
    const body self = body_of(data);
    dc_cursor target = dc_call_query(call, "targets");
    while (*self.health > 0 && dc_cursor_next(&target)) {
        const body other = body_of(target.data);
        const bool touches = length(minus(self.center, other.center)) < self.radius + other.radius;
        if (touches && *other.health > 0 && target.entity.bits != entity.bits) {
            *self.health -= 1;
            *other.health -= 1;
        }
    }
}

const dc_system_desc collide_system = {
    .size = sizeof(dc_system_desc),
    .name = "collide",
    .needs = BODY_NEEDS,
    .queries = DC_QUERIES({"targets", BODY_NEEDS}),
    .entity = collide,
};

static void score(const dc_call *call, dc_entity entity, void *const *data) {
    (void)entity;
    const int32_t *health = data[0];
    const int16_t *bounty = data[1];
    int64_t *points = *health <= 0 ? dc_call_singleton(call, 2) : NULL;
    if (points) {
        *points += *bounty;
    }
}

const dc_system_desc score_system = {
    .size = sizeof(dc_system_desc),
    .name = "score",
    .needs = DC_NEEDS({DC_READ_FIELD("Health", "current", DC_KIND_INT32)},
                      {DC_READ_FIELD("Bounty", "points", DC_KIND_INT16)},
                      {DC_WRITE_FIELD("Score", "points", DC_KIND_INT64), .term = DC_TERM_OPTIONAL}),
    .entity = score,
    .calling_thread = true, /* it writes to another entity */
};

/* The pieces become the entity's siblings, so a wave lasts until the last of them is gone. */
static void shatter(const dc_call *call, dc_entity entity, void *const *data) {
    const int32_t *health = data[0];
    const Debris *debris = data[1];
    if (*health > 0) {
        return;
    }
    const dc_spawn_value place = {call->bindings[2].component, .data = data[2]};
    const Debris_pieces *pieces = dc_list_items(debris->pieces);
    for (uint32_t i = 0; i < dc_list_count(debris->pieces); i++) {
        const dc_spawn_desc desc = {.size = sizeof desc,
                                    .prefab = pieces[i].prefab,

                                    .parent = dc_entity_parent(call->world, entity),
                                    .values = &place,
                                    .value_count = 1};
        dc_commands_spawn_with(call->commands, &desc, pieces[i].count, NULL);
    }
}

const dc_system_desc shatter_system = {
    .size = sizeof(dc_system_desc),
    .name = "shatter",
    .needs = DC_NEEDS({DC_READ_FIELD("Health", "current", DC_KIND_INT32)}, {DC_READ(Debris)},
                      {DC_READ(Position)}),
    .entity = shatter,
};

static void send_wave(const dc_call *call, dc_entity entity, void *const *data) {
    Waves *waves = data[0];
    if (waves->prefab.id == 0 || dc_entity_first_child(call->world, entity).bits != 0) {
        return;
    }
    waves->waited += call->dt;
    if (waves->waited >= waves->delay) {
        const dc_spawn_desc desc = {sizeof desc, waves->prefab, .parent = entity};
        dc_commands_spawn_with(call->commands, &desc, waves->count, NULL);
        waves->count += waves->growth;
        waves->waited = 0;
    }
}

const dc_system_desc waves_system = {
    .size = sizeof(dc_system_desc),
    .name = "waves",
    .needs = DC_NEEDS({DC_WRITE(Waves)}),
    .entity = send_wave,
};
