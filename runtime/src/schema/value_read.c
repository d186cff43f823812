#include "schema/value_read.h"

#include "base/entity.h"
#include "schema/variant.h"

#include <math.h>
#include <stdlib.h>

static bool read_non_finite(dc_kind kind, const dc_json *json, void *out) {
    static const char *const NAMES[] = {"NaN", "Infinity", "-Infinity"};
    static const double VALUES[] = {NAN, INFINITY, -INFINITY};
    for (size_t i = 0;
         json->kind == DC_JSON_STRING && !dc__kind_is_integer(kind) && i < DC__COUNT_OF(NAMES);
         i++) {
        if (strcmp(json->string, NAMES[i]) == 0) {
            dc__number_store(kind, &(dc_json){.real = VALUES[i], .kind = DC_JSON_NUMBER}, out);
            return true;
        }
    }
    return false;
}

static bool read_struct(const dc__value_reader *reader, const dc_type *type, const dc_json *json,
                        char *out) {
    bool read = json->kind == DC_JSON_OBJECT && (reader->default_of || json->count == type->count);
    for (uint32_t i = 0; read && i < json->count; i++) {
        const dc__field *field = dc__type_field_named(type, json->items[i].key);
        read = field &&
               dc__value_read(reader, field->base.type, &json->items[i], out + field->base.offset);
    }
    return read;
}

static bool read_item(const dc__value_reader *reader, const dc_type *type, const dc_json *json,
                      char *out) {
    if (reader->default_of && type->size > 0) {
        memcpy(out, reader->default_of(reader->user, type), type->size);
    }
    return dc__value_read(reader, type, json, out);
}

static bool read_variant(const dc__value_reader *reader, const dc_type *type, const dc_json *json,
                         char *out) {
    const uint32_t held = dc__variant_stated(type, json, 0);
    if (!held) {
        memset(out, 0, type->size);
        return type->kind == DC_KIND_OPTIONAL;
    }
    const dc_field *field = &type->fields[held].base;
    if (reader->read_block && dc__kind_is_block(field->type->kind)) {
        json = dc_json_item(json, 0);
    }
    if (json && held == dc__variant_held(type, out)) {
        return dc__value_read(reader, field->type, json, out + field->offset);
    }
    return json && read_item(reader, field->type, json, dc__variant_hold(type, held, out));
}

static bool read_array(const dc__value_reader *reader, const dc_type *type, const dc_json *json,
                       char *out) {
    if (json->kind != DC_JSON_ARRAY ||
        (type->kind == DC_KIND_ARRAY && json->count != type->count)) {
        return false;
    }
    if (type->kind == DC_KIND_LIST) {
        dc__block *block = dc__block_new(reader->arena, json->count, type->item->size);
        dc__block_put(out, block);
        if (!block) {
            return true; /* the empty list */
        }
        out = block->data;
    }
    bool read = true;
    for (uint32_t i = 0; read && i < json->count; i++) {
        read = read_item(reader, type->item, &json->items[i], out + (size_t)i * type->item->size);
    }
    return read;
}

static int by_key(const void *a, const void *b) {
    return strcmp(dc__block_text(dc__block_at(a)), dc__block_text(dc__block_at(b)));
}

static bool read_map(const dc__value_reader *reader, const dc_type *type, const dc_json *json,
                     char *out) {
    if (json->kind != DC_JSON_OBJECT) {
        return false;
    }
    const size_t stride = dc__block_map_stride(type->item->size);
    dc__block *block = dc__block_new(reader->arena, json->count, stride);
    dc__block_put(out, block);
    bool read = true;
    for (uint32_t i = 0; read && i < json->count; i++) {
        const dc_json *member = &json->items[i];
        char *entry = block->data + i * stride;
        dc__block_put(entry, dc__block_new_text(reader->arena, member->key, strlen(member->key)));
        read = read_item(reader, type->item, member, entry + DC__MAP_VALUE_OFFSET);
    }
    if (read && block) {
        qsort(block->data, block->count, stride, by_key);
    }
    for (uint32_t i = 1; read && i < json->count; i++) {
        read = by_key(dc__block_item(block, i - 1), dc__block_item(block, i)) != 0;
    }
    return read;
}

static bool read_name(const dc__value_reader *reader, const dc_type *type, const dc_json *json,
                      void *out) {
    const char *text = dc_json_string(json);
    switch (type->kind) {
    case DC_KIND_PREFAB:
        *(uint32_t *)out = text ? dc__names_id(reader->prefabs, text) : 0;
        return json->kind == DC_JSON_NULL || *(uint32_t *)out != 0;
    case DC_KIND_ENTITY:
        *(dc_entity *)out = text ? dc__entity_parse(text) : (dc_entity){0};
        return json->kind == DC_JSON_NULL || ((dc_entity *)out)->bits != 0;
    default:
        dc__block_put(out, text ? dc__block_new_text(reader->arena, text, json->count) : NULL);
        return text != NULL;
    }
}

bool dc__value_read(const dc__value_reader *reader, const dc_type *type, const dc_json *json,
                    void *out) {
    if (reader->read_block && dc__kind_is_block(type->kind)) {
        dc__block_put(out, reader->read_block(reader->user, type, json));
        return true;
    }
    switch (type->kind) {
    case DC_KIND_STRUCT:
        return read_struct(reader, type, json, out);
    case DC_KIND_ARRAY:
    case DC_KIND_LIST:
        return read_array(reader, type, json, out);
    case DC_KIND_OPTIONAL:
    case DC_KIND_UNION:
        return read_variant(reader, type, json, out);
    case DC_KIND_MAP:
        return read_map(reader, type, json, out);
    case DC_KIND_JSON:
        dc__block_put(out, dc__value_json_block(reader->arena, json));
        return true;
    case DC_KIND_PREFAB:
    case DC_KIND_ENTITY:
    case DC_KIND_STRING:
        return read_name(reader, type, json, out);
    default:
        return dc__scalar_store(type, json, out) ||
               (dc__kind_is_number(type->kind) && read_non_finite(type->kind, json, out));
    }
}
