#include "schema/scalar.h"

#include "base/block.h"
#include "diecast/system.h"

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

bool dc__scalar_store(const dc_type *type, const dc_json *json, void *out) {
    if (dc__kind_is_number(type->kind) && json->kind == DC_JSON_NUMBER &&
        dc__number_fits(type->kind, json)) {
        dc__number_store(type->kind, json, out);
        return true;
    }
    if (type->kind == DC_KIND_BOOL && json->kind == DC_JSON_BOOL) {
        *(bool *)out = json->boolean;
        return true;
    }
    const uint32_t index =
        json->kind == DC_JSON_STRING ? dc__type_enum_index(type, json->string) : DC__NONE;
    if (index != DC__NONE && type->size > 0) {
        *(uint32_t *)out = index;
    }
    return index != DC__NONE;
}

static dc_json string_of(const char *text) {
    return (dc_json){.string = text, .count = (uint32_t)strlen(text), .kind = DC_JSON_STRING};
}

dc_json dc__scalar_load(const dc_type *type, const void *value) {
    switch (type->kind) {
    case DC_KIND_BOOL:
        return (dc_json){.boolean = *(const uint8_t *)value != 0, .kind = DC_JSON_BOOL};
    case DC_KIND_ENUM: {
        const uint32_t index = type->size > 0 ? *(const uint32_t *)value : 0;
        return string_of(type->names[index < type->count ? index : 0]);
    }
    case DC_KIND_STRING:
        return string_of(dc__block_text(dc__block_at(value)));
    default:
        return dc__kind_is_number(type->kind) ? dc__number_load(type->kind, value) : (dc_json){0};
    }
}

double dc_number_get(dc_kind kind, const void *data) {
    if (!dc__kind_is_number(kind)) {
        return 0;
    }
    const dc_json number = dc__number_load(kind, data);
    return dc_json_number(&number);
}

static dc_json nearest_integer(dc_kind kind, double number) {
    const uint64_t highest = UINT64_MAX >> (64 - integer_bits(kind) + is_signed(kind));
    const int64_t lowest = is_signed(kind) ? -(int64_t)highest - 1 : 0;
    const double rounded = isnan(number) ? 0 : round(number);
    if (rounded >= (double)highest) {
        return dc__json_from_uint64(highest);
    }
    return rounded <= (double)lowest ? dc__json_from_int64(lowest) : dc__json_from_double(rounded);
}

void dc_number_set(dc_kind kind, void *data, double number) {
    if (kind == DC_KIND_FLOAT) {
        *(float *)data = (float)number;
    } else if (kind == DC_KIND_DOUBLE) {
        *(double *)data = number;
    } else if (dc__kind_is_integer(kind)) {
        const dc_json integer = nearest_integer(kind, number);
        dc__number_store(kind, &integer, data);
    }
}
