/* Recognises the operators in a layer's values, and checks their shape. */
#ifndef DIECAST_MERGE_OPERATOR_H
#define DIECAST_MERGE_OPERATOR_H

#include "base/field_path.h"
#include "schema/type.h"

typedef enum dc__operator_form {
    DC__OPERATOR_NONE,    /**< a plain value */
    DC__OPERATOR_INVALID, /**< reported */
    DC__OPERATOR_REPLACE,
    DC__OPERATOR_ARITHMETIC,
    DC__OPERATOR_SPLICE,
    DC__OPERATOR_RANDOM,
    DC__OPERATOR_STEP,
    DC__OPERATOR_PICK,
    DC__OPERATOR_EXPRESSION

} dc__operator_form;

/** Where a value stands, which decides the operators that it may be. */
typedef enum dc__position {
    DC__AT_COMPONENT, /**< $replace, and $enabled may stand beside it */
    DC__AT_MEMBER,    /**< any */
    DC__IN_ARRAY      /**< those that need no layer below: draws, $step and $expr */
} dc__position;

typedef struct dc__operator {
    dc__operator_form form;
    /** The value to replace with; $mul and $add; $remove and $append; $pick and $weights; a
     *  draw's or step's two numbers; or an expression's text. One of a pair of keys may be null. */
    const dc_json *first;
    const dc_json *second;
    bool awaits; /**< it is an expression, or has some for operands, which are not yet checked */
} dc__operator;

dc__operator dc__operator_read(dc__scope *scope, const dc_type *type, const dc_json *value,
                               dc__position position, const dc__field_path *field_path);

/** The end of a message about a key that is an operator but for its "$", or that other languages
 *  have for one; or "". */
const char *dc__operator_hint(dc__scope *scope, const char *key);

#endif
