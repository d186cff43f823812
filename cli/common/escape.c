#include "common/escape.h"

#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

#include "shared/message.h"

static bool is_one_of(cli_char character, const char *set) {
    return character.code < 0x80 && strchr(set, character.code);
}

cli_char cli_char_read(const char *text) {
    utf8proc_int32_t code = 0;
    const utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &code);
    return length > 0 ? (cli_char){code, (uint32_t)length, true}
                      : (cli_char){(unsigned char)text[0], 1, false};
}

size_t cli_char_width(cli_char character) {
    if (!character.valid) {
        return strlen("\\xff");
    }
    return dc__is_unprintable(character.code) ? strlen("\\u001b")
                                              : (size_t)utf8proc_charwidth(character.code);
}

static size_t spell_visibly(cli_char character, char *spelling) {
    return (size_t)snprintf(spelling, CLI_ESCAPE_SIZE, character.valid ? "\\u%04x" : "\\x%02x",
                            (unsigned)character.code);
}

static size_t spell_percent(const char *text, cli_char character, char *spelling) {
    for (size_t i = 0; i < character.length; i++) {
        (void)snprintf(spelling + 3 * i, 4, "%%%02X", (unsigned char)text[i]);
    }
    return 3 * (size_t)character.length;
}

/* GitHub's runner obeys a line that starts with "::", and "##[" wherever it stands. */
static bool starts_workflow_command(const char *text, bool line_is_blank) {
    return (text[0] == '#' && text[1] == '#' && text[2] == '[') ||
           (line_is_blank && text[0] == ':' && text[1] == ':');
}

static bool is_plain_in_uri(cli_char character) {
    const int32_t lower = character.code | 0x20;
    return (lower >= 'a' && lower <= 'z') || is_one_of(character, "0123456789-._~/");
}

size_t cli_escape(cli_syntax syntax, const char *text, cli_char character, bool line_is_blank,
                  char spelling[CLI_ESCAPE_SIZE]) {
    bool hidden = !character.valid || dc__is_unprintable(character.code);
    switch (syntax) {
    case CLI_SYNTAX_NONE:
        return 0;
    case CLI_SYNTAX_URI:
        return is_plain_in_uri(character) ? 0 : spell_percent(text, character, spelling);
    case CLI_SYNTAX_GITHUB_MESSAGE:
    case CLI_SYNTAX_GITHUB_PROPERTY:
        if (is_one_of(character, syntax == CLI_SYNTAX_GITHUB_MESSAGE ? "%\r\n" : "%\r\n:,")) {
            return spell_percent(text, character, spelling);
        }
        break;
    case CLI_SYNTAX_SARIF:
        if (is_one_of(character, "{}")) {
            return (size_t)snprintf(spelling, CLI_ESCAPE_SIZE, "%c%c", text[0], text[0]);
        }
        hidden = hidden || (text[0] == ']' && text[1] == '(');
        break;
    case CLI_SYNTAX_XML:
        if (is_one_of(character, "&<>\"'\n")) {
            return (size_t)snprintf(spelling, CLI_ESCAPE_SIZE, "&#%d;", character.code);
        }
        break;
    case CLI_SYNTAX_DOT:
        if (is_one_of(character, "\"\\")) {
            return (size_t)snprintf(spelling, CLI_ESCAPE_SIZE, "\\%c", character.code);
        }
        break;
    case CLI_SYNTAX_MARKDOWN:
        hidden = hidden || is_one_of(character, "`|<") || starts_workflow_command(text, false);
        break;
    case CLI_SYNTAX_TERMINAL:
        hidden = hidden || starts_workflow_command(text, line_is_blank);
        break;
    }
    return hidden ? spell_visibly(character, spelling) : 0;
}
