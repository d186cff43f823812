/* Completion: the project's names, and the grammar's keys and words. */
#include <stdlib.h>
#include <string.h>

#include "common/names.h"
#include "common/values.h"
#include "compiler.h"
#include "lsp/grammar.h"
#include "lsp/request.h"

enum {
    MOST_ITEMS = 2000, /* past this, the editor is told to ask again as more is typed */
    KEYWORD_ITEM = 14
};

/* The protocol's CompletionItemKind. */
static const uint8_t ITEM_KINDS[] = {
    [DC__SYMBOL_NONE] = KEYWORD_ITEM, [DC__SYMBOL_PREFAB] = 7,    [DC__SYMBOL_COMPONENT] = 22,
    [DC__SYMBOL_FIELD] = 5,           [DC__SYMBOL_CHILD] = 6,     [DC__SYMBOL_CONSTANT] = 21,
    [DC__SYMBOL_STATE_SET] = 13,      [DC__SYMBOL_STATE] = 20,    [DC__SYMBOL_ENUM_NAME] = 20,
    [DC__SYMBOL_MEMBER] = 10,         [DC__SYMBOL_OPERATOR] = 24, [DC__SYMBOL_WORD] = 3,
    [DC__SYMBOL_VALUE] = 12};

typedef struct completing {
    dc__completion place;
    cJSON *items;
    size_t count;
    char *range; /* as JSON */
    cli_strings words;
    cli_name_set offered;
} completing;

/* The caller frees it. */
static char *new_text(const dc__completion *place, const dc__offer *offer) {
    if (offer->kind == DC__SYMBOL_VALUE) {
        return cli_copy(offer->spelt);
    }
    char *quoted = cli_quote(offer->spelt);
    const size_t length =
        strlen(quoted) - !place->lacks_opening_quote - !place->lacks_closing_quote;
    memmove(quoted, quoted + !place->lacks_opening_quote, length);
    quoted[length] = '\0';
    return quoted;
}

static void add_item(completing *work, const dc__offer *offer) {
    cJSON *item = dc__put_object(work->items, NULL);
    work->count++;
    dc__put_text(item, "label", offer->name);
    dc__put_count(item, "kind", ITEM_KINDS[offer->kind]);
    if (offer->type) {
        dc__put_text(item, "detail", offer->type);
    }
    if (offer->description) {
        dc__put_text(item, "documentation", offer->description);
    }
    char *text = new_text(&work->place, offer);
    cJSON *edit = dc__put_object(item, "textEdit");
    dc__put_raw(edit, "range", work->range);
    dc__put_text(edit, "newText", text);
    free(text);
}

static void add_word(void *user, const lsp_word *word) {
    completing *work = user;
    const dc__completion *place = &work->place;
    const bool is_there =
        place->is_key && dc_json_find(place->trail[place->trail_count - 2], word->text);
    if (!is_there && (word->is_string || place->lacks_opening_quote) &&
        cli_name_set_add(&work->offered, cli_strings_take(&work->words, cli_copy(word->text)))) {
        add_item(work, &(dc__offer){word->is_string ? DC__SYMBOL_NONE : DC__SYMBOL_VALUE,
                                    word->text, word->text, .description = word->description});
    }
}

/* Of too many, those that start with what has been typed come first, then those it abbreviates. */
static void add_likeliest(completing *work, const char *typed) {
    for (int by_start = 1; by_start >= 0; by_start--) {
        for (size_t i = 0; i < work->place.offer_count && work->count < MOST_ITEMS; i++) {
            const dc__offer *offer = &work->place.offers[i];
            const bool starts = strncasecmp(offer->spelt, typed, strlen(typed)) == 0;
            if (by_start ? starts : !starts && lsp_is_abbreviation(typed, offer->spelt)) {
                add_item(work, offer);
            }
        }
    }
}

static char *range_json(const lsp_request *request, const dc__completion *place) {
    cJSON *holder = cJSON_CreateObject();
    lsp_put_range(holder, "range", &(cli_cursor){0},
                  (dc__span){request->file, request->text, place->start, place->end});
    char *json = cli_json_take(cJSON_DetachItemFromObjectCaseSensitive(holder, "range"), false);
    cJSON_Delete(holder);
    return json;
}

cJSON *lsp_answer_completion(lsp_request *request) {
    completing work = {0};
    const dc__completion *place = &work.place;
    cli_require(dc__workspace_complete(request->project->workspace, request->file, request->start,
                                       &work.place));
    const bool has_too_many = place->offer_count > MOST_ITEMS;
    cJSON *result = cJSON_CreateObject();
    dc__put_bool(result, "isIncomplete", has_too_many);
    work.items = dc__put_array(result, "items");
    work.range = range_json(request, place);
    if (has_too_many) {
        const size_t length = request->start > place->start ? request->start - place->start : 0;
        char *typed = cli_format("%.*s", (int)length, request->text + place->start);
        add_likeliest(&work, typed);
        free(typed);
    }
    for (size_t i = 0; !has_too_many && i < place->offer_count; i++) {
        add_item(&work, &place->offers[i]);
    }
    lsp_grammar_words(place, add_word, &work);
    cli_name_set_free(&work.offered);
    cli_strings_free(&work.words);
    free(work.range);
    return result;
}
