/* The entry point: picks the command, and makes sure that its output arrives. */
#include <string.h>
#include <uv.h>

#include "commands.h"
#include "common/console.h"
#include "common/memory.h"

static const cli_command *const COMMANDS[] = {
    &cli_run_command,    &cli_validate_command, &cli_show_command,  &cli_list_command,
    &cli_set_command,    &cli_unset_command,    &cli_table_command, &cli_uses_command,
    &cli_rename_command, &cli_diff_command,     &cli_test_command,  &cli_export_command,
    &cli_lsp_command,    &cli_init_command,
};

static void write_help(cli_stream *out) {
    cli_write(out, "Diecast turns JSON schemas and prefabs into a running world of entities.\n\n");
    cli_write_styled(out, CLI_BOLD, "Usage:");
    cli_write(out, " diecast COMMAND [ARGUMENTS] [OPTIONS]\n\n");
    cli_write_styled(out, CLI_BOLD, "Commands:");
    cli_write(out, "\n");
    for (size_t i = 0; i < CLI_COUNT(COMMANDS); i++) {
        cli_write_styled(out, CLI_CYAN, "  %s", COMMANDS[i]->name);
        cli_write_repeated(out, ' ', 11 - strlen(COMMANDS[i]->name));
        cli_write(out, "%s\n", COMMANDS[i]->summary);
    }
    cli_write(out,
              "\nTo begin:  diecast init my-game && diecast run my-game --watch\n"
              "\"diecast COMMAND --help\" says more; \"diecast --version\" gives the version.\n"
              "Exit status: 0 fine, 1 a problem was found, 2 a wrong call or no project.\n");
}

static int run_command(cli_call *call, const char *name, int count, char **words) {
    const char *names[CLI_COUNT(COMMANDS) + 3] = {"help", "--help", "--version"};
    for (size_t i = 0; i < CLI_COUNT(COMMANDS); i++) {
        if (strcmp(COMMANDS[i]->name, name) == 0) {
            call->command = COMMANDS[i];
            return cli_call_run(call, count, words);
        }
        names[i + 3] = COMMANDS[i]->name;
    }
    return cli_call_unknown(call, name[0] == '-' ? "option" : "command", name, names,
                            CLI_COUNT(names));
}

static bool is_help(const char *word) {
    return strcmp(word, "help") == 0 || strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static int dispatch(cli_call *call, int count, char **words) {
    if (count <= 0) {
        write_help(&call->err);
        return CLI_WRONG_CALL;
    }
    if (strcmp(words[0], "--version") == 0) {
        cli_write(&call->out, "diecast %s\n", dc_version());
        return CLI_FINE;
    }
    if (!is_help(words[0])) {
        return run_command(call, words[0], count - 1, words + 1);
    }
    if (count > 1 && !is_help(words[1])) {
        return run_command(call, words[1], 1, (char *[]){"--help"});
    }
    write_help(&call->out);
    return CLI_FINE;
}

int main(int argc, char **argv) {
    cli_console_open();
    cli_call call = {.out = cli_stream_to(CLI_STANDARD_OUTPUT),
                     .err = cli_stream_to(CLI_STANDARD_ERROR)};
    call.out.by_line = call.out.terminal;
    call.err.by_line = true;
    int status = dispatch(&call, argc - 1, argv + 1);
    if (!cli_stream_flush(&call.out)) {
        /* A reader such as `head` leaves on purpose, and wants no message. */
        status = call.out.error == UV_EPIPE
                     ? CLI_PROBLEM
                     : cli_call_fail(&call, "cannot write to standard output: %s",
                                     uv_strerror(call.out.error));
    }
    cli_stream_flush(&call.err);
    cli_stream_free(&call.out);
    cli_stream_free(&call.err);
    cli_console_close();
    return status;
}
