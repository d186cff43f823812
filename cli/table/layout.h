/* Reads a sheet that comes back, and finds its header and what its columns are. */
#ifndef CLI_TABLE_LAYOUT_H
#define CLI_TABLE_LAYOUT_H

#include "common/edits.h"
#include "table/sheet.h"

#define CLI_NO_COLUMN SIZE_MAX

enum {
    CLI_MOST_SHEET_ERRORS = 100 /* that are printed */
};

typedef struct cli_column {
    char *title;
    const dc__edit_field *field; /* null for any other column */
} cli_column;

/* Set the first four and zero the rest. */
typedef struct cli_layout {
    cli_call *call;
    const dc_world *world;
    dc__edit *edit;
    const char *path;
    cli_sheet sheet;
    size_t header; /* its row */
    cli_column *columns;
    size_t width;
    size_t names;    /* the column of the prefabs */
    size_t exported; /* or CLI_NO_COLUMN */
    char decimal_mark;
    size_t error_count;
} cli_layout;

/* False, with a message, if the sheet cannot be used. Free it either way. */
bool cli_layout_read(cli_layout *layout);
void cli_layout_free(cli_layout *layout);

/* Prints an error at a cell, and counts it. */
void cli_layout_error(cli_layout *layout, size_t row, size_t column, dc_status code,
                      const char *format, ...) DC__PRINTF(5, 6);

#endif
