/* Between binary and decimal numbers, exactly and in any locale. */
#ifndef DIECAST_JSON_DECIMAL_H
#define DIECAST_JSON_DECIMAL_H

#include "diecast/base.h"

/** digits × 10^exponent */
typedef struct dc__decimal {
    uint64_t digits;
    int32_t exponent;
} dc__decimal;

/** Gives the nearest double if one multiplication or division is enough to find it. */
bool dc__decimal_convert_quickly(dc__decimal decimal, double *out);

/** The decimal with the fewest digits that reads back as a positive, finite value. With `single`,
 *  the value is a float, and reading back includes rounding the double to one. */
dc__decimal dc__decimal_shortest(double value, bool single);

#endif
