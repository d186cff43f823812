/* Values: the one under the pointer with its layers, and what each operator gives.
 *
 * It is all plain text, since a description or a string may hold anything. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "lsp/grammar.h"
#include "lsp/request.h"

enum {
    LONGEST_VALUE = 600, /* characters */
    LONGEST_STATEMENT = 120,
    LONGEST_HINT = 40
};

static void write_layer(cli_stream *out, const dc__value_layer *layer) {
    cli_write(out, "\n  %s: ", layer->layer ? layer->layer : "default");
    cli_write_brief(out, layer->stated, LONGEST_STATEMENT);
    if (layer->span.file) {
        cli_cursor at = {0};
        cli_cursor_seek(&at, layer->span.text, layer->span.start);
        cli_write(out, "  (%s:%" PRIu32 ")", layer->span.file, at.line + 1);
    }
}

static void write_explanation(cli_stream *out, const dc__explanation *found) {
    cli_write(out, "%s", found->title ? found->title : "value");
    if (found->type) {
        cli_write(out, ": %s", found->type);
    }
    if (found->value) {
        cli_write(out, " = ");
        cli_write_brief(out, found->value, LONGEST_VALUE);
    }
    if (found->entity) {
        cli_write(out, " in %s", found->entity);
    }
    for (size_t i = 0; i < found->layer_count; i++) {
        write_layer(out, &found->layers[i]);
    }
    if (found->description) {
        cli_write(out, "\n\n%s", found->description);
    }
}

typedef struct key_search {
    char *key;
    cli_stream *out;
} key_search;

static void write_if_key(void *user, const lsp_word *word) {
    const key_search *search = user;
    if (search->out->length == 0 && word->description && strcmp(word->text, search->key) == 0) {
        cli_write(search->out, "%s\n\n%s", word->text, word->description);
    }
}

static dc__span write_grammar_key(cli_stream *out, const lsp_request *request) {
    dc__completion place;
    cli_require(
        dc__workspace_complete(request->project->workspace, request->file, request->start, &place));
    key_search search = {
        cli_format("%.*s", (int)(place.end - place.start), request->text + place.start), out};
    if (place.is_key) {
        lsp_grammar_words(&place, write_if_key, &search);
    }
    free(search.key);
    return (dc__span){request->file, request->text, place.start, place.end};
}

cJSON *lsp_answer_hover(lsp_request *request) {
    const dc__explanation found = lsp_explain(request);
    cli_stream text = {.syntax = CLI_SYNTAX_NONE};
    dc__span span = found.at.span;
    if (found.title || found.value) {
        write_explanation(&text, &found);
    } else {
        span = write_grammar_key(&text, request);
    }
    cJSON *result = text.length ? cJSON_CreateObject() : NULL;
    if (result) {
        cJSON *contents = dc__put_object(result, "contents");
        dc__put_text(contents, "kind", "plaintext");
        dc__put_text(contents, "value", text.data);
        lsp_put_range(result, "range", &(cli_cursor){0}, span);
    }
    cli_stream_free(&text);
    return result;
}

cJSON *lsp_answer_inlay_hints(lsp_request *request) {
    dc__outcomes found;
    cli_require(dc__workspace_outcomes(request->project->workspace, request->file, request->start,
                                       request->end, &found));
    cJSON *hints = cJSON_CreateArray();
    cli_cursor cursor = {0};
    for (size_t i = 0; i < found.count; i++) {
        cli_stream label = {.syntax = CLI_SYNTAX_NONE};
        cli_write(&label, "= ");
        cli_write_brief(&label, found.items[i].value, LONGEST_HINT);
        cJSON *hint = dc__put_object(hints, NULL);
        lsp_put_position(hint, "position", &cursor, request->text, found.items[i].end);
        dc__put_text(hint, "label", label.data);
        dc__put_bool(hint, "paddingLeft", true);
        cli_stream_free(&label);
    }
    return hints;
}
