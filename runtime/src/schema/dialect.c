/* The result is for PCRE2_EXTRA_ALT_BSUX, which reads \u as ECMA-262 does. */
#include "schema/dialect.h"

#include <string.h>

/* Each starts and ends with a set, so that a "-" beside it cannot make a range. */
#define SPACES "\\s\\u00a0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000\\ufeff\\s"
#define NON_SPACES                                                                                 \
    "\\d\\u0000-\\u0008\\u000e-\\u001f!-\\u009f\\u00a1-\\u167f\\u1681-\\u1fff\\u200b-\\u2027"      \
    "\\u202a-\\u202e\\u2030-\\u205e\\u2060-\\u2fff\\u3001-\\ufefe\\uff00-\\u{10ffff}\\d"

/* This matches nothing. But unless a pattern names a line feed, PCRE2 starts no match at one that
 * follows a carriage return. */
static const char ENDING[] = "\\E\\n{0}";

static const char *replacement(const char *token, bool in_class) {
    switch (token[0] == '\\' ? token[1] : '\0') {
    case 's':
        return in_class ? SPACES : "[" SPACES "]";
    case 'S':
        return in_class ? NON_SPACES : "[^" SPACES "]";
    case 'v':
        return "\\u000b";
    default:
        return NULL;
    }
}

/* PCRE2's \Q...\E and [:alpha:] count as one token, since brackets in them open and close nothing.
 */
static size_t token_length(const char *at, bool in_class) {
    if (strncmp(at, "\\Q", 2) == 0) {
        const char *end = strstr(at, "\\E");
        return end ? (size_t)(end - at) : strlen(at);
    }
    if (at[0] == '\\' && at[1]) {
        return at[1] == 'c' && at[2] ? 3 : 2;
    }
    if (in_class && strncmp(at, "[:", 2) == 0) {
        const size_t length = 2 + strspn(at + 2, "^abcdefghijklmnopqrstuvwxyz");
        return strncmp(at + length, ":]", 2) == 0 ? length + 2 : 1;
    }
    return 1;
}

/* Returns the length, and writes the text unless `out` is null. */
static size_t translate(const char *pattern, char *out) {
    size_t length = 0;
    bool in_class = false;
    for (const char *at = pattern; *at;) {
        const size_t taken = token_length(at, in_class);
        const char *text = replacement(at, in_class);
        const size_t given = text ? strlen(text) : taken;
        for (size_t i = 0; out && i < given; i++) {
            out[length + i] = (text ? text : at)[i];
        }
        if (taken == 1 && (*at == '[' || *at == ']')) {
            in_class = *at == '[';
        }
        length += given;
        at += taken;
    }
    return length;
}

static bool ends_in_escape(const char *pattern) {
    const char *last = pattern;
    for (const char *at = pattern; *at; at += token_length(at, false)) {
        last = at;
    }
    return strcmp(last, "\\") == 0 || strcmp(last, "\\c") == 0;
}

const char *dc__pattern_translate(dc__arena *arena, const char *pattern) {
    if (ends_in_escape(pattern)) {
        return pattern;
    }
    char *text = DC__NEW_ARRAY(arena, char, translate(pattern, NULL) + sizeof ENDING);
    memcpy(text + translate(pattern, text), ENDING, sizeof ENDING);
    return text;
}
