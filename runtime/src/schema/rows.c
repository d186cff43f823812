#include "schema/rows.h"

#include "schema/member.h"
#include "schema/scalar.h"

#include <inttypes.h>

const char *dc__key_text(dc__arena *arena, const dc__names *prefabs, const dc_type *type,
                         const void *value) {
    if (type->kind == DC_KIND_PREFAB) {
        const uint32_t id = dc__names_follow(prefabs, *(const uint32_t *)value);
        const char *name = id ? dc__names_text(prefabs, id) : NULL;
        return name ? name : "";
    }
    const dc_json key = dc__scalar_load(type, value);
    return key.kind == DC_JSON_STRING
               ? key.string
               : dc__arena_format(arena, "%s%" PRIu64, key.is_negative ? "-" : "", key.magnitude);
}

const char *dc__row_key(dc__arena *arena, const dc__names *prefabs, const dc_type *list,
                        const void *row) {
    const dc_field *field = &list->key->base;
    if (dc__key_is_held(list)) {
        const dc_type *held = list->item;
        row = dc__value_member(&held, row, dc__variant_held(held, row));
        field = &dc__type_field_named(held, field->name)->base;
    }
    return dc__key_text(arena, prefabs, field->type, (const char *)row + field->offset);
}

dc__row_index dc__rows_index(dc__arena *arena, const dc__names *prefabs, const dc_type *list,
                             const dc__block *rows) {
    dc__row_index index = {.count = dc__block_count(rows)};
    index.keys = DC__NEW_ARRAY(arena, const char *, index.count);
    for (uint32_t i = 0; i < index.count; i++) {
        index.keys[i] = dc__row_key(arena, prefabs, list, dc__block_item(rows, i));
        dc__map_entry *entry = dc__map_put_text(arena, &index.positions, index.keys[i]);
        entry->number = entry->number ? entry->number : i + 1;
    }
    return index;
}

uint32_t dc__rows_find(const dc__row_index *index, const char *key) {
    const dc__map_entry *entry = dc__map_find_text(&index->positions, key);
    return entry ? (uint32_t)entry->number - 1 : DC__NONE;
}

const dc_field *dc_type_key(const dc_type *type) {
    return type && type->key ? &type->key->base : NULL;
}
