/* `diecast set` and `diecast unset`: one statement in one prefab's own layer. */
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "common/edits.h"
#include "common/json.h"
#include "common/memory.h"
#include "common/project.h"
#include "common/values.h"

typedef struct statement_edit {
    cli_editing editing;
    const dc__edit_target *target;
    const dc__edit_field *field;
    dc__edit_statement stated;
} statement_edit;

static int open_statement(cli_call *call, const char *folder, statement_edit *work) {
    const int opened = cli_editing_open(call, folder, &work->editing);
    if (opened != CLI_FINE) {
        return opened;
    }
    dc__edit *edit = work->editing.edit;
    dc_status status = dc__edit_find_target(edit, call->arguments[0], &work->target);
    if (status == DC_OK) {
        status = dc__edit_find_field(edit, call->arguments[1], &work->field);
    }
    if (status == DC_OK) {
        status = dc__edit_stated(edit, work->target, work->field, &work->stated);
    }
    if (status != DC_OK) {
        cli_editing_write_errors(call, &work->editing);
        return cli_edit_fail(call, edit, status);
    }
    return CLI_FINE;
}

/* The caller frees it. */
static char *as_json(const dc__edit_field *field, const char *typed) {
    if (!cli_field_holds_text(field) || cli_looks_like_operator(typed)) {
        return cli_copy(typed);
    }
    dc_json_document *document = cli_value_parse(typed, NULL);
    const dc_json_kind kind = dc_json_kind_of(dc_json_root(document));
    dc_json_free(document);
    const bool is_json = (kind == DC_JSON_STRING && typed[strlen(typed) - 1] == '"') ||
                         (field->takes_null && strcmp(typed, "null") == 0);
    return is_json ? cli_copy(typed) : cli_quote(typed);
}

static int state(cli_call *call, const statement_edit *work) {
    char *json = as_json(work->field, call->arguments[2]);
    char *problem = NULL;
    dc_json_document *value = cli_value_parse(json, &problem);
    int status = CLI_PROBLEM;
    if (value) {
        dc__edit_set_field(work->editing.edit, work->target, work->field, json);
        status = cli_edit_finish(call, work->editing.edit);
    } else {
        cli_call_fail(call, "the value for \"%s\" is not JSON: %s [%s]", work->field->name, problem,
                      dc_status_name(DC_INVALID_JSON));
    }
    if (status == CLI_FINE) {
        cli_write_statement_notes(&call->out, work->target, work->field, work->stated,
                                  dc_json_root(value));
    }
    dc_json_free(value);
    free(problem);
    free(json);
    return status;
}

static int set(cli_call *call) {
    statement_edit work = {0};
    int status = open_statement(call, cli_call_folder(call, 3), &work);
    if (status == CLI_FINE) {
        status = state(call, &work);
    }
    cli_editing_close(&work.editing);
    return status;
}

static int unset(cli_call *call) {
    statement_edit work = {0};
    int status = open_statement(call, cli_call_folder(call, 2), &work);
    if (status == CLI_FINE) {
        dc__edit_unset_field(work.editing.edit, work.target, work.field);
        status = cli_edit_finish(call, work.editing.edit);
    }
    if (status == CLI_FINE && !work.stated.value) {
        cli_write(&call->out, "Note: %s does not state %s itself.\n", work.target->name,
                  work.field->name);
    }
    if (status == CLI_FINE) {
        cli_write_statement_notes(&call->out, work.target, work.field, work.stated, NULL);
    }
    cli_editing_close(&work.editing);
    return status;
}

const cli_command cli_set_command = {
    .name = "set",
    .usage = "TARGET FIELD VALUE [DIR]",
    .summary = "State a value in a prefab's file",
    .details = "TARGET is a prefab or one of its descendants. VALUE is JSON, or bare text for a\n"
               "field that holds text. Nothing is written if the edit would bring an error.\n"
               "\n"
               "  diecast set Orc Health.max 75\n"
               "  diecast set Tank/Turret Gun.damage '{\"$mul\": 2}'\n",
    .least_arguments = 3,
    .most_arguments = 4,
    .options = {CLI_DRY_RUN_OPTION, CLI_NO_PLUGINS_OPTION, CLI_PROJECT_OPTIONS},
    .run = set};

const cli_command cli_unset_command = {
    .name = "unset",
    .usage = "TARGET FIELD [DIR]",
    .summary = "Take a value out of a prefab's file, so that it is inherited",
    .details = "TARGET is a prefab or one of its descendants.\n"
               "\n"
               "  diecast unset Orc Health.max\n",
    .least_arguments = 2,
    .most_arguments = 3,
    .options = {CLI_DRY_RUN_OPTION, CLI_NO_PLUGINS_OPTION, CLI_PROJECT_OPTIONS},
    .run = unset};
