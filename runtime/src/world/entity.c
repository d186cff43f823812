/* The calls of entity.h that need only the store: life and components. */
#include "schedule/commands.h"
#include "store/edit.h"
#include "world/world.h"
#include "json/unicode.h"

dc_status dc_entity_destroy(dc_world *world, dc_entity entity) {
    return world ? dc__edit_destroy(world->store, entity) : DC_INVALID_ARGUMENT;
}

bool dc_entity_is_alive(const dc_world *world, dc_entity entity) {
    return world && dc__store_is_alive(world->store, entity);
}

size_t dc_entity_count(const dc_world *world) {
    return world ? dc__store_entity_count(world->store) : 0;
}

dc_entity dc_entity_next(const dc_world *world, dc_entity previous) {
    return world ? dc__store_next_entity(world->store, previous) : (dc_entity){0};
}

/* Where one entity's component is. */
typedef struct place {
    dc__row row;
    uint32_t column;
} place;

static inline dc_status locate(const dc_world *world, dc_entity entity, dc_component component,
                               place *out) {
    if (!world) {
        return DC_INVALID_ARGUMENT;
    }
    if (!dc__store_is_alive(world->store, entity)) {
        return DC_UNKNOWN_ENTITY;
    }
    out->row = dc__store_row(world->store, entity);
    out->column = dc__store_find_column(world->store, out->row.archetype, component);
    return out->column == DC__NONE ? DC_UNKNOWN_COMPONENT : DC_OK;
}

bool dc_entity_has(const dc_world *world, dc_entity entity, dc_component component) {
    place at;
    return locate(world, entity, component, &at) == DC_OK;
}

bool dc_entity_is_enabled(const dc_world *world, dc_entity entity, dc_component component) {
    place at;
    return locate(world, entity, component, &at) == DC_OK &&
           dc__store_is_enabled(world->store, at.row, at.column);
}

dc_status dc_entity_get(const dc_world *world, dc_entity entity, dc_component component,
                        const void **out) {
    place at;
    const dc_status status = out ? locate(world, entity, component, &at) : DC_INVALID_ARGUMENT;
    if (status == DC_OK) {
        *out = dc__store_cell(world->store, at.row, at.column);
    }
    return status;
}

DC__NOINLINE static const void *read_slowly(const dc_world *world, dc_entity entity,
                                            dc_component component) {
    const void *value = NULL;
    return dc_entity_get(world, entity, component, &value) == DC_OK ? value : NULL;
}

/* Look-ups wait on memory, and the fewer instructions each has, the more of them wait at once. So
 * the usual case stands alone, with no loop and no stack frame. */
const void *dc_entity_read(const dc_world *world, dc_entity entity, dc_component component) {
    const void *value = NULL;
    if (world && dc__store_try_cell(world->store, entity, component.id, &value)) {
        return value;
    }
    return read_slowly(world, entity, component);
}

dc_status dc_entity_modify(dc_world *world, dc_entity entity, dc_component component, void **out) {
    place at;
    const dc_status status = out ? locate(world, entity, component, &at) : DC_INVALID_ARGUMENT;
    if (status == DC_OK) {
        *out = dc__store_cell(world->store, at.row, at.column);
        dc__store_touch(world->store, at.row, at.column);
    }
    return status;
}

dc_status dc_entity_add(dc_world *world, dc_entity entity, dc_component component) {
    return world ? dc__edit_add(world->store, entity, component.id) : DC_INVALID_ARGUMENT;
}

dc_status dc_entity_set(dc_world *world, dc_entity entity, dc_component component,
                        const void *value, size_t size) {
    if (!world || (!value && size > 0)) {
        return DC_INVALID_ARGUMENT;
    }
    const dc_type *type = dc__store_type(world->store, component);
    if (type && type->size != size) {
        return DC_LAYOUT_MISMATCH;
    }
    if (dc__value_is_provisional(world->store, &(dc_spawn_value){component, .data = value}, 1)) {
        return DC_UNKNOWN_ENTITY;
    }
    return dc__edit_set(world->store, entity, component.id, value);
}

/* A field of one entity's component. */
typedef struct field_place {
    place at;
    dc_field field;
    uint32_t optional; /* the offset of the one whose value it is, or DC__NONE */
} field_place;

static dc_status locate_field(dc_world *world, dc_entity entity, dc_component component,
                              const char *path, dc_kind kind, field_place *out) {
    const dc_status status =
        path ? locate(world, entity, component, &out->at) : DC_INVALID_ARGUMENT;
    if (status != DC_OK) {
        return status;
    }
    if (dc_type_find_field(dc__store_type(world->store, component), path, &out->field) != DC_OK) {
        return dc__world_fail(world, DC_UNKNOWN_FIELD, "\"%s\" has no field \"%s\"",
                              dc_component_name(world, component), path);
    }
    out->optional = out->field.type->kind == DC_KIND_OPTIONAL ? out->field.offset : DC__NONE;
    if (out->optional != DC__NONE) {
        out->field.offset += out->field.type->fields[1].base.offset;
        out->field.type = out->field.type->fields[1].base.type;
    }
    if (out->field.type->kind != kind) {
        return dc__world_fail(world, DC_TYPE_MISMATCH, "the field \"%s\" of \"%s\" is not a %s",
                              path, dc_component_name(world, component), dc__kind_name(kind));
    }
    return DC_OK;
}

/* Replaces a string or a list by a copy of `count` items. */
static dc_status set_items(dc_world *world, const field_place *target, const void *items,
                           size_t count, size_t stride) {
    const dc_allocator *allocator = &world->desc.allocator;
    dc__block *borrowed = NULL;
    if (count > 0) {
        borrowed = count < UINT32_MAX
                       ? dc__alloc_zeroed(allocator, sizeof *borrowed + count * stride + 1)
                       : NULL;
        if (!borrowed) {
            return DC_OUT_OF_MEMORY;
        }
        borrowed->count = (uint32_t)count;
        borrowed->stride = (uint32_t)stride;
        memcpy(borrowed->data, items, count * stride);
    }
    const dc_status status = dc__edit_set_block(world->store, target->at.row, target->at.column,
                                                &target->field, borrowed, target->optional);
    dc__free(allocator, borrowed);
    return status;
}

dc_status dc_entity_set_string(dc_world *world, dc_entity entity, dc_component component,
                               const char *field, const char *text) {
    field_place target;
    const dc_status status =
        text ? locate_field(world, entity, component, field, DC_KIND_STRING, &target)
             : DC_INVALID_ARGUMENT;
    if (status != DC_OK) {
        return status;
    }
    const size_t length = strlen(text);
    if (dc__utf8_find_invalid(text, length)) {
        return dc__world_fail(world, DC_INVALID_ENCODING, "the text for \"%s\" is not UTF-8",
                              field);
    }
    return set_items(world, &target, text, length, 1);
}

dc_status dc_entity_set_list(dc_world *world, dc_entity entity, dc_component component,
                             const char *field, const void *items, uint32_t count) {
    field_place target;
    const dc_status status =
        items || count == 0 ? locate_field(world, entity, component, field, DC_KIND_LIST, &target)
                            : DC_INVALID_ARGUMENT;
    if (status != DC_OK) {
        return status;
    }
    return set_items(world, &target, items, count, target.field.type->item->size);
}

dc_status dc_entity_remove(dc_world *world, dc_entity entity, dc_component component) {
    return world ? dc__edit_remove(world->store, entity, component.id) : DC_INVALID_ARGUMENT;
}

dc_status dc_entity_enable(dc_world *world, dc_entity entity, dc_component component,
                           bool enabled) {
    return world ? dc__edit_enable(world->store, entity, component.id, enabled)
                 : DC_INVALID_ARGUMENT;
}

dc_status dc_entity_singleton(const dc_world *world, dc_component component, dc_entity *out) {
    if (!world || !out) {
        return DC_INVALID_ARGUMENT;
    }
    if (!dc__store_type(world->store, component)) {
        return DC_UNKNOWN_COMPONENT;
    }
    return dc__store_singleton(world->store, dc__store_follow(world->store, component.id), out);
}
