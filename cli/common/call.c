#include "common/call.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/memory.h"

static void write_error(cli_call *call, const char *format, va_list arguments) {
    cli_write(&call->err, "diecast: ");
    cli_write_styled(&call->err, CLI_RED, "error:");
    cli_write(&call->err, " ");
    cli_write_list(&call->err, format, arguments);
    cli_write(&call->err, "\n");
}

int cli_call_fail(cli_call *call, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_error(call, format, arguments);
    va_end(arguments);
    return CLI_PROBLEM;
}

int cli_call_wrong(cli_call *call, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_error(call, format, arguments);
    va_end(arguments);
    if (call->command) {
        cli_write(&call->err, "Try \"diecast %s --help\".\n", call->command->name);
    } else {
        cli_write(&call->err, "Try \"diecast --help\".\n");
    }
    return CLI_WRONG_CALL;
}

int cli_call_unknown(cli_call *call, const char *what, const char *word, const char *const *names,
                     size_t count) {
    const char *best = dc_name_suggest(word, names, count);
    if (best) {
        return cli_call_wrong(call, "unknown %s \"%s\"; did you mean \"%s\"?", what, word, best);
    }
    return cli_call_wrong(call, "unknown %s \"%s\"", what, word);
}

static size_t count_options(const cli_command *command) {
    size_t count = 0;
    while (count < CLI_MOST_OPTIONS && command->options[count].name) {
        count++;
    }
    return count;
}

/* The index of the option that the first `length` bytes name, or CLI_MOST_OPTIONS. */
static size_t find_option(const cli_command *command, const char *name, size_t length) {
    for (size_t i = 0; i < count_options(command); i++) {
        const char *candidate = command->options[i].name;
        if (strncmp(candidate, name, length) == 0 && !candidate[length]) {
            return i;
        }
    }
    return CLI_MOST_OPTIONS;
}

const char *cli_call_option(const cli_call *call, const char *name) {
    const size_t index = find_option(call->command, name, strlen(name));
    return index < CLI_MOST_OPTIONS ? call->values[index] : NULL;
}

cli_strings cli_call_list(const cli_call *call, const char *name) {
    const size_t index = find_option(call->command, name, strlen(name));
    return index < CLI_MOST_OPTIONS ? call->lists[index] : (cli_strings){0};
}

bool cli_call_number(cli_call *call, const char *name, uint64_t least, uint64_t most,
                     uint64_t *out) {
    const char *text = cli_call_option(call, name);
    if (!text || !*text) {
        return true;
    }
    errno = 0;
    const uint64_t number = strtoull(text, NULL, 10);
    if (text[strspn(text, "0123456789")] || errno != 0 || number < least || number > most) {
        cli_call_wrong(call, "%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not \"%s\"",
                       name, least, most, text);
        return false;
    }
    *out = number;
    return true;
}

const char *cli_call_folder(const cli_call *call, size_t index) {
    return call->arguments[index] ? call->arguments[index] : ".";
}

static char *option_synopsis(const cli_option *option) {
    if (!option->value) {
        return cli_copy(option->name);
    }
    return cli_format(option->value_is_optional ? "%s[=%s]" : "%s %s", option->name, option->value);
}

static void write_option_help(cli_stream *out, const cli_option *option) {
    const size_t column = 18;
    char *synopsis = option_synopsis(option);
    const size_t length = strlen(synopsis);
    cli_write_styled(out, CLI_CYAN, "  %s", synopsis);
    cli_write(out, length < column ? "" : "\n  ");
    cli_write_repeated(out, ' ', length < column ? column - length : column);
    cli_write(out, "%s\n", option->help);
    free(synopsis);
}

static void write_help(cli_stream *out, const cli_command *command) {
    cli_write_styled(out, CLI_BOLD, "Usage:");
    cli_write(out, " diecast %s %s%s\n\n%s.\n", command->name, command->usage,
              count_options(command) ? " [OPTIONS]" : "", command->summary);
    cli_write_raw(out, command->details);
    cli_write_styled(out, CLI_BOLD, "\nOptions:");
    cli_write(out, "\n");
    for (size_t i = 0; i < count_options(command); i++) {
        write_option_help(out, &command->options[i]);
    }
    write_option_help(out, &(cli_option){"-h, --help", NULL, "show this help"});
}

static bool takes(const cli_command *command, const char *option) {
    return find_option(command, option, strlen(option)) < CLI_MOST_OPTIONS;
}

static int reject_option(cli_call *call, const char *word, size_t length) {
    const char *names[CLI_MOST_OPTIONS + 1] = {"--help"};
    const size_t count = count_options(call->command);
    for (size_t i = 0; i < count; i++) {
        names[i + 1] = call->command->options[i].name;
    }
    char *name = cli_copy(word);
    name[length] = '\0';
    if (strcmp(name, "--json") == 0 && takes(call->command, "--format")) {
        cli_call_wrong(call, "unknown option \"--json\"; did you mean \"--format json\"?");
    } else if (strcmp(name, "--format") == 0 && takes(call->command, "--json")) {
        cli_call_wrong(call, "unknown option \"--format\"; did you mean \"--json\"?");
    } else {
        cli_call_unknown(call, "option", name, names, count + 1);
    }
    free(name);
    return CLI_WRONG_CALL;
}

static int check_choice(cli_call *call, const cli_option *option, const char *value) {
    cli_strings choices = {0};
    for (const char *rest = option->value; *rest;) {
        const size_t length = strcspn(rest, "|");
        cli_strings_take(&choices, cli_format("%.*s", (int)length, rest));
        rest += length + (rest[length] == '|');
    }
    const char *best = dc_name_suggest(value, (const char *const *)choices.items, choices.count);
    int status = CLI_FINE;
    if (!best) {
        status =
            cli_call_wrong(call, "%s takes %s, not \"%s\"", option->name, option->value, value);
    } else if (strcmp(best, value) != 0) {
        status = cli_call_unknown(call, option->name + 2, value, &best, 1);
    }
    cli_strings_free(&choices);
    return status;
}

/* Reads the option at `*at`, and moves on if its value is the next word. */
static int read_option(cli_call *call, int count, char **words, int *at) {
    const char *word = words[*at];
    const size_t length = strcspn(word, "=");
    const size_t index = find_option(call->command, word, length);
    if (index == CLI_MOST_OPTIONS) {
        return reject_option(call, word, length);
    }
    const cli_option *option = &call->command->options[index];
    const char *value = word[length] ? word + length + 1 : NULL;
    if (!option->value && value) {
        return cli_call_wrong(call, "%s takes no value", option->name);
    }
    if (!option->value || (option->value_is_optional && !value)) {
        call->values[index] = "";
        return CLI_FINE;
    }
    if (!value && *at + 1 < count && strncmp(words[*at + 1], "--", 2) != 0) {
        value = words[++*at];
    }
    if (!value || !*value) {
        return cli_call_wrong(call, "%s needs a value: %s %s", option->name, option->name,
                              option->value);
    }
    call->values[index] = value;
    cli_strings_take(&call->lists[index], cli_copy(value));
    return strchr(option->value, '|') ? check_choice(call, option, value) : CLI_FINE;
}

static bool asks_for_help(int count, char **words) {
    for (int i = 0; i < count && strcmp(words[i], "--") != 0; i++) {
        if (strcmp(words[i], "--help") == 0 || strcmp(words[i], "-h") == 0) {
            return true;
        }
    }
    return false;
}

/* A negative number is none. */
static bool is_option(const char *word) {
    return word[0] == '-' && (word[1] < '0' || word[1] > '9');
}

static int read_and_run(cli_call *call, int count, char **words) {
    const cli_command *command = call->command;
    if (asks_for_help(count, words)) {
        write_help(&call->out, command);
        return CLI_FINE;
    }
    size_t given = 0;
    bool options_ended = false;
    for (int i = 0; i < count; i++) {
        if (options_ended || !is_option(words[i])) {
            if (given == command->most_arguments) {
                return cli_call_wrong(call, "\"%s\" is one argument too many", words[i]);
            }
            call->arguments[given++] = words[i];
        } else if (strcmp(words[i], "--") == 0) {
            options_ended = true;
        } else if (read_option(call, count, words, &i) != CLI_FINE) {
            return CLI_WRONG_CALL;
        }
    }
    if (given < command->least_arguments) {
        return cli_call_wrong(call, "an argument is missing: diecast %s %s", command->name,
                              command->usage);
    }
    return command->run(call);
}

int cli_call_run(cli_call *call, int count, char **words) {
    const int status = read_and_run(call, count, words);
    for (size_t i = 0; i < CLI_MOST_OPTIONS; i++) {
        cli_strings_free(&call->lists[i]);
    }
    return status;
}
