#include "lsp/request.h"

#include <ctype.h>
#include <stdlib.h>

dc__explanation lsp_explain(const lsp_request *request) {
    dc__explanation found;
    cli_require(
        dc__workspace_explain(request->project->workspace, request->file, request->start, &found));
    return found;
}

static uint32_t coordinate(const dc_json *position, const char *key) {
    uint64_t value = 0;
    dc_json_uint64(dc_json_find(position, key), &value);
    return value < UINT32_MAX ? (uint32_t)value : UINT32_MAX;
}

size_t lsp_offset(cli_cursor *cursor, const char *text, const dc_json *position) {
    cli_cursor_find(cursor, text, coordinate(position, "line"), coordinate(position, "character"),
                    CLI_UTF16_UNITS);
    return cursor->offset;
}

void lsp_put_position(cJSON *parent, const char *key, cli_cursor *cursor, const char *text,
                      size_t offset) {
    cli_cursor_seek(cursor, text, offset);
    cJSON *position = dc__put_object(parent, key);
    dc__put_count(position, "line", cursor->line);
    dc__put_count(position, "character", cursor->columns[CLI_UTF16_UNITS]);
}

void lsp_put_range(cJSON *parent, const char *key, cli_cursor *cursor, dc__span span) {
    cJSON *range = dc__put_object(parent, key);
    lsp_put_position(range, "start", cursor, span.text, span.start);
    cli_cursor ahead = *cursor;
    lsp_put_position(range, "end", &ahead, span.text, span.end);
}

void lsp_put_edit(cJSON *edit, cli_cursor *cursor, dc__span span, const char *text) {
    lsp_put_range(edit, "range", cursor, span);
    dc__put_text(edit, "newText", text);
}

void lsp_put_uri(cJSON *parent, const char *key, const lsp_request *request, const char *file) {
    char *uri = lsp_file_uri(request->server, request->project, file);
    dc__put_text(parent, key, uri);
    free(uri);
}

bool lsp_is_abbreviation(const char *typed, const char *name) {
    for (; *typed && *name; name++) {
        typed += tolower((unsigned char)*typed) == tolower((unsigned char)*name);
    }
    return !*typed;
}
