/* How every command that writes a project's files begins and ends. */
#ifndef CLI_EDITS_H
#define CLI_EDITS_H

#include "common/call.h"
#include "tools/statements.h"

#define CLI_DRY_RUN_OPTION                                                                         \
    { "--dry-run", NULL, "print the edits, and change no file" }
#define CLI_NO_PLUGINS_OPTION                                                                      \
    { "--no-plugins", NULL, "load no code, and skip the systems that are unknown" }

typedef struct cli_editing {
    dc_world *world;
    dc_report *report; /* of its load, which may have errors */
    dc__edit *edit;
} cli_editing;

/* Loads a project, also one with errors, and opens an edit. Returns an exit status; unless that is
 * CLI_FINE, it has said why. Close it either way. */
int cli_editing_open(cli_call *call, const char *folder, cli_editing *editing);
void cli_editing_close(cli_editing *editing);

/* Prints the load's diagnostics, if it had errors. */
void cli_editing_write_errors(cli_call *call, const cli_editing *editing);

/* Says why a call of the editor failed, and returns CLI_PROBLEM. */
int cli_edit_fail(cli_call *call, const dc__edit *edit, dc_status status);

/* Checks the edit, writes it unless there is --dry-run, and prints it; or prints why not. Returns
 * the exit status. */
int cli_edit_finish(cli_call *call, dc__edit *edit);

/* Says if a new value takes an operator's place, or if a patch comes after it. `value` is null for
 * a statement that is taken out. */
void cli_write_statement_notes(cli_stream *out, const dc__edit_target *target,
                               const dc__edit_field *field, dc__edit_statement before,
                               const dc_json *value);

#endif
