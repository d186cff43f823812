/* Lines and columns in a text, whose lines end in LF, CRLF or CR. */
#ifndef CLI_CURSOR_H
#define CLI_CURSOR_H

#include <stddef.h>
#include <stdint.h>

typedef enum cli_column_unit {
    CLI_CODE_POINTS,
    CLI_UTF16_UNITS
} cli_column_unit;

/* Zero is ready for any text. Moving on through one text costs only the distance. */
typedef struct cli_cursor {
    const char *text;
    size_t offset;
    size_t line_start;
    uint32_t line;       /* from 0 */
    uint32_t columns[2]; /* from 0, by cli_column_unit */
} cli_cursor;

/* Stops at the end of the text. */
void cli_cursor_seek(cli_cursor *cursor, const char *text, size_t offset);

/* Stops at the end of the line, or of the text. */
void cli_cursor_find(cli_cursor *cursor, const char *text, uint32_t line, uint32_t column,
                     cli_column_unit unit);

#endif
