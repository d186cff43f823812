#include "json/lenient.h"

#include "base/scope.h"
#include "json/reader.h"
#include "json/syntax.h"

enum {
    DEEPEST = 512
};

typedef struct reader {
    dc__arena *arena;
    const char *at;
    dc__caret *caret; /* null once it has been met */
    uint32_t depth;
} reader;

/* Returns `at` itself if no comment starts there. */
static const char *skip_comment(const char *at) {
    if (at[0] == '/' && at[1] == '/') {
        return at + strcspn(at, "\r\n");
    }
    if (at[0] == '/' && at[1] == '*') {
        const char *end = strstr(at + 2, "*/");
        return end ? end + 2 : at + strlen(at);
    }
    return at;
}

/* The closing quote, or else the end of the line. */
static const char *string_stop(const char *quote) {
    const char *at = quote + 1;
    while (*at && !strchr("\"\r\n", *at)) {
        at += at[0] == '\\' && (at[1] == '"' || at[1] == '\\') ? 2 : 1;
    }
    return at;
}

static bool is_word_byte(char byte) {
    return dc__syntax_is_word_byte(byte) || (unsigned char)byte >= 0x80;
}

static const char *token_end(const char *at) {
    if (*at == '"') {
        at = string_stop(at);
        return at + (*at == '"');
    }
    if (!is_word_byte(*at)) {
        return at + (*at != '\0');
    }
    while (is_word_byte(*at)) {
        at++;
    }
    return at;
}

const char *dc__json_lenient_end(const char *at) {
    size_t depth = 0;
    do {
        depth += *at == '{' || *at == '[';
        depth -= depth > 0 && (*at == '}' || *at == ']');
        const char *after = skip_comment(at);
        at = after == at ? token_end(at) : after;
    } while (depth > 0 && *at);
    return at;
}

/* Stops at the caret, unless that is in a comment. */
static void skip_space(reader *r) {
    while (!r->caret || r->at < r->caret->at) {
        const char *next = *r->at && strchr(" \t\r\n", *r->at) ? r->at + 1 : skip_comment(r->at);
        if (next == r->at) {
            return;
        }
        if (r->caret && r->at[0] == '/' && r->caret->at < next + (r->at[1] == '/')) {
            r->caret = NULL;
        }
        r->at = next;
    }
}

static bool is_at_caret(const reader *r) {
    return r->caret && r->at >= r->caret->at;
}

typedef struct token_job {
    dc__arena *arena;
    const char *text;
    const dc_json *value;
} token_job;

static void read_strictly(dc__scope *scope, void *context) {
    (void)scope;
    token_job *job = context;
    job->value = dc__json_read(job->arena, job->text, strlen(job->text), (dc__read_options){0});
}

/* Null if it is not JSON. */
static const dc_json *read_token(dc__arena *arena, const char *text) {
    token_job job = {arena, text};
    dc__scope_collect(arena->scope, read_strictly, &job);
    return job.value;
}

/* Empty if an escape is wrong, so that offsets in the result still map to places. */
static const char *decode(dc__arena *arena, const char *start, const char *end) {
    const char *raw = dc__arena_strndup(arena, start, (size_t)(end - start));
    if (!strchr(raw, '\\')) {
        return raw;
    }
    const dc_json *string = read_token(arena, dc__arena_format(arena, "\"%s\"", raw));
    return string ? string->string : "";
}

static dc_json string_at(const char *at, const char *text) {
    return (dc_json){
        .at = at, .string = text, .count = (uint32_t)strlen(text), .kind = DC_JSON_STRING};
}

/* A quote that is followed by a letter opens the next string, and does not close this one. */
static bool closes_string(const char *stop) {
    return *stop == '"' && strchr(":,]}/\r\n", stop[1 + strspn(stop + 1, " \t")]);
}

static dc_json read_at_caret(reader *r) {
    dc__caret *caret = r->caret;
    r->caret = NULL;
    caret->token = r->at;
    caret->is_quoted = r->at < caret->at && *r->at == '"';
    caret->is_closed = caret->is_quoted && closes_string(string_stop(r->at));
    caret->end = caret->is_closed ? string_stop(r->at) : caret->at;
    while (!caret->is_quoted && is_word_byte(*caret->end)) {
        caret->end++;
    }
    r->at = caret->end + caret->is_closed;
    const char *typed = decode(r->arena, caret->token + caret->is_quoted, caret->at);
    return string_at(caret->token, dc__arena_format(r->arena, "%s" DC__CARET, typed));
}

static bool holds_caret(const reader *r) {
    const char *last = *r->at == '"' ? string_stop(r->at) : token_end(r->at);
    return r->caret && r->caret->at <= last;
}

/* A string, or a word, which is a string too unless it is a number or a literal. */
static dc_json read_scalar(reader *r, bool is_key) {
    if (is_at_caret(r) || holds_caret(r)) {
        return read_at_caret(r);
    }
    const char *start = r->at;
    r->at = token_end(start);
    if (*start == '"') {
        return string_at(start, decode(r->arena, start + 1, string_stop(start)));
    }
    const char *word = dc__arena_strndup(r->arena, start, (size_t)(r->at - start));
    const dc_json *literal = is_key ? NULL : read_token(r->arena, word);
    dc_json value = literal ? *literal : string_at(start, word);
    value.at = start;
    return value;
}

static bool is_at_scalar(const reader *r) {
    return is_at_caret(r) || *r->at == '"' || is_word_byte(*r->at);
}

static bool is_at_container(const reader *r) {
    return !is_at_caret(r) && (*r->at == '{' || *r->at == '[');
}

static dc_json read_container(reader *r);

/* A string before a colon is the next key, whose neighbour lacks its value. */
static bool is_at_key(const reader *r) {
    const char *end = token_end(r->at);
    return *r->at == '"' && !is_at_caret(r) && end[strspn(end, " \t")] == ':';
}

static dc_json read_member(reader *r) {
    const dc_json key = read_scalar(r, true);
    dc_json value = {.at = r->at, .kind = DC_JSON_NULL};
    skip_space(r);
    if (!is_at_caret(r) && *r->at == ':') {
        r->at++;
        skip_space(r);
        if (is_at_container(r)) {
            value = read_container(r);
        } else if (is_at_scalar(r) && !is_at_key(r)) {
            value = read_scalar(r, false);
        }
    }
    value.key = key.string;
    value.key_distance = value.at - key.at <= UINT16_MAX ? (uint16_t)(value.at - key.at) : 0;
    return value;
}

static dc_json read_container(reader *r) {
    const bool is_object = *r->at == '{';
    dc_json container = {.at = r->at, .kind = is_object ? DC_JSON_OBJECT : DC_JSON_ARRAY};
    if (r->depth == DEEPEST) {
        r->at = dc__json_lenient_end(r->at);
        r->caret = is_at_caret(r) ? NULL : r->caret;
        return container;
    }
    DC__LIST(dc_json) items = {0};
    r->depth++;
    r->at++;
    for (skip_space(r); is_at_caret(r) || !strchr("}]", *r->at); skip_space(r)) {
        if (is_at_container(r)) {
            dc_json item = read_container(r);
            item.key = is_object ? "" : NULL;
            DC__PUSH(r->arena, &items, item);
        } else if (is_at_scalar(r)) {
            const dc_json item = is_object ? read_member(r) : read_scalar(r, false);
            DC__PUSH(r->arena, &items, item);
        } else {
            r->at++;
        }
    }
    r->at += *r->at != '\0';
    r->depth--;
    container.items = items.items;
    container.count = items.count;
    return container;
}

const dc_json *dc__json_read_leniently(dc__arena *arena, const char *text, dc__caret *caret) {
    reader r = {arena, text, caret};
    skip_space(&r);
    const dc_json root =
        is_at_container(&r) ? read_container(&r) : (dc_json){.at = text, .kind = DC_JSON_NULL};
    return dc__arena_copy(arena, &root, sizeof root);
}
