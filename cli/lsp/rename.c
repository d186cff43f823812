/* `diecast rename`'s edit, checked as there, but handed to the editor and not written. */
#include <stdlib.h>

#include "lsp/request.h"

static bool can_be_renamed(dc__symbol symbol) {
    return symbol.name && symbol.kind >= DC__SYMBOL_PREFAB && symbol.kind <= DC__SYMBOL_CONSTANT;
}

cJSON *lsp_answer_rename_range(lsp_request *request) {
    const dc__occurrence at = lsp_explain(request).at;
    if (!can_be_renamed(at.symbol)) {
        return NULL;
    }
    cJSON *result = cJSON_CreateObject();
    lsp_put_range(result, "range", &(cli_cursor){0}, at.span);
    dc__put_text(result, "placeholder", at.symbol.name);
    return result;
}

static void put_splices(cJSON *edits, const dc__edited_file *file) {
    cli_cursor cursor = {0};
    if (!file->before) {
        lsp_put_edit(dc__put_object(edits, NULL), &cursor, (dc__span){.text = ""}, file->after);
        return;
    }
    for (size_t i = 0; i < file->splice_count; i++) {
        const dc__splice *splice = &file->splices[i];
        lsp_put_edit(dc__put_object(edits, NULL), &cursor,
                     (dc__span){file->path, file->before, splice->start, splice->end},
                     splice->text);
    }
}

static void put_text_change(cJSON *changes, const lsp_request *request,
                            const dc__edited_file *file) {
    const lsp_document *open = lsp_document_of(request->server, request->project, file->path);
    cJSON *change = dc__put_object(changes, NULL);
    cJSON *document = dc__put_object(change, "textDocument");
    lsp_put_uri(document, "uri", request, file->path);
    if (open) {
        dc__put_number(document, "version", "%lld", (long long)open->version);
    } else {
        dc__put_text(document, "version", NULL);
    }
    put_splices(dc__put_array(change, "edits"), file);
}

/* What has to be done to the file itself, in the protocol's word; or null. */
static const char *operation_on(const dc__edited_file *file) {
    return !file->before ? "create" : file->new_path ? "rename" : NULL;
}

static void put_document_changes(cJSON *changes, const lsp_request *request,
                                 const dc__edited_file *file) {
    if (!file->before) {
        cJSON *creation = dc__put_object(changes, NULL);
        dc__put_text(creation, "kind", operation_on(file));
        lsp_put_uri(creation, "uri", request, file->path);
    }
    put_text_change(changes, request, file);
    if (file->new_path) {
        cJSON *move = dc__put_object(changes, NULL);
        dc__put_text(move, "kind", operation_on(file));
        lsp_put_uri(move, "oldUri", request, file->path);
        lsp_put_uri(move, "newUri", request, file->new_path);
    }
}

static cJSON *workspace_edit(lsp_request *request, dc__edit *edit) {
    const dc_json *abilities = lsp_capability(request->server, "workspace.workspaceEdit");
    const dc_json *operations = dc_json_find(abilities, "resourceOperations");
    const bool is_listed =
        dc_json_bool(dc_json_find(abilities, "documentChanges")) || dc_json_count(operations) > 0;
    cJSON *result = cJSON_CreateObject();
    cJSON *changes =
        is_listed ? dc__put_array(result, "documentChanges") : dc__put_object(result, "changes");
    const dc__edited_file *file = NULL;
    for (size_t i = 0; !request->refusal && (file = dc__edit_file(edit, i)); i++) {
        if (operation_on(file) && !cli_json_lists(operations, operation_on(file))) {
            request->refusal = cli_format("this editor cannot %s \"%s\"; use \"diecast rename\"",
                                          operation_on(file), file->path);
        } else if (is_listed) {
            put_document_changes(changes, request, file);
        } else {
            char *uri = lsp_file_uri(request->server, request->project, file->path);
            put_splices(dc__put_array(changes, uri), file);
            free(uri);
        }
    }
    return result;
}

static void record(lsp_request *request, dc__edit *edit, dc__symbol symbol, const char *name) {
    dc__workspace *workspace = request->project->workspace;
    dc_status status = dc__workspace_rename(workspace, edit, symbol, name);
    const char *error = dc__workspace_error(workspace);
    if (status == DC_OK) {
        status = dc__edit_check(edit, NULL);
        error = dc__edit_error(edit);
    }
    if (status != DC_OK) {
        request->refusal = cli_format("%s [%s]", error, dc_status_name(status));
    }
}

cJSON *lsp_answer_rename(lsp_request *request) {
    const char *name = dc__member_text(request->params, "newName");
    const dc__symbol symbol = lsp_explain(request).at.symbol;
    dc__edit *edit = NULL;
    if (dc__edit_open(request->project->world, &edit) != DC_OK) {
        request->refusal = cli_copy("the project cannot be read");
        return NULL;
    }
    record(request, edit, symbol, name ? name : "");
    cJSON *result = request->refusal ? NULL : workspace_edit(request, edit);
    dc__edit_close(edit);
    return result;
}
