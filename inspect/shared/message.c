#include "shared/message.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

cJSON *dc__put(cJSON *parent, const char *key, cJSON *item) {
    if (key ? cJSON_AddItemToObject(parent, key, item) : cJSON_AddItemToArray(parent, item)) {
        return item;
    }
    cJSON_Delete(item);
    if (parent) {
        parent->type = cJSON_Invalid;
    }
    return NULL;
}

cJSON *dc__put_object(cJSON *parent, const char *key) {
    return dc__put(parent, key, cJSON_CreateObject());
}

cJSON *dc__put_array(cJSON *parent, const char *key) {
    return dc__put(parent, key, cJSON_CreateArray());
}

void dc__put_bool(cJSON *parent, const char *key, bool value) {
    dc__put(parent, key, cJSON_CreateBool(value));
}

void dc__put_text(cJSON *parent, const char *key, const char *text) {
    dc__put(parent, key, text ? cJSON_CreateString(text) : cJSON_CreateNull());
}

void dc__put_vformat(cJSON *parent, const char *key, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(NULL, 0, format, arguments);
    char *text = length < 0 ? NULL : cJSON_malloc((size_t)length + 1);
    if (text) {
        (void)vsnprintf(text, (size_t)length + 1, format, again);
    }
    va_end(again);
    dc__put(parent, key, text ? cJSON_CreateString(text) : NULL);
    cJSON_free(text);
}

void dc__put_raw(cJSON *parent, const char *key, const char *json) {
    if (json) {
        dc__put(parent, key, cJSON_CreateRaw(json));
    }
}

cJSON *dc__raw_value(const dc_json *value) {
    dc_text text = {0};
    cJSON *raw = dc_json_print(value, &text) == DC_OK ? cJSON_CreateRaw(text.data) : NULL;
    dc_text_free(&text);
    return raw;
}

void dc__put_count(cJSON *parent, const char *key, uint64_t count) {
    dc__put_number(parent, key, "%" PRIu64, count);
}

void dc__put_number(cJSON *parent, const char *key, const char *format, ...) {
    static const char PORTABLE[] = "0123456789+-e";
    char digits[48];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(digits, sizeof digits, format, arguments);
    va_end(arguments);
    char *point = digits + strspn(digits, PORTABLE); /* as the host's locale spells it */
    if (*point) {
        const char *fraction = point + strcspn(point, PORTABLE);
        memmove(point + 1, fraction, strlen(fraction) + 1);
        *point = '.';
    }
    dc__put_raw(parent, key, digits);
}

bool dc__is_unprintable(int32_t code) {
    return code < 0x20 || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069) || code == 0xfffe || code == 0xffff;
}

/* The length of the ASCII at the start of a text, up to any DEL. */
static size_t count_plain(const char *text) {
    const char *end = text;
    while ((unsigned char)(*end - 1) < 0x7e) {
        end++;
    }
    return (size_t)(end - text);
}

/* Escapes what cJSON lets through, all of which is inside strings. Returns the new length, which
 * is all that it does if `out` is null. */
static size_t escape_unprintable(const char *json, char *out) {
    size_t length = 0;
    while (*json) {
        utf8proc_int32_t code = 0;
        const size_t plain = count_plain(json);
        const utf8proc_ssize_t size =
            plain ? (utf8proc_ssize_t)plain
                  : utf8proc_iterate((const utf8proc_uint8_t *)json, -1, &code);
        if (size < 0 || (!plain && dc__is_unprintable(code))) {
            length += (size_t)snprintf(out ? out + length : NULL, out ? sizeof "\\u0000" : 0,
                                       "\\u%04x", size < 0 ? 0xfffd : (uint16_t)code);
        } else {
            if (out) {
                memcpy(out + length, json, (size_t)size);
            }
            length += (size_t)size;
        }
        json += size < 0 ? 1 : size;
    }
    return length;
}

/* The allocator of a dc_text, which only ever frees. */
static void *free_printed(void *user, void *block, size_t size) {
    (void)user;
    (void)size;
    cJSON_free(block);
    return NULL;
}

dc_status dc__message_print(cJSON *root, bool indented, dc_text *out) {
    char *json = indented ? cJSON_Print(root) : cJSON_PrintUnformatted(root);
    cJSON_Delete(root);
    const size_t length = json ? escape_unprintable(json, NULL) : 0;
    if (json && length != strlen(json)) {
        char *escaped = cJSON_malloc(length + 1);
        if (escaped) {
            escaped[escape_unprintable(json, escaped)] = '\0';
        }
        cJSON_free(json);
        json = escaped;
    }
    *out = json ? (dc_text){json, length, {free_printed}} : (dc_text){0};
    return json ? DC_OK : DC_OUT_OF_MEMORY;
}
