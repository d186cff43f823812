#include "common/cursor.h"

#include "common/escape.h"

static bool is_line_end(char byte) {
    return byte == '\n' || byte == '\r';
}

static void advance(cli_cursor *cursor) {
    const char *at = cursor->text + cursor->offset;
    if (is_line_end(*at)) {
        const size_t next = cursor->offset + 1 + (at[0] == '\r' && at[1] == '\n');
        *cursor = (cli_cursor){cursor->text, next, next, cursor->line + 1};
        return;
    }
    const uint32_t length = (unsigned char)*at < 0x80 ? 1 : cli_char_read(at).length;
    cursor->offset += length;
    cursor->columns[CLI_CODE_POINTS]++;
    cursor->columns[CLI_UTF16_UNITS] += length == 4 ? 2 : 1;
}

void cli_cursor_seek(cli_cursor *cursor, const char *text, size_t offset) {
    if (cursor->text != text || cursor->offset > offset) {
        *cursor = (cli_cursor){text};
    }
    while (cursor->offset < offset && text[cursor->offset]) {
        advance(cursor);
    }
}

void cli_cursor_find(cli_cursor *cursor, const char *text, uint32_t line, uint32_t column,
                     cli_column_unit unit) {
    if (cursor->text != text || cursor->line > line ||
        (cursor->line == line && cursor->columns[unit] > column)) {
        *cursor = (cli_cursor){text};
    }
    while (cursor->line < line && text[cursor->offset]) {
        advance(cursor);
    }
    while (cursor->columns[unit] < column && text[cursor->offset] &&
           !is_line_end(text[cursor->offset])) {
        advance(cursor);
    }
}
