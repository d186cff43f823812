#include "schema/slips.h"

#include "base/scope.h"
#include "base/suggest.h"

/* The one of `names` that a word is one slip away from, or null. Letter case alone is one. */
static const char *slip_of(const char *word, const char *const *names, size_t count) {
    dc__suggestion suggestion = {.name = word};
    for (size_t i = 0; i < count; i++) {
        if (strcmp(word, names[i]) == 0) {
            return NULL;
        }
    }
    for (size_t i = 0; i < count; i++) {
        dc__suggestion_offer(&suggestion, names[i]);
    }
    return suggestion.distance <= 1 ? suggestion.best : NULL;
}

static const char *format_meant(const char *format) {
    static const char *const FORMATS[] = {"int8",   "int16",  "int32",  "int64", "uint8",
                                          "uint16", "uint32", "uint64", "float", "double",
                                          "prefab", "entity", "file"};
    /* Generators write these two for an integer of the machine's size. */
    const bool is_foreign = strcmp(format, "int") == 0 || strcmp(format, "uint") == 0;
    return is_foreign ? NULL : slip_of(format, FORMATS, DC__COUNT_OF(FORMATS));
}

void dc__schema_check_slips(dc__scope *scope, const dc_json *schema) {
    static const char *const OURS[] = {"x-name",      "x-requires", "x-default-from",
                                       "x-transient", "x-was",      "x-reload",
                                       "x-key",       "x-has",      "x-folder"};
    for (uint32_t i = 0; i < schema->count; i++) {
        const dc_json *member = &schema->items[i];
        const bool is_format = member->kind == DC_JSON_STRING && strcmp(member->key, "format") == 0;
        const char *meant = is_format ? format_meant(member->string) : NULL;
        if (strncmp(member->key, "x-", 2) == 0) {
            meant = slip_of(member->key, OURS, DC__COUNT_OF(OURS));
        }
        if (meant) {
            dc__warning(scope, DC_UNKNOWN_KEYWORD, is_format ? member->at : dc__json_key_at(member),
                        "Diecast has no %s \"%s\", so it is ignored%s",
                        is_format ? "format" : "keyword", is_format ? member->string : member->key,
                        dc__did_you_mean(scope, meant));
        }
    }
}
