/* Definitions, references and symbols. */
#include "lsp/request.h"

enum {
    MOST_SYMBOLS = 2000 /* of all projects, for one query */
};

/* The protocol's SymbolKind, for what has a definition. */
static const uint8_t SYMBOL_KINDS[] = {
    [DC__SYMBOL_PREFAB] = 5, [DC__SYMBOL_COMPONENT] = 23, [DC__SYMBOL_FIELD] = 8,
    [DC__SYMBOL_CHILD] = 19, [DC__SYMBOL_CONSTANT] = 14,  [DC__SYMBOL_STATE_SET] = 10,
    [DC__SYMBOL_STATE] = 22};

static cJSON *location_of(const lsp_request *request, cli_cursor *cursor, dc__span span) {
    cJSON *location = cJSON_CreateObject();
    lsp_put_uri(location, "uri", request, span.file);
    lsp_put_range(location, "range", cursor, span);
    return location;
}

cJSON *lsp_answer_definition(lsp_request *request) {
    const dc__span definition = lsp_explain(request).definition;
    return definition.file ? location_of(request, &(cli_cursor){0}, definition) : NULL;
}

cJSON *lsp_answer_references(lsp_request *request) {
    const dc__symbol symbol = lsp_explain(request).at.symbol;
    const bool wants_definition =
        dc_json_bool(lsp_member(request->params, "context.includeDeclaration"));
    dc__occurrences found = {0};
    if (symbol.name && symbol.definition) {
        cli_require(dc__workspace_uses(request->project->workspace, &symbol, 1, &found));
    }
    cJSON *locations = cJSON_CreateArray();
    cli_cursor cursor = {0};
    for (size_t i = 0; i < found.count; i++) {
        if (wants_definition || !found.items[i].is_definition) {
            dc__put(locations, NULL, location_of(request, &cursor, found.items[i].span));
        }
    }
    return locations;
}

/* Of one file, or with null of the project. Returns how many it has added. */
static size_t put_symbols(cJSON *symbols, const lsp_request *request, const char *query,
                          size_t most) {
    dc__occurrences found;
    cli_require(dc__workspace_definitions(request->project->workspace, request->file, &found));
    cli_cursor cursor = {0};
    size_t count = 0;
    for (size_t i = 0; i < found.count && count < most; i++) {
        const dc__occurrence *each = &found.items[i];
        if (!*each->symbol.name || !lsp_is_abbreviation(query, each->symbol.name)) {
            continue;
        }
        cJSON *symbol = dc__put_object(symbols, NULL);
        dc__put_text(symbol, "name", each->symbol.name);
        dc__put_count(symbol, "kind", SYMBOL_KINDS[each->symbol.kind]);
        dc__put(symbol, "location", location_of(request, &cursor, each->span));
        if (each->owner) {
            dc__put_text(symbol, "containerName", each->owner);
        }
        count++;
    }
    return count;
}

cJSON *lsp_answer_file_symbols(lsp_request *request) {
    cJSON *symbols = cJSON_CreateArray();
    put_symbols(symbols, request, "", SIZE_MAX);
    return symbols;
}

cJSON *lsp_answer_all_symbols(lsp_request *request) {
    const char *query = dc__member_text(request->params, "query");
    cJSON *symbols = cJSON_CreateArray();
    size_t room = MOST_SYMBOLS;
    for (lsp_project *each = request->server->projects; each; each = each->next) {
        lsp_project_update(request->server, each);
        request->project = each;
        room -= put_symbols(symbols, request, query ? query : "", room);
    }
    return symbols;
}
