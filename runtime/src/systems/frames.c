/* Frames of reference on reservation. */
#include "systems/frames.h"

#include "diecast/system.h"
#include "diecast/transform.h"

#include <math.h>

/* A chain of frames up to this long needs no allocation. */
enum {
    USUAL_DEPTH = 32
};

static dc__axes find_axes(dc_world *world, const char *name, size_t count) {
    static const char *const FIELDS[] = {"x", "y", "z", "w"};
    dc__axes axes = {dc_component_named(world, name)};
    if (!axes.component.id) {
        return (dc__axes){0};
    }
    const dc_type *type = dc_component_type(world, axes.component);
    axes.size = dc_type_size(type);
    for (size_t i = 0; i < count; i++) {
        dc_field field;
        if (dc_type_find_field(type, FIELDS[i], &field) != DC_OK ||
            dc_type_kind(field.type) != DC_KIND_FLOAT) {
            return (dc__axes){0};
        }
        axes.offsets[i] = field.offset;
    }
    return axes;
}

dc__frames dc__frames_find(dc_world *world) {
    return (dc__frames){find_axes(world, "Position", 3), find_axes(world, "Rotation", 4),
                        find_axes(world, "Scale", 3)};
}

static const char *component_of(const dc_world *world, dc_entity entity, const dc__axes *axes) {
    return dc_entity_read(world, entity, axes->component);
}

bool dc__frames_pose(const dc__frames *frames, const dc_world *world, dc_entity entity,
                     dc__pose *out) {
    const char *position = component_of(world, entity, &frames->position);
    if (position) {
        *out = (dc__pose){position, component_of(world, entity, &frames->rotation),
                          component_of(world, entity, &frames->scale)};
    }
    return position != NULL;
}

/* Lists as many as fit of the poses from an entity up to the top, and returns how many there are.
 */
static size_t list_poses(const dc__frames *frames, const dc_world *world, dc_entity entity,
                         dc__pose *poses, size_t room) {
    size_t count = 0;
    for (; entity.bits != 0; entity = dc_entity_parent(world, entity)) {
        dc__pose spare;
        count += dc__frames_pose(frames, world, entity, count < room ? &poses[count] : &spare);
    }
    return count;
}

dc_status dc__frames_to_world(const dc__frames *frames, const dc_world *world, dc_entity entity,
                              float *matrix) {
    static const float IDENTITY[DC__MATRIX_ITEMS] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};
    dc__pose usual[USUAL_DEPTH];
    dc__pose *poses = usual;
    const size_t count = list_poses(frames, world, entity, usual, USUAL_DEPTH);
    if (count > USUAL_DEPTH) {
        poses = dc_world_realloc(world, NULL, count * sizeof *poses);
        if (!poses) {
            return DC_OUT_OF_MEMORY;
        }
        list_poses(frames, world, entity, poses, count);
    }
    memcpy(matrix, IDENTITY, sizeof IDENTITY);
    for (size_t i = count; i-- > 0;) {
        dc__frames_compose(frames, i + 1 < count ? matrix : NULL, poses[i], matrix);
    }
    if (poses != usual) {
        dc_world_realloc(world, poses, 0);
    }
    return DC_OK;
}

dc_status dc_entity_to_world(dc_world *world, dc_entity entity, float matrix[16]) {
    if (!world || !matrix) {
        return DC_INVALID_ARGUMENT;
    }
    if (!dc_entity_is_alive(world, entity)) {
        return DC_UNKNOWN_ENTITY;
    }
    const dc__frames frames = dc__frames_find(world);
    return dc__frames_to_world(&frames, world, entity, matrix);
}

/* Of the upper left 3 × 3. Counting rows and columns round in a ring gives it its sign. */
static double cofactor(const float *matrix, size_t row, size_t column) {
    const float *first = matrix + (column + 1) % 3 * 4;
    const float *second = matrix + (column + 2) % 3 * 4;
    return (double)first[(row + 1) % 3] * second[(row + 2) % 3] -
           (double)first[(row + 2) % 3] * second[(row + 1) % 3];
}

/* For a matrix whose last row is 0, 0, 0, 1. False if it has no finite inverse. */
static bool invert(const float *matrix, float *inverse) {
    const double determinant = matrix[0] * cofactor(matrix, 0, 0) +
                               matrix[1] * cofactor(matrix, 1, 0) +
                               matrix[2] * cofactor(matrix, 2, 0);
    bool is_finite = determinant != 0;
    for (size_t i = 0; i < 3 && is_finite; i++) {
        double place = 0;
        for (size_t j = 0; j < 3; j++) {
            const double item = cofactor(matrix, j, i) / determinant;
            inverse[j * 4 + i] = (float)item;
            is_finite = is_finite && isfinite(inverse[j * 4 + i]);
            place -= item * matrix[DC__MATRIX_PLACE + j];
        }
        inverse[DC__MATRIX_PLACE + i] = (float)place;
        is_finite = is_finite && isfinite(inverse[DC__MATRIX_PLACE + i]);
    }
    return is_finite;
}

dc_status dc_entity_from_world(dc_world *world, dc_entity entity, float matrix[16]) {
    float forward[DC__MATRIX_ITEMS];
    float inverse[DC__MATRIX_ITEMS] = {[15] = 1};
    const dc_status status =
        matrix ? dc_entity_to_world(world, entity, forward) : DC_INVALID_ARGUMENT;
    if (status != DC_OK) {
        return status;
    }
    if (!invert(forward, inverse)) {
        return DC_INVALID_VALUE;
    }
    memcpy(matrix, inverse, sizeof inverse);
    return DC_OK;
}

void dc_matrix_direction(const float matrix[16], const float direction[3], float out[3]) {
    const dc__float4 frame[3] = {dc__matrix_column(matrix, 0), dc__matrix_column(matrix, 1),
                                 dc__matrix_column(matrix, 2)};
    const dc__float4 turned =
        dc__frames_turn(frame, dc__float4_of(direction[0], direction[1], direction[2], 0));
    memcpy(out, &turned, 3 * sizeof *out);
}

void dc_matrix_point(const float matrix[16], const float point[3], float out[3]) {
    dc_matrix_direction(matrix, point, out);
    for (size_t axis = 0; axis < 3; axis++) {
        out[axis] += matrix[DC__MATRIX_PLACE + axis];
    }
}
