#include "table/sheet.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

#include "common/memory.h"

typedef struct reading {
    cli_sheet sheet;
    int last_end; /* the character that ended the row before */
} reading;

static size_t row_start(const cli_sheet *sheet, size_t row) {
    return row > 0 ? sheet->row_ends[row - 1] : 0;
}

static void take_cell(void *bytes, size_t length, void *user) {
    cli_sheet *sheet = &((reading *)user)->sheet;
    sheet->cells = cli_reserve(sheet->cells, &sheet->cell_capacity, sheet->cell_count + 1,
                               sizeof *sheet->cells);
    sheet->cells[sheet->cell_count++] = sheet->text.length;
    cli_write_bytes(&sheet->text, length > 0 ? bytes : "", length);
    cli_write_bytes(&sheet->text, "", 1);
}

/* libcsv tells of both halves of a CRLF. */
static void end_row(int end, void *user) {
    reading *read = user;
    cli_sheet *sheet = &read->sheet;
    const bool is_empty = sheet->cell_count == row_start(sheet, sheet->row_count);
    if (!(is_empty && read->last_end == '\r' && end == '\n')) {
        sheet->row_ends = cli_reserve(sheet->row_ends, &sheet->row_capacity, sheet->row_count + 1,
                                      sizeof *sheet->row_ends);
        sheet->row_ends[sheet->row_count++] = sheet->cell_count;
    }
    read->last_end = end;
}

static int is_nothing(unsigned char character) {
    (void)character;
    return 0;
}

static int is_space(unsigned char character) {
    return character == ' ';
}

cli_sheet cli_sheet_parse(const char *text, char separator, bool is_spaced) {
    reading read = {{separator}};
    struct csv_parser parser;
    const size_t length = strlen(text);
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_space_func(&parser, is_spaced ? is_space : is_nothing);
    csv_set_blk_size(&parser, length + 1); /* it grows a cell by this much at a time */
    const bool is_read = csv_parse(&parser, text, length, take_cell, end_row, &read) == length;
    cli_require(is_read ? DC_OK : DC_OUT_OF_MEMORY);
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    read.sheet.has_open_quote = csv_fini(&parser, take_cell, end_row, &read) != 0;
    if (read.sheet.has_open_quote) {
        take_cell(NULL, 0, &read);
        end_row(0, &read);
    }
    csv_free(&parser);
    return read.sheet;
}

void cli_sheet_free(cli_sheet *sheet) {
    free(sheet->row_ends);
    free(sheet->cells);
    cli_stream_free(&sheet->text);
    *sheet = (cli_sheet){0};
}

size_t cli_sheet_width(const cli_sheet *sheet, size_t row) {
    return sheet->row_ends[row] - row_start(sheet, row);
}

const char *cli_sheet_cell(const cli_sheet *sheet, size_t row, size_t column) {
    return column < cli_sheet_width(sheet, row)
               ? sheet->text.data + sheet->cells[row_start(sheet, row) + column]
               : "";
}

/* A no-break space comes along when text is pasted from a page. */
static size_t space_at(const char *at) {
    return strncmp(at, "\xc2\xa0", 2) == 0 ? 2 : (size_t)(*at && strchr(" \t\r\n", *at));
}

const char *cli_cell_content(const char *cell, size_t *length) {
    while (space_at(cell)) {
        cell += space_at(cell);
    }
    *length = 0;
    for (const char *at = cell; *at;) {
        const size_t space = space_at(at);
        at += space ? space : 1;
        *length = space ? *length : (size_t)(at - cell);
    }
    return cell;
}

static int lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool cli_cell_is(const char *cell, const char *word) {
    size_t length = 0;
    cell = cli_cell_content(cell, &length);
    bool is = length == strlen(word);
    for (size_t i = 0; is && i < length; i++) {
        is = lower(cell[i]) == lower(word[i]);
    }
    return is;
}

void cli_sheet_write_cell(cli_stream *out, const char *cell) {
    const size_t length = strlen(cell);
    if (!strpbrk(cell, ",;\t\"\r\n") &&
        (length == 0 || (*cell != ' ' && cell[length - 1] != ' '))) {
        cli_write_raw(out, cell);
        return;
    }
    const size_t size = csv_write(NULL, 0, cell, length);
    char *quoted = cli_allocate(size, 1);
    cli_write_bytes(out, quoted, csv_write(quoted, size, cell, length));
    free(quoted);
}
