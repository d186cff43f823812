/* The arithmetic of frames of reference, which the `transform` system and transform.h share. */
#ifndef DIECAST_SYSTEMS_FRAMES_H
#define DIECAST_SYSTEMS_FRAMES_H

#include "compiler.h"
#include "diecast/base.h"

#include <string.h>

enum {
    DC__MATRIX_ITEMS = 16,
    DC__MATRIX_PLACE = 12
};

/** Where a component has its x, y, z and perhaps w. Null if the project has no such component. */
typedef struct dc__axes {
    dc_component component;
    uint32_t size;
    uint32_t offsets[4];
} dc__axes;

typedef struct dc__frames {
    dc__axes position;
    dc__axes rotation;
    dc__axes scale;
} dc__frames;

/** One entity's components. Only `position` is never null. */
typedef struct dc__pose {
    const char *position;
    const char *rotation;
    const char *scale;
} dc__pose;

/** Looks the three components up in today's schemas. */
dc__frames dc__frames_find(dc_world *world);

/** False if the entity has no Position, and so no frame of its own. */
bool dc__frames_pose(const dc__frames *frames, const dc_world *world, dc_entity entity,
                     dc__pose *out);

/** As dc_entity_to_world, for a live entity. */
dc_status dc__frames_to_world(const dc__frames *frames, const dc_world *world, dc_entity entity,
                              float *matrix);

static inline float dc__axis(const dc__axes *axes, const char *component, int axis) {
    return *(const float *)(component + axes->offsets[axis]);
}

/** Sets the three columns of a pose's rotate × scale. */
static inline void dc__frames_basis(const dc__frames *frames, dc__pose pose, dc__float4 *basis) {
    basis[0] = dc__float4_of(1, 0, 0, 0);
    basis[1] = dc__float4_of(0, 1, 0, 0);
    basis[2] = dc__float4_of(0, 0, 1, 0);
    if (pose.rotation) {
        const float x = dc__axis(&frames->rotation, pose.rotation, 0);
        const float y = dc__axis(&frames->rotation, pose.rotation, 1);
        const float z = dc__axis(&frames->rotation, pose.rotation, 2);
        const float w = dc__axis(&frames->rotation, pose.rotation, 3);
        basis[0] =
            dc__float4_of(1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w), 0);
        basis[1] =
            dc__float4_of(2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w), 0);
        basis[2] =
            dc__float4_of(2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y), 0);
    }
    if (pose.scale) {
        basis[0] = dc__float4_scale(basis[0], dc__axis(&frames->scale, pose.scale, 0));
        basis[1] = dc__float4_scale(basis[1], dc__axis(&frames->scale, pose.scale, 1));
        basis[2] = dc__float4_scale(basis[2], dc__axis(&frames->scale, pose.scale, 2));
    }
}

static inline dc__float4 dc__frames_turn(const dc__float4 *frame, dc__float4 direction) {
    const dc__float4 x = dc__float4_scale(frame[0], dc__float4_lane(direction, 0));
    const dc__float4 y = dc__float4_scale(frame[1], dc__float4_lane(direction, 1));
    const dc__float4 z = dc__float4_scale(frame[2], dc__float4_lane(direction, 2));
    return dc__float4_add(dc__float4_add(x, y), z);
}

static inline dc__float4 dc__matrix_column(const float *matrix, size_t index) {
    dc__float4 column;
    memcpy(&column, matrix + 4 * index, sizeof column);
    return column;
}

/** Adding zero turns -0 into 0, which is easier on whoever reads a matrix. */
static inline void dc__matrix_set_column(float *matrix, size_t index, dc__float4 column) {
    column = dc__float4_add(column, dc__float4_of(0, 0, 0, 0));
    memcpy(matrix + 4 * index, &column, sizeof column);
}

/** out = parent × translate × rotate × scale. A null parent is the world, and `out` may be it. */
static inline void dc__frames_compose(const dc__frames *frames, const float *parent, dc__pose pose,
                                      float *out) {
    dc__float4 local[4];
    dc__frames_basis(frames, pose, local);
    local[3] = dc__float4_of(dc__axis(&frames->position, pose.position, 0),
                             dc__axis(&frames->position, pose.position, 1),
                             dc__axis(&frames->position, pose.position, 2), 1);
    if (parent) {
        const dc__float4 frame[4] = {dc__matrix_column(parent, 0), dc__matrix_column(parent, 1),
                                     dc__matrix_column(parent, 2), dc__matrix_column(parent, 3)};
        local[0] = dc__frames_turn(frame, local[0]);
        local[1] = dc__frames_turn(frame, local[1]);
        local[2] = dc__frames_turn(frame, local[2]);
        local[3] = dc__float4_add(dc__frames_turn(frame, local[3]), frame[3]);
    }
    dc__matrix_set_column(out, 0, local[0]);
    dc__matrix_set_column(out, 1, local[1]);
    dc__matrix_set_column(out, 2, local[2]);
    dc__matrix_set_column(out, 3, local[3]);
}

#endif
