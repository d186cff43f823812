/* Decodes single tokens through cJSON. It accepts much that is not JSON, so each token must have
 * been checked already. */
#ifndef DIECAST_JSON_DECODE_H
#define DIECAST_JSON_DECODE_H

#include "base/scope.h"

/** The text of a string token, which includes its quotes. */
const char *dc__decode_string(dc__arena *arena, const char *token, size_t length);

/** The nearest double to a number without a decimal point, so that the locale has no say. The token
 *  ends with a zero byte. */
double dc__decode_number(dc__scope *scope, const char *token, size_t length);

#endif
