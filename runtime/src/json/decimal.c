#include "json/decimal.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    LAST_EXACT_POWER = 22,
    TEXT_SIZE = 48
};

static const double powers_of_ten[LAST_EXACT_POWER + 1] = {
    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static bool has_exact_power(int32_t exponent) {
    return exponent >= -LAST_EXACT_POWER && exponent <= LAST_EXACT_POWER;
}

static double scale(double value, int32_t exponent) {
    const double power = powers_of_ten[abs(exponent)];
    return exponent < 0 ? value / power : value * power;
}

/* Both operands are exact, so the one rounding gives the nearest double (Clinger, 1990). */
bool dc__decimal_convert_quickly(dc__decimal decimal, double *out) {
    if (decimal.digits > UINT64_C(1) << 53U || !has_exact_power(decimal.exponent)) {
        return false;
    }
    *out = scale((double)decimal.digits, decimal.exponent);
    return true;
}

static bool reads_back(dc__decimal decimal, double value, bool single) {
    double read = 0;
    if (!dc__decimal_convert_quickly(decimal, &read)) {
        char text[TEXT_SIZE];
        (void)snprintf(text, sizeof text, "%" PRIu64 "e%" PRId32, decimal.digits, decimal.exponent);
        read = strtod(text, NULL);
    }
    return single ? (float)read == (float)value : read == value;
}

/* Takes the digits from printf, and passes over whatever the locale has for a point. */
static dc__decimal round_slowly(double value, int32_t precision) {
    char text[TEXT_SIZE];
    (void)snprintf(text, sizeof text, "%.*e", precision - 1, value);
    dc__decimal decimal = {0};
    const char *at = text;
    for (; *at != 'e'; at++) {
        if (*at >= '0' && *at <= '9') {
            decimal.digits = decimal.digits * 10 + (uint64_t)(*at - '0');
        }
    }
    decimal.exponent = (int32_t)strtol(at + 1, NULL, 10) - (precision - 1);
    return decimal;
}

/* `magnitude` is the exponent of the value's first digit, or one less. */
static dc__decimal round_to(double value, int32_t magnitude, int32_t precision) {
    int32_t exponent = magnitude - (precision - 1);
    if (precision > DBL_DIG || !has_exact_power(exponent) || !has_exact_power(exponent + 1)) {
        return round_slowly(value, precision);
    }
    if (scale(value, -exponent) >= powers_of_ten[precision]) {
        exponent++;
    }
    return (dc__decimal){(uint64_t)llrint(scale(value, -exponent)), exponent};
}

static dc__decimal without_trailing_zeros(dc__decimal decimal) {
    while (decimal.digits % 10 == 0) {
        decimal.digits /= 10;
        decimal.exponent++;
    }
    return decimal;
}

dc__decimal dc__decimal_shortest(double value, bool single) {
    int binary_exponent = 0;
    const bool is_power_of_two = frexp(value, &binary_exponent) == 0.5;
    const int32_t magnitude = (int32_t)floor((binary_exponent - 1) * 0.30102999566398120);

    /* A normal number keeps this many digits, so a shorter form shows as trailing zeros. */
    const int32_t kept = single ? FLT_DIG : DBL_DIG;
    const bool is_normal = value >= (single ? FLT_MIN : DBL_MIN);
    for (int32_t precision = is_normal ? kept : 1; precision < DBL_DECIMAL_DIG; precision++) {
        dc__decimal decimal = round_to(value, magnitude, precision);
        if (reads_back(decimal, value, single)) {
            return without_trailing_zeros(decimal);
        }
        /* The gap above a power of two is twice the one below, so the farther decimal may do. */
        decimal.digits++;
        if (is_power_of_two && reads_back(decimal, value, single)) {
            return without_trailing_zeros(decimal);
        }
    }
    return without_trailing_zeros(round_slowly(value, DBL_DECIMAL_DIG));
}
