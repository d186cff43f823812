#include "json/decode.h"

#include "os/lock.h"

#include <cJSON.h>
#include <stdlib.h>

enum {
    LONGEST_CJSON_NUMBER = 63 /* it drops the characters after these without a word */
};

/* Every parse writes cJSON's global error, hence the lock. A checked token fails only for want of
 * memory. */
static cJSON *parse_token(dc__scope *scope, const char *token, size_t length) {
    dc__process_lock();
    cJSON *item = cJSON_ParseWithLengthOpts(token, length, NULL, false);
    dc__process_unlock();
    return dc__scope_require(scope, item);
}

const char *dc__decode_string(dc__arena *arena, const char *token, size_t length) {
    /* Taken first, since running out of memory later would leak the item. Escapes only shrink. */
    char *text = dc__arena_take(arena, length);
    cJSON *item = parse_token(arena->scope, token, length);
    memcpy(text, item->valuestring, strlen(item->valuestring) + 1);
    cJSON_Delete(item);
    return text;
}

double dc__decode_number(dc__scope *scope, const char *token, size_t length) {
    if (length > LONGEST_CJSON_NUMBER) {
        return strtod(token, NULL);
    }
    cJSON *item = parse_token(scope, token, length);
    const double number = item->valuedouble;
    cJSON_Delete(item);
    return number;
}
