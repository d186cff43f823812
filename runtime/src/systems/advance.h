/* values += rates × dt over a flat run of floats, at several vector widths. Each rounds the
 * product and then the sum, so all give the same bits. */
#ifndef DIECAST_SYSTEMS_ADVANCE_H
#define DIECAST_SYSTEMS_ADVANCE_H

#include <stddef.h>

typedef enum dc__vector_width {
    DC__VECTOR_NONE,
    DC__VECTOR_128,
    DC__VECTOR_256,
    DC__VECTOR_512
} dc__vector_width;

/** The widest that this processor has. It has all the narrower ones too. */
dc__vector_width dc__vector_widest(void);

void dc__advance(dc__vector_width width, float *values, const float *rates, size_t count, float dt);

#endif
