/* One request of the editor's, and the protocol's ways to tell of places. */
#ifndef CLI_LSP_REQUEST_H
#define CLI_LSP_REQUEST_H

#include "common/cursor.h"
#include "lsp/server.h"

typedef struct lsp_request {
    lsp_server *server;
    const dc_json *params;
    /* Of a request about a document. Its project is up to date. */
    lsp_project *project;
    const char *file;
    const char *text;
    size_t start; /* of its `range`; both are its `position` if it has that instead */
    size_t end;
    char *refusal; /* set to fail the request; it is freed */
} lsp_request;

/* Returns the result, or null for JSON's. */
typedef cJSON *lsp_answer_fn(lsp_request *request);

lsp_answer_fn lsp_answer_completion;  /* completion.c */
lsp_answer_fn lsp_answer_hover;       /* hover.c */
lsp_answer_fn lsp_answer_inlay_hints; /* hover.c */
lsp_answer_fn lsp_answer_quick_fixes; /* diagnostics.c */
lsp_answer_fn lsp_answer_definition;  /* navigation.c, as are the next three */
lsp_answer_fn lsp_answer_references;
lsp_answer_fn lsp_answer_file_symbols;
lsp_answer_fn lsp_answer_all_symbols;
lsp_answer_fn lsp_answer_rename;       /* rename.c */
lsp_answer_fn lsp_answer_rename_range; /* rename.c */

/* What stands at the request's position. */
dc__explanation lsp_explain(const lsp_request *request);

/* Of a position in a text. */
size_t lsp_offset(cli_cursor *cursor, const char *text, const dc_json *position);

/* These two add to `parent` as dc__put does. One cursor serves a run of places in order. */
void lsp_put_position(cJSON *parent, const char *key, cli_cursor *cursor, const char *text,
                      size_t offset);
void lsp_put_range(cJSON *parent, const char *key, cli_cursor *cursor, dc__span span);

/* Makes an object into an edit of the span. */
void lsp_put_edit(cJSON *edit, cli_cursor *cursor, dc__span span, const char *text);

/* Adds a file's URI. */
void lsp_put_uri(cJSON *parent, const char *key, const lsp_request *request, const char *file);

/* Whether the letters of `typed` are in a name in that order, in any case. */
bool lsp_is_abbreviation(const char *typed, const char *name);

#endif
