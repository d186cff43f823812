#include "json/builder.h"

#include "base/scope.h"
#include "json/reader.h"

static void add(dc__json_builder *builder, dc_json value) {
    value.key = builder->key;
    value.at = NULL;
    builder->key = NULL;
    DC__PUSH(&builder->arena->scope->arena, &builder->pending, value);
}

void dc__build_open(dc__json_builder *builder, dc_json_kind kind) {
    DC__PUSH(&builder->arena->scope->arena, &builder->open, builder->pending.count);
    add(builder, (dc_json){.kind = (uint8_t)kind});
}

void dc__build_close(dc__json_builder *builder) {
    const uint32_t index = builder->open.items[--builder->open.count];
    dc_json *whole = &builder->pending.items[index];
    whole->count = builder->pending.count - index - 1;
    whole->items = dc__arena_copy(builder->arena, whole + 1, whole->count * sizeof *whole);
    builder->pending.count = index + 1;
    if (builder->each && builder->open.count == 1) {
        if (!builder->each(builder->user, whole)) {
            dc__scope_abandon(builder->arena->scope, DC_OK);
        }
        builder->pending.count = index;
        dc__arena_rewind(builder->arena, builder->empty);
    }
}

void dc__build_key(dc__json_builder *builder, const char *key) {
    builder->key = dc__arena_strdup(builder->arena, key);
}

void dc__build_string(dc__json_builder *builder, const char *text) {
    add(builder, (dc_json){.kind = DC_JSON_STRING,
                           .string = dc__arena_strdup(builder->arena, text),
                           .count = (uint32_t)strlen(text)});
}

void dc__build_value(dc__json_builder *builder, dc_json value) {
    add(builder, value);
}

void dc__build_from_text(dc__json_builder *builder, const char *json, size_t length) {
    const dc_json *value =
        dc__json_read(builder->arena, dc__arena_strndup(builder->arena, json, length), length,
                      (dc__read_options){.max_depth = DC__JSON_DEPTH_CEILING});
    add(builder, value ? *value : (dc_json){.kind = DC_JSON_NULL});
}
