/* Values that merging alone cannot finish. A $pick becomes one draft for each choice, with the
 * later layers applied to it. A value with an $expr keeps its merge, to be run again with the
 * result in the expression's place (evaluate.h). */
#ifndef DIECAST_MERGE_COMPUTED_H
#define DIECAST_MERGE_COMPUTED_H

#include "merge/draft.h"

enum {
    DC__MOST_CHOICES = 10000 /**< of one value, with those of the picks within and below it */
};

/** Gives the JSON to stand in place of an expression, or null to give up. */
typedef const dc_json *dc__result_fn(void *user, const dc_json *text);

/** The statements, with results in place of the awaited expressions. Null items if one is missing.
 */
dc__statements dc__computed_statements(const dc__computed *computed, dc__result_fn *result,
                                       void *user);

/** Whether `$expr` is a key anywhere in a value. */
bool dc__json_has_expression(const dc_json *value);

/** As JSON, for people, in the scope's temporary arena. */
const char *dc__computed_text(dc__scope *scope, const dc__computed *computed);

#endif
