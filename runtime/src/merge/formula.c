#include "merge/formula.h"
#include "base/hash.h"
#include "expression/operand.h"
#include "schema/scalar.h"

#include <math.h>

static dc_json whole(bool negative, uint64_t magnitude) {
    dc_json number = dc__json_from_uint64(magnitude);
    number.is_negative = negative && magnitude != 0;
    return number;
}

/* a * b + c on integers. False if it takes more than 64 bits and a sign. */
static bool exact(const dc_json *a, const dc_json *b, const dc_json *c, dc_json *out) {
    if (!a->is_integer || !b->is_integer || !c->is_integer) {
        return false;
    }
    if (a->magnitude != 0 && b->magnitude > UINT64_MAX / a->magnitude) {
        return false;
    }
    const uint64_t product = a->magnitude * b->magnitude;
    const bool negative = a->is_negative != b->is_negative;
    if (negative == c->is_negative) {
        *out = whole(negative, product + c->magnitude);
        return product <= UINT64_MAX - c->magnitude;
    }
    *out = product >= c->magnitude ? whole(negative, product - c->magnitude)
                                   : whole(!negative, c->magnitude - product);
    return true;
}

static dc_json multiply_add(dc_kind kind, const dc_json *a, const dc_json *b, const dc_json *c) {
    dc_json result;
    if (exact(a, b, c, &result)) {
        return result;
    }
    const double real = dc_json_number(a) * dc_json_number(b) + dc_json_number(c);
    return dc__json_from_double(dc__kind_is_integer(kind) ? round(real) : real);
}

dc_json dc__arithmetic_apply(const dc__arithmetic *term, dc_kind kind, dc_json value) {
    return multiply_add(kind, &value, &term->mul, &term->add);
}

static uint64_t high_half_of_product(uint64_t a, uint64_t b) {
    const uint64_t low = (a & UINT32_MAX) * (b & UINT32_MAX);
    const uint64_t cross = (a >> 32U) * (b & UINT32_MAX) + (low >> 32U);
    const uint64_t other = (a & UINT32_MAX) * (b >> 32U) + (cross & UINT32_MAX);
    return (a >> 32U) * (b >> 32U) + (cross >> 32U) + (other >> 32U);
}

static double share_of(uint64_t bits) {
    return (double)(int64_t)(bits >> 11U) * 0x1p-53;
}

/* The bits scale the range, so that a new range moves each draw and does not roll it again. */
static dc_json draw(const dc__formula *formula, dc_kind kind, uint64_t bits) {
    const dc_json one = whole(false, 1);
    const dc_json minus_one = whole(true, 1);
    dc_json span;
    if (dc__kind_is_integer(kind) && exact(&formula->first, &minus_one, &formula->second, &span)) {
        const bool full = span.magnitude == UINT64_MAX;
        const dc_json offset =
            whole(false, full ? bits : high_half_of_product(bits, span.magnitude + 1));
        return multiply_add(kind, &offset, &one, &formula->first);
    }
    const double low = dc_json_number(&formula->first);
    const double high = dc_json_number(&formula->second);
    const double share = share_of(bits);
    const double real =
        isinf(high - low) ? low * (1 - share) + high * share : low + (high - low) * share;
    return dc__json_from_double(dc__kind_is_integer(kind) ? round(real) : real);
}

dc_json dc__formula_start(const dc__formula *formula, dc_kind kind, uint64_t bits, uint32_t copy) {
    if (formula->form == DC__FORMULA_RANDOM) {
        return draw(formula, kind, bits);
    }
    if (formula->form == DC__FORMULA_STEP) {
        const dc_json index = whole(false, copy);
        return multiply_add(kind, &formula->second, &index, &formula->first);
    }
    return formula->first;
}

dc_json dc__formula_finish(const dc__formula *formula, dc_kind kind, dc_json value) {
    for (uint32_t i = 0; i < formula->term_count; i++) {
        value = dc__arithmetic_apply(&formula->terms[i], kind, value);
    }
    return value;
}

bool dc__formula_equal(const dc__formula *a, const dc__formula *b) {
    if (a->form != b->form || a->salt != b->salt || a->term_count != b->term_count) {
        return false;
    }
    for (uint32_t i = 0; i < a->term_count; i++) {
        if (!dc_json_equal(&a->terms[i].mul, &b->terms[i].mul) ||
            !dc_json_equal(&a->terms[i].add, &b->terms[i].add)) {
            return false;
        }
    }
    return dc_json_equal(&a->first, &b->first) && dc_json_equal(&a->second, &b->second);
}

/* The commonest formula, which needs none of the care for exact integers. */
static bool is_float_draw(const dc__formula *formula, dc_kind kind) {
    return kind == DC_KIND_FLOAT && formula->form == DC__FORMULA_RANDOM &&
           formula->term_count == 0 && dc__number_fits(kind, &formula->first) &&
           dc__number_fits(kind, &formula->second);
}

void dc__formula_fill(const dc__formula *formula, const dc_type *type, dc__formula_inputs inputs,
                      char *out, size_t stride) {
    if (is_float_draw(formula, type->kind)) {
        const double low = dc_json_number(&formula->first);
        const double span = dc_json_number(&formula->second) - low;
        const uint64_t salt = formula->salt;
        for (uint32_t i = 0; i < inputs.count; i++) {
            *(float *)(out + i * stride) =
                (float)(low + span * share_of(dc__hash_mix(inputs.keys[i], salt)));
        }
        return;
    }
    for (uint32_t i = 0; i < inputs.count; i++) {
        const uint64_t bits =
            formula->form == DC__FORMULA_RANDOM ? dc__hash_mix(inputs.keys[i], formula->salt) : 0;
        const dc_json start =
            dc__formula_start(formula, type->kind, bits, inputs.copy + i * inputs.copy_step);
        const dc_json number = dc__formula_finish(formula, type->kind, start);
        dc__scalar_store(type, &number, out + i * stride);
    }
}

uint64_t dc__formula_hash(uint64_t hash, const dc__formula *formula) {
    hash = dc__hash_mix(dc__hash_mix(hash, formula->form), formula->salt);
    for (uint32_t i = 0; i < formula->term_count; i++) {
        hash = dc__json_hash(dc__json_hash(hash, &formula->terms[i].mul), &formula->terms[i].add);
    }
    return dc__json_hash(dc__json_hash(hash, &formula->first), &formula->second);
}

uint32_t dc__odds_choose(const dc__odds *odds, uint64_t key) {
    const double total = odds->totals[odds->count - 1];
    const double mark = share_of(dc__hash_mix(key, odds->salt)) * total;
    uint32_t low = 0;
    uint32_t high = odds->count - 1;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (odds->totals[middle] > mark || odds->totals[middle] == total) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}
