#include "bench.h"

void advance_natively(float *restrict positions, const float *restrict velocities, size_t count,
                      float dt) {
    for (size_t i = 0; i < count; i++) {
        positions[i] += velocities[i] * dt;
    }
}
