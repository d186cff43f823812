/* How a number comes about: a constant, a draw or a step, and then each layer's arithmetic. */
#ifndef DIECAST_MERGE_FORMULA_H
#define DIECAST_MERGE_FORMULA_H

#include "schema/type.h"

typedef enum dc__formula_form {
    DC__FORMULA_CONSTANT,
    DC__FORMULA_RANDOM,
    DC__FORMULA_STEP
} dc__formula_form;

/** One layer's $mul and $add. */
typedef struct dc__arithmetic {
    dc_json mul;
    dc_json add;
    const char *at;
} dc__arithmetic;

typedef struct dc__formula {
    dc__formula_form form;
    dc_json first;  /**< the constant, the lowest draw, or the first step */
    dc_json second; /**< the highest draw, or the step */
    const char *at; /**< where those were stated; null for a default */
    uint64_t salt;  /**< names the field, for draws */
    const dc__arithmetic *terms;
    uint32_t term_count;
} dc__formula;

/** A term applied to a value of a kind. Exact on integers; an integer kind rounds half away from 0.
 */
dc_json dc__arithmetic_apply(const dc__arithmetic *term, dc_kind kind, dc_json value);

/** The value before any term, for 64 random bits or a copy's index, whichever the form takes. */
dc_json dc__formula_start(const dc__formula *formula, dc_kind kind, uint64_t bits, uint32_t copy);

/** Applies every term. */
dc_json dc__formula_finish(const dc__formula *formula, dc_kind kind, dc_json value);

/** Whether two formulas give the same values. */
bool dc__formula_equal(const dc__formula *a, const dc__formula *b);

/** Which instances a formula is worked out for: a key for each, and a copy's index that steps. */
typedef struct dc__formula_inputs {
    const uint64_t *keys; /**< only a draw needs them */
    uint32_t copy;
    uint32_t copy_step;
    uint32_t count;
} dc__formula_inputs;

/** Stores each instance's result, a stride after the last. One that does not fit is left alone. */
void dc__formula_fill(const dc__formula *formula, const dc_type *type, dc__formula_inputs inputs,
                      char *out, size_t stride);

uint64_t dc__formula_hash(uint64_t hash, const dc__formula *formula);

/** How a $pick chooses. */
typedef struct dc__odds {
    const double *weights;
    const double *totals; /**< of each weight and those before it */
    uint64_t salt;
    uint32_t count;
    uint32_t checked; /**< the choice that a check is looking at */
    bool is_weighted; /**< by its author */
} dc__odds;

/** The choice of the instance with this key. */
uint32_t dc__odds_choose(const dc__odds *odds, uint64_t key);

#endif
