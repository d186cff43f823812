/* JSON numbers to and from their stored forms. */
#include "schema/value.h"

#include <math.h>

/* Halfway from the largest float to 2^128: what is below it rounds to a finite float. */
static const double FLOAT_OVERFLOW = 0x1.ffffffp127;

static bool is_signed(dc_kind kind) {
    return kind <= DC_KIND_INT64;
}

static uint32_t integer_bits(dc_kind kind) {
    return 8U << (uint32_t)(kind - (is_signed(kind) ? DC_KIND_INT8 : DC_KIND_UINT8));
}

static double as_double(const dc_json *number) {
    if (!number->is_integer) {
        return number->real;
    }
    return number->is_negative ? -(double)number->magnitude : (double)number->magnitude;
}

bool dc__number_fits(dc_kind kind, const dc_json *number) {
    if (!dc__kind_is_integer(kind)) {
        const double real = as_double(number);
        return kind == DC_KIND_FLOAT ? fabs(real) < FLOAT_OVERFLOW : isfinite(real) != 0;
    }
    if (!number->is_integer) {
        return false;
    }
    const uint64_t all_ones = UINT64_MAX >> (64 - integer_bits(kind));
    if (is_signed(kind)) {
        return number->magnitude <= all_ones / 2 + number->is_negative;
    }
    return number->magnitude <= (number->is_negative ? 0 : all_ones);
}

void dc__number_store(dc_kind kind, const dc_json *number, void *out) {
    if (kind == DC_KIND_FLOAT) {
        *(float *)out = (float)as_double(number);
        return;
    }
    if (kind == DC_KIND_DOUBLE) {
        *(double *)out = as_double(number);
        return;
    }
    const uint64_t bits = number->is_negative ? 0 - number->magnitude : number->magnitude;
    switch (integer_bits(kind)) {
    case 8:
        *(uint8_t *)out = (uint8_t)bits;
        break;
    case 16:
        *(uint16_t *)out = (uint16_t)bits;
        break;
    case 32:
        *(uint32_t *)out = (uint32_t)bits;
        break;
    default:
        *(uint64_t *)out = bits;
    }
}

dc_json dc__number_load(dc_kind kind, const void *value) {
    switch (kind) {
    case DC_KIND_INT8:
        return dc__json_from_int64(*(const int8_t *)value);
    case DC_KIND_INT16:
        return dc__json_from_int64(*(const int16_t *)value);
    case DC_KIND_INT32:
        return dc__json_from_int64(*(const int32_t *)value);
    case DC_KIND_INT64:
        return dc__json_from_int64(*(const int64_t *)value);
    case DC_KIND_UINT8:
        return dc__json_from_uint64(*(const uint8_t *)value);
    case DC_KIND_UINT16:
        return dc__json_from_uint64(*(const uint16_t *)value);
    case DC_KIND_UINT32:
        return dc__json_from_uint64(*(const uint32_t *)value);
    case DC_KIND_UINT64:
        return dc__json_from_uint64(*(const uint64_t *)value);
    case DC_KIND_FLOAT:
        return dc__json_from_double(*(const float *)value);
    default:
        return dc__json_from_double(*(const double *)value);
    }
}
