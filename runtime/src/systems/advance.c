#include "systems/advance.h"

#include "compiler.h"

#ifdef DC__VECTOR

/* Defines a function that does as many whole vectors as there are, and returns how many floats that
 * was. Compilers do not reliably vectorise this themselves at -O2. With memcpy in place of the
 * casts, GCC passes 256 bits through the stack in halves, which takes 15 times as long. */
#define DEFINE_ADVANCE(name, bytes, target)                                                        \
    static target size_t name(float *values, const float *rates, size_t count, float dt) {         \
        typedef float vector DC__VECTOR(bytes);                                                    \
        const size_t lanes = sizeof(vector) / sizeof(float);                                       \
        size_t done = 0;                                                                           \
        for (; done + lanes <= count; done += lanes) {                                             \
            *(vector *)(values + done) += *(const vector *)(rates + done) * dt;                    \
        }                                                                                          \
        return done;                                                                               \
    }

DEFINE_ADVANCE(advance_128, 16, )
DEFINE_ADVANCE(advance_256, 32, DC__WITH_AVX)
DEFINE_ADVANCE(advance_512, 64, DC__WITH_AVX512)

#endif

dc__vector_width dc__vector_widest(void) {
    if (DC__HAS_AVX512) {
        return DC__VECTOR_512;
    }
    return DC__HAS_AVX ? DC__VECTOR_256 : DC__VECTOR_128;
}

void dc__advance(dc__vector_width width, float *values, const float *rates, size_t count,
                 float dt) {
    size_t done = 0;
#ifdef DC__VECTOR
    if (width == DC__VECTOR_512) {
        done = advance_512(values, rates, count, dt);
    } else if (width == DC__VECTOR_256) {
        done = advance_256(values, rates, count, dt);
    } else if (width == DC__VECTOR_128) {
        done = advance_128(values, rates, count, dt);
    }
#else
    (void)width;
#endif
    for (; done < count; done++) {
        values[done] += rates[done] * dt;
    }
}
