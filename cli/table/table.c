/* Chooses a table's columns and rows. */
#include "table/table.h"

#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "common/json.h"
#include "common/memory.h"
#include "common/names.h"
#include "common/project.h"
#include "diecast/prefab.h"
#include "table/cell.h"

typedef enum kinship {
    UNKNOWN,
    HEIR,
    STRANGER
} kinship;

typedef struct selection {
    dc_world *world;
    dc__edit *edit;
    dc_component components[CLI_MOST_ARGUMENTS];
    size_t component_count;
    cli_name_set column_names;
    const dc__edit_field *order; /* or null */
    dc_prefab ancestor;          /* or null */
    kinship *kinships;           /* by prefab */
    cli_table table;
} selection;

/* A struct stands for its fields. */
static dc_status add_columns(selection *chosen, const dc__edit_field *field) {
    cli_table *table = &chosen->table;
    if (dc_type_kind(field->type) != DC_KIND_STRUCT) {
        if (cli_name_set_add(&chosen->column_names, field->name)) {
            table->columns = (const dc__edit_field **)cli_reserve(
                (void *)table->columns, &table->column_capacity, table->column_count + 1,
                sizeof(void *));
            table->columns[table->column_count++] = field;
        }
        return DC_OK;
    }
    dc_status status = DC_OK;
    for (uint32_t i = 0; status == DC_OK && i < dc_type_count(field->type); i++) {
        char *name = cli_format("%s.%s", field->name, dc_type_field(field->type, i)->name);
        const dc__edit_field *member = NULL;
        status = dc__edit_find_field(chosen->edit, name, &member);
        free(name);
        if (status == DC_OK) {
            status = add_columns(chosen, member);
        }
    }
    return status;
}

static int choose(cli_call *call, selection *chosen) {
    dc_status status = DC_OK;
    for (size_t i = 0; status == DC_OK && i < CLI_MOST_ARGUMENTS && call->arguments[i]; i++) {
        const dc__edit_field *field = NULL;
        status = dc__edit_find_field(chosen->edit, call->arguments[i], &field);
        if (status == DC_OK) {
            chosen->components[chosen->component_count++] = field->component;
            status = add_columns(chosen, field);
        }
    }
    const char *order = cli_call_option(call, "--sort");
    if (status == DC_OK && order && strcmp(order, CLI_PREFAB_COLUMN) != 0) {
        status = dc__edit_find_field(chosen->edit, order, &chosen->order);
    }
    if (status != DC_OK) {
        return cli_edit_fail(call, chosen->edit, status);
    }
    const char *ancestor = cli_call_option(call, "--extends");
    status = ancestor ? dc_prefab_find(chosen->world, ancestor, &chosen->ancestor) : DC_OK;
    if (status != DC_OK) {
        return cli_call_fail(call, "%s [%s]", dc_world_error(chosen->world),
                             dc_status_name(status));
    }
    return CLI_FINE;
}

static bool is_heir(const selection *chosen, dc_prefab prefab) {
    if (chosen->kinships[prefab.id] == UNKNOWN) {
        bool is = prefab.id == chosen->ancestor.id;
        dc_prefab parent = {0};
        for (size_t i = 0; !is && (parent = dc_prefab_parent(chosen->world, prefab, i)).id; i++) {
            is = is_heir(chosen, parent);
        }
        chosen->kinships[prefab.id] = is ? HEIR : STRANGER;
    }
    return chosen->kinships[prefab.id] == HEIR;
}

static bool has_row(const selection *chosen, dc_prefab prefab) {
    bool has_any = false;
    for (size_t i = 0; !has_any && i < chosen->component_count; i++) {
        has_any = dc_prefab_has(chosen->world, prefab, chosen->components[i]);
    }
    return has_any && !dc_prefab_is_abstract(chosen->world, prefab) &&
           (!chosen->ancestor.id || is_heir(chosen, prefab));
}

static cli_table_row make_row(const selection *chosen, const char *name) {
    const cli_table *table = &chosen->table;
    cli_table_row row = {
        .values = (const dc_json **)cli_allocate(table->column_count + 1, sizeof(const dc_json *))};
    cli_require(dc__edit_find_target(chosen->edit, name, &row.target));
    for (size_t i = 0; i < table->column_count; i++) {
        cli_require(dc__edit_resolved(chosen->edit, row.target, table->columns[i], &row.values[i]));
    }
    if (chosen->order) {
        cli_require(dc__edit_resolved(chosen->edit, row.target, chosen->order, &row.order));
    }
    return row;
}

static int compare_numbers(const dc_json *a, const dc_json *b) {
    int64_t whole[2];
    uint64_t large[2];
    if (dc_json_int64(a, &whole[0]) && dc_json_int64(b, &whole[1])) {
        return (whole[0] > whole[1]) - (whole[0] < whole[1]);
    }
    if (dc_json_uint64(a, &large[0]) && dc_json_uint64(b, &large[1])) {
        return (large[0] > large[1]) - (large[0] < large[1]);
    }
    return (dc_json_number(a) > dc_json_number(b)) - (dc_json_number(a) < dc_json_number(b));
}

/* Values of one kind go together, and rows without one come last. */
static int compare_values(const dc_json *a, const dc_json *b) {
    const dc_json_kind kind = dc_json_kind_of(a);
    if (kind != dc_json_kind_of(b)) {
        return !b || (a && kind < dc_json_kind_of(b)) ? -1 : 1;
    }
    if (kind == DC_JSON_NUMBER) {
        return compare_numbers(a, b);
    }
    int order = kind == DC_JSON_BOOL ? dc_json_bool(a) - dc_json_bool(b)
                                     : cli_compare_text(dc_json_string(a), dc_json_string(b));
    for (size_t i = 0; order == 0 && i < dc_json_count(a) && i < dc_json_count(b); i++) {
        order = compare_values(dc_json_item(a, i), dc_json_item(b, i));
    }
    return order ? order
                 : (dc_json_count(a) > dc_json_count(b)) - (dc_json_count(a) < dc_json_count(b));
}

static int compare_rows(const void *left, const void *right) {
    const cli_table_row *a = left;
    const cli_table_row *b = right;
    const int order = compare_values(a->order, b->order);
    return order ? order : strcmp(a->target->name, b->target->name);
}

static void fill(selection *chosen) {
    cli_table *table = &chosen->table;
    size_t ids = 1;
    for (dc_prefab each = {0}; (each = dc_prefab_next(chosen->world, each)).id;) {
        ids = each.id >= ids ? each.id + 1U : ids;
    }
    chosen->kinships = cli_allocate(ids, sizeof *chosen->kinships);
    table->rows = cli_allocate(ids, sizeof *table->rows);
    for (dc_prefab each = {0}; (each = dc_prefab_next(chosen->world, each)).id;) {
        if (has_row(chosen, each)) {
            table->rows[table->row_count++] = make_row(chosen, dc_prefab_name(chosen->world, each));
        }
    }
    cli_sort(table->rows, table->row_count, sizeof *table->rows, compare_rows);
}

static int print_table(cli_call *call, const cli_editing *editing) {
    selection chosen = {editing->world, editing->edit};
    const int status = choose(call, &chosen);
    if (status == CLI_FINE) {
        const char *format = cli_call_option(call, "--format");
        fill(&chosen);
        cli_table_write(call, &chosen.table, format ? format : "text");
    }
    for (size_t i = 0; i < chosen.table.row_count; i++) {
        free((void *)chosen.table.rows[i].values);
    }
    free(chosen.table.rows);
    free((void *)chosen.table.columns);
    free(chosen.kinships);
    cli_name_set_free(&chosen.column_names);
    return status;
}

static int check_call(cli_call *call) {
    static const char *const FOR_PRINTING[] = {"--extends", "--sort", "--format"};
    if (!cli_call_option(call, "--apply")) {
        if (cli_call_option(call, "--dry-run")) {
            return cli_call_wrong(call, "--dry-run goes only with --apply");
        }
        return call->arguments[0] ? CLI_FINE
                                  : cli_call_wrong(call, "name a field, or give --apply FILE");
    }
    for (size_t i = 0; i < CLI_COUNT(FOR_PRINTING); i++) {
        if (cli_call_option(call, FOR_PRINTING[i])) {
            return cli_call_wrong(call, "%s does not go with --apply", FOR_PRINTING[i]);
        }
    }
    return call->arguments[0] ? cli_call_wrong(call, "--apply takes its fields from the file; "
                                                     "the project's folder follows --project")
                              : CLI_FINE;
}

static int table(cli_call *call) {
    const char *project = cli_call_option(call, "--project");
    const char *folder = project ? project : ".";
    const char *sheet = cli_call_option(call, "--apply");
    cli_editing editing = {0};
    int status = check_call(call);
    if (status == CLI_FINE) {
        status = cli_editing_open(call, folder, &editing);
    }
    if (status == CLI_FINE && !dc_report_summary(editing.report)->ok) {
        cli_editing_write_errors(call, &editing);
        status = cli_call_fail(call, "a table needs a project without errors");
    }
    if (status == CLI_FINE) {
        status = sheet ? cli_table_apply(call, &editing, sheet) : print_table(call, &editing);
    }
    cli_editing_close(&editing);
    return status;
}

const cli_command cli_table_command = {
    .name = "table",
    .usage = "FIELD... | --apply FILE",
    .summary = "Show fields of many prefabs side by side, or write a spreadsheet back",
    .details =
        "There is a row for each concrete prefab that has any of the components. A component\n"
        "stands for all its fields. --apply writes only the cells that were edited.\n"
        "\n"
        "  diecast table Health Armor.value --extends Unit --sort Health.max\n"
        "  diecast table Health --format csv > health.csv\n"
        "  diecast table --apply health.csv\n",
    .most_arguments = CLI_MOST_ARGUMENTS,
    .options = {{"--project", "DIR", "the project's folder (default: .)"},
                {"--extends", "NAME", "keep to this prefab and its heirs"},
                {"--sort", "FIELD", "order the rows by this field, from the least"},
                {"--format", "text|csv|markdown|json", "how to print it (default: text)"},
                {"--apply", "FILE", "write the edited cells of a CSV file to the prefabs"},
                CLI_DRY_RUN_OPTION,
                CLI_NO_PLUGINS_OPTION,
                CLI_PROJECT_OPTIONS},
    .run = table};
