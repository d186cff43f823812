/* One strict pass that checks the grammar and builds the values. Each scan_ function returns the
 * end of what it read, or null after an error. The zero byte after the text stops every loop. */
#include "json/reader.h"

#include "json/decode.h"
#include "json/number.h"
#include "json/repeats.h"
#include "json/syntax.h"
#include "json/unicode.h"

enum {
    DEFAULT_DEPTH = 512,
    INLINE_VALUES = 64,
    CACHE_SLOTS = 256,
    LONGEST_CACHED = 32,
    SHORTEST_TEXT_TO_CACHE = 512
};

typedef struct string {
    const char *text;
    size_t length;
} string;

typedef struct reader {
    dc__arena *arena;
    dc__scope *scope;
    const char *text;
    const char *end;
    bool plain;
    uint32_t max_depth;
    uint32_t depth;
    dc_json *pending; /* the items so far of every open array and object, innermost last */
    uint32_t pending_count;
    uint32_t pending_capacity;
    dc_json *heap;       /* `pending`, once it has outgrown the stack */
    string *cache;       /* recent short strings; null for a short text */
    dc__repeats repeats; /* held back, since a missing brace makes false ones */
    const dc_json *root;
} reader;

static const char *fail(const reader *r, const char *at, dc__syntax_need need) {
    dc__syntax_report(r->scope, &(dc__syntax_fault){r->text, r->end, at, need, r->plain});
    return NULL;
}

/* Returns `at` itself if no whole comment starts there. */
static const char *skip_comment(const reader *r, const char *at) {
    if (r->plain || (at[1] != '/' && at[1] != '*')) {
        return at;
    }
    const char *next = at + 2;
    if (at[1] == '/') {
        while (next < r->end && *next != '\n' && *next != '\r') {
            next++;
        }
        return next;
    }
    for (; next < r->end; next++) {
        if (next[0] == '*' && next[1] == '/') {
            return next + 2;
        }
    }
    return at;
}

static const char *skip_long_space(const reader *r, const char *at) {
    for (;;) {
        while (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r') {
            at++;
        }
        const char *next = *at == '/' ? skip_comment(r, at) : at;
        if (next == at) {
            return at;
        }
        at = next;
    }
}

static inline const char *skip_space(const reader *r, const char *at) {
    if (*at == ' ') {
        at++;
    }
    return (unsigned char)*at > ' ' && *at != '/' ? at : skip_long_space(r, at);
}

/* The code region of a \uXXXX escape, or DC__NONE. */
static uint32_t escaped_region(const char *at) {
    if (at[0] != '\\' || at[1] != 'u') {
        return DC__NONE;
    }
    uint32_t region = 0;
    for (size_t i = 2; i < 6; i++) {
        const uint32_t letter = ((unsigned char)at[i] | 0x20U) - 'a';
        if (!dc__is_digit(at[i]) && letter >= 6) {
            return DC__NONE;
        }
        region = region * 16 + (dc__is_digit(at[i]) ? (uint32_t)(at[i] - '0') : letter + 10);
    }
    return region;
}

static const char *scan_escape(const reader *r, const char *at) {
    if (at[1] != '\0' && strchr("\"\\/bfnrt", at[1])) {
        return at + 2;
    }
    const uint32_t region = escaped_region(at);
    if (region == DC__NONE || region == 0) {
        return fail(r, at, DC__NEED_ESCAPE);
    }
    if (dc__is_high_surrogate(region) && dc__is_low_surrogate(escaped_region(at + 6))) {
        return at + 12;
    }
    if (dc__is_high_surrogate(region) || dc__is_low_surrogate(region)) {
        return fail(r, at, DC__NEED_SURROGATE_PAIR);
    }
    return at + 6;
}

static inline const char *skip_literal_bytes(const char *at) {
    while (*at != '"' && *at != '\\' && (unsigned char)*at >= ' ') {
        at++;
    }
    return at;
}

static const char *scan_escaped_string(const reader *r, const char *quote, string *out) {
    const char *at = skip_literal_bytes(quote + 1);
    while (*at == '\\') {
        at = scan_escape(r, at);
        if (!at) {
            return NULL;
        }
        at = skip_literal_bytes(at);
    }
    if (*at != '"') {
        return fail(r, at == r->end ? quote : at, DC__NEED_CLOSING_QUOTE);
    }
    out->text = dc__decode_string(r->arena, quote, (size_t)(at + 1 - quote));
    out->length = strlen(out->text);
    return at + 1;
}

/* Large files say the same few keys and names over and over, and these share one copy. */
static inline const char *copy_string(const reader *r, const char *bytes, size_t length) {
    if (length == 0) {
        return "";
    }
    if (!r->cache || length > LONGEST_CACHED) {
        return dc__arena_strndup(r->arena, bytes, length);
    }
    const size_t first = (unsigned char)bytes[0];
    const size_t last = (unsigned char)bytes[length - 1];
    string *slot = &r->cache[(first * 29 + last * 5 + length * 67) % CACHE_SLOTS];
    if (slot->length != length || memcmp(slot->text, bytes, length) != 0) {
        *slot = (string){dc__arena_strndup(r->arena, bytes, length), length};
    }
    return slot->text;
}

static inline const char *scan_string(const reader *r, const char *quote, string *out) {
    const char *end = skip_literal_bytes(quote + 1);
    if (*end != '"') {
        return scan_escaped_string(r, quote, out);
    }
    out->length = (size_t)(end - quote - 1);
    out->text = copy_string(r, quote + 1, out->length);
    return end + 1;
}

static void grow_pending(reader *r) {
    const bool was_inline = !r->heap;
    if (!dc__reserve(r->scope->allocator, (void *)&r->heap, &r->pending_capacity,
                     (size_t)r->pending_count + 1, sizeof(dc_json))) {
        dc__scope_abandon(r->scope, DC_OUT_OF_MEMORY);
    }
    if (was_inline) {
        memcpy(r->heap, r->pending, r->pending_count * sizeof(dc_json));
    }
    r->pending = r->heap;
}

static inline dc_json *push_value(reader *r) {
    if (r->pending_count == r->pending_capacity) {
        grow_pending(r);
    }
    return &r->pending[r->pending_count++];
}

static inline const char *scan_value(reader *r, const char *at, const char *key,
                                     const char *key_at);

static inline const char *scan_member(reader *r, const char *quote) {
    if (*quote != '"') {
        return fail(r, quote, DC__NEED_KEY);
    }
    string key;
    const char *at = scan_string(r, quote, &key);
    if (!at) {
        return NULL;
    }
    at = skip_space(r, at);
    if (*at != ':') {
        return fail(r, at, DC__NEED_COLON);
    }
    return scan_value(r, skip_space(r, at + 1), key.text, quote);
}

/* Leaves the items or members on the pending stack. */
static inline const char *scan_items(reader *r, const char *at, bool is_object) {
    const char closer = is_object ? '}' : ']';
    at = skip_space(r, at + 1);
    bool needs_item = *at != closer;
    while (needs_item) {
        at = is_object ? scan_member(r, at) : scan_value(r, at, NULL, NULL);
        if (!at) {
            return NULL;
        }
        at = skip_space(r, at);
        if (*at == closer) {
            break;
        }
        if (*at != ',') {
            return fail(r, at, is_object ? DC__NEED_COMMA_OR_BRACE : DC__NEED_COMMA_OR_BRACKET);
        }
        at = skip_space(r, at + 1);
        needs_item = *at != closer || r->plain;
    }
    return at + 1;
}

static const char *scan_container(reader *r, const char *at) {
    if (r->depth == r->max_depth) {
        dc__error(r->scope, DC_LIMIT_EXCEEDED, at,
                  "arrays and objects are nested more than %u deep", (unsigned)r->max_depth);
        return NULL;
    }
    const bool is_object = *at == '{';
    const uint32_t first = r->pending_count;
    r->depth++;
    const char *end = scan_items(r, at, is_object);
    r->depth--;
    if (!end) {
        return NULL;
    }
    uint32_t count = r->pending_count - first;
    if (is_object && count > 1) {
        count = dc__repeats_drop(r->scope, &r->repeats, r->pending + first, count);
    }
    dc_json *items = dc__arena_take(r->arena, count * sizeof *items);
    for (uint32_t i = 0; i < count; i++) {
        items[i] = r->pending[first + i];
    }
    r->pending_count = first;
    *push_value(r) = (dc_json){
        .kind = is_object ? DC_JSON_OBJECT : DC_JSON_ARRAY, .items = items, .count = count};
    return end;
}

static const char *skip_word(const char *at, const char *word) {
    return strncmp(at, word, strlen(word)) == 0 ? at + strlen(word) : NULL;
}

static const char *scan_word(const reader *r, const char *at, dc_json *out) {
    const char *end = NULL;
    if (*at == 't' || *at == 'f') {
        *out = (dc_json){.kind = DC_JSON_BOOL, .boolean = *at == 't'};
        end = skip_word(at, out->boolean ? "true" : "false");
    } else if (*at == 'n') {
        *out = (dc_json){.kind = DC_JSON_NULL};
        end = skip_word(at, "null");
    } else {
        end = dc__number_scan(r->scope, at, out);
    }
    return end && !dc__syntax_is_word_byte(*end) ? end : fail(r, at, DC__NEED_VALUE);
}

static inline const char *scan_text(reader *r, const char *at) {
    string text = {0};
    const char *end = scan_string(r, at, &text);
    *push_value(r) =
        (dc_json){.kind = DC_JSON_STRING, .string = text.text, .count = (uint32_t)text.length};
    return end;
}

/* Leaves the value on the pending stack. */
static inline const char *scan_value(reader *r, const char *at, const char *key,
                                     const char *key_at) {
    const char *end = NULL;
    if (*at == '{' || *at == '[') {
        end = scan_container(r, at);
    } else {
        end = *at == '"' ? scan_text(r, at) : scan_word(r, at, push_value(r));
    }
    if (end) {
        const size_t distance = key ? (size_t)(at - key_at) : 0;
        dc_json *value = &r->pending[r->pending_count - 1];
        value->key = key;
        value->at = at;
        value->key_distance = distance <= UINT16_MAX ? (uint16_t)distance : 0;
    }
    return end;
}

static void read_root(dc__scope *scope, void *context) {
    reader *r = context;
    const char *at = skip_space(r, r->text);
    if (at == r->end) {
        dc__error(scope, DC_INVALID_JSON, r->text,
                  "this is empty; the least that JSON needs is {}");
        return;
    }
    at = scan_value(r, at, NULL, NULL);
    if (!at) {
        return;
    }
    at = skip_space(r, at);
    if (at != r->end) {
        (void)fail(r, at, DC__NEED_END);
        return;
    }
    r->root = dc__arena_copy(r->arena, r->pending, sizeof(dc_json));
    dc__repeats_report(scope, &r->repeats);
}

static uint32_t depth_limit(uint32_t wanted) {
    if (wanted == 0) {
        return DEFAULT_DEPTH;
    }
    return wanted < DC__JSON_DEPTH_CEILING ? wanted : DC__JSON_DEPTH_CEILING;
}

const dc_json *dc__json_read(dc__arena *arena, const char *text, size_t length,
                             dc__read_options options) {
    dc__scope *scope = arena->scope;
    if (length >= UINT32_MAX) {
        dc__error(scope, DC_LIMIT_EXCEEDED, text, "JSON cannot be 4 GiB or longer");
        return NULL;
    }
    const char *invalid = dc__utf8_find_invalid(text, length);
    if (invalid) {
        dc__syntax_report_encoding(scope, text, length, invalid);
        return NULL;
    }
    dc_json pending[INLINE_VALUES];
    string cache[CACHE_SLOTS];
    reader r = {
        .arena = arena,
        .scope = scope,
        .text = text,
        .end = text + length,
        .plain = options.plain,
        .max_depth = depth_limit(options.max_depth) + options.wrapping,
        .pending = pending,
        .pending_capacity = INLINE_VALUES,
        .cache = length >= SHORTEST_TEXT_TO_CACHE ? memset(cache, 0, sizeof cache) : NULL,
    };
    const dc_status status = dc__scope_try(scope, read_root, &r);
    dc__free(scope->allocator, r.heap);
    dc__scope_require_ok(scope, status);
    return r.root;
}
