/* `diecast table`: some fields of many prefabs, side by side. */
#ifndef CLI_TABLE_TABLE_H
#define CLI_TABLE_TABLE_H

#include "common/edits.h"

typedef struct cli_table_row {
    const dc__edit_target *target;
    const dc_json *order;   /* what it is sorted by; or null */
    const dc_json **values; /* by column; null where it has none */
} cli_table_row;

typedef struct cli_table {
    const dc__edit_field **columns;
    size_t column_count;
    size_t column_capacity;
    cli_table_row *rows;
    size_t row_count;
} cli_table;

/* `format` is one of those that --format takes. */
void cli_table_write(cli_call *call, const cli_table *table, const char *format);

/* Writes an edited sheet back, and returns the exit status. */
int cli_table_apply(cli_call *call, const cli_editing *editing, const char *path);

#endif
