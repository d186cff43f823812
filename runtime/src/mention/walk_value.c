/* A value along its type, through operators and a scenario's conditions. */
#include "mention/walk.h"

#include "schema/check.h"
#include "schema/variant.h"

static bool is_key(const dc_json *member, const char *key) {
    return strcmp(member->key, key) == 0;
}

static void walk_expressions(dc__walk *walk, const dc_json *value) {
    for (uint32_t i = 0; value && i < dc_json_count(value); i++) {
        const dc_json *item = &value->items[i];
        if (item->key && is_key(item, "$expr")) {
            dc__walk_expression(walk, item, NULL);
        } else if (dc__walk_enters(walk, value, i)) {
            walk_expressions(walk, item);
        }
    }
}

static void tell_prefab(void *walk, const dc_json *name) {
    dc__walk_spawned(walk, name);
}

static void walk_data(dc__walk *walk, const dc_json *value, const dc_type *type) {
    if (!walk->is_in_place) {
        dc__visit_prefab_names(walk->scope, type->rule, value, tell_prefab, walk);
    }
}

static void walk_each(dc__walk *walk, const dc_json *array, const dc_type *type) {
    if (array->kind != DC_JSON_ARRAY) {
        walk_expressions(walk, array);
        return;
    }
    for (uint32_t i = 0; i < array->count; i++) {
        if (dc__walk_enters(walk, array, i)) {
            dc__walk_value(walk, &array->items[i], type);
        }
    }
}

static void walk_operand(dc__walk *walk, const dc_json *member, const dc_type *type) {
    const bool replaces = is_key(member, "$replace");
    walk->site.component = replaces || is_key(member, "$expr") ? walk->site.component : 0;
    if (is_key(member, "$expr")) {
        dc__walk_expression(walk, member, type);
    } else if (replaces && type->kind == DC_KIND_JSON) {
        walk_data(walk, member, type);
    } else if (is_key(member, "$pick")) {
        walk_each(walk, member, type);
    } else if (is_key(member, "$remove") && type->key) {
        walk_each(walk, member, type->key->base.type);
    } else if (replaces || is_key(member, "$not") || is_key(member, "$append") ||
               is_key(member, "$remove")) {
        dc__walk_value(walk, member, type);
    } else {
        dc__walk_value(walk, member, is_key(member, "$contains") ? type->item : NULL);
    }
}

static void walk_operator(dc__walk *walk, const dc_json *member, const dc_type *type) {
    const dc__site outer = walk->site;
    dc__mention mention = dc__mention_of(member, true);
    mention.type = type;
    dc__walk_tell(walk, mention, (dc__symbol){DC__SYMBOL_OPERATOR, member->key});
    walk_operand(walk, member, type);
    walk->site = outer;
}

/* `tag` is the enum of the union that the struct is an alternative of, or null. */
static void walk_field(dc__walk *walk, const dc_json *member, const dc_type *type,
                       const dc_field *tag) {
    const dc__field_path *outer = walk->site.field;
    const dc__field *field = dc__type_any_field(type, member->key);
    const dc__field_path path = {outer, field ? field->base.name : member->key};
    walk->site.field = &path;
    dc__walk_field(walk, dc__mention_of(member, true), type);
    const dc_type *inner = field ? field->base.type : NULL;
    dc__walk_value(walk, member, tag && strcmp(path.name, tag->name) == 0 ? tag->type : inner);
    walk->site.field = outer;
}

/* Without its tag, a layer may mean any alternative that has the field. */
static void walk_union_member(dc__walk *walk, const dc_json *object, const dc_json *member,
                              const dc_type *type) {
    const dc_field *tag = &type->fields[0].base;
    const uint32_t held = dc__variant_stated(type, object, 0);
    const dc__field *first = dc__type_any_field(type, member->key);
    if (held || !first || is_key(member, tag->name)) {
        walk_field(walk, member, held ? type->fields[held].base.type : type, tag);
        return;
    }
    const bool was_shared = walk->site.is_shared;
    walk->site.is_shared = true;
    for (uint32_t i = 1; i < type->count; i++) {
        const dc__field *field = dc__type_field_named(type->fields[i].base.type, member->key);
        if (field && (field == first || field->base.type != first->base.type)) {
            walk_field(walk, member, type->fields[i].base.type, tag);
        }
    }
    walk->site.is_shared = was_shared;
}

static void walk_entry(dc__walk *walk, const dc_json *member, const dc_type *type) {
    const dc__field_path *outer = walk->site.field;
    const dc__field_path path = {outer, member->key + (member->key[0] == '$')};
    walk->site.field = &path;
    dc__mention key = dc__mention_of(member, true);
    key.type = type;
    dc__walk_tell(walk, key, (dc__symbol){DC__SYMBOL_VALUE});
    if (type->key) {
        dc__walk_text(walk, key, type->key->base.type);
    }
    dc__walk_value(walk, member, type->item);
    walk->site.field = outer;
}

static void walk_member(dc__walk *walk, const dc_json *object, const dc_json *member,
                        const dc_type *type) {
    const bool has_keys = dc__type_has_keys(type);
    if (has_keys && (member->key[0] != '$' || member->key[1] == '$')) {
        walk_entry(walk, member, type);
    } else if (dc__json_is_comment(member->key)) {
        return;
    } else if (member->key[0] == '$' || !dc__kind_has_fields(type->kind)) {
        walk_operator(walk, member, type);
    } else if (type->kind == DC_KIND_UNION) {
        walk_union_member(walk, object, member, type);
    } else {
        walk_field(walk, member, type, NULL);
    }
}

static void walk_items(dc__walk *walk, const dc_json *array, const dc_type *type) {
    const dc__site outer = walk->site;
    for (uint32_t i = 0; i < array->count; i++) {
        if (dc__walk_enters(walk, array, i)) {
            walk->site.field = &(dc__field_path){outer.field, NULL, i};
            walk->site.is_in_array = true;
            dc__walk_value(walk, &array->items[i], dc__type_item_at(type, i));
            walk->site = outer;
        }
    }
}

static bool is_plain_data(const dc__walk *walk, const dc_json *value) {
    bool has_operator = false;
    for (uint32_t i = 0; value->kind == DC_JSON_OBJECT && i < value->count; i++) {
        has_operator |= value->items[i].key[0] == '$';
    }
    return !has_operator || walk->site.is_in_array;
}

void dc__walk_value(dc__walk *walk, const dc_json *value, const dc_type *type) {
    if (!value || !type) {
        walk_expressions(walk, value);
        return;
    }
    const dc__mention whole = {.token = value, .written = dc_json_string(value), .type = type};
    type = dc__type_unless_null(type);
    if (type->kind == DC_KIND_JSON && is_plain_data(walk, value)) {
        walk_data(walk, value, type);
        return;
    }
    dc__walk_tell(walk, whole, (dc__symbol){DC__SYMBOL_VALUE});
    if (value->kind == DC_JSON_STRING) {
        dc__walk_text(walk, dc__mention_of(value, false), type);
    } else if (value->kind == DC_JSON_ARRAY) {
        walk_items(walk, value, type);
    }
    for (uint32_t i = 0; value->kind == DC_JSON_OBJECT && i < value->count; i++) {
        if (dc__walk_is_in_focus(walk, value, i)) {
            walk_member(walk, value, &value->items[i], type);
        }
    }
}
