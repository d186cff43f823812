#include "layer/plain.h"

#include "schema/value.h"

const dc__field *dc__plain_field(const dc_type *type, const dc_json *member) {
    const dc__field *field = member->key[0] == '$' || member->key[0] == '/'
                                 ? NULL
                                 : dc__type_field_named(type, member->key);
    const bool is_renamed =
        field && field->was.count > 0 && strcmp(field->base.name, member->key) != 0;
    return field && !field->is_followed && !is_renamed ? field : NULL;
}

bool dc__plain_store(const dc_type *type, const dc_json *json, void *out) {
    if (type->kind != DC_KIND_ARRAY) {
        return dc__scalar_store(type, json, out);
    }
    bool stored = json->kind == DC_JSON_ARRAY && json->count == type->count;
    for (uint32_t i = 0; stored && i < type->count; i++) {
        stored = dc__plain_store(type->item, &json->items[i],
                                 (char *)out + (size_t)i * type->item->size);
    }
    return stored;
}

bool dc__plain_overlay(dc__arena *arena, const dc_type *type, const dc_json *object, char *value) {
    bool plain = object->kind == DC_JSON_OBJECT;
    for (uint32_t i = 0; plain && i < object->count; i++) {
        const dc_json *member = &object->items[i];
        const dc__field *field = dc__plain_field(type, member);
        if (!field) {
            return false;
        }
        const dc_type *inner = field->base.type;
        char *out = value + field->base.offset;
        if (inner->kind == DC_KIND_STRUCT) {
            plain = dc__plain_overlay(arena, inner, member, out);
        } else if (inner->kind == DC_KIND_STRING && member->kind == DC_JSON_STRING) {
            dc__block_put(out, dc__block_new_text(arena, member->string, member->count));
        } else {
            plain = dc__plain_store(inner, member, out);
        }
    }
    return plain;
}
