/* A CSV file, as rows of cells. */
#ifndef CLI_TABLE_SHEET_H
#define CLI_TABLE_SHEET_H

#include "common/stream.h"

/* Rows and columns count from 0, and empty rows count too. Zero is empty. */
typedef struct cli_sheet {
    char separator;
    bool has_open_quote; /* the last cell's quote is never closed */
    size_t row_count;
    size_t *row_ends; /* in `cells` */
    size_t row_capacity;
    size_t *cells; /* where each starts in `text` */
    size_t cell_count;
    size_t cell_capacity;
    cli_stream text;
} cli_sheet;

/* With `is_spaced`, spaces around a cell and outside its quotes are not part of it. */
cli_sheet cli_sheet_parse(const char *text, char separator, bool is_spaced);
void cli_sheet_free(cli_sheet *sheet);

size_t cli_sheet_width(const cli_sheet *sheet, size_t row);

/* Empty past the row's end. */
const char *cli_sheet_cell(const cli_sheet *sheet, size_t row, size_t column);

/* What lies between a cell's outer white space. */
const char *cli_cell_content(const char *cell, size_t *length);

/* Whether that is this word, in any letter case. */
bool cli_cell_is(const char *cell, const char *word);

/* Writes a cell, in quotes if it needs them. */
void cli_sheet_write_cell(cli_stream *out, const char *cell);

#endif
