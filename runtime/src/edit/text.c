#include "edit/text.h"

#include "json/syntax.h"
#include "json/unicode.h"

#include <stdlib.h>

static const char UTF8_MARK[] = "\xef\xbb\xbf";
static const char BIG_MARK[] = "\xfe\xff";
static const char LITTLE_MARK[] = "\xff\xfe";

const char *dc__text_skip_comment(const char *at) {
    if (*at != '/') {
        return at;
    }
    return at[1] == '/' ? at + strcspn(at, "\r\n") : strstr(at + 2, "*/") + 2;
}

const char *dc__text_skip_space(const char *at) {
    at += strspn(at, " \t\r\n");
    while (*at == '/') {
        at = dc__text_skip_comment(at);
        at += strspn(at, " \t\r\n");
    }
    return at;
}

static const char *skip_token(const char *at) {
    if (*at == '"') {
        at++;
        while (*at != '"') {
            at += *at == '\\' ? 2 : 1;
        }
        return at + 1;
    }
    const char *end = at;
    while (dc__syntax_is_word_byte(*end)) {
        end++;
    }
    return end > at ? end : at + 1;
}

const char *dc__text_skip_value(const char *at) {
    int depth = 0;
    do {
        at = dc__text_skip_space(at);
        depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
        at = skip_token(at);
    } while (depth > 0);
    return at;
}

const char *dc__text_in_string(const char *quote, size_t offset) {
    const char *at = quote + 1;
    for (size_t passed = 0; passed < offset;) {
        if (at[0] == '\\' && at[1] == 'u') {
            const char digits[] = {at[2], at[3], at[4], at[5], '\0'};
            const uint32_t unit = (uint32_t)strtoul(digits, NULL, 16);
            const bool is_pair = dc__is_high_surrogate(unit);
            passed += 1U + (unit >= 0x80) + (unit >= 0x800) + is_pair;
            at += is_pair ? 12 : 6;
        } else {
            passed++;
            at += *at == '\\' ? 2 : 1;
        }
    }
    return at;
}

const char *dc__text_before_blanks(const char *text, const char *at) {
    while (at > text && dc__text_is_blank(at[-1])) {
        at--;
    }
    return at;
}

bool dc__text_starts_line(const char *text, const char *at) {
    at = dc__text_before_blanks(text, at);
    return at == text || dc__text_is_line_end(at[-1]);
}

bool dc__text_has_line_end(const char *from, const char *to) {
    while (from < to && !dc__text_is_line_end(*from)) {
        from++;
    }
    return from < to;
}

const char *dc__text_indentation(dc__arena *arena, const char *text, const char *at) {
    while (at > text && !dc__text_is_line_end(at[-1])) {
        at--;
    }
    return dc__arena_strndup(arena, at, strspn(at, " \t"));
}

static bool has_mark(dc__bytes bytes, const char *mark) {
    return bytes.length >= strlen(mark) && memcmp(bytes.data, mark, strlen(mark)) == 0;
}

static char *put_unit(char *out, uint32_t unit, bool big_endian) {
    out[big_endian ? 0 : 1] = (char)(unit >> 8U);
    out[big_endian ? 1 : 0] = (char)(unit & 0xffU);
    return out + 2;
}

static dc__bytes to_utf16(dc__arena *arena, const char *text, bool big_endian) {
    char *const start = dc__arena_take(arena, 2 + 2 * strlen(text));
    char *out = put_unit(start, 0xfeff, big_endian);
    while (*text) {
        uint32_t point = 0;
        text += dc__utf8_decode(text, &point);
        if (point >= 0x10000) {
            out = put_unit(out, 0xd800 + ((point - 0x10000) >> 10U), big_endian);
            point = 0xdc00 + (point & 0x3ffU);
        }
        out = put_unit(out, point, big_endian);
    }
    return (dc__bytes){start, (size_t)(out - start)};
}

const char *dc__text_decode(dc__arena *arena, dc__bytes bytes) {
    if (has_mark(bytes, BIG_MARK) || has_mark(bytes, LITTLE_MARK)) {
        char *text = dc__arena_take(arena, bytes.length / 2 * 3 + 1);
        size_t length = 0;
        const bool is_whole = dc__utf16_convert(bytes.data + 2, bytes.length - 2,
                                                has_mark(bytes, BIG_MARK), text, &length);
        return is_whole && strlen(text) == length ? text : NULL;
    }
    const size_t mark = has_mark(bytes, UTF8_MARK) ? strlen(UTF8_MARK) : 0;
    return memchr(bytes.data, 0, bytes.length)
               ? NULL
               : dc__arena_strndup(arena, bytes.data + mark, bytes.length - mark);
}

dc__bytes dc__text_encode(dc__arena *arena, const char *text, dc__bytes model) {
    if (has_mark(model, BIG_MARK) || has_mark(model, LITTLE_MARK)) {
        return to_utf16(arena, text, has_mark(model, BIG_MARK));
    }
    if (has_mark(model, UTF8_MARK)) {
        text = dc__arena_format(arena, "%s%s", UTF8_MARK, text);
    }
    return (dc__bytes){text, strlen(text)};
}
