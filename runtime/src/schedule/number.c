/* Numbers of whatever kind a schema has chosen. */
#include "diecast/system.h"
#include "schema/value.h"

#include <math.h>

double dc_number_get(dc_kind kind, const void *data) {
    if (!dc__kind_is_number(kind)) {
        return 0;
    }
    const dc_json number = dc__number_load(kind, data);
    return dc_json_number(&number);
}

static dc_json nearest_integer(dc_kind kind, double number) {
    const bool is_signed = kind <= DC_KIND_INT64;
    const unsigned bits = 8U << (unsigned)(kind - (is_signed ? DC_KIND_INT8 : DC_KIND_UINT8));
    const uint64_t highest = UINT64_MAX >> (64 - bits + is_signed);
    const int64_t lowest = is_signed ? -(int64_t)highest - 1 : 0;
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
