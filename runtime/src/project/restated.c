#include "project/restated.h"

#include "base/scope.h"

typedef struct parsing {
    dc__arena *arena;
    const char *text;
    dc__read_options options;
    const dc_json *value;
} parsing;

static void parse(dc__scope *scope, void *context) {
    (void)scope;
    parsing *job = context;
    job->value = dc__json_read(job->arena, job->text, strlen(job->text), job->options);
}

/* A shell takes the quotes off a string, so a word that does not start as JSON does is one. */
static const dc_json *read_value(dc__arena *arena, const char *text, dc__read_options options) {
    parsing job = {arena, text, options};
    if (*text && strchr("{[\"-+.0123456789", *text)) {
        parse(arena->scope, &job);
        return job.value;
    }
    if (dc__scope_collect(arena->scope, parse, &job).count == 0) {
        return job.value;
    }
    const dc_json word = {
        .at = text, .string = text, .count = (uint32_t)strlen(text), .kind = DC_JSON_STRING};
    return dc__arena_copy(arena, &word, sizeof word);
}

static const dc_json *read_statement(dc__arena *arena, const char *text, dc__read_options options) {
    const size_t length = strcspn(text, "=");
    if (length == 0 || !text[length]) {
        dc__error(arena->scope, DC_INVALID_VALUE, text, "a constant is restated as NAME=VALUE");
        return NULL;
    }
    const dc_json *value = read_value(arena, text + length + 1, options);
    if (!value) {
        return NULL;
    }
    dc_json *member = dc__arena_copy(arena, value, sizeof *value);
    member->key = dc__arena_strndup(arena, text, length);
    member->key_distance = value->at - text <= UINT16_MAX ? (uint16_t)(value->at - text) : 0;
    const dc_json object = {.at = text, .items = member, .count = 1, .kind = DC_JSON_OBJECT};
    return dc__arena_copy(arena, &object, sizeof object);
}

dc__source_list dc__restated_read(dc__region *region, const dc__file_system *system) {
    dc__arena *arena = &region->arena;
    const dc__paths given = system->added_constants;
    const dc__read_options options = {.max_depth = system->limits.json_depth};
    const dc__source **sources = DC__NEW_ARRAY(arena, const dc__source *, given.count);
    for (uint32_t i = 0; i < given.count; i++) {
        const char *text = dc__arena_strdup(arena, given.items[i]);
        const dc__source source = {region, "<const>", text, strlen(text),
                                   read_statement(arena, text, options)};
        sources[i] = dc__arena_copy(arena, &source, sizeof source);
    }
    return (dc__source_list){sources, given.count};
}
