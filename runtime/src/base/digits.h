/* Whole numbers as text, several times as fast as printf. */
#ifndef DIECAST_BASE_DIGITS_H
#define DIECAST_BASE_DIGITS_H

#include <stdint.h>

/** Writes backwards from `end`, and returns where the digits start. */
static inline char *dc__digits_before(uint64_t value, char *end) {
    do {
        *--end = (char)('0' + value % 10);
        value /= 10;
    } while (value > 0);
    return end;
}

#endif
