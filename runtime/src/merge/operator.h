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
    DC__OPERATOR_STEP
} dc__operator_form;

/** Where a value stands, which decides the operators that it may be. */
typedef enum dc__position {
    DC__AT_COMPONENT,  /**< any, and $enabled may stand beside it */
    DC__AT_MEMBER,     /**< any */
    DC__AT_FIXED_ITEM, /**< $random and $step */
    DC__IN_ARRAY       /**< none */
} dc__position;

typedef struct dc__operator {
    dc__operator_form form;
    /** The value to replace with; $mul and $add; $remove and $append; or a draw's or step's two
     *  numbers. One of a pair of keys may be null. */
    const dc_json *first;
    const dc_json *second;
} dc__operator;

dc__operator dc__operator_read(dc__scope *scope, const dc_type *type, const dc_json *value,
                               dc__position position, const dc__field_path *field_path);

/** The end of a message about a key that is an operator but for its "$", or that other languages
 *  have for one; or "". */
const char *dc__operator_hint(dc__scope *scope, const char *key);

#endif
