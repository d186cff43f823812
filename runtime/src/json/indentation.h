/* Finds, by the indentation, the bracket that a text forgot to close. */
#ifndef DIECAST_JSON_INDENTATION_H
#define DIECAST_JSON_INDENTATION_H

#include "base/arena.h"

typedef struct dc__unclosed {
    const char *opener; /**< null if the indentation does not tell */
    const char *before; /**< the first token that is indented as if it were outside */
} dc__unclosed;

/** The text must be the start of valid JSON up to `fault`, where a token starts or the text ends.
 */
dc__unclosed dc__find_unclosed(dc__arena *arena, const char *text, const char *fault);

#endif
