/* What the names in an expression mean, as far as the schemas and the constants tell. */
#ifndef DIECAST_MERGE_NAMES_H
#define DIECAST_MERGE_NAMES_H

#include "merge/draft.h"

typedef enum dc__meaning_form {
    DC__MEANS_NOTHING,
    DC__MEANS_CONSTANT,
    DC__MEANS_COMPONENT,
    DC__MEANS_INHERITED,
    DC__MEANS_INDEX,
    DC__MEANS_COUNT
} dc__meaning_form;

typedef struct dc__meaning {
    dc__meaning_form form;
    uint32_t component;
    const dc__constant *constant;
    dc__operand failure; /**< why it means nothing */
} dc__meaning;

/** `merge` is that of the value that the expression gives. */
dc__meaning dc__meaning_of(const dc__merge *merge, const dc__reference *reference);

/** The index of the field that a known selector names in a struct, as a number. */
dc__operand dc__select_field(dc__scope *scope, const dc_type *type, const dc__selector *selector);

/** Reports faults of syntax and unknown names, and notes in the context what may be read. */
void dc__expression_check(const dc__merge *merge, const dc_json *text, const char *author);

#endif
