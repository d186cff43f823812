/* JSON values as the reader leaves them: immutable, with the place of each. */
#ifndef DIECAST_JSON_JSON_H
#define DIECAST_JSON_JSON_H

#include "base/names.h"
#include "diecast/json.h"

/** A kind for merged values: something was stated here, and its error is already reported.
 *  It counts as present, and passes every assertion. */
#define DC__JSON_POISONED DC_JSON_ABSENT

struct dc_json {
    const char *key; /**< null unless it is an object's member */
    const char *at;  /**< the place of its first byte */
    union {
        bool boolean;
        uint64_t magnitude; /**< if `is_integer` */
        double real;        /**< if not; infinite if it was too large for a double */
        const char *string;
        const dc_json *items; /**< an array's items, or an object's members in the order written */
    };
    uint32_t count;        /**< of items, members, or a string's bytes */
    uint16_t key_distance; /**< bytes from the key's quote to `at`; 0 if there are too many */
    uint8_t kind;          /**< a dc_json_kind */
    bool is_integer : 1;   /**< any whole number below 2^64 in size: 2, 2.0, 1e3 and -0 too */
    bool is_negative : 1;  /**< an integer's sign */
    bool is_result : 1; /**< an expression gave it, so it is data throughout, whatever its keys */
    bool is_item : 1;   /**< it stood in an array, though it is merged with values that did not */
};

static inline const char *dc__json_key_at(const dc_json *member) {
    return member->at ? member->at - member->key_distance : NULL;
}

static inline dc__name dc__json_key_name(const dc_json *member) {
    return (dc__name){member->key, dc__json_key_at(member)};
}

static inline dc__name dc__json_string_name(const dc_json *string) {
    return (dc__name){string->string, string->at};
}

/** Whether a key is `$schema`, `$comment` or starts with `//`. The reader keeps all of these, even
 *  when they repeat; it is up to whoever knows that an object is data to refuse the repeat. */
static inline bool dc__json_is_comment(const char *key) {
    if (key[0] == '$') {
        return strcmp(key, "$comment") == 0 || strcmp(key, "$schema") == 0;
    }
    return key[0] == '/' && key[1] == '/';
}

/** Numbers without a place. dc__json_from_double makes an integer of a whole number below 2^64. */
dc_json dc__json_from_double(double number);
dc_json dc__json_from_int64(int64_t number);
dc_json dc__json_from_uint64(uint64_t number);

/** Orders two numbers exactly, as strcmp would. */
int dc__json_compare_numbers(const dc_json *a, const dc_json *b);

/** Fills `sorted` with an object's members, by key and then in the order written. */
void dc__json_sort_members(const dc_json *object, const dc_json **sorted);

/** For messages: "a string", "an integer", "a number", "an object", "null" and so on. */
const char *dc__json_noun(const dc_json *value);

/** For messages: the value as JSON, shortened if it is long, in the scope's arena. */
const char *dc__json_brief(dc__scope *scope, const dc_json *value);

/** False, with DC_TYPE_MISMATCH at the value, unless it has that kind. The message names its key.
 */
bool dc__json_expect(dc__scope *scope, const dc_json *value, dc_json_kind kind);

/** Sets found[i] to the member called keys[i], or null. Comments are skipped, and any other member
 *  is DC_UNKNOWN_KEY with a suggestion. `noun` is what the object is: "prefab", say. */
void dc__json_pick(dc__scope *scope, const dc_json *object, const char *noun,
                   const char *const *keys, size_t count, const dc_json **found);

/** Gives the end of the message about an unknown key, or null for the usual one. */
typedef struct dc__key_adviser {
    const char *(*advise)(const void *user, const char *key);
    const void *user;
} dc__key_adviser;

void dc__json_pick_advised(dc__scope *scope, const dc_json *object, const char *noun,
                           const char *const *keys, size_t count, const dc_json **found,
                           dc__key_adviser adviser);

/** Whether the object has an unknown key that was probably meant as keys[index]. */
bool dc__json_misspells(const dc_json *object, const char *const *keys, size_t count, size_t index);

/** Reads a string or an array of strings; null gives none. What is neither is DC_TYPE_MISMATCH and
 *  left out. The names borrow the value's text. */
dc__name_list dc__json_names(dc__arena *arena, const dc_json *value);

#endif
