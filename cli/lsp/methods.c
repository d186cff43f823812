#include "lsp/methods.h"

#include <stdlib.h>
#include <string.h>

#include "common/project.h"
#include "lsp/paths.h"
#include "lsp/request.h"

static const char CAPABILITIES[] =
    "{\"textDocumentSync\":{\"openClose\":true,\"change\":2,\"save\":true},"
    "\"completionProvider\":{\"triggerCharacters\":[\"\\\"\",\"/\",\".\",\"$\",\"'\"]},"
    "\"hoverProvider\":true,"
    "\"inlayHintProvider\":true,"
    "\"codeActionProvider\":{\"codeActionKinds\":[\"quickfix\"]},"
    "\"definitionProvider\":true,"
    "\"referencesProvider\":true,"
    "\"documentSymbolProvider\":true,"
    "\"workspaceSymbolProvider\":true,"
    "\"renameProvider\":{\"prepareProvider\":true},"
    "\"workspace\":{\"workspaceFolders\":{\"supported\":true,\"changeNotifications\":true}}}";

/* Notifications */

/* A folder that is a project has its problems shown before any file is opened. */
static void add_folder(lsp_server *server, const char *uri) {
    char *folder = lsp_path_of_uri(uri);
    if (!folder) {
        return;
    }
    cli_strings_take(&server->folders, folder);
    if (cli_project_is_in(folder)) {
        char *manifest = lsp_path_join(folder, "manifest.json");
        char *file = NULL;
        lsp_project_of(server, manifest, &file);
        free(file);
        free(manifest);
    }
}

static void add_folders(lsp_server *server, const dc_json *folders) {
    for (size_t i = 0; i < dc_json_count(folders); i++) {
        add_folder(server, dc__member_text(dc_json_item(folders, i), "uri"));
    }
}

static void start(lsp_server *server, const dc_json *params) {
    const dc_json *greeting = dc_json_find(dc_json_root(server->greeting), "params");
    const dc_json *folders = dc_json_find(greeting, "workspaceFolders");
    (void)params;
    add_folders(server, folders);
    if (dc_json_count(folders) == 0) {
        add_folder(server, dc__member_text(greeting, "rootUri"));
    }
}

static void change_folders(lsp_server *server, const dc_json *params) {
    add_folders(server, lsp_member(params, "event.added"));
    lsp_documents_rehome(server);
}

static void change_files(lsp_server *server, const dc_json *params) {
    (void)params;
    for (lsp_project *each = server->projects; each; each = each->next) {
        lsp_project_doubt(each);
    }
    lsp_documents_rehome(server);
}

static const struct {
    const char *name;
    void (*hear)(lsp_server *server, const dc_json *params);
} NOTIFICATIONS[] = {
    {"initialized", start},
    {"textDocument/didOpen", lsp_document_open},
    {"textDocument/didChange", lsp_document_change},
    {"textDocument/didClose", lsp_document_close},
    {"textDocument/didSave", change_files},
    {"workspace/didChangeWatchedFiles", change_files},
    {"workspace/didChangeWorkspaceFolders", change_folders},
};

/* Requests */

static cJSON *shut_down(lsp_request *request) {
    request->server->is_shut_down = true;
    return NULL;
}

typedef struct method {
    const char *name;
    lsp_answer_fn *answer;
    const char *place; /* the parameter that says where in the document, or null */
    bool reads_all;    /* no file may be stale */
} method;

static const method METHODS[] = {
    {"textDocument/completion", lsp_answer_completion, "position"},
    {"textDocument/hover", lsp_answer_hover, "position"},
    {"textDocument/inlayHint", lsp_answer_inlay_hints, "range"},
    {"textDocument/codeAction", lsp_answer_quick_fixes, "range"},
    {"textDocument/definition", lsp_answer_definition, "position"},
    {"textDocument/references", lsp_answer_references, "position", .reads_all = true},
    {"textDocument/documentSymbol", lsp_answer_file_symbols},
    {"textDocument/prepareRename", lsp_answer_rename_range, "position"},
    {"textDocument/rename", lsp_answer_rename, "position", .reads_all = true},
    {"workspace/symbol", lsp_answer_all_symbols},
    {"shutdown", shut_down},
};

static cJSON *answer_in_file(const method *asked, lsp_request *request) {
    if (asked->reads_all) {
        lsp_project_doubt(request->project);
    }
    lsp_project_update(request->server, request->project);
    /* A copy, since an answer may take several questions. */
    char *text = cli_copy(lsp_file_text(request->project, request->file));
    if (!text) {
        return NULL;
    }
    const dc_json *range = dc_json_find(request->params, "range");
    const dc_json *position = dc_json_find(request->params, "position");
    cli_cursor cursor = {0};
    request->text = text;
    request->start = lsp_offset(&cursor, text, position ? position : dc_json_find(range, "start"));
    request->end = lsp_offset(&cursor, text, position ? position : dc_json_find(range, "end"));
    cJSON *result = asked->answer(request);
    free(text);
    return result;
}

/* The document need not be open. One that is in no project has no answers. */
static cJSON *answer_in_document(const method *asked, lsp_request *request, const char *uri) {
    const lsp_document *open = lsp_document_at(request->server, uri);
    char *path = open ? NULL : lsp_path_of_uri(uri);
    char *file = open ? cli_copy(open->file) : NULL;
    request->project = open ? open->project : NULL;
    if (path) {
        request->project = lsp_project_of(request->server, path, &file);
    }
    request->file = file;
    cJSON *result = request->project ? answer_in_file(asked, request) : NULL;
    free(file);
    free(path);
    return result;
}

static void answer(lsp_server *server, const method *asked, const dc_json *message) {
    cli_stream *out = &server->call->out;
    const dc_json *id = dc_json_find(message, "id");
    lsp_request request = {server, dc_json_find(message, "params")};
    const char *uri = dc_json_string(lsp_member(request.params, "textDocument.uri"));
    const bool is_about_document =
        strncmp(asked->name, "textDocument/", strlen("textDocument/")) == 0;
    if (is_about_document &&
        (!uri || (asked->place && !dc_json_find(request.params, asked->place)))) {
        lsp_send_error(out, id, LSP_INVALID_PARAMS, "the document or the place in it is missing");
        return;
    }
    cJSON *result =
        is_about_document ? answer_in_document(asked, &request, uri) : asked->answer(&request);
    if (request.refusal) {
        cJSON_Delete(result);
        lsp_send_error(out, id, LSP_REQUEST_FAILED, request.refusal);
    } else {
        lsp_send_result(out, id, result);
    }
    free(request.refusal);
}

static void greet(lsp_server *server, const dc_json *id) {
    cJSON *result = cJSON_CreateObject();
    dc__put_raw(result, "capabilities", CAPABILITIES);
    cJSON *info = dc__put_object(result, "serverInfo");
    dc__put_text(info, "name", "diecast");
    dc__put_text(info, "version", dc_version());
    lsp_send_result(&server->call->out, id, result);
}

static void take_request(lsp_server *server, dc_json_document *document, const char *name) {
    cli_stream *out = &server->call->out;
    const dc_json *id = dc_json_find(dc_json_root(document), "id");
    const bool is_greeting = strcmp(name, "initialize") == 0;
    size_t i = 0;
    while (i < CLI_COUNT(METHODS) && strcmp(METHODS[i].name, name) != 0) {
        i++;
    }
    if (server->is_shut_down || (is_greeting && server->greeting)) {
        lsp_send_error(out, id, LSP_INVALID_REQUEST,
                       server->is_shut_down ? "the server is shut down" : "the server has started");
    } else if (is_greeting) {
        server->greeting = document;
        greet(server, id);
    } else if (!server->greeting) {
        lsp_send_error(out, id, LSP_NOT_INITIALIZED, "\"initialize\" comes first");
    } else if (i == CLI_COUNT(METHODS)) {
        lsp_send_error(out, id, LSP_METHOD_NOT_FOUND, "there is no such method");
    } else {
        answer(server, &METHODS[i], dc_json_root(document));
    }
}

static void take_notification(lsp_server *server, const char *name, const dc_json *params) {
    for (size_t i = 0; server->greeting && !server->is_shut_down && i < CLI_COUNT(NOTIFICATIONS);
         i++) {
        if (strcmp(NOTIFICATIONS[i].name, name) == 0) {
            NOTIFICATIONS[i].hear(server, params);
        }
    }
}

bool lsp_handle(lsp_server *server, dc_json_document *message) {
    const dc_json *root = dc_json_root(message);
    const dc_json *id = dc_json_find(root, "id");
    const char *name = dc__member_text(root, "method");
    const bool is_exit = cli_compare_text(name, "exit") == 0;
    if (!message) {
        lsp_send_error(&server->call->out, NULL, LSP_PARSE_ERROR, "the message is not JSON");
    } else if (name && id) {
        take_request(server, message, name);
    } else if (name) {
        take_notification(server, name, dc_json_find(root, "params"));
    } else if (!dc_json_find(root, "result") && !dc_json_find(root, "error")) {
        lsp_send_error(&server->call->out, id, LSP_INVALID_REQUEST, "the message has no method");
    }
    if (message != server->greeting) {
        dc_json_free(message);
    }
    return !is_exit;
}
