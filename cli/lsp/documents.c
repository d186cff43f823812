/* The texts that are open in the editor. */
#include <stdlib.h>
#include <string.h>

#include "lsp/paths.h"
#include "lsp/request.h"
#include "tools/unsaved.h"

lsp_document *lsp_document_at(const lsp_server *server, const char *uri) {
    char *path = lsp_path_of_uri(uri);
    lsp_document *document = path ? server->documents : NULL;
    while (document && strcmp(document->path, path) != 0) {
        document = document->next;
    }
    free(path);
    return document;
}

lsp_document *lsp_document_of(const lsp_server *server, const lsp_project *project,
                              const char *file) {
    lsp_document *document = server->documents;
    while (document && (document->project != project || strcmp(document->file, file) != 0)) {
        document = document->next;
    }
    return document;
}

static void note_edit(lsp_document *document) {
    document->is_edited = true;
    if (document->project) {
        document->project->is_outdated = true;
    }
}

static void leave_project(lsp_document *document) {
    if (document->project) {
        cli_require(dc__unsaved_drop(document->project->world, document->file));
        lsp_project_doubt(document->project);
    }
    free(document->file);
}

static void note_version(lsp_document *document, const dc_json *params) {
    dc_json_int64(lsp_member(params, "textDocument.version"), &document->version);
    note_edit(document);
}

/* The project's reader drops a byte order mark, but an editor that sends one counts it. A space
 * keeps the positions of the first line. */
static void write_text(lsp_document *document, const char *text) {
    static const char MARK[] = "\xef\xbb\xbf";
    if (document->text.length == 0 && strncmp(text, MARK, strlen(MARK)) == 0) {
        cli_write_raw(&document->text, " ");
        text += strlen(MARK);
    }
    cli_write_raw(&document->text, text);
}

void lsp_document_open(lsp_server *server, const dc_json *params) {
    const char *uri = dc_json_string(lsp_member(params, "textDocument.uri"));
    const char *text = dc_json_string(lsp_member(params, "textDocument.text"));
    char *path = text ? lsp_path_of_uri(uri) : NULL;
    if (!path) {
        return;
    }
    lsp_document_close(server, params);
    lsp_document *document = cli_allocate(1, sizeof *document);
    *document = (lsp_document){server->documents, cli_copy(uri), path};
    document->project = lsp_project_of(server, path, &document->file);
    server->documents = document;
    write_text(document, text);
    note_version(document, params);
}

static void apply_change(lsp_document *document, const dc_json *range, const char *inserted) {
    cli_stream old = document->text;
    const char *text = cli_stream_text(&old);
    cli_cursor cursor = {0};
    const size_t start = range ? lsp_offset(&cursor, text, dc_json_find(range, "start")) : 0;
    const size_t end = range ? lsp_offset(&cursor, text, dc_json_find(range, "end")) : old.length;
    document->text = (cli_stream){0};
    cli_write_bytes(&document->text, text, start);
    write_text(document, inserted);
    write_text(document, text + (end > start ? end : start));
    cli_stream_free(&old);
}

void lsp_document_change(lsp_server *server, const dc_json *params) {
    lsp_document *document =
        lsp_document_at(server, dc_json_string(lsp_member(params, "textDocument.uri")));
    const dc_json *changes = dc_json_find(params, "contentChanges");
    if (!document) {
        return;
    }
    for (size_t i = 0; dc__member_text(dc_json_item(changes, i), "text"); i++) {
        const dc_json *change = dc_json_item(changes, i);
        const dc_json *range = dc_json_find(change, "range");
        apply_change(document, dc_json_count(range) ? range : NULL,
                     dc__member_text(change, "text"));
    }
    note_version(document, params);
}

static void remove_document(lsp_server *server, lsp_document *document) {
    lsp_document **link = &server->documents;
    while (*link != document) {
        link = &(*link)->next;
    }
    *link = document->next;
    leave_project(document);
    cli_stream_free(&document->text);
    free(document->path);
    free(document->uri);
    free(document);
}

void lsp_document_close(lsp_server *server, const dc_json *params) {
    lsp_document *document =
        lsp_document_at(server, dc_json_string(lsp_member(params, "textDocument.uri")));
    if (document) {
        remove_document(server, document);
    }
}

void lsp_documents_free(lsp_server *server) {
    while (server->documents) {
        remove_document(server, server->documents);
    }
}

static bool has_documents(const lsp_server *server, const lsp_project *project) {
    const lsp_document *document = server->documents;
    while (document && document->project != project) {
        document = document->next;
    }
    return document != NULL;
}

/* It was opened as a project while no manifest listed it. */
static bool is_mod_now(lsp_server *server, const lsp_project *project) {
    char *manifest = lsp_path_join(project->folder, "manifest.json");
    char *file = NULL;
    const bool is_mod = lsp_project_of(server, manifest, &file) != project;
    free(file);
    free(manifest);
    return is_mod;
}

void lsp_documents_rehome(lsp_server *server) {
    for (lsp_document *each = server->documents; each; each = each->next) {
        char *file = NULL;
        lsp_project *old = each->project;
        lsp_project *project = lsp_project_of(server, each->path, &file);
        if (project == old) {
            free(file);
            continue;
        }
        leave_project(each);
        each->project = project;
        each->file = file;
        note_edit(each);
        if (old && !has_documents(server, old) && is_mod_now(server, old)) {
            lsp_project_close(server, old);
        }
    }
}
