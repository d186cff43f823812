#include "store/edit.h"

#include "schema/value.h"
#include "store/host.h"
#include "store/notify.h"
#include "store/private.h"
#include "store/tree.h"

enum {
    SMALL_VALUE = 256
};

static inline dc_status check_structural(const dc__store *store, dc_entity entity) {
    if (dc__store_is_locked(store)) {
        return DC_WORLD_BUSY;
    }
    return dc__store_is_alive(store, entity) ? DC_OK : DC_UNKNOWN_ENTITY;
}

/* As check_structural, for a component too, whose id it brings up to date. */
static inline dc_status check_component(const dc__store *store, dc_entity entity,
                                        uint32_t *component) {
    const dc_status status = check_structural(store, entity);
    if (status != DC_OK || dc__store_any_layout(store, *component)->type) {
        return status;
    }
    *component = dc__store_follow(store, *component);
    return dc__store_any_layout(store, *component)->type ? DC_OK : DC_UNKNOWN_COMPONENT;
}

/* Finds the archetype that gaining or losing a component leads to, and makes room in it. */
static inline dc_status prepare_move(dc__store *store, uint32_t from, uint32_t component,
                                     uint32_t *target) {
    *target = dc__id_map_get(&dc__archetype_at(store, from)->edges, component);
    if (*target == DC__NONE) {
        const dc_status status = dc__archetype_link(store, from, component, target);
        if (status != DC_OK) {
            return status;
        }
    }
    return dc__store_reserve_rows(store, *target, 1);
}

dc_status dc__edit_destroy(dc__store *store, dc_entity entity) {
    const dc_status status = check_structural(store, entity);
    if (status != DC_OK) {
        return status;
    }
    if (dc__notify_wanted(store)) {
        dc__notify_destroyed(store, entity);
    }
    dc__store_erase(store, entity);
    return DC_OK;
}

static inline void initialise(dc__store *store, dc__row row, uint32_t component,
                              const void *value) {
    if (value) {
        dc__store_assign(store, row, dc__store_column(store, row.archetype, component), value);
    }
}

static void construct(const dc__store *store, dc__row row, uint32_t component) {
    const dc__host_component *host = dc__store_host(store, component);
    if (host && host->desc.construct) {
        const uint32_t column = dc__store_column(store, row.archetype, component);
        host->desc.construct(host->desc.user, dc__store_cell(store, row, column));
    }
}

/* Adds an absent component. The value has counted blocks; null is zero, or the host's own start. */
static inline dc_status gain(dc__store *store, dc_entity entity, uint32_t from, uint32_t component,
                             const void *value) {
    uint32_t target = DC__NONE;
    const dc_status status = prepare_move(store, from, component, &target);
    if (status != DC_OK) {
        return status;
    }
    const dc__layout *layout = dc__store_any_layout(store, component);
    if (value && layout->type && layout->type->block_count > 0) {
        dc__value_retain(layout->type, value);
    }
    const dc__row row =
        dc__store_move_gaining(store, entity, target, (dc__new_value){component, value});
    if (!value) {
        construct(store, row, component);
    }
    const dc__id_list required = layout->required;
    for (uint32_t i = 0; i < required.count; i++) {
        const uint32_t other = required.items[i];
        if (dc__store_column(store, from, other) == DC__NONE) {
            initialise(store, row, other, dc__store_any_layout(store, other)->initial);
        }
    }
    if (dc__notify_wanted(store)) {
        dc__notify_gained(store, entity, from);
    }
    return DC_OK;
}

dc_status dc__edit_add(dc__store *store, dc_entity entity, uint32_t component) {
    const dc_status status = check_component(store, entity, &component);
    if (status != DC_OK) {
        return status;
    }
    const uint32_t from = dc__store_row(store, entity).archetype;
    if (dc__store_column(store, from, component) != DC__NONE) {
        return DC_OK;
    }
    return gain(store, entity, from, component, dc__store_any_layout(store, component)->initial);
}

/* A write to a component that is there: it does not fail, and observers hear of it. */
typedef struct replacement {
    const void *value; /* with counted blocks */
    uint32_t offset;
    const dc_type *type; /* of `value` */
    uint32_t optional;   /* the offset of one that becomes present, or DC__NONE */
} replacement;

static void overwrite(dc__store *store, dc__row row, uint32_t column, const replacement *change) {
    char *cell = dc__store_cell(store, row, column);
    if (cell && cell + change->offset != change->value) {
        const dc__archetype *home = dc__archetype_at(store, row.archetype);
        const dc__host_component *host =
            home->has_hooks ? dc__store_host(store, home->components[column]) : NULL;
        if (host && host->desc.destroy) {
            host->desc.destroy(host->desc.user, cell);
        }
        dc__value_retain(change->type, change->value);
        dc__value_release(store->allocator, change->type, cell + change->offset);
        memmove(cell + change->offset, change->value, change->type->size);
    }
    if (cell && change->optional != DC__NONE) {
        cell[change->optional] = true;
    }
    dc__store_touch(store, row, column);
}

/* The host's allocator knows nothing of alignment, and a host's component may need up to 64. */
static dc_status replace_with_before(dc__store *store, dc__row row, uint32_t column,
                                     const replacement *change) {
    const dc__column *held =
        &dc__archetype_at(store, row.archetype)->columns[DC__FIRST_SLICE + column];
    const dc_type *type = held->type;
    char *room = dc__alloc(store->allocator, (size_t)type->size + type->alignment);
    if (!room) {
        return DC_OUT_OF_MEMORY;
    }
    char *before = room + (type->alignment - (uintptr_t)room % type->alignment);
    dc__value_retain(type, memcpy(before, dc__store_value(store, row, column), type->size));
    overwrite(store, row, column, change);
    dc__notify_set(store, *dc__store_entity_at(store, row), held->component, before);
    dc__value_release(store->allocator, type, before);
    dc__free(store->allocator, room);
    return DC_OK;
}

static dc_status replace(dc__store *store, dc__row row, uint32_t column,
                         const replacement *change) {
    const uint32_t component = dc__store_all_components(store, row.archetype).items[column];
    const dc__host_component *host = dc__store_host(store, component);
    if (change->type->size > 0 && !(host && host->desc.destroy) &&
        dc__notify_wants(store, DC_EVENT_SET | DC_EVENT_WITH_BEFORE, component)) {
        return replace_with_before(store, row, column, change);
    }
    overwrite(store, row, column, change);
    dc__notify_set(store, *dc__store_entity_at(store, row), component, NULL);
    return DC_OK;
}

/* Sets a component from a copy of the value, which may lie in a row that is about to move, or
 * borrow from the value that it replaces. */
static dc_status set_from_copy(dc__store *store, dc_entity entity, uint32_t component,
                               const dc_type *type, void *copy) {
    if (type->block_count > 0 && !dc__value_own(store->allocator, type, copy)) {
        return DC_OUT_OF_MEMORY;
    }
    const dc__row row = dc__store_row(store, entity);
    const uint32_t column = dc__store_column(store, row.archetype, component);
    dc_status status = DC_OK;
    if (column == DC__NONE) {
        status = gain(store, entity, row.archetype, component, copy);
    } else {
        status = replace(store, row, column, &(replacement){copy, 0, type, DC__NONE});
    }
    if (type->block_count > 0) {
        dc__value_release(store->allocator, type, copy);
    }
    return status;
}

dc_status dc__edit_set(dc__store *store, dc_entity entity, uint32_t component, const void *value) {
    if (!dc__store_is_alive(store, entity)) {
        return DC_UNKNOWN_ENTITY;
    }
    component = dc__store_follow(store, component);
    const dc_type *type = dc__store_any_layout(store, component)->type;
    if (!type) {
        return DC_UNKNOWN_COMPONENT;
    }
    const dc__row row = dc__store_row(store, entity);
    const uint32_t column = dc__store_column(store, row.archetype, component);
    if (column == DC__NONE && dc__store_is_locked(store)) {
        return DC_WORLD_BUSY;
    }
    const dc__host_component *host = dc__store_host(store, component);
    if (host && host->desc.move) {
        return DC_INVALID_ARGUMENT;
    }
    if (column != DC__NONE && type->block_count == 0) {
        if (host || dc__notify_wanted(store)) {
            return replace(store, row, column, &(replacement){value, 0, type, DC__NONE});
        }
        dc__store_assign(store, row, column, value);
        return DC_OK;
    }
    if (type->size == 0) {
        return gain(store, entity, row.archetype, component, NULL);
    }
    _Alignas(max_align_t) char small[SMALL_VALUE];
    void *copy = type->size <= sizeof small ? small : dc__alloc(store->allocator, type->size);
    if (!copy) {
        return DC_OUT_OF_MEMORY;
    }
    const dc_status status =
        set_from_copy(store, entity, component, type, memcpy(copy, value, type->size));
    if (copy != small) {
        dc__free(store->allocator, copy);
    }
    return status;
}

dc_status dc__edit_set_block(dc__store *store, dc__row row, uint32_t column, const dc_field *field,
                             const dc__block *block, uint32_t optional) {
    if (!dc__value_own(store->allocator, field->type, (void *)&block)) {
        return DC_OUT_OF_MEMORY;
    }
    if (optional == DC__NONE && !dc__notify_wanted(store)) {
        char *held = (char *)dc__store_cell(store, row, column) + field->offset;
        dc__block_release(store->allocator, dc__block_at(held));
        dc__block_put(held, block);
        dc__store_touch(store, row, column);
        return DC_OK;
    }
    const dc_status status =
        replace(store, row, column,
                &(replacement){(const void *)&block, field->offset, field->type, optional});
    dc__block_release(store->allocator, block);
    return status;
}

dc_status dc__edit_remove(dc__store *store, dc_entity entity, uint32_t component) {
    dc_status status = check_component(store, entity, &component);
    if (status != DC_OK) {
        return status;
    }
    const uint32_t from = dc__store_row(store, entity).archetype;
    if (dc__store_column(store, from, component) == DC__NONE) {
        return DC_OK;
    }
    uint32_t target = DC__NONE;
    status = prepare_move(store, from, component, &target);
    if (status != DC_OK) {
        return status;
    }
    if (dc__notify_wanted(store)) {
        dc__notify_removed(store, entity, component);
    }
    dc__store_move(store, entity, target);
    return DC_OK;
}

dc_status dc__edit_enable(dc__store *store, dc_entity entity, uint32_t component, bool enabled) {
    const dc_status status = check_component(store, entity, &component);
    if (status != DC_OK) {
        return status;
    }
    const dc__row row = dc__store_row(store, entity);
    const uint32_t column = dc__store_column(store, row.archetype, component);
    if (column == DC__NONE) {
        return DC_UNKNOWN_COMPONENT;
    }
    if (!dc__notify_wanted(store)) {
        dc__store_set_enabled(store, row, column, enabled);
    } else if (dc__store_is_enabled(store, row, column) != enabled) {
        dc__store_set_enabled(store, row, column, enabled);
        dc__notify_switched(store, entity, component, enabled);
    }
    return DC_OK;
}

static dc_status check_new_parent(dc__store *store, dc_entity entity, dc_entity parent) {
    if (dc__tree_contains(store, entity, parent)) {
        return DC_CYCLE;
    }
    const dc__child_name name = dc__tree_name(store, entity);
    if (name.key && dc__tree_parent(store, entity).bits != parent.bits &&
        dc__tree_find_child(store, parent, name.key->data, name.key->count, name.copy).bits) {
        return DC_DUPLICATE_NAME;
    }
    return DC_OK;
}

dc_status dc__edit_reparent(dc__store *store, dc_entity entity, dc_entity parent) {
    dc_status status = check_structural(store, entity);
    if (status != DC_OK) {
        return status;
    }
    if (parent.bits && !dc__store_is_alive(store, parent)) {
        return DC_UNKNOWN_ENTITY;
    }
    if (entity.bits == dc__tree_root(store).bits) {
        return DC_INVALID_VALUE;
    }
    if (parent.bits) {
        status = check_new_parent(store, entity, parent);
    } else if (!dc__tree_parent(store, entity).bits) {
        return DC_OK;
    }
    if (status == DC_OK) {
        status = dc__store_reserve_entities(store, 0, true);
    }
    if (status != DC_OK) {
        return status;
    }
    const dc_entity old_parent = dc__notify_wanted(store) ? dc__tree_parent(store, entity) : parent;
    dc__tree_append(store, parent, entity, false);
    if (old_parent.bits != parent.bits) {
        dc__notify_reparented(store, entity, old_parent);
    }
    return DC_OK;
}
