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
