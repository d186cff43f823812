#include "resolve/statements.h"

#include "schema/rows.h"
#include "schema/variant.h"

const char *dc__adjustment_in(const dc_json *value) {
    for (uint32_t i = 0; value->kind == DC_JSON_OBJECT && i < value->count; i++) {
        const char *key = value->items[i].key;
        if (key[0] == '$' &&
            (strcmp(key, "$mul") == 0 || strcmp(key, "$add") == 0 || strcmp(key, "$append") == 0)) {
            return key;
        }
    }
    return NULL;
}

const dc_json *dc__statement_at(const dc_json *statement, const dc__field_path *path) {
    if (!path->parent) {
        return statement;
    }
    const dc_json *outer = dc__statement_at(statement, path->parent);
    const bool is_whole =
        outer && (outer->kind != DC_JSON_OBJECT || dc_json_find(outer, "$replace"));
    return is_whole ? outer : dc_json_find(outer, path->name);
}

const dc_type *dc__member_type(const dc_type *type, const char *key) {
    type = dc__type_unless_null(type);
    if (dc__type_has_keys(type)) {
        return type->item;
    }
    const dc__field *field = dc__kind_has_fields(type->kind) ? dc__type_any_field(type, key) : NULL;
    return field ? field->base.type : NULL;
}

void dc__each_adjustment(const dc_type *type, const dc_json *statement, const dc__field_path *path,
                         dc__adjustment_fn *visit, void *user) {
    if (dc__adjustment_in(statement)) {
        visit(user, statement, path);
        return;
    }
    for (uint32_t i = 0; statement->kind == DC_JSON_OBJECT && i < statement->count; i++) {
        const dc_json *member = &statement->items[i];
        const dc_type *inner =
            member->kind == DC_JSON_OBJECT ? dc__member_type(type, member->key) : NULL;
        if (inner) {
            dc__each_adjustment(inner, member, &(dc__field_path){path, member->key}, visit, user);
        }
    }
}
