/* The commands. Each is defined in the file or folder of its name. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "common/call.h"

extern const cli_command cli_run_command;
extern const cli_command cli_validate_command;
extern const cli_command cli_show_command;
extern const cli_command cli_list_command;
extern const cli_command cli_set_command;
extern const cli_command cli_unset_command; /* beside set */
extern const cli_command cli_table_command;
extern const cli_command cli_uses_command;
extern const cli_command cli_rename_command;
extern const cli_command cli_diff_command;
extern const cli_command cli_test_command;
extern const cli_command cli_export_command;
extern const cli_command cli_lsp_command;
extern const cli_command cli_init_command;

#endif
