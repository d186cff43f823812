/* The little geometry that a flat game needs. */
#ifndef EXAMPLES_PLANE_H
#define EXAMPLES_PLANE_H

#include "components.h" /* the game's own, for its Rotation */

#include <math.h>

#define FULL_TURN 6.2831853f

typedef struct vector {
    float x;
    float y;
} vector;

static inline vector plus(vector a, vector b) {
    return (vector){a.x + b.x, a.y + b.y};
}

static inline vector minus(vector a, vector b) {
    return (vector){a.x - b.x, a.y - b.y};
}

static inline vector times(vector a, float factor) {
    return (vector){a.x * factor, a.y * factor};
}

static inline float dot(vector a, vector b) {
    return a.x * b.x + a.y * b.y;
}

static inline float length(vector a) {
    return sqrtf(dot(a, a));
}

/** The same direction with a length of 1. Zero stays zero. */
static inline vector unit(vector a) {
    const float size = length(a);
    return size > 0 ? times(a, 1 / size) : a;
}

static inline float radians(float degrees) {
    return degrees * (FULL_TURN / 360);
}

/** Angles are in radians, anticlockwise. */
static inline vector rotated(vector a, float angle) {
    return (vector){a.x * cosf(angle) - a.y * sinf(angle), a.x * sinf(angle) + a.y * cosf(angle)};
}

static inline float angle_of(const Rotation *rotation) {
    return 2 * atan2f(rotation->z, rotation->w);
}

static inline void set_angle(Rotation *rotation, float angle) {
    rotation->z = sinf(angle / 2);
    rotation->w = cosf(angle / 2);
}

static inline void turn_by(Rotation *rotation, float angle) {
    if (angle != 0) {
        set_angle(rotation, angle_of(rotation) + angle);
    }
}

#endif
