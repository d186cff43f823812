/* Plain JSON against a stored type: what is checked in every layer. */
#include "base/suggest.h"
#include "merge/draft.h"
#include "schema/check.h"
#include "schema/value.h"

#include <math.h>

static const char *label(const dc__merge *merge) {
    return dc__field_path_text(&merge->context->scope->arena, &merge->field_path);
}

void dc__merge_mismatch(const dc__merge *merge, const dc_json *value, const char *expected) {
    dc__scope *scope = merge->context->scope;
    const char *hint = "";
    for (uint32_t i = 0; value->kind == DC_JSON_OBJECT && i < value->count && !*hint; i++) {
        hint = dc__operator_hint(scope, value->items[i].key);
    }
    dc__error(scope, DC_TYPE_MISMATCH, value->at, "\"%s\" takes %s, not %s%s", label(merge),
              expected, dc__json_brief(scope, value), hint);
}

static bool expect(const dc__merge *merge, const dc_json *value, bool suits, const char *expected) {
    if (!suits) {
        dc__merge_mismatch(merge, value, expected);
    }
    return suits;
}

static bool check_number(const dc__merge *merge, const dc_json *value) {
    const dc_kind kind = merge->type->kind;
    const bool integer = dc__kind_is_integer(kind);
    const bool suits = value->kind == DC_JSON_NUMBER &&
                       (!integer || value->is_integer || value->real == floor(value->real));
    if (!expect(merge, value, suits, integer ? "a whole number" : "a number")) {
        return false;
    }
    if (!dc__number_fits(kind, value)) {
        dc__scope *scope = merge->context->scope;
        dc__error(scope, DC_INVALID_VALUE, value->at,
                  "\"%s\" is stored as %s, which cannot hold this number", label(merge),
                  dc__kind_name(kind));
        return false;
    }
    return true;
}

static const char *list_names(dc__scope *scope, const dc_type *type) {
    enum {
        MOST = 8
    };
    const char *list = "";
    for (uint32_t i = 0; i < type->count && i < MOST; i++) {
        list = dc__arena_format(&scope->arena, "%s%s\"%s\"", list, i ? ", " : "; it is one of ",
                                type->names[i]);
    }
    return type->count > MOST ? dc__arena_format(&scope->arena, "%s, ...", list) : list;
}

static bool check_enum(const dc__merge *merge, const dc_json *value) {
    if (!expect(merge, value, value->kind == DC_JSON_STRING, "a name in quotes")) {
        return false;
    }
    if (dc__type_enum_index(merge->type, value->string) == DC__NONE) {
        dc__scope *scope = merge->context->scope;
        const char *near = dc__type_suggest(scope, merge->type, value->string);
        dc__error(scope, DC_INVALID_VALUE, value->at, "\"%s\" cannot be \"%s\"%s", label(merge),
                  value->string,
                  near ? dc__did_you_mean(scope, near) : list_names(scope, merge->type));
        return false;
    }
    return true;
}

/* The reader lets comment keys repeat, but in a `json` value they are data. */
static void check_json_data(const dc__merge *merge, const dc_json *value) {
    dc__scope *scope = merge->context->scope;
    if (value->kind == DC_JSON_NUMBER && !value->is_integer && !isfinite(value->real)) {
        dc__error(scope, DC_INVALID_VALUE, value->at, "this number in \"%s\" is too large",
                  label(merge));
    }
    dc__map comments = {0};
    for (size_t i = 0; i < dc_json_count(value); i++) {
        const dc_json *item = &value->items[i];
        if (item->key && dc__json_is_comment(item->key) &&
            dc__map_put_text(&scope->temp, &comments, item->key)->number++) {
            dc__error(scope, DC_DUPLICATE_KEY, dc__json_key_at(item),
                      "the key \"%s\" stands twice in \"%s\", where it is data", item->key,
                      label(merge));
        }
        check_json_data(merge, item);
    }
}

static void check_prefab_name(void *context, const dc_json *name) {
    dc__context_concrete_prefab(context, dc__json_string_name(name));
}

static bool check_json(const dc__merge *merge, const dc_json *value) {
    dc__scope *scope = merge->context->scope;
    const uint64_t errors = scope->diagnostics.errors;
    check_json_data(merge, value);
    const bool is_data = scope->diagnostics.errors == errors;
    /* A wrong type inside leaves the rest of the value worth checking. */
    dc__check(scope, merge->type->rule, value,
              dc__field_path_text(&scope->temp, &merge->field_path), DC__CHECK_TYPES);
    return is_data;
}

static bool read_reference(const dc__merge *merge, const dc__statement *statement,
                           dc__draft *draft) {
    dc__context *context = merge->context;
    const dc_json *value = statement->json;
    const bool is_prefab = merge->type->kind == DC_KIND_PREFAB;
    if (value->kind == DC_JSON_NULL) {
        return true;
    }
    if (!expect(merge, value, value->kind == DC_JSON_STRING,
                is_prefab ? "a prefab's name or null" : "an entity's path or null")) {
        return false;
    }
    if (is_prefab) {
        draft->prefab = dc__context_concrete_prefab(context, dc__json_string_name(value));
        return draft->prefab != 0;
    }
    if (context->find_entity && statement->layer) {
        const dc_entity entity =
            context->find_entity(context->user, merge->type, dc__json_string_name(value));
        draft->form = DC__DRAFT_STORED;
        draft->stored = dc__arena_copy(&context->scope->temp, &entity, sizeof entity);
    }
    return true;
}

static bool read_literal(const dc__merge *merge, const dc__statement *statement, dc__draft *draft) {
    const dc_json *value = statement->json;
    switch (merge->type->kind) {
    case DC_KIND_BOOL:
        return expect(merge, value, value->kind == DC_JSON_BOOL, "true or false");
    case DC_KIND_STRING:
        return expect(merge, value, value->kind == DC_JSON_STRING, "a string");
    case DC_KIND_ENUM:
        return check_enum(merge, value);
    case DC_KIND_PREFAB:
    case DC_KIND_ENTITY:
        return read_reference(merge, statement, draft);
    case DC_KIND_JSON:
        dc__visit_prefab_names(merge->context->scope, merge->type->rule, value, check_prefab_name,
                               merge->context);
        return !statement->layer || check_json(merge, value);
    default:
        return check_number(merge, value);
    }
}

/* An integer field rounds what an expression gives it. */
static const dc_json *round_result(const dc__merge *merge, const dc_json *value) {
    if (!value->is_result || value->kind != DC_JSON_NUMBER || value->is_integer ||
        !dc__kind_is_integer(merge->type->kind)) {
        return value;
    }
    dc_json rounded = dc__json_from_double(round(value->real));
    rounded.at = value->at;
    return dc__arena_copy(&merge->context->scope->temp, &rounded, sizeof rounded);
}

/* An earlier spelling of an enum's name becomes today's. */
static const dc_json *respell(const dc__merge *merge, const dc_json *value) {
    const dc_type *type = merge->type;
    const uint32_t index = type->earlier && value->kind == DC_JSON_STRING
                               ? dc__type_enum_index(type, value->string)
                               : DC__NONE;
    if (index == DC__NONE || strcmp(type->names[index], value->string) == 0) {
        return value;
    }
    dc__scope *scope = merge->context->scope;
    dc__warning(scope, DC_RENAMED, value->at, "\"%s\" is now spelt \"%s\"", value->string,
                type->names[index]);
    dc_json *current = dc__arena_copy(&scope->temp, value, sizeof *value);
    current->string = type->names[index];
    current->count = (uint32_t)strlen(current->string);
    return current;
}

dc__draft dc__draft_literal(const dc__merge *merge, const dc__statement *statement) {
    const dc__statement rounded = {respell(merge, round_result(merge, statement->json)),
                                   statement->layer};
    dc__draft draft = {.type = merge->type, .source = rounded.json, .form = DC__DRAFT_LITERAL};
    if (!read_literal(merge, &rounded, &draft)) {
        draft.form = DC__DRAFT_POISONED;
    }
    return draft;
}
