/* A project's diagnostics with their ranges, and the fixes that their messages suggest. */
#include <stdlib.h>
#include <string.h>

#include "common/values.h"
#include "lsp/request.h"

enum {
    ERROR_SEVERITY = 1,
    WARNING_SEVERITY = 2,
    MOST_IN_A_FILE = 1000,
    LONGEST_CONTAINER = 400 /* bytes that are marked whole */
};

/* Ranges */

static size_t quoted_length(const char *at) {
    size_t length = 1;
    while (at[length] != at[0] && !strchr("\"\r\n", at[length])) {
        length += at[length] == '\\' && !strchr("\r\n", at[length + 1]) ? 2 : 1;
    }
    return length + (at[length] == at[0]);
}

/* All of an object or an array that is on one line, and else its bracket. */
static size_t container_length(const char *at) {
    size_t depth = 0;
    for (size_t length = 0; length < LONGEST_CONTAINER && !strchr("\r\n", at[length]);) {
        depth += at[length] == '{' || at[length] == '[';
        depth -= at[length] == '}' || at[length] == ']';
        length += at[length] == '"' ? quoted_length(at + length) : 1;
        if (depth == 0) {
            return length;
        }
    }
    return 1;
}

static bool is_word_byte(char byte) {
    return (unsigned char)byte >= 0x80 || (byte >= '0' && byte <= '9') ||
           (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || byte == '_';
}

static size_t word_length(const char *at) {
    const bool is_number = strchr("-0123456789", *at) != NULL;
    size_t length = *at == '-';
    while (is_word_byte(at[length]) ||
           (is_number && (at[length] == '.' || (length > 0 && strchr("eE", at[length - 1]) &&
                                                (at[length] == '+' || at[length] == '-'))))) {
        length++;
    }
    return length ? length : 1;
}

/* Of the token of JSON, or of an expression, that starts at a place. */
static size_t token_length(const char *at, dc_status code) {
    if (strchr("\r\n", *at)) {
        return 0;
    }
    if (*at == '"' && code == DC_INVALID_EXPRESSION &&
        strchr(",}\r\n", at[1 + strspn(at + 1, " \t")])) {
        return 1; /* the expression ends too soon */
    }
    if (strchr("\"'`", *at)) {
        return quoted_length(at);
    }
    return *at == '{' || *at == '[' ? container_length(at) : word_length(at);
}

/* One without a place is shown at the start of the manifest. */
static const char *file_of(const dc_diagnostic *diagnostic) {
    return diagnostic->location.file ? diagnostic->location.file : "manifest.json";
}

static dc__span span_of(const dc_diagnostic *diagnostic, const char *text, cli_cursor *cursor) {
    const dc_location *place = &diagnostic->location;
    cli_cursor_find(cursor, text, place->line ? place->line - 1 : 0,
                    place->column ? place->column - 1 : 0, CLI_CODE_POINTS);
    return (dc__span){file_of(diagnostic), text, cursor->offset,
                      cursor->offset + token_length(text + cursor->offset, diagnostic->code)};
}

static void put_diagnostic(cJSON *list, const dc_diagnostic *diagnostic, cli_cursor *cursor,
                           dc__span span) {
    cJSON *item = dc__put_object(list, NULL);
    lsp_put_range(item, "range", cursor, span);
    dc__put_count(item, "severity",
                  diagnostic->severity == DC_SEVERITY_ERROR ? ERROR_SEVERITY : WARNING_SEVERITY);
    dc__put_text(item, "code", dc_status_name(diagnostic->code));
    dc__put_text(item, "source", "diecast");
    dc__put_text(item, "message", diagnostic->message);
}

/* Publishing */

static int by_file(const void *a, const void *b) {
    return strcmp(((const lsp_published *)a)->file, ((const lsp_published *)b)->file);
}

static const char *published_for(const lsp_publication *all, const char *file) {
    const lsp_published *found = all->count ? bsearch(&(lsp_published){(char *)file}, all->items,
                                                      all->count, sizeof *all->items, by_file)
                                            : NULL;
    return found ? found->json : NULL;
}

typedef struct ranked {
    const dc_diagnostic *diagnostic;
    size_t rank;
} ranked;

static int by_file_and_rank(const void *left, const void *right) {
    const ranked *a = left;
    const ranked *b = right;
    const int order = strcmp(file_of(a->diagnostic), file_of(b->diagnostic));
    return order ? order : (a->rank > b->rank) - (a->rank < b->rank);
}

/* Adds the file of the first of them, and returns how many are in it. */
static size_t add_file(lsp_publication *all, const lsp_project *project, const ranked *items,
                       size_t count) {
    const char *file = file_of(items[0].diagnostic);
    const char *text = lsp_file_text(project, file);
    cJSON *list = cJSON_CreateArray();
    cli_cursor cursor = {0};
    size_t shown[2] = {0}; /* errors, and others */
    size_t i = 0;
    for (; i < count && strcmp(file_of(items[i].diagnostic), file) == 0; i++) {
        const dc_diagnostic *each = items[i].diagnostic;
        if (shown[each->severity != DC_SEVERITY_ERROR]++ < MOST_IN_A_FILE) {
            put_diagnostic(list, each, &cursor, span_of(each, text ? text : "", &cursor));
        }
    }
    all->items = cli_reserve(all->items, &all->capacity, all->count + 1, sizeof *all->items);
    all->items[all->count++] = (lsp_published){cli_copy(file), cli_json_take(list, false)};
    return i;
}

static lsp_publication gather(const lsp_project *project) {
    ranked *items = NULL;
    size_t count = 0;
    size_t capacity = 0;
    cli_selection selection = cli_selection_of(&project->findings, SIZE_MAX);
    for (const dc_diagnostic *each = NULL; (each = cli_selection_next(&selection)); count++) {
        items = cli_reserve(items, &capacity, count + 1, sizeof *items);
        items[count] = (ranked){each, count};
    }
    cli_sort(items, count, sizeof *items, by_file_and_rank);
    lsp_publication all = {0};
    for (size_t i = 0; i < count;) {
        i += add_file(&all, project, items + i, count - i);
    }
    free(items);
    return all;
}

static void send_file(const lsp_server *server, const lsp_project *project, const char *file,
                      const char *json) {
    const lsp_document *open = lsp_document_of(server, project, file);
    char *uri = lsp_file_uri(server, project, file);
    cJSON *params = cJSON_CreateObject();
    dc__put_text(params, "uri", uri);
    if (open) {
        dc__put_number(params, "version", "%lld", (long long)open->version);
    }
    dc__put_raw(params, "diagnostics", json ? json : "[]");
    lsp_send_notification(&server->call->out, "textDocument/publishDiagnostics", params);
    free(uri);
}

static void replace_published(const lsp_server *server, lsp_project *project, lsp_publication now) {
    const lsp_publication before = project->published;
    for (size_t i = 0; i < now.count; i++) {
        if (cli_compare_text(published_for(&before, now.items[i].file), now.items[i].json) != 0) {
            send_file(server, project, now.items[i].file, now.items[i].json);
        }
    }
    for (size_t i = 0; i < before.count; i++) {
        if (!server->is_shut_down && !published_for(&now, before.items[i].file)) {
            send_file(server, project, before.items[i].file, NULL);
        }
        free(before.items[i].file);
        free(before.items[i].json);
    }
    free(before.items);
    project->published = now;
}

void lsp_publish(lsp_server *server, lsp_project *project) {
    const lsp_publication now = gather(project);
    /* An editor moves its marks as one types, so those of an edited file are sent even if they are
     * as before. */
    for (const lsp_document *each = server->documents; each; each = each->next) {
        if (each->project != project || !each->is_edited) {
            continue;
        }
        const char *json = published_for(&now, each->file);
        if (cli_compare_text(json, published_for(&project->published, each->file)) == 0) {
            send_file(server, project, each->file, json);
        }
    }
    replace_published(server, project, now);
}

void lsp_unpublish(lsp_server *server, lsp_project *project) {
    replace_published(server, project, (lsp_publication){0});
}

/* Quick fixes */

/* The name that a message suggests, or null. The caller frees it. */
static char *suggestion_in(const char *message) {
    static const char LEAD[] = "did you mean \"";
    const char *start = strstr(message, LEAD);
    const char *end = start ? strstr(start + strlen(LEAD), "\"?") : NULL;
    return end ? cli_format("%.*s", (int)(end - start - (int)strlen(LEAD)), start + strlen(LEAD))
               : NULL;
}

/* The first name in a token that is out of date, or else that names nothing; or null. */
static const dc__occurrence *faulty_name(const lsp_request *request, dc__span token, bool earlier) {
    dc__occurrences names;
    cli_require(dc__workspace_names(request->project->workspace, request->file, token.start,
                                    token.end, &names));
    for (size_t i = 0; i < names.count; i++) {
        if (earlier ? names.items[i].is_earlier_name : !names.items[i].symbol.name) {
            return &names.items[i];
        }
    }
    return NULL;
}

/* A wrong operator is reported at its object, by a message that starts with the key. */
static void narrow_to_operator(dc__span *span, const char *message) {
    char *key = cli_format("%.*s", (int)quoted_length(message), message);
    const char *found = strstr(span->text + span->start, key);
    if (found) {
        span->start = (size_t)(found - span->text);
        span->end = span->start + strlen(key);
    }
    free(key);
}

/* Narrows a token to what is wrong in it, and returns what should be there; or null. */
static char *correction_of(const lsp_request *request, const dc_diagnostic *diagnostic,
                           dc__span *span) {
    const bool is_renamed = diagnostic->code == DC_RENAMED;
    char *name = is_renamed ? NULL : suggestion_in(diagnostic->message);
    if (name && diagnostic->code == DC_INVALID_OPERATOR && diagnostic->message[0] == '"') {
        narrow_to_operator(span, diagnostic->message);
    }
    const dc__occurrence *faulty =
        is_renamed || (name && !strchr(name, '/')) ? faulty_name(request, *span, is_renamed) : NULL;
    if (faulty) {
        span->start = faulty->span.start;
        span->end = faulty->span.end;
        return is_renamed ? cli_copy(faulty->symbol.name) : name;
    }
    const bool is_quoted = span->end - span->start > 1 && strchr("\"'`", span->text[span->start]);
    span->start += is_quoted;
    span->end -= is_quoted;
    if (name && !is_quoted && !is_word_byte(span->text[span->start])) {
        free(name);
        return NULL;
    }
    return name;
}

static void put_fix(cJSON *actions, const lsp_request *request, const dc_diagnostic *diagnostic,
                    cli_cursor *cursor, dc__span token) {
    dc__span span = token;
    char *name = correction_of(request, diagnostic, &span);
    if (!name) {
        return;
    }
    char *quoted = cli_quote(name);
    char *title = cli_format("Change to %s", quoted);
    char *uri = lsp_file_uri(request->server, request->project, request->file);
    cJSON *action = dc__put_object(actions, NULL);
    dc__put_text(action, "title", title);
    dc__put_text(action, "kind", "quickfix");
    dc__put_bool(action, "isPreferred", true);
    put_diagnostic(dc__put_array(action, "diagnostics"), diagnostic, cursor, token);
    cJSON *edits = dc__put_array(dc__put_object(dc__put_object(action, "edit"), "changes"), uri);
    quoted[strlen(quoted) - 1] = '\0';
    cli_cursor ahead = *cursor;
    lsp_put_edit(dc__put_object(edits, NULL), &ahead, span, quoted + 1);
    free(uri);
    free(title);
    free(quoted);
    free(name);
}

cJSON *lsp_answer_quick_fixes(lsp_request *request) {
    cJSON *actions = cJSON_CreateArray();
    cli_cursor cursor = {0};
    size_t count = 0;
    cli_selection all = cli_selection_of(&request->project->findings, SIZE_MAX);
    for (const dc_diagnostic *each = NULL;
         count < MOST_IN_A_FILE && (each = cli_selection_next(&all));) {
        if (cli_compare_text(each->location.file, request->file) != 0) {
            continue;
        }
        const dc__span token = span_of(each, request->text, &cursor);
        if (token.start <= request->end && token.end >= request->start) {
            put_fix(actions, request, each, &cursor, token);
            count++;
        }
    }
    return actions;
}
