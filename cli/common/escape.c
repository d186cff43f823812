#include "common/escape.h"

#include <stdio.h>
#include <string.h>

#include "common/memory.h"

typedef struct range {
    uint32_t first;
    uint32_t last;
} range;

/* Control characters, and what else breaks a line or turns its direction. */
static const range CONTROLS[] = {
    {0x00, 0x1f}, {0x7f, 0x9f}, {0x2028, 0x202e}, {0x2066, 0x2069}, {0xfffe, 0xffff}};

static const range COMBINING[] = {{0x300, 0x36f}, {0x200b, 0x200f}, {0xfe00, 0xfe0f}};

static const range WIDE[] = {{0x1100, 0x115f},   {0x2e80, 0xa4cf},  {0xac00, 0xd7a3},
                             {0xf900, 0xfaff},   {0xff00, 0xff60},  {0xffe0, 0xffe6},
                             {0x1f300, 0x1faff}, {0x20000, 0x3fffd}};

static bool is_within(uint32_t code, const range *ranges, size_t count) {
    for (size_t i = 0; i < count && code >= ranges[i].first; i++) {
        if (code <= ranges[i].last) {
            return true;
        }
    }
    return false;
}

static bool is_control(cli_letter letter) {
    return is_within(letter.code, CONTROLS, CLI_COUNT(CONTROLS));
}

static bool is_one_of(cli_letter letter, const char *set) {
    return letter.code < 0x80 && strchr(set, (int)letter.code);
}

cli_letter cli_letter_read(const char *text) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    const cli_letter lone = {bytes[0], 1, bytes[0] < 0x80};
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4) {
        return lone;
    }
    const uint32_t length = 2U + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (uint32_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) {
            return lone;
        }
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    if (code < least[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) {
        return lone;
    }
    return (cli_letter){code, length, true};
}

size_t cli_letter_width(cli_letter letter) {
    if (!letter.valid) {
        return strlen("\\xff");
    }
    if (is_control(letter)) {
        return strlen("\\u001b");
    }
    if (is_within(letter.code, COMBINING, CLI_COUNT(COMBINING))) {
        return 0;
    }
    return is_within(letter.code, WIDE, CLI_COUNT(WIDE)) ? 2 : 1;
}

static size_t spell_visibly(cli_letter letter, char *spelling) {
    return (size_t)snprintf(spelling, CLI_ESCAPE_SIZE, letter.valid ? "\\u%04x" : "\\x%02x",
                            letter.code);
}

static size_t spell_percent(const char *text, cli_letter letter, char *spelling) {
    for (size_t i = 0; i < letter.length; i++) {
        (void)snprintf(spelling + 3 * i, 4, "%%%02X", (unsigned char)text[i]);
    }
    return 3 * (size_t)letter.length;
}

static size_t spell_backslashed(uint32_t code, char *spelling) {
    spelling[0] = '\\';
    spelling[1] = (char)code;
    return 2;
}

static size_t spell_json(cli_letter letter, char *spelling) {
    if (!letter.valid) {
        return spell_visibly((cli_letter){.code = 0xfffd, .valid = true}, spelling);
    }
    if (is_one_of(letter, "\"\\")) {
        return spell_backslashed(letter.code, spelling);
    }
    return is_control(letter) ? spell_visibly(letter, spelling) : 0;
}

/* GitHub's runner obeys a line that starts with "::", and "##[" wherever it stands. */
static bool starts_workflow_command(const char *text, bool line_is_blank) {
    return (text[0] == '#' && text[1] == '#' && text[2] == '[') ||
           (line_is_blank && text[0] == ':' && text[1] == ':');
}

static bool is_plain_in_uri(cli_letter letter) {
    const uint32_t lower = letter.code | 0x20;
    return (lower >= 'a' && lower <= 'z') || is_one_of(letter, "0123456789-._~/");
}

size_t cli_escape(cli_syntax syntax, const char *text, cli_letter letter, bool line_is_blank,
                  char spelling[CLI_ESCAPE_SIZE]) {
    bool hidden = !letter.valid || is_control(letter);
    switch (syntax) {
    case CLI_SYNTAX_NONE:
        return 0;
    case CLI_SYNTAX_JSON:
        return spell_json(letter, spelling);
    case CLI_SYNTAX_URI:
        return is_plain_in_uri(letter) ? 0 : spell_percent(text, letter, spelling);
    case CLI_SYNTAX_GITHUB_MESSAGE:
    case CLI_SYNTAX_GITHUB_PROPERTY:
        if (is_one_of(letter, syntax == CLI_SYNTAX_GITHUB_MESSAGE ? "%\r\n" : "%\r\n:,")) {
            return spell_percent(text, letter, spelling);
        }
        break;
    case CLI_SYNTAX_XML:
        if (is_one_of(letter, "&<>\"'\n")) {
            return (size_t)snprintf(spelling, CLI_ESCAPE_SIZE, "&#%u;", letter.code);
        }
        break;
    case CLI_SYNTAX_DOT:
        if (is_one_of(letter, "\"\\")) {
            return spell_backslashed(letter.code, spelling);
        }
        break;
    case CLI_SYNTAX_MARKDOWN:
        hidden = hidden || is_one_of(letter, "`|<") || starts_workflow_command(text, false);
        break;
    case CLI_SYNTAX_TERMINAL:
        hidden = hidden || starts_workflow_command(text, line_is_blank);
        break;
    }
    return hidden ? spell_visibly(letter, spelling) : 0;
}
