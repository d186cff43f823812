/* How a user's text is spelt in each language that the command writes, so that it stays text. */
#ifndef CLI_ESCAPE_H
#define CLI_ESCAPE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum cli_syntax {
    CLI_SYNTAX_TERMINAL,        /* for people, and for CI logs, which obey commands in the text */
    CLI_SYNTAX_XML,             /* content, or inside an attribute */
    CLI_SYNTAX_MARKDOWN,        /* inside a code span, perhaps in a table */
    CLI_SYNTAX_DOT,             /* inside a quoted Graphviz name */
    CLI_SYNTAX_URI,             /* a path */
    CLI_SYNTAX_GITHUB_MESSAGE,  /* what follows a workflow command */
    CLI_SYNTAX_GITHUB_PROPERTY, /* a value inside one */
    CLI_SYNTAX_SARIF,           /* a message, which has placeholders and links */
    CLI_SYNTAX_NONE
} cli_syntax;

/* One code point, or one byte that is not UTF-8. */
typedef struct cli_char {
    int32_t code;
    uint32_t length;
    bool valid;
} cli_char;

enum {
    CLI_ESCAPE_SIZE = 16
};

/* Reads the first character of a text that is not empty. */
cli_char cli_char_read(const char *text);

/* The columns that a character takes on a terminal, once it is escaped. */
size_t cli_char_width(cli_char character);

/* Spells `character`, which starts `text`, and returns the spelling's length; 0 if it may stand as
 * it is. `line_is_blank` says that only blanks come before it on its line. */
size_t cli_escape(cli_syntax syntax, const char *text, cli_char character, bool line_is_blank,
                  char spelling[CLI_ESCAPE_SIZE]);

#endif
