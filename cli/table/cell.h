/* A value in a spreadsheet's cell: how it goes out, and what a spreadsheet makes of it. */
#ifndef CLI_TABLE_CELL_H
#define CLI_TABLE_CELL_H

#include "common/values.h"

#define CLI_PREFAB_COLUMN "prefab"
#define CLI_EXPORTED_COLUMN "as exported"

/* Text that stays text in a spreadsheet. The caller frees it, and the results below. */
char *cli_cell_guard(const char *text);

/* The text that a cell stands for, within the cell's own. */
const char *cli_cell_unguard(const char *cell);

/* Without the white space around it. */
char *cli_cell_trim(const char *cell);

/* A null value gives an empty cell. */
char *cli_cell_write(const dc__edit_field *field, const dc_json *value);

/* What a cell that is not empty holds, as JSON. `decimal_mark` is as for cli_numeral_read. Null,
 * with a `problem`, if the cell cannot be of the field's type. */
char *cli_cell_read(const dc__edit_field *field, const char *cell, char decimal_mark,
                    char **problem);

/* Whether the field would store both alike. Either may be null. */
bool cli_values_agree(const dc__edit_field *field, const dc_json *a, const dc_json *b);

/* Whether a cell is how a spreadsheet may save a value that nobody edited. `read` is the cell's
 * value, or null. */
bool cli_cell_shows(const dc__edit_field *field, const char *cell, const dc_json *read,
                    const dc_json *value);

#endif
