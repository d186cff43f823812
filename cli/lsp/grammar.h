/* The keys and words that each kind of file has whatever the project, from the JSON Schemas that
 * editors are given too. */
#ifndef CLI_LSP_GRAMMAR_H
#define CLI_LSP_GRAMMAR_H

#include "tools/workspace.h"

typedef struct lsp_word {
    const char *text;
    const char *description; /* may be null */
    bool is_string;          /* false for a number, true and false */
} lsp_word;

/* The word lasts until it returns. One may come twice. */
typedef void lsp_word_fn(void *user, const lsp_word *word);

/* Tells of each key, or else of each value, that may stand at a place. */
void lsp_grammar_words(const dc__completion *place, lsp_word_fn *tell, void *user);

#endif
