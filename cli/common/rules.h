/* What each diagnostic's code means, for readers of SARIF. */
#ifndef CLI_RULES_H
#define CLI_RULES_H

#include "diecast/base.h"

typedef struct cli_rule {
    const char *title;
    const char *cause;
    const char *help;
} cli_rule;

/* A code without a text of its own gets a general one. */
cli_rule cli_rule_of(dc_status code);

#endif
