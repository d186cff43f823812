/* Frames of reference, worked out on demand from Position, Rotation and Scale.
 *
 * An entity with a Position has a frame: its parent frame × translate × rotate × scale. One without
 * shares that of its nearest ancestor that has one, or else the world's. Disabled components count.
 * A component whose schema lacks the float fields x, y, z (and w, for Rotation) counts as absent.
 * Matrices are column-major, and have the very bits that the `transform` system would give. */
#ifndef DIECAST_TRANSFORM_H
#define DIECAST_TRANSFORM_H

#include "diecast/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The matrix from the entity's frame to the world's. Fails with DC_UNKNOWN_ENTITY. */
DC_API dc_status dc_entity_to_world(dc_world *world, dc_entity entity, float matrix[16]);

/** Its inverse. Also fails with DC_INVALID_VALUE if there is none, as under a scale of 0. */
DC_API dc_status dc_entity_from_world(dc_world *world, dc_entity entity, float matrix[16]);

/** Carries a point through such a matrix. `out` may be `point`. */
DC_API void dc_matrix_point(const float matrix[16], const float point[3], float out[3]);

/** Likewise a direction or a velocity, which translation leaves alone. */
DC_API void dc_matrix_direction(const float matrix[16], const float direction[3], float out[3]);

#ifdef __cplusplus
}
#endif

#endif
