/* Stored values as JSON. */
#include "base/entity.h"
#include "base/scope.h"
#include "schema/value.h"
#include "schema/variant.h"

/* A value without bytes may have no address either. */
static const char *part_of(const void *value, size_t offset) {
    return offset ? (const char *)value + offset : value;
}

static void write_items(dc__writer *writer, const dc_type *item, const void *items, uint32_t count,
                        const dc__value_style *style) {
    dc__write_open(writer, '[');
    for (size_t i = 0; i < count; i++) {
        dc__value_write(writer, item, part_of(items, i * item->size), style);
    }
    dc__write_close(writer, ']');
}

static void write_struct(dc__writer *writer, const dc_type *type, const void *value,
                         const dc__value_style *style) {
    dc__write_open(writer, '{');
    for (uint32_t i = 0; i < type->count; i++) {
        const dc__field *field = &type->fields[i];
        if (!field->transient || !style->skip_transient) {
            dc__write_key(writer, field->base.name);
            dc__value_write(writer, field->base.type, part_of(value, field->base.offset), style);
        }
    }
    dc__write_close(writer, '}');
}

static void write_block(dc__writer *writer, const dc_type *type, const dc__block *block,
                        const dc__value_style *style) {
    const uint32_t count = dc__block_count(block);
    if (type->kind == DC_KIND_STRING) {
        dc__write_string(writer, dc__block_text(block));
    } else if (type->kind == DC_KIND_LIST) {
        write_items(writer, type->item, dc__block_text(block), count, style);
    } else if (type->kind == DC_KIND_MAP) {
        dc__write_open(writer, '{');
        for (uint32_t i = 0; i < count; i++) {
            dc__write_key(writer, dc__block_map_key(block, i));
            dc__value_write(writer, type->item, dc__block_map_value(block, i), style);
        }
        dc__write_close(writer, '}');
    } else if (count) {
        dc__write_raw(writer, block->data, count);
    } else {
        dc__write_null(writer);
    }
}

static void write_variant(dc__writer *writer, const dc_type *type, const void *value,
                          const dc__value_style *style) {
    const uint32_t held = dc__variant_held(type, value);
    const dc_field *field = &type->fields[held].base;
    if (!held) {
        dc__write_null(writer);
    } else if (style->write_block && dc__kind_is_block(field->type->kind)) {
        write_items(writer, field->type, part_of(value, field->offset), 1, style);
    } else {
        dc__value_write(writer, field->type, part_of(value, field->offset), style);
    }
}

void dc__value_write(dc__writer *writer, const dc_type *type, const void *value,
                     const dc__value_style *style) {
    switch (type->kind) {
    case DC_KIND_FLOAT:
        dc__write_float(writer, *(const float *)value);
        break;
    case DC_KIND_DOUBLE:
        dc__write_double(writer, *(const double *)value);
        break;
    case DC_KIND_PREFAB: {
        const uint32_t id = ((const dc_prefab *)value)->id;
        dc__write_string(writer, id ? dc__names_text(style->prefabs, id) : NULL);
        break;
    }
    case DC_KIND_ENTITY: {
        const dc_entity entity = *(const dc_entity *)value;
        const bool shown = !style->is_alive || style->is_alive(style->user, entity);
        dc__write_entity(writer, shown ? entity : (dc_entity){0});
        break;
    }
    case DC_KIND_ARRAY:
        write_items(writer, type->item, value, type->count, style);
        break;
    case DC_KIND_STRUCT:
        write_struct(writer, type, value, style);
        break;
    case DC_KIND_OPTIONAL:
    case DC_KIND_UNION:
        write_variant(writer, type, value, style);
        break;
    case DC_KIND_STRING:
    case DC_KIND_LIST:
    case DC_KIND_MAP:
    case DC_KIND_JSON:
        if (style->write_block) {
            style->write_block(style->user, writer, type, value);
        } else {
            write_block(writer, type, dc__block_at(value), style);
        }
        break;
    default: {
        const dc_json scalar = dc__scalar_load(type, value);
        dc__write_json(writer, &scalar);
    }
    }
}

const dc__block *dc__value_json_block(dc__arena *arena, const dc_json *value) {
    if (!value || value->kind == DC_JSON_NULL || value->kind == DC__JSON_POISONED) {
        return NULL;
    }
    /* The writer's buffer is freed at once, unless the block itself is to go in `temp`. */
    dc__arena *temp = &arena->scope->temp;
    const dc__arena_mark mark = dc__arena_save(temp);
    dc__writer *writer = dc__writer_new(temp);
    dc__write_canonical(writer, value);
    dc__scope_require_ok(arena->scope, writer->failed ? DC_OUT_OF_MEMORY : DC_OK);
    const dc__block *block = dc__block_new_text(arena, writer->data, writer->length);
    if (arena != temp) {
        dc__arena_rewind(temp, mark);
    }
    return block;
}
