/* The text of an $expr: its grammar, and working it out as it is read. What a name means is up to
 * the caller. A part that is not needed, such as the other branch of a ?:, is still read for its
 * names. */
#ifndef DIECAST_EXPRESSION_EXPRESSION_H
#define DIECAST_EXPRESSION_EXPRESSION_H

#include "expression/operand.h"

typedef enum dc__need {
    DC__NEEDED,
    DC__MAYBE_NEEDED, /**< by some instances, so a failure is only unknown */
    DC__NOT_NEEDED    /**< only its names are checked */
} dc__need;

typedef enum dc__reference_form {
    DC__REFERS_TO_VALUE,
    DC__REFERS_TO_LENGTH,  /**< len(...) */
    DC__REFERS_TO_PRESENCE /**< has(...) */
} dc__reference_form;

/** Such as `parent.Wall.rows[2]`. */
typedef struct dc__reference {
    dc__reference_form form;
    dc__need need;
    uint32_t parents;
    const char *name;
    bool is_quoted; /**< in backticks, and so no word of the language */
    size_t offset;
    uint32_t depth;                /**< how deep in its expression it is nested */
    const dc__selector *selectors; /**< none has failed */
    uint32_t selector_count;
} dc__reference;

typedef dc__operand dc__reference_reader(void *user, const dc__reference *reference);

/** The result is in the scope's temporary arena, and a failure is not yet reported. With
 *  DC__NOT_NEEDED it is unknown unless the text is at fault. */
dc__operand dc__expression_evaluate(dc__scope *scope, const dc_json *text, dc__need need,
                                    dc__reference_reader *read, void *user);

/** The place in the file of an offset in a string's text. */
const char *dc__expression_place(const dc_json *text, size_t offset);

/** The text of an object that is exactly {"$expr": TEXT}, comments aside; or null. */
const dc_json *dc__expression_text(const dc_json *value);

/** Whether a name is letters, digits and _, and does not start with a digit. */
bool dc__is_identifier(const char *name);

/** Whether it is one of the language's own words. */
bool dc__is_reserved(const char *name);

#endif
