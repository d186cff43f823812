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

/** Angles are in radians, anticlockwise. C libraries differ in the last bit of sinf and its like,
 * so these work in doubles: rounding to a float then drops that bit. */
static inline vector direction_at(float angle) {
    return (vector){(float)cos((double)angle), (float)sin((double)angle)};
}

static inline vector rotated(vector a, float angle) {
    const vector turn = direction_at(angle);
    return (vector){a.x * turn.x - a.y * turn.y, a.x * turn.y + a.y * turn.x};
}

static inline float angle_of(const Rotation *rotation) {
    return 2 * (float)atan2((double)rotation->z, (double)rotation->w);
}

static inline void set_angle(Rotation *rotation, float angle) {
    const vector half = direction_at(angle / 2);
    rotation->z = half.y;
    rotation->w = half.x;
}

static inline void turn_by(Rotation *rotation, float angle) {
    if (angle != 0) {
        set_angle(rotation, angle_of(rotation) + angle);
    }
}

#endif
