/* Any names, made into distinct identifiers of C and C++. */
#ifndef CLI_EXPORT_IDENTIFIER_H
#define CLI_EXPORT_IDENTIFIER_H

#include "common/memory.h"
#include "common/names.h"

/* The identifiers of a file, or of one struct. Set `text`, and `outer` for a struct. */
typedef struct cli_namespace {
    cli_strings *text;                 /* owns them */
    const struct cli_namespace *outer; /* the file's */
    cli_name_set taken;
    cli_name_set hazards; /* those of a file that no member may have: macros and members' types */
    size_t clashes;
} cli_namespace;

/* A component's identifier also stands for these macros. */
#define CLI_LAYOUT_SUFFIX "_LAYOUT"
#define CLI_NAME_SUFFIX "_NAME"

typedef enum cli_role {
    CLI_ROLE_COMPONENT,
    CLI_ROLE_PART, /* a type inside a component, or an enum's constant */
    CLI_ROLE_MEMBER
} cli_role;

/* Gives each name an identifier, after `prefix` and an underscore unless that is null. Names that
 * can stand as they are choose first. The caller frees the array. */
const char **cli_identifiers_claim(cli_namespace *space, cli_role role, const char *prefix,
                                   const char *const *names, size_t count);

/* Whether a name could stand as it is at file scope. */
bool cli_identifier_is_plain(const char *name);

/* Whether a name is among the words, each of which has a space before and after it. */
bool cli_words_include(const char *words, const char *name);

void cli_namespace_free(cli_namespace *space);

#endif
