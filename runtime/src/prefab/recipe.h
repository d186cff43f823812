/* How a number comes about: a constant, a draw or a step, and then each layer's arithmetic. */
#ifndef DIECAST_PREFAB_RECIPE_H
#define DIECAST_PREFAB_RECIPE_H

#include "schema/type.h"

typedef enum dc__recipe_form {
    DC__RECIPE_CONSTANT,
    DC__RECIPE_RANDOM,
    DC__RECIPE_STEP
} dc__recipe_form;

/** One layer's $mul and $add. */
typedef struct dc__term {
    dc_json mul;
    dc_json add;
    const char *at;
} dc__term;

typedef struct dc__recipe {
    dc__recipe_form form;
    dc_json first;  /**< the constant, the lowest draw, or the first step */
    dc_json second; /**< the highest draw, or the step */
    const char *at; /**< where those were stated; null for a default */
    uint64_t salt;  /**< names the field, for draws */
    const dc__term *terms;
    uint32_t term_count;
} dc__recipe;

/** A term applied to a value of a kind. Exact on integers; an integer kind rounds half away from 0.
 */
dc_json dc__term_apply(const dc__term *term, dc_kind kind, dc_json value);

/** The value before any term, for 64 random bits or a copy's index, whichever the form takes. */
dc_json dc__recipe_start(const dc__recipe *recipe, dc_kind kind, uint64_t bits, uint32_t copy);

/** Applies every term. */
dc_json dc__recipe_finish(const dc__recipe *recipe, dc_kind kind, dc_json value);

/** Whether two recipes give the same values. */
bool dc__recipe_equal(const dc__recipe *a, const dc__recipe *b);

#endif
