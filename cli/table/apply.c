/* Decides, cell by cell, what a sheet asks for. */
#include <stdlib.h>
#include <string.h>

#include "common/json.h"
#include "common/memory.h"
#include "common/names.h"
#include "table/cell.h"
#include "table/layout.h"
#include "table/table.h"

typedef struct written_cell {
    size_t row;
    size_t column;
    struct written_cell *next;
} written_cell;

typedef struct application {
    cli_layout layout;
    dc_json_document **exports; /* by row; null where it has none */
    bool *was_exported;         /* by column: some row's export has it */
    cli_name_set written;       /* "prefab/column" of each cell that is written */
    written_cell *first_written;
    written_cell **last_link;
    cli_strings texts;
    cli_stream notes;
} application;

/* One cell that is not empty. */
typedef struct cell {
    size_t row;
    size_t column;
    const dc__edit_field *field;
    const char *text;
    char *json; /* null if it cannot be read, and then there is a problem */
    char *problem;
    const dc_json *value;
    const dc__edit_target *target;
} cell;

static bool is_empty(const char *text) {
    return cli_cell_is(text, "");
}

/* A column keeps the title that it was exported under, though its field may have been renamed. */
static const dc_json *exported_value(const application *work, size_t row, size_t index) {
    const cli_column *column = &work->layout.columns[index];
    const dc_json *values = dc_json_root(work->exports[row]);
    const dc_json *value = dc_json_find(values, cli_cell_unguard(column->title));
    return value ? value : dc_json_find(values, column->field->name);
}

static void read_export(application *work, size_t row) {
    cli_layout *layout = &work->layout;
    const char *text = cli_sheet_cell(&layout->sheet, row, layout->exported);
    if (is_empty(text) || cli_cell_is(text, CLI_EXPORTED_COLUMN)) {
        return;
    }
    work->exports[row] = cli_value_parse(text, NULL);
    if (dc_json_kind_of(dc_json_root(work->exports[row])) != DC_JSON_OBJECT) {
        cli_layout_error(
            layout, row, layout->exported, DC_INVALID_JSON,
            "this is not as it was exported; have the row's cells moved, or was it cut short?");
    }
    for (size_t i = 0; i < layout->width; i++) {
        work->was_exported[i] |= layout->columns[i].field && exported_value(work, row, i);
    }
}

/* A stray separator moves every cell after it. */
static bool fits_header(cli_layout *layout, size_t row) {
    const size_t width = cli_sheet_width(&layout->sheet, row);
    size_t filled = 0;
    for (size_t i = 0; i < width; i++) {
        const bool has_text = !is_empty(cli_sheet_cell(&layout->sheet, row, i));
        if (has_text && i >= layout->width) {
            cli_layout_error(layout, row, i, DC_INVALID_VALUE,
                             "the header has no such column; a cell that holds the separator "
                             "needs quotes");
            return false;
        }
        filled += has_text;
    }
    if (filled > 1 && layout->exported != CLI_NO_COLUMN && width <= layout->exported) {
        cli_layout_error(layout, row, width, DC_INVALID_VALUE,
                         "the row ends here, before \"" CLI_EXPORTED_COLUMN "\"");
        return false;
    }
    return true;
}

static char *describe(const dc_json *value) {
    return value ? cli_json_print(value) : cli_copy("nothing");
}

static void refuse_conflict(application *work, const cell *edited, const dc_json *exported,
                            const dc_json *today) {
    char *then = describe(exported);
    char *now = describe(today);
    cli_layout_error(&work->layout, edited->row, edited->column, DC_EDIT_CONFLICT,
                     "the sheet changes %s from %s to %s, but the project has changed it to %s",
                     edited->target->name, then, edited->json, now);
    free(then);
    free(now);
}

static void write_cell(application *work, const cell *edited, dc__edit_statement stated,
                       const dc_json *today) {
    cli_layout *layout = &work->layout;
    const char *place =
        cli_strings_take(&work->texts, cli_format("%s/%zu", edited->target->name, edited->column));
    const char *content = cli_strings_take(&work->texts, cli_format("%s/%s", place, edited->json));
    if (!cli_name_set_add(&work->written, content)) {
        return;
    }
    if (!cli_name_set_add(&work->written, place)) {
        cli_layout_error(layout, edited->row, edited->column, DC_DUPLICATE_NAME,
                         "an earlier row gives %s another value", edited->target->name);
        return;
    }
    written_cell *mark = cli_allocate(1, sizeof *mark);
    *mark = (written_cell){edited->row, edited->column};
    *work->last_link = mark;
    work->last_link = &mark->next;
    dc__edit_mark(layout->edit, mark);
    const dc_status status =
        dc__edit_assign(layout->edit, edited->target, edited->field, edited->json);
    if (status != DC_OK && layout->error_count == 0) {
        cli_layout_error(layout, edited->row, edited->column, status, "%s",
                         dc__edit_error(layout->edit));
    }
    stated.value = !stated.value && dc__is_operator(today) ? today : stated.value;
    cli_write_statement_notes(&work->notes, edited->target, edited->field, stated, edited->value);
}

/* `exported` counts only if the cell `was_exported`. */
static void apply_edited(application *work, const cell *edited, bool was_exported,
                         const dc_json *exported) {
    dc__edit *edit = work->layout.edit;
    const dc__edit_field *field = edited->field;
    const dc_json *today = NULL;
    dc__edit_statement stated;
    cli_require(dc__edit_resolved(edit, edited->target, field, &today));
    cli_require(dc__edit_stated(edit, edited->target, field, &stated));
    const bool is_so = was_exported ? edited->value && cli_values_agree(field, edited->value, today)
                                    : cli_cell_shows(field, edited->text, edited->value, today);
    if (is_so || (edited->value && cli_values_agree(field, edited->value, stated.value))) {
        return;
    }
    if (!edited->value) {
        cli_layout_error(&work->layout, edited->row, edited->column, DC_TYPE_MISMATCH, "%s",
                         edited->problem);
    } else if (was_exported && !cli_values_agree(field, exported, today)) {
        refuse_conflict(work, edited, exported, today);
    } else {
        write_cell(work, edited, stated, today);
    }
}

static const dc__edit_target *find_target(cli_layout *layout, size_t row) {
    const char *text = cli_sheet_cell(&layout->sheet, row, layout->names);
    char *trimmed = cli_cell_trim(text);
    const dc__edit_target *target = NULL;
    dc_status status = dc__edit_find_target(layout->edit, cli_cell_unguard(text), &target);
    if (status != DC_OK) {
        status = dc__edit_find_target(layout->edit, cli_cell_unguard(trimmed), &target);
    }
    if (status != DC_OK) {
        cli_layout_error(layout, row, layout->names, status, "%s",
                         *trimmed ? dc__edit_error(layout->edit) : "the row names no prefab");
    }
    free(trimmed);
    return target;
}

/* As where two exports were put one below the other. */
static bool repeats_header(const cli_layout *layout, const cell *each) {
    const cli_sheet *sheet = &layout->sheet;
    return cli_cell_is(cli_sheet_cell(sheet, each->row, layout->names), CLI_PREFAB_COLUMN) &&
           strcmp(each->text, cli_sheet_cell(sheet, layout->header, each->column)) == 0;
}

/* A row that nobody edited may be of a prefab that is gone. */
static void apply_row(application *work, size_t row) {
    cli_layout *layout = &work->layout;
    const dc__edit_target *target = NULL;
    bool is_lost = false;
    for (size_t i = 0; !is_lost && i < layout->width; i++) {
        cell each = {row, i, layout->columns[i].field, cli_sheet_cell(&layout->sheet, row, i)};
        if (!each.field || is_empty(each.text) || repeats_header(layout, &each)) {
            continue;
        }
        each.json = cli_cell_read(each.field, each.text, layout->decimal_mark, &each.problem);
        dc_json_document *document = each.json ? cli_value_parse(each.json, &each.problem) : NULL;
        each.value = dc_json_root(document);
        const bool was_exported = work->exports[row] && work->was_exported[i];
        const dc_json *exported = exported_value(work, row, i);
        if (!was_exported || !cli_cell_shows(each.field, each.text, each.value, exported)) {
            target = target ? target : find_target(layout, row);
            is_lost = !target;
            each.target = target;
        }
        if (each.target) {
            apply_edited(work, &each, was_exported, exported);
        }
        dc_json_free(document);
        free(each.json);
        free(each.problem);
    }
}

/* Returns the first error that is no cell's own, as when a base's value is too much for an heir.
 * Finding a place takes a pass over its file, so only the errors that are printed are traced. */
static const dc_diagnostic *blame_cells(cli_layout *layout) {
    const dc_report *report = NULL;
    dc__edit_check(layout->edit, &report);
    const dc_diagnostic *each = NULL;
    for (size_t i = 0; (each = dc_report_diagnostic(report, i)); i++) {
        if (each->severity != DC_SEVERITY_ERROR) {
            continue;
        }
        if (layout->error_count == CLI_MOST_SHEET_ERRORS) {
            layout->error_count = dc_report_summary(report)->errors;
            return NULL;
        }
        const written_cell *cause = dc__edit_blame(layout->edit, &each->location);
        if (!cause) {
            return each;
        }
        cli_layout_error(layout, cause->row, cause->column, each->code, "%s", each->message);
    }
    return NULL;
}

/* Such an error names its field, so the edits of that column are where to look. */
static void point_to_edits(application *work, const dc_diagnostic *error) {
    for (const written_cell *each = work->first_written; each; each = each->next) {
        char *quoted = cli_format("\"%s\"", work->layout.columns[each->column].field->name);
        if (strstr(error->message, quoted)) {
            cli_layout_error(&work->layout, each->row, each->column, error->code,
                             "this edit may be why, in %s: %s", error->location.file,
                             error->message);
        }
        free(quoted);
    }
}

static int apply_rows(application *work) {
    cli_layout *layout = &work->layout;
    const size_t first = layout->header + 1;
    for (size_t row = first; row < layout->sheet.row_count; row++) {
        if (fits_header(layout, row)) {
            read_export(work, row);
        }
    }
    const bool is_sound = layout->error_count == 0;
    for (size_t row = first; is_sound && row < layout->sheet.row_count; row++) {
        apply_row(work, row);
    }
    const dc_diagnostic *indirect = layout->error_count == 0 ? blame_cells(layout) : NULL;
    if (indirect && indirect->location.file) {
        point_to_edits(work, indirect);
    }
    if (layout->error_count > 0 && !indirect) {
        return cli_call_fail(layout->call, "the sheet has %zu %s, so no file was changed",
                             layout->error_count, layout->error_count == 1 ? "error" : "errors");
    }
    const int status = cli_edit_finish(layout->call, layout->edit);
    if (status == CLI_FINE) {
        cli_write_raw(&layout->call->out, cli_stream_text(&work->notes));
    }
    return status;
}

int cli_table_apply(cli_call *call, const cli_editing *editing, const char *path) {
    application work = {{call, editing->world, editing->edit, path}};
    work.last_link = &work.first_written;
    int status = CLI_PROBLEM;
    if (cli_layout_read(&work.layout)) {
        const size_t rows = work.layout.sheet.row_count;
        work.exports = (dc_json_document **)cli_allocate(rows, sizeof(dc_json_document *));
        work.was_exported = cli_allocate(work.layout.width, sizeof *work.was_exported);
        status = apply_rows(&work);
        for (size_t row = 0; row < rows; row++) {
            dc_json_free(work.exports[row]);
        }
    }
    while (work.first_written) {
        written_cell *next = work.first_written->next;
        free(work.first_written);
        work.first_written = next;
    }
    free((void *)work.exports);
    free(work.was_exported);
    cli_name_set_free(&work.written);
    cli_strings_free(&work.texts);
    cli_stream_free(&work.notes);
    cli_layout_free(&work.layout);
    return status;
}
