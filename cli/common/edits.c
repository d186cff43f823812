#include "common/edits.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/diagnostics.h"
#include "common/json.h"
#include "common/project.h"

int cli_editing_open(cli_call *call, const char *folder, cli_editing *editing) {
    *editing = (cli_editing){cli_project_create(call, cli_project_definitions(call, folder))};
    if (!editing->world) {
        return CLI_PROBLEM;
    }
    const dc_status loaded = dc_world_reload(editing->world, NULL, &editing->report);
    const int status = cli_project_check_found(call, folder, loaded, editing->report);
    if (status == CLI_FINE) {
        cli_require(dc__edit_open(editing->world, &editing->edit));
    }
    return status;
}

void cli_editing_close(cli_editing *editing) {
    dc__edit_close(editing->edit);
    dc_report_free(editing->report);
    dc_world_destroy(editing->world);
    *editing = (cli_editing){0};
}

void cli_editing_write_errors(cli_call *call, const cli_editing *editing) {
    if (!dc_report_summary(editing->report)->ok) {
        cli_diagnostics_write(&call->err, &(cli_findings){editing->report}, SIZE_MAX);
    }
}

int cli_edit_fail(cli_call *call, const dc__edit *edit, dc_status status) {
    return cli_call_fail(call, "%s [%s]", dc__edit_error(edit), dc_status_name(status));
}

/* Tabs are the file's indentation, and are not escaped. */
static void write_lines(cli_stream *out, cli_style style, const char *sign, const char *lines) {
    while (*lines) {
        const size_t tabs = strspn(lines, "\t");
        const size_t length = strcspn(lines, "\n");
        char *text = cli_format("%.*s", (int)(length - tabs), lines + tabs);
        cli_write_styled(out, style, "%s ", sign);
        cli_write_bytes(out, lines, tabs);
        cli_write_styled(out, style, "%s", text);
        cli_write(out, "\n");
        free(text);
        lines += length + 1;
    }
}

static void write_file(cli_stream *out, const dc__edited_file *file) {
    if (file->new_path) {
        cli_write_styled(out, CLI_BOLD, "%s -> %s", file->path, file->new_path);
        cli_write(out, "\n");
    }
    for (size_t i = 0; i < file->hunk_count; i++) {
        const dc__hunk *hunk = &file->hunks[i];
        cli_write_styled(out, CLI_BOLD, "%s:%" PRIu32, file->path, hunk->line);
        cli_write(out, file->before ? "\n" : " (a new file)\n");
        write_lines(out, CLI_RED, "-", hunk->before);
        write_lines(out, CLI_GREEN, "+", hunk->after);
    }
}

int cli_edit_finish(cli_call *call, dc__edit *edit) {
    const bool is_dry = cli_call_option(call, "--dry-run") != NULL;
    const dc_report *report = NULL;
    dc_status status = dc__edit_check(edit, &report);
    if (status != DC_OK && report) {
        cli_diagnostics_write(&call->err, &(cli_findings){report}, SIZE_MAX);
        return cli_call_fail(call, "the edit would bring an error, so no file was changed");
    }
    if (status == DC_OK && !is_dry) {
        status = dc__edit_write(edit);
    }
    if (status != DC_OK) {
        return cli_edit_fail(call, edit, status);
    }
    size_t count = 0;
    for (const dc__edited_file *file = NULL; (file = dc__edit_file(edit, count)); count++) {
        write_file(&call->out, file);
    }
    if (count == 0) {
        cli_write(&call->out, "Nothing to change");
    } else {
        cli_write(&call->out, is_dry ? "Would change " : "Changed ");
        cli_write_count(&call->out, count, "file", "files");
    }
    if (dc_report_summary(report)->errors > 0) {
        cli_write(&call->out, "; the project still has ");
        cli_write_count(&call->out, dc_report_summary(report)->errors, "error", "errors");
    }
    cli_write(&call->out, ".\n");
    return CLI_FINE;
}

void cli_write_statement_notes(cli_stream *out, const dc__edit_target *target,
                               const dc__edit_field *field, dc__edit_statement before,
                               const dc_json *value) {
    if (value && dc__is_operator(before.value) && !dc__is_operator(value)) {
        cli_write(out, "Note: in %s, %s was the operator ", target->name, field->name);
        cli_json_show(out, before.value);
        cli_write(out, ", which a plain value replaces.\n");
    }
    if (before.patch) {
        cli_write(out, "Note: a patch in %s states %s of %s too, and comes later.\n", before.patch,
                  field->name, target->name);
    }
}
