#include "schema/variant.h"

void *dc__variant_hold(const dc_type *type, uint32_t held, void *value) {
    memset(value, 0, type->size);
    if (type->kind == DC_KIND_OPTIONAL) {
        *(bool *)value = held != 0;
    } else {
        *(uint32_t *)value = held - 1;
    }
    return (char *)value + type->fields[held].base.offset;
}

dc__field *dc__optional_fields(dc__arena *arena, const dc_type *value) {
    static const dc_type FLAG = {DC_KIND_BOOL, sizeof(bool), _Alignof(bool)};
    const dc__field fields[] = {{{"present", &FLAG}, .default_from = DC__NONE},
                                {{"value", value}, .default_from = DC__NONE}};
    return dc__arena_copy(arena, fields, sizeof fields);
}

dc__field *dc__union_fields(dc__arena *arena, dc_field tag, const dc_type *const *alternatives) {
    dc__field *fields = DC__NEW_ARRAY(arena, dc__field, tag.type->count + 1);
    fields[0] = (dc__field){tag, .default_from = DC__NONE};
    for (uint32_t i = 0; i < tag.type->count; i++) {
        fields[i + 1] =
            (dc__field){{tag.type->names[i], alternatives[i]}, .default_from = DC__NONE};
    }
    return fields;
}

const dc_json *dc__union_tag(const dc_type *type, const dc_json *object) {
    return dc_json_find(object, type->fields[0].base.name);
}

uint32_t dc__union_named(const dc_type *type, const char *name) {
    const uint32_t index = name ? dc__type_enum_index(type->fields[0].base.type, name) : DC__NONE;
    return index == DC__NONE ? 0 : index + 1;
}

uint32_t dc__variant_stated(const dc_type *type, const dc_json *json, uint32_t untagged) {
    if (type->kind == DC_KIND_OPTIONAL || json->kind == DC_JSON_NULL) {
        return json->kind != DC_JSON_NULL;
    }
    const dc_json *tag = dc__union_tag(type, json);
    return tag ? dc__union_named(type, dc_json_string(tag)) : untagged;
}

uint32_t dc__variant_successor(const dc_type *from, uint32_t held, const dc_type *to) {
    return to->kind == DC_KIND_UNION ? dc__union_named(to, from->fields[held].base.name) : held;
}

const dc__field *dc__type_any_field(const dc_type *type, const char *name) {
    const dc__field *field = dc__type_field_named(type, name);
    for (uint32_t i = 1; !field && dc__kind_is_variant(type->kind) && i < type->count; i++) {
        field = dc__type_any_field(type->fields[i].base.type, name);
    }
    return field;
}
