/* Reading values that should have a certain shape, and saying so when they do not. */
#include "base/scope.h"
#include "base/suggest.h"
#include "json/json.h"
#include "json/unicode.h"
#include "json/writer.h"

enum {
    BRIEF_BYTES = 60
};

static const char *kind_noun(dc_json_kind kind) {
    static const char *const nouns[] = {
        [DC_JSON_ABSENT] = "nothing",  [DC_JSON_NULL] = "null",       [DC_JSON_BOOL] = "a boolean",
        [DC_JSON_NUMBER] = "a number", [DC_JSON_STRING] = "a string", [DC_JSON_ARRAY] = "an array",
        [DC_JSON_OBJECT] = "an object"};
    return nouns[kind];
}

const char *dc__json_noun(const dc_json *value) {
    const dc_json_kind kind = dc_json_kind_of(value);
    return kind == DC_JSON_NUMBER && value->is_integer ? "an integer" : kind_noun(kind);
}

/* A writer that may not grow fails when its buffer is full, and so stops early on a huge value. */
const char *dc__json_brief(dc__scope *scope, const dc_json *value) {
    char buffer[BRIEF_BYTES + 2];
    dc__writer writer = {.data = buffer, .capacity = sizeof buffer};
    dc__write_json(&writer, value);
    if (writer.length <= BRIEF_BYTES) {
        return dc__arena_strndup(&scope->arena, buffer, writer.length);
    }
    int length = BRIEF_BYTES;
    while (dc__utf8_is_continuation(buffer[length])) {
        length--;
    }
    return dc__arena_format(&scope->arena, "%.*s...", length, buffer);
}

static void report_mismatch(dc__scope *scope, const dc_json *value, const char *wanted) {
    if (value->key) {
        dc__error(scope, DC_TYPE_MISMATCH, value->at, "\"%s\" must be %s, not %s", value->key,
                  wanted, dc__json_noun(value));
    } else {
        dc__error(scope, DC_TYPE_MISMATCH, value->at, "expected %s, not %s", wanted,
                  dc__json_noun(value));
    }
}

bool dc__json_expect(dc__scope *scope, const dc_json *value, dc_json_kind kind) {
    const dc_json_kind actual = dc_json_kind_of(value);
    if (actual != kind && actual != DC_JSON_ABSENT) {
        report_mismatch(scope, value, kind == DC_JSON_BOOL ? "true or false" : kind_noun(kind));
    }
    return actual == kind;
}

static const char *usual_advice(dc__scope *scope, const char *key, const char *const *keys,
                                size_t count) {
    const char *best = dc_name_suggest(key, keys, count);
    const char *advice = dc__did_you_mean(scope, best);
    for (size_t i = 0; !best && i < count; i++) {
        advice =
            dc__arena_format(&scope->arena, "%s%s%s", advice, i ? ", " : "; it takes ", keys[i]);
    }
    return advice;
}

static size_t index_of(const char *key, const char *const *keys, size_t count) {
    size_t index = 0;
    while (index < count && (keys[index][0] != key[0] || strcmp(keys[index], key) != 0)) {
        index++;
    }
    return index;
}

void dc__json_pick(dc__scope *scope, const dc_json *object, const char *noun,
                   const char *const *keys, size_t count, const dc_json **found) {
    dc__json_pick_advised(scope, object, noun, keys, count, found, (dc__key_adviser){0});
}

void dc__json_pick_advised(dc__scope *scope, const dc_json *object, const char *noun,
                           const char *const *keys, size_t count, const dc_json **found,
                           dc__key_adviser adviser) {
    for (size_t i = 0; i < count; i++) {
        found[i] = NULL;
    }
    if (dc_json_kind_of(object) != DC_JSON_OBJECT) {
        return;
    }
    for (uint32_t i = 0; i < object->count; i++) {
        const dc_json *member = &object->items[i];
        const size_t index = index_of(member->key, keys, count);
        if (index < count) {
            found[index] = member;
        } else if (!dc__json_is_comment(member->key)) {
            const char *advice = adviser.advise ? adviser.advise(adviser.user, member->key) : NULL;
            dc__error(scope, DC_UNKNOWN_KEY, dc__json_key_at(member),
                      "\"%s\" is not a key of this %s%s", member->key, noun,
                      advice ? advice : usual_advice(scope, member->key, keys, count));
        }
    }
}

bool dc__json_misspells(const dc_json *object, const char *const *keys, size_t count,
                        size_t index) {
    for (uint32_t i = 0; i < object->count; i++) {
        const char *key = object->items[i].key;
        if (index_of(key, keys, count) == count && !dc__json_is_comment(key) &&
            dc_name_suggest(key, keys, count) == keys[index]) {
            return true;
        }
    }
    return false;
}

dc__name_list dc__json_names(dc__arena *arena, const dc_json *value) {
    const dc_json_kind kind = dc_json_kind_of(value);
    if (kind != DC_JSON_STRING && kind != DC_JSON_ARRAY) {
        if (kind != DC_JSON_ABSENT) {
            report_mismatch(arena->scope, value, "a string or an array of strings");
        }
        return (dc__name_list){0};
    }
    const dc_json *items = kind == DC_JSON_ARRAY ? value->items : value;
    const uint32_t item_count = kind == DC_JSON_ARRAY ? value->count : 1;
    dc__name *names = dc__arena_take(arena, item_count * sizeof *names);
    uint32_t count = 0;
    for (uint32_t i = 0; i < item_count; i++) {
        if (items[i].kind == DC_JSON_STRING) {
            names[count++] = dc__json_string_name(&items[i]);
        } else {
            dc__error(arena->scope, DC_TYPE_MISMATCH, items[i].at,
                      "each item of \"%s\" must be a string, not %s",
                      value->key ? value->key : "this array", dc__json_noun(&items[i]));
        }
    }
    return (dc__name_list){names, count};
}
