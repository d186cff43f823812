/* What the language server holds: the editor's documents, and the projects that they are in. */
#ifndef CLI_LSP_SERVER_H
#define CLI_LSP_SERVER_H

#include "common/call.h"
#include "common/diagnostics.h"
#include "diecast/world.h"
#include "lsp/wire.h"
#include "tools/workspace.h"

/* The diagnostics that the editor was last given for a file. */
typedef struct lsp_published {
    char *file;
    char *json;
} lsp_published;

/* Sorted by file. */
typedef struct lsp_publication {
    lsp_published *items;
    size_t count;
    size_t capacity;
} lsp_publication;

typedef struct lsp_project {
    struct lsp_project *next;
    char *folder; /* as the editor spells it */
    char *real_folder;
    dc_world *world;
    dc__workspace *workspace;
    cli_findings findings; /* of the latest load, with those of the scenarios */
    lsp_publication published;
    bool is_outdated;
    bool needs_full_load;
    bool had_partial_load; /* and no full one since */
} lsp_project;

typedef struct lsp_document {
    struct lsp_document *next;
    char *uri;
    char *path;
    lsp_project *project; /* null if it is in none */
    char *file;           /* its name there */
    cli_stream text;
    int64_t version;
    bool is_edited; /* since its project's latest load */
} lsp_document;

typedef struct lsp_server {
    cli_call *call;
    dc_json_document *greeting; /* the `initialize` request */
    cli_strings folders;        /* the editor's, and those of the projects */
    lsp_project *projects;
    lsp_document *documents;
    uint64_t requests_sent;
    bool is_shut_down;
} lsp_server;

/* The member at a path such as "textDocument.uri", or null. */
const dc_json *lsp_member(const dc_json *object, const char *path);

/* Likewise among the editor's capabilities. */
const dc_json *lsp_capability(const lsp_server *server, const char *path);

/* projects.c */

/* The project that a path is in, which is loaded if it is new; or null. The caller frees `*file`.
 */
lsp_project *lsp_project_of(lsp_server *server, const char *path, char **file);

/* If it is outdated: loads it, and publishes its diagnostics. */
void lsp_project_update(lsp_server *server, lsp_project *project);

/* Has the next update look at every file. */
void lsp_project_doubt(lsp_project *project);

void lsp_project_close(lsp_server *server, lsp_project *project);

/* The caller frees it. */
char *lsp_file_uri(const lsp_server *server, const lsp_project *project, const char *file);

/* Null if the file cannot be read. It lasts as an answer of the workspace does. */
const char *lsp_file_text(const lsp_project *project, const char *file);

/* documents.c */

/* Each gives null if it is not open. */
lsp_document *lsp_document_at(const lsp_server *server, const char *uri);
lsp_document *lsp_document_of(const lsp_server *server, const lsp_project *project,
                              const char *file);

/* These take the parameters of their notifications. */
void lsp_document_open(lsp_server *server, const dc_json *params);
void lsp_document_change(lsp_server *server, const dc_json *params);
void lsp_document_close(lsp_server *server, const dc_json *params);

/* Finds each one's project again, since a manifest may have changed. */
void lsp_documents_rehome(lsp_server *server);

void lsp_documents_free(lsp_server *server);

/* diagnostics.c */

/* Sends those of each file that is edited, or whose diagnostics have changed. */
void lsp_publish(lsp_server *server, lsp_project *project);

/* Takes them all back. */
void lsp_unpublish(lsp_server *server, lsp_project *project);

#endif
