/* One call of the command: what it takes, what it was given, and where it answers. */
#ifndef CLI_CALL_H
#define CLI_CALL_H

#include "common/memory.h"
#include "common/stream.h"
#include "compiler.h"

/* The exit statuses. */
enum {
    CLI_FINE = 0,
    CLI_PROBLEM = 1,
    CLI_WRONG_CALL = 2
};

enum {
    CLI_MOST_OPTIONS = 16,
    CLI_MOST_ARGUMENTS = 2048
};

typedef struct cli_call cli_call;

typedef struct cli_option {
    const char *name;  /* with its dashes */
    const char *value; /* what help calls its value, or the choices, as "a|b"; null for a switch */
    const char *help;
    bool value_is_optional; /* then a value must be joined on with "=" */
} cli_option;

typedef struct cli_command {
    const char *name;
    const char *usage; /* the arguments */
    const char *summary;
    const char *details; /* whole lines */
    size_t least_arguments;
    size_t most_arguments;
    cli_option options[CLI_MOST_OPTIONS];
    int (*run)(cli_call *call);
} cli_command;

struct cli_call {
    cli_stream out;
    cli_stream err;
    const cli_command *command;
    const char *arguments[CLI_MOST_ARGUMENTS]; /* null past the last */
    const char *values[CLI_MOST_OPTIONS];      /* by option; "" if given without a value */
    cli_strings lists[CLI_MOST_OPTIONS];       /* by option: each value, where that has the last */
};

/* Reads the words after the command's name and runs it, or prints its help. */
int cli_call_run(cli_call *call, int count, char **words);

/* The option's value: "" for a switch, null if it was not given. */
const char *cli_call_option(const cli_call *call, const char *name);

/* Every value that an option was given, in order. */
cli_strings cli_call_list(const cli_call *call, const char *name);

/* Leaves `out` alone if the option was not given. False, with a message, if it is out of range. */
bool cli_call_number(cli_call *call, const char *name, uint64_t least, uint64_t most,
                     uint64_t *out);

/* The argument at `index`, or "." if there is none. */
const char *cli_call_folder(const cli_call *call, size_t index);

/* Prints an error, with a pointer to the help, and returns CLI_WRONG_CALL. */
int cli_call_wrong(cli_call *call, const char *format, ...) DC__PRINTF(2, 3);

/* As cli_call_wrong, for a word that is none of `names`: suggests the nearest. */
int cli_call_unknown(cli_call *call, const char *what, const char *word, const char *const *names,
                     size_t count);

/* Prints an error and returns CLI_PROBLEM. */
int cli_call_fail(cli_call *call, const char *format, ...) DC__PRINTF(2, 3);

#endif
