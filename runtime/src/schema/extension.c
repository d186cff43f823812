#include "schema/extension.h"

#include "base/scope.h"
#include "base/suggest.h"

static const dc_json *find_keyword(const dc__view *view, const char *keyword) {
    const dc_json *value = NULL;
    for (uint32_t i = 0; !value && i < view->count; i++) {
        value = dc_json_find(view->items[i]->node->json, keyword);
    }
    return value;
}

/* Whether a keyword stands on the right kind of schema. If not, it is reported. */
static bool belongs(dc__scope *scope, const dc_type *type, const dc_json *keyword, bool suits,
                    const char *home) {
    if (!suits && !dc__type_is_in_doubt(type) &&
        !(type->item && dc__type_is_in_doubt(type->item))) {
        dc__error(scope, DC_INVALID_SCHEMA, dc__json_key_at(keyword), "\"%s\" belongs on %s",
                  keyword->key, home);
    }
    return suits;
}

static bool is_text(dc__scope *scope, const dc_json *keyword, const dc_json *value,
                    const char *meaning) {
    if (value->kind != DC_JSON_STRING) {
        dc__error(scope, DC_INVALID_SCHEMA, value->at, "\"%s\" takes %s, not %s", keyword->key,
                  meaning, dc__json_brief(scope, value));
    }
    return value->kind == DC_JSON_STRING;
}

/* The field that x-key names in one kind of row, or null with an error. */
static const dc__field *key_field(dc__scope *scope, const dc_type *row, const dc_json *name) {
    const dc__field *field = dc__type_field_named(row, name->string);
    if (!field) {
        dc__error(scope, DC_INVALID_SCHEMA, name->at,
                  "\"x-key\" names \"%s\", which is no field of the rows%s", name->string,
                  dc__did_you_mean(scope, dc__type_suggest(scope, row, name->string)));
        return NULL;
    }
    const dc_kind kind = field->base.type->kind;
    const bool suits = kind == DC_KIND_STRING || kind == DC_KIND_ENUM || kind == DC_KIND_PREFAB ||
                       dc__kind_is_integer(kind);
    if (!suits || field->transient) {
        dc__error(scope, DC_INVALID_SCHEMA, name->at,
                  "\"%s\" cannot be a key, since it is %s; a key is a string, an enum, a prefab or "
                  "an integer that is saved",
                  name->string, suits ? "transient" : dc__kind_name(kind));
        return NULL;
    }
    return field;
}

/* A union's key is its tag, or else a field that all its alternatives store alike. */
static const dc__field *union_key_field(dc__scope *scope, const dc_type *row, const dc_json *name) {
    if (strcmp(name->string, row->fields[0].base.name) == 0) {
        return &row->fields[0];
    }
    const dc__field *first = key_field(scope, row->fields[1].base.type, name);
    for (uint32_t i = 2; first && i < row->count; i++) {
        const dc__field *field = key_field(scope, row->fields[i].base.type, name);
        if (!field) {
            return NULL;
        }
        if (strcmp(field->base.name, first->base.name) != 0 ||
            !dc__type_same_layout(field->base.type, first->base.type)) {
            dc__error(scope, DC_INVALID_SCHEMA, name->at,
                      "the key \"%s\" must be the same field in \"%s\" as in \"%s\"", name->string,
                      row->fields[i].base.name, row->fields[1].base.name);
            return NULL;
        }
    }
    return first;
}

static void read_key(dc__scope *scope, dc_type *type, const dc_json *name) {
    const bool has_rows = type->kind == DC_KIND_LIST && type->item &&
                          (type->item->kind == DC_KIND_STRUCT || type->item->kind == DC_KIND_UNION);
    if (belongs(scope, type, name, has_rows, "a list of structs or unions, of no fixed length") &&
        is_text(scope, name, name, "a field's name") && !dc__type_is_in_doubt(type->item)) {
        type->key = (type->item->kind == DC_KIND_UNION ? union_key_field
                                                       : key_field)(scope, type->item, name);
    }
}

static void read_has(dc__arena *arena, dc_type *type, const dc_json *names) {
    const bool is_reference = type->kind == DC_KIND_PREFAB || type->kind == DC_KIND_ENTITY;
    const bool is_list = names->kind == DC_JSON_ARRAY;
    bool is_good = belongs(arena->scope, type, names, is_reference, "a prefab or entity reference");
    for (uint32_t i = 0; is_good && i < (is_list ? names->count : 1); i++) {
        is_good = is_text(arena->scope, names, is_list ? &names->items[i] : names,
                          "the names of components");
    }
    if (is_good) {
        type->has = dc__json_names(arena, names);
    }
}

static void read_folder(dc__scope *scope, dc_type *type, const dc_json *folder) {
    if (!belongs(scope, type, folder, type->folder != NULL, "a string with \"format\": \"file\"") ||
        !is_text(scope, folder, folder, "a folder's path")) {
        return;
    }
    type->folder = folder->string;
    if (folder->string[0] == '/') {
        dc__error(scope, DC_INVALID_SCHEMA, folder->at,
                  "\"x-folder\" starts in the project's folder, so it has no / in front");
        type->folder = NULL;
    }
}

static bool members_have_targets(const dc_type *type) {
    bool found = type->item && type->item->has_targets;
    for (uint32_t i = 0; !found && type->items && i < type->count; i++) {
        found = type->items[i]->has_targets;
    }
    for (uint32_t i = 0; !found && type->fields && i < type->count; i++) {
        found = type->fields[i].base.type->has_targets;
    }
    return found;
}

void dc__type_extend(dc__arena *arena, dc_type *type, const dc__view *view) {
    const dc_json *key = find_keyword(view, "x-key");
    const dc_json *has = find_keyword(view, "x-has");
    const dc_json *folder = find_keyword(view, "x-folder");
    const dc_json *format = dc__view_value(view, DC__KEY_FORMAT);
    if (type->kind == DC_KIND_STRING && format && strcmp(format->string, "file") == 0) {
        type->folder = ".";
    }
    /* What has fallen to `json`, as a type that holds itself does, is only data. An optional
     * leaves them to its value. */
    const bool is_typed = type->kind != DC_KIND_JSON && type->kind != DC_KIND_OPTIONAL;
    if (key && is_typed && !(type->item && type->item->kind == DC_KIND_JSON)) {
        read_key(arena->scope, type, key);
    }
    if (has && is_typed) {
        read_has(arena, type, has);
    }
    if (folder && is_typed) {
        read_folder(arena->scope, type, folder);
    }
    type->has_targets = type->folder || type->has.count > 0 || members_have_targets(type);
}
