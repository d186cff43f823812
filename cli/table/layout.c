#include "table/layout.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "common/diagnostics.h"
#include "common/files.h"
#include "common/names.h"
#include "table/cell.h"
#include "table/numeral.h"
#include "table/spelling.h"

enum {
    LARGEST_SHEET = 256 << 20
};

static void write_column_letters(cli_stream *out, size_t column) {
    if (column >= 26) {
        write_column_letters(out, column / 26 - 1);
    }
    cli_write_repeated(out, (char)('A' + column % 26), 1);
}

void cli_layout_error(cli_layout *layout, size_t row, size_t column, dc_status code,
                      const char *format, ...) {
    if (layout->error_count++ >= CLI_MOST_SHEET_ERRORS) {
        return;
    }
    cli_stream message = {.syntax = CLI_SYNTAX_NONE};
    cli_write(&message, "row %zu, column ", row + 1);
    write_column_letters(&message, column);
    if (column < layout->width && *layout->columns[column].title) {
        cli_write(&message, " (%s)", layout->columns[column].title);
    }
    cli_write(&message, ": ");
    va_list arguments;
    va_start(arguments, format);
    cli_write_list(&message, format, arguments);
    va_end(arguments);
    const dc_diagnostic error = {DC_SEVERITY_ERROR,
                                 code,
                                 cli_stream_text(&message),
                                 {layout->path, (uint32_t)row + 1, (uint32_t)column + 1}};
    cli_diagnostic_write(&layout->call->err, &error, NULL);
    cli_stream_free(&message);
}

/* The text, which the edit keeps; or null, with a message. */
static const char *read_text(const cli_layout *layout) {
    cli_stream bytes = {0};
    const int error = cli_file_read(layout->path, LARGEST_SHEET, &bytes);
    const char *text =
        error ? NULL : dc__edit_decode(layout->edit, cli_stream_text(&bytes), bytes.length);
    cli_stream_free(&bytes);
    if (error == UV_EFBIG) {
        cli_call_fail(layout->call, "\"%s\" is larger than 256 MiB [%s]", layout->path,
                      dc_status_name(DC_LIMIT_EXCEEDED));
    } else if (error) {
        cli_call_fail(layout->call, "cannot read \"%s\": %s [%s]", layout->path, uv_strerror(error),
                      dc_status_name(DC_UNREADABLE_FILE));
    } else if (!text) {
        cli_call_fail(layout->call, "\"%s\" is not text; save the sheet as \"CSV UTF-8\" [%s]",
                      layout->path, dc_status_name(DC_INVALID_ENCODING));
    }
    return text;
}

/* A title may have the word too, but not in a cell of its own beside a field. */
static bool is_header(const cli_sheet *sheet, size_t row) {
    bool has_names = false;
    bool has_field = false;
    for (size_t column = 0; column < cli_sheet_width(sheet, row); column++) {
        const char *cell = cli_sheet_cell(sheet, row, column);
        const char *dot = strchr(cell, '.');
        has_names |= cli_cell_is(cell, CLI_PREFAB_COLUMN);
        has_field |= (dot && dot[1] && dot[1] != ' ') || cli_cell_is(cell, CLI_EXPORTED_COLUMN);
    }
    return has_names && has_field;
}

/* Whether someone has typed a space after each separator. Otherwise spaces are part of a text. */
static bool is_spaced(const cli_sheet *sheet, size_t header) {
    bool is = true;
    for (size_t column = 1; is && column < cli_sheet_width(sheet, header); column++) {
        const char *cell = cli_sheet_cell(sheet, header, column);
        is = *cell == ' ' || !*cell;
    }
    return is;
}

/* The separator is the one that makes a cell of "prefab". */
static bool find_header(cli_layout *layout, const char *text) {
    for (const char *separator = ",;\t|"; *separator; separator++) {
        layout->sheet = cli_sheet_parse(text, *separator, false);
        for (layout->header = 0; layout->header < layout->sheet.row_count; layout->header++) {
            if (!is_header(&layout->sheet, layout->header)) {
                continue;
            }
            if (is_spaced(&layout->sheet, layout->header)) {
                cli_sheet_free(&layout->sheet);
                layout->sheet = cli_sheet_parse(text, *separator, true);
            }
            return true;
        }
        cli_sheet_free(&layout->sheet);
    }
    cli_call_fail(layout->call,
                  "\"%s\" has no header: a row with \"" CLI_PREFAB_COLUMN "\" and fields such as "
                  "\"Health.max\", between commas, semicolons or tabs [%s]",
                  layout->path, dc_status_name(DC_MISSING_FIELD));
    return false;
}

/* A title that is nothing like a field heads the user's own notes. */
static void find_field(cli_layout *layout, size_t index) {
    cli_column *column = &layout->columns[index];
    const char *title = cli_cell_unguard(column->title);
    dc_status status = dc__edit_find_field(layout->edit, title, &column->field);
    if (status != DC_OK && strchr(title, '.')) {
        char *respelt = cli_respell_field(layout->world, title);
        status = dc__edit_find_field(layout->edit, respelt, &column->field);
        free(respelt);
    }
    const char *dot = strchr(column->title, '.');
    if (status == DC_UNKNOWN_COMPONENT && (!dot || !dot[1] || dot[1] == ' ')) {
        cli_write(&layout->call->out, "Note: the column \"%s\" is no field, and is left alone.\n",
                  column->title);
    } else if (status != DC_OK) {
        cli_layout_error(layout, layout->header, index, status, "%s", dc__edit_error(layout->edit));
    }
}

static void read_header(cli_layout *layout) {
    cli_name_set seen = {0};
    layout->columns =
        cli_allocate(cli_sheet_width(&layout->sheet, layout->header), sizeof *layout->columns);
    layout->exported = CLI_NO_COLUMN;
    while (layout->width < cli_sheet_width(&layout->sheet, layout->header)) {
        const size_t i = layout->width++;
        cli_column *column = &layout->columns[i];
        column->title = cli_cell_trim(cli_sheet_cell(&layout->sheet, layout->header, i));
        const char *name = NULL;
        if (cli_cell_is(column->title, CLI_PREFAB_COLUMN)) {
            name = CLI_PREFAB_COLUMN;
            layout->names = i;
        } else if (cli_cell_is(column->title, CLI_EXPORTED_COLUMN) ||
                   cli_cell_is(column->title, "as_exported")) {
            name = CLI_EXPORTED_COLUMN;
            layout->exported = i;
        } else if (*column->title) {
            find_field(layout, i);
            name = column->field ? column->field->name : NULL;
        }
        if (name && !cli_name_set_add(&seen, name)) {
            cli_layout_error(layout, layout->header, i, DC_DUPLICATE_KEY,
                             "there is already a column \"%s\"", name);
        }
    }
    cli_name_set_free(&seen);
}

static bool is_utf8(const char *text) {
    utf8proc_ssize_t length = 0;
    for (; *text && length >= 0; text += length > 0 ? length : 0) {
        length = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &(utf8proc_int32_t){0});
    }
    return length >= 0;
}

/* One error is enough, since the cause is the whole file's. */
static void check_text(cli_layout *layout) {
    const cli_sheet *sheet = &layout->sheet;
    if (sheet->has_open_quote) {
        const size_t row = sheet->row_count - 1;
        cli_layout_error(layout, row, cli_sheet_width(sheet, row) - 1, DC_INVALID_VALUE,
                         "this cell opens a quote that nothing closes");
    }
    for (size_t row = layout->header; row < sheet->row_count; row++) {
        for (size_t column = 0; column < cli_sheet_width(sheet, row); column++) {
            const bool is_read =
                column < layout->width && (layout->columns[column].field ||
                                           column == layout->names || column == layout->exported);
            if (is_read && !is_utf8(cli_sheet_cell(sheet, row, column))) {
                cli_layout_error(layout, row, column, DC_INVALID_ENCODING,
                                 "this is not UTF-8; save the sheet as \"CSV UTF-8\"");
                return;
            }
        }
    }
}

/* What the numbers that leave no doubt agree on. Failing that, it is a comma beside ";". */
static char find_decimal_mark(const cli_layout *layout) {
    const cli_sheet *sheet = &layout->sheet;
    bool has_point = false;
    bool has_comma = false;
    for (size_t column = 0; column < layout->width; column++) {
        const dc__edit_field *field = layout->columns[column].field;
        for (size_t row = layout->header + 1;
             field && !cli_field_holds_text(field) && row < sheet->row_count; row++) {
            const cli_numeral numeral =
                cli_numeral_read(cli_sheet_cell(sheet, row, column), '.', false);
            has_point |= numeral.decimal_mark == '.';
            has_comma |= numeral.decimal_mark == ',';
            free(numeral.json);
        }
    }
    if (has_point != has_comma) {
        return has_point ? '.' : ',';
    }
    return sheet->separator == ';' ? ',' : '.';
}

bool cli_layout_read(cli_layout *layout) {
    const char *text = read_text(layout);
    if (!text || !find_header(layout, text)) {
        return false;
    }
    read_header(layout);
    check_text(layout);
    layout->decimal_mark = find_decimal_mark(layout);
    return layout->error_count == 0;
}

void cli_layout_free(cli_layout *layout) {
    for (size_t i = 0; i < layout->width; i++) {
        free(layout->columns[i].title);
    }
    free(layout->columns);
    cli_sheet_free(&layout->sheet);
}
