#include "json/syntax.h"

#include "json/indentation.h"
#include "json/number.h"
#include "json/unicode.h"

enum {
    LONGEST_QUOTED_WORD = 40
};

static const char unmarked_utf16[] =
    "this looks like UTF-16 without a byte order mark; save the file as UTF-8";

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_one_of(char c, const char *set) {
    return c != '\0' && strchr(set, c) != NULL;
}

static bool looks_like_utf16(const char *text, size_t length) {
    return length >= 2 && (text[0] == '\0') != (text[1] == '\0');
}

static const char *word_at(dc__scope *scope, const char *at) {
    size_t length = 0;
    while (length < LONGEST_QUOTED_WORD && dc__syntax_is_word_byte(at[length])) {
        length++;
    }
    return dc__arena_strndup(&scope->arena, at, length);
}

static const char *describe_token(dc__scope *scope, const char *at) {
    if (*at == '"') {
        return "a string";
    }
    if (dc__syntax_is_word_byte(*at)) {
        return dc__arena_format(&scope->arena, "\"%s\"", word_at(scope, at));
    }
    uint32_t point = 0;
    (void)dc__utf8_decode(at, &point);
    if (point > ' ' && point < 0x7f) {
        return dc__arena_format(&scope->arena, "\"%c\"", *at);
    }
    return dc__arena_format(&scope->arena, "the character U+%04X", (unsigned)point);
}

static const char *explain_in_string(dc__scope *scope, const dc__syntax_fault *fault) {
    const char *const at = fault->at;
    if (fault->need == DC__NEED_SURROGATE_PAIR) {
        return dc__arena_format(&scope->arena, "%.6s is only one half of a surrogate pair", at);
    }
    if (starts_with(at, "\\u0000")) {
        return "a string cannot hold \\u0000";
    }
    if (*at == '\\') {
        return "this backslash starts no valid escape; in a Windows path or a pattern, write \\\\ "
               "for each backslash";
    }
    if (*at == '"') {
        return "this string is never closed";
    }
    if (*at == '\n' || *at == '\r') {
        return "the line ends inside a string; close it with \", or write \\n for a line break";
    }
    if (*at == '\t') {
        return "a string cannot hold a tab as it is; write \\t";
    }
    return dc__arena_format(&scope->arena, "a string cannot hold %s as it is",
                            describe_token(scope, at));
}

/* Causes that the character gives away, wherever it stands. */
static const char *explain_character(dc__scope *scope, const dc__syntax_fault *fault) {
    const char *const at = fault->at;
    uint32_t point = 0;
    (void)dc__utf8_decode(at, &point);
    if (starts_with(at, "<<<<<<<") || starts_with(at, "=======") || starts_with(at, ">>>>>>>") ||
        starts_with(at, "|||||||")) {
        return "this is a merge conflict marker; finish the merge and remove it";
    }
    if (starts_with(at, "```")) {
        return "this is a Markdown code fence; remove the line, and the one that closes it";
    }
    if (point == '\'' || point == '`') {
        return "strings and keys take double quotes (\"), not single quotes";
    }
    if ((point >= 0x2018 && point <= 0x201f) || point == 0xab || point == 0xbb) {
        return "this is a curly quote, as word processors make them; use a straight one (\")";
    }
    if (point == 0xa0 || (point >= 0x2000 && point <= 0x200f) || point == 0x202f ||
        point == 0x3000 || point == 0xfeff) {
        return dc__arena_format(&scope->arena, "%s is invisible but is no plain space; delete it",
                                describe_token(scope, at));
    }
    if (point == 0x2212 || point == 0x2013) {
        return "this is a typographic dash; a negative number starts with a plain -";
    }
    if (starts_with(at, "/*") || starts_with(at, "//")) {
        return fault->plain ? "comments are not allowed here" : "this comment is never closed";
    }
    return point == '#' && !fault->plain ? "a comment starts with //, not with #" : NULL;
}

static const char *number_advice(const char *word) {
    const char *digits = word + (word[0] == '-');
    if (digits[0] == '+') {
        return "leave out the +";
    }
    if (digits[0] == '.') {
        return "it needs a digit before the point, as in 0.5";
    }
    if (digits[0] == '0' && dc__is_digit(digits[1])) {
        return "leave out the leading zeros";
    }
    const char *point = strchr(digits, '.');
    if (point && !dc__is_digit(point[1])) {
        return "it needs a digit after the point, as in 1.0";
    }
    return "write it like 12, -0.5 or 1e6, or put text in double quotes";
}

static const char *explain_word(dc__scope *scope, const char *word) {
    static const char *const spellings[][2] = {
        {"True", "true"}, {"TRUE", "true"}, {"False", "false"}, {"FALSE", "false"},
        {"Null", "null"}, {"NULL", "null"}, {"None", "null"},   {"nil", "null"}};
    dc__arena *arena = &scope->arena;
    for (size_t i = 0; i < DC__COUNT_OF(spellings); i++) {
        if (strcmp(word, spellings[i][0]) == 0) {
            return dc__arena_format(arena, "\"%s\" is written %s in JSON", word, spellings[i][1]);
        }
    }
    if (strcmp(word, "NaN") == 0 || strcmp(word + (word[0] == '-'), "Infinity") == 0) {
        return dc__arena_format(arena, "\"%s\" is not a number that JSON has", word);
    }
    if (is_one_of(word[0], "+-.0123456789")) {
        return dc__arena_format(arena, "\"%s\" is not a number: %s", word, number_advice(word));
    }
    return dc__arena_format(arena, "\"%s\" is not a value; text goes in double quotes", word);
}

static bool follows_decimal_comma(const dc__syntax_fault *fault) {
    const char *const at = fault->at;
    return at - fault->text >= 2 && dc__is_digit(at[0]) && at[-1] == ',' && dc__is_digit(at[-2]);
}

/* Causes that show in what was needed and what came instead. */
static const char *explain_context(dc__scope *scope, const dc__syntax_fault *fault) {
    const char found = *fault->at;
    const bool is_word = dc__syntax_is_word_byte(found);
    switch (fault->need) {
    case DC__NEED_VALUE:
        return is_word ? explain_word(scope, word_at(scope, fault->at)) : NULL;
    case DC__NEED_KEY:
        if (follows_decimal_comma(fault)) {
            return "a number takes a decimal point, not a decimal comma: write 1.5 for 1,5";
        }
        return is_word ? dc__arena_format(&scope->arena, "the key %s needs double quotes",
                                          describe_token(scope, fault->at))
                       : NULL;
    case DC__NEED_COMMA_OR_BRACE:
    case DC__NEED_COMMA_OR_BRACKET:
        if (is_word && fault->at[-1] == '"') {
            return "the string ended just before this; write \\\" for a quote inside a string";
        }
        return is_word || is_one_of(found, "\"{[") ? "a comma is missing before this" : NULL;
    case DC__NEED_END:
        return is_one_of(found, "{[,")
                   ? "there is more after the first value; several values go in "
                     "an array, between [ and ]"
                   : NULL;
    default:
        return NULL;
    }
}

static const char *explain(dc__scope *scope, const dc__syntax_fault *fault) {
    static const char *const needs[] = {
        [DC__NEED_VALUE] = "a value",
        [DC__NEED_KEY] = "a key in double quotes",
        [DC__NEED_COLON] = "\":\" after the key",
        [DC__NEED_COMMA_OR_BRACE] = "\",\" or \"}\"",
        [DC__NEED_COMMA_OR_BRACKET] = "\",\" or \"]\"",
        [DC__NEED_END] = "nothing after the value",
    };
    if (looks_like_utf16(fault->text, (size_t)(fault->end - fault->text))) {
        return unmarked_utf16;
    }
    if (fault->need >= DC__NEED_CLOSING_QUOTE) {
        return explain_in_string(scope, fault);
    }
    if (fault->at == fault->end) {
        return dc__arena_format(&scope->arena, "expected %s, but the text ends here",
                                needs[fault->need]);
    }
    const char *cause = explain_character(scope, fault);
    if (!cause) {
        cause = explain_context(scope, fault);
    }
    return cause ? cause
                 : dc__arena_format(&scope->arena, "expected %s, but found %s", needs[fault->need],
                                    describe_token(scope, fault->at));
}

/* Whether the fault is of a kind that an earlier, missing closer leads to. */
static bool may_follow_unclosed(const dc__syntax_fault *fault) {
    const bool is_between_items = fault->need == DC__NEED_KEY ||
                                  fault->need == DC__NEED_COMMA_OR_BRACE ||
                                  fault->need == DC__NEED_COMMA_OR_BRACKET;
    if (fault->at == fault->end) {
        return is_between_items || fault->need == DC__NEED_VALUE;
    }
    if (fault->need == DC__NEED_KEY) {
        return is_one_of(*fault->at, "{[]");
    }
    return is_between_items && is_one_of(*fault->at, "}]:");
}

void dc__syntax_report(dc__scope *scope, const dc__syntax_fault *fault) {
    const dc__unclosed unclosed = may_follow_unclosed(fault)
                                      ? dc__find_unclosed(&scope->arena, fault->text, fault->at)
                                      : (dc__unclosed){0};
    if (unclosed.opener) {
        const char opener = *unclosed.opener;
        dc__diagnose_as(
            scope,
            (dc__diagnostic){DC_SEVERITY_ERROR, DC_INVALID_JSON, unclosed.opener, unclosed.before},
            "this \"%c\" is probably missing its \"%c\", since a later line is indented as if it "
            "were closed",
            opener, opener == '{' ? '}' : ']');
        return;
    }
    dc__error(scope, DC_INVALID_JSON, fault->at, "%s", explain(scope, fault));
}

void dc__syntax_report_encoding(dc__scope *scope, const char *text, size_t length, const char *at) {
    if (looks_like_utf16(text, length)) {
        dc__error(scope, DC_INVALID_ENCODING, at, "%s", unmarked_utf16);
        return;
    }
    dc__error(scope, DC_INVALID_ENCODING, at,
              "the byte 0x%02X is not UTF-8; the file may be in Latin-1 or another code page, so "
              "save it as UTF-8",
              (unsigned)(unsigned char)*at);
}
