/* Building JSON with cJSON, for the inspector and the command.
 *
 * Each dc__put adds to an object, or with a null key to an array. If memory runs out it marks the
 * parent as invalid, so that printing fails and no call before that needs a check. */
#ifndef DIECAST_SHARED_MESSAGE_H
#define DIECAST_SHARED_MESSAGE_H

#include <cJSON.h>
#include <stdarg.h>

#include "compiler.h"
#include "diecast/json.h"

/* Takes over `item` and returns it, or null. Either node may be null, after an earlier failure. */
cJSON *dc__put(cJSON *parent, const char *key, cJSON *item);

cJSON *dc__put_object(cJSON *parent, const char *key);
cJSON *dc__put_array(cJSON *parent, const char *key);
void dc__put_bool(cJSON *parent, const char *key, bool value);

/* A string, or null. */
void dc__put_text(cJSON *parent, const char *key, const char *text);
void dc__put_vformat(cJSON *parent, const char *key, const char *format, va_list arguments);

/* These make raw nodes, since cJSON's numbers are doubles. A null `json` adds nothing. */
void dc__put_raw(cJSON *parent, const char *key, const char *json);
void dc__put_count(cJSON *parent, const char *key, uint64_t count);
void dc__put_number(cJSON *parent, const char *key, const char *format, ...) DC__PRINTF(3, 4);

/* A raw node for one of the library's values. */
cJSON *dc__raw_value(const dc_json *value);

/* Prints a tree and deletes it. The text is UTF-8, whatever the strings held, and is safe to show
 * on a terminal. */
dc_status dc__message_print(cJSON *root, bool indented, dc_text *out);

/* True for control characters, and for what else breaks a line or turns its direction. */
bool dc__is_unprintable(int32_t code);

/* An object's member as a string, or null. */
static inline const char *dc__member_text(const dc_json *object, const char *key) {
    return dc_json_string(dc_json_find(object, key));
}

#endif
