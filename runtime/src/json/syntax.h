/* Says why text is not JSON, by the likely cause rather than by the grammar. */
#ifndef DIECAST_JSON_SYNTAX_H
#define DIECAST_JSON_SYNTAX_H

#include "base/scope.h"

/** What the reader needed, and did not find. */
typedef enum dc__syntax_need {
    DC__NEED_VALUE,
    DC__NEED_KEY,
    DC__NEED_COLON,
    DC__NEED_COMMA_OR_BRACE,
    DC__NEED_COMMA_OR_BRACKET,
    DC__NEED_END,
    DC__NEED_CLOSING_QUOTE, /**< at a control character, or at the opening quote if the text ends */
    DC__NEED_ESCAPE,        /**< at the backslash */
    DC__NEED_SURROGATE_PAIR /**< likewise */
} dc__syntax_need;

typedef struct dc__syntax_fault {
    const char *text; /**< all of it, with a zero byte at `end` */
    const char *end;
    const char *at;
    dc__syntax_need need;
    bool plain;
} dc__syntax_fault;

/** Raises DC_INVALID_JSON. */
void dc__syntax_report(dc__scope *scope, const dc__syntax_fault *fault);

/** Raises DC_INVALID_ENCODING at a byte of the text. */
void dc__syntax_report_encoding(dc__scope *scope, const char *text, size_t length, const char *at);

/** Whether a byte would carry on a number or a word such as `true`. */
static inline bool dc__syntax_is_word_byte(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
           c == '.' || c == '+' || c == '-' || c == '$';
}

#endif
