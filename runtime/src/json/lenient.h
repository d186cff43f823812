/* Reads text that someone is still typing, as the JSON that it is most likely on its way to. */
#ifndef DIECAST_JSON_LENIENT_H
#define DIECAST_JSON_LENIENT_H

#include "json/json.h"

/** Ends the text that has been typed at the caret. It is U+FDD0, which no real text holds. */
#define DC__CARET "\xef\xb7\x90"

/** The key or the value that a caret is in. Its text is cut there, and DC__CARET is added. */
typedef struct dc__caret {
    const char *at;    /**< set this and zero the rest */
    const char *token; /**< where it starts; null if nothing can stand at the caret */
    const char *end;   /**< before its closing quote, if it has one */
    bool is_quoted;
    bool is_closed;
} dc__caret;

/** Never fails: what makes no sense is skipped, and a missing value is null. The text ends with a
 *  zero byte, and places point into it. `caret` may be null. */
const dc_json *dc__json_read_leniently(dc__arena *arena, const char *text, dc__caret *caret);

/** The end of the value, or of the key, that starts at a place in any text. */
const char *dc__json_lenient_end(const char *at);

#endif
