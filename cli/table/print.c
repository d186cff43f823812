/* A table as text, Markdown, JSON or CSV. */
#include <stdlib.h>
#include <string.h>

#include "common/json.h"
#include "common/memory.h"
#include "table/cell.h"
#include "table/sheet.h"
#include "table/table.h"

enum {
    LONGEST_CELL = 32767, /* that Excel keeps */
    WIDEST_COLUMN = 48    /* that others are padded to; a longer cell is still shown whole */
};

/* For people. Row 0 is the header, and column 0 has the names. The caller frees it. */
static char *text_at(const cli_table *table, size_t row, size_t column) {
    if (row == 0) {
        return cli_copy(column == 0 ? CLI_PREFAB_COLUMN : table->columns[column - 1]->name);
    }
    if (column == 0) {
        return cli_copy(table->rows[row - 1].target->name);
    }
    const dc_json *value = table->rows[row - 1].values[column - 1];
    if (!value || (dc_json_string(value) && cli_field_holds_text(table->columns[column - 1]))) {
        return cli_copy(value ? dc_json_string(value) : "");
    }
    return cli_json_print(value);
}

static bool holds_numbers(const cli_table *table, size_t column) {
    const dc_kind kind = column > 0 ? cli_field_kind(table->columns[column - 1]) : DC_KIND_STRING;
    return kind >= DC_KIND_INT8 && kind <= DC_KIND_DOUBLE;
}

static void write_text_row(cli_stream *out, const cli_table *table, size_t row,
                           const size_t *widths) {
    size_t owed = 0; /* spaces, which no line ends in */
    for (size_t column = 0; column <= table->column_count; column++) {
        char *text = text_at(table, row, column);
        const size_t width = cli_text_width(text);
        const size_t room = widths[column] > width ? widths[column] - width : 0;
        owed += holds_numbers(table, column) ? room : 0;
        if (*text) {
            cli_write_repeated(out, ' ', owed);
            cli_write_styled(out, row == 0 ? CLI_BOLD : CLI_PLAIN, "%s", text);
            owed = 0;
        }
        owed += 2 + (holds_numbers(table, column) ? 0 : room);
        free(text);
    }
    cli_write(out, "\n");
}

static void write_text(cli_stream *out, const cli_table *table) {
    size_t *widths = cli_allocate(table->column_count + 1, sizeof *widths);
    for (size_t row = 0; row <= table->row_count; row++) {
        for (size_t column = 0; column <= table->column_count; column++) {
            char *text = text_at(table, row, column);
            const size_t width = cli_text_width(text);
            if (width > widths[column] && (width <= WIDEST_COLUMN || row == 0 || column == 0)) {
                widths[column] = width;
            }
            free(text);
        }
    }
    for (size_t row = 0; row <= table->row_count; row++) {
        write_text_row(out, table, row, widths);
    }
    free(widths);
}

/* Anything but words and numbers goes in a code span, where it can mean nothing. */
static void write_markdown_cell(cli_stream *out, const char *text) {
    static const char PLAIN[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 .,-+";
    const bool is_plain = !text[strspn(text, PLAIN)] && !strstr(text, "www.");
    cli_write_raw(out, is_plain ? " " : " `");
    cli_write_escaped(out, CLI_SYNTAX_MARKDOWN, text);
    cli_write_raw(out, is_plain ? " |" : "` |");
}

static void write_markdown(cli_stream *out, const cli_table *table) {
    for (size_t row = 0; row <= table->row_count; row++) {
        cli_write_raw(out, "|");
        for (size_t column = 0; column <= table->column_count; column++) {
            char *text = text_at(table, row, column);
            write_markdown_cell(out, text);
            free(text);
        }
        cli_write_raw(out, row == 0 ? "\n|" : "");
        for (size_t column = 0; row == 0 && column <= table->column_count; column++) {
            cli_write_raw(out, holds_numbers(table, column) ? "--:|" : "---|");
        }
        cli_write_raw(out, "\n");
    }
}

static cJSON *put_values(cJSON *object, const cli_table *table, const cli_table_row *row) {
    for (size_t i = 0; i < table->column_count; i++) {
        if (row->values[i]) {
            dc__put(object, table->columns[i]->name, dc__raw_value(row->values[i]));
        }
    }
    return object;
}

static void write_json(cli_stream *out, const cli_table *table) {
    cJSON *rows = cJSON_CreateArray();
    for (size_t i = 0; i < table->row_count; i++) {
        cJSON *row = dc__put_object(rows, NULL);
        dc__put_text(row, CLI_PREFAB_COLUMN, table->rows[i].target->name);
        put_values(row, table, &table->rows[i]);
    }
    cli_json_send(out, rows);
}

/* Frees the cell. */
static void write_cell(cli_stream *out, char *cell, const char *end) {
    cli_sheet_write_cell(out, cell);
    cli_write_raw(out, end);
    free(cell);
}

static bool is_ascii(const char *text) {
    while (*text && (unsigned char)*text < 0x80) {
        text++;
    }
    return !*text;
}

/* Excel reads UTF-8 only after a byte order mark. */
static void write_csv(cli_call *call, const cli_table *table) {
    const char *too_long = NULL;
    cli_stream csv = {.syntax = CLI_SYNTAX_NONE};
    cli_write_raw(&csv, CLI_PREFAB_COLUMN ",");
    for (size_t i = 0; i < table->column_count; i++) {
        write_cell(&csv, cli_cell_guard(table->columns[i]->name), ",");
    }
    cli_write_raw(&csv, CLI_EXPORTED_COLUMN "\n");
    for (const cli_table_row *row = table->rows; row < table->rows + table->row_count; row++) {
        write_cell(&csv, cli_cell_guard(row->target->name), ",");
        for (size_t i = 0; i < table->column_count; i++) {
            write_cell(&csv, cli_cell_write(table->columns[i], row->values[i]), ",");
        }
        char *exported = cli_json_take(put_values(cJSON_CreateObject(), table, row), false);
        too_long = strlen(exported) > LONGEST_CELL ? row->target->name : too_long;
        write_cell(&csv, exported, "\n");
    }
    if (too_long) {
        cli_write(&call->err,
                  "diecast: warning: the row of \"%s\" is too long for a cell of Excel, which "
                  "would cut it short; export fewer fields at a time\n",
                  too_long);
    }
    cli_stream *out = &call->out;
    cli_write_raw(out, is_ascii(cli_stream_text(&csv)) ? "" : "\xef\xbb\xbf");
    cli_write_bytes(out, csv.data, csv.length);
    cli_stream_free(&csv);
}

void cli_table_write(cli_call *call, const cli_table *table, const char *format) {
    cli_stream *out = &call->out;
    if (strcmp(format, "csv") == 0) {
        write_csv(call, table);
    } else if (strcmp(format, "json") == 0) {
        write_json(out, table);
    } else if (strcmp(format, "markdown") == 0) {
        write_markdown(out, table);
    } else {
        write_text(out, table);
    }
}
