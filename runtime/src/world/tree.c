/* The calls of entity.h about the tree. */
#include "store/tree.h"
#include "store/edit.h"
#include "store/path.h"
#include "world/world.h"

dc_entity dc_entity_parent(const dc_world *world, dc_entity entity) {
    return dc_entity_is_alive(world, entity) ? dc__tree_parent(world->store, entity)
                                             : (dc_entity){0};
}

dc_entity dc_entity_first_child(const dc_world *world, dc_entity entity) {
    return dc_entity_is_alive(world, entity) ? dc__tree_first_child(world->store, entity)
                                             : (dc_entity){0};
}

dc_entity dc_entity_next_sibling(const dc_world *world, dc_entity entity) {
    return dc_entity_is_alive(world, entity) ? dc__tree_next_sibling(world->store, entity)
                                             : (dc_entity){0};
}

uint64_t dc_tree_version(const dc_world *world) {
    return world ? dc__tree_version(world->store) : 0;
}

dc_status dc_entity_reparent(dc_world *world, dc_entity entity, dc_entity parent) {
    return world ? dc__edit_reparent(world->store, entity, parent) : DC_INVALID_ARGUMENT;
}

typedef size_t format_fn(const dc__store *store, dc_entity entity, char *out);

static dc_status entity_text(const dc_world *world, dc_entity entity, format_fn *format,
                             dc_text *out) {
    if (!world || !out) {
        return DC_INVALID_ARGUMENT;
    }
    *out = (dc_text){.allocator = world->desc.allocator};
    if (!dc__store_is_alive(world->store, entity)) {
        return DC_UNKNOWN_ENTITY;
    }
    const size_t length = format(world->store, entity, NULL);
    if (length == 0) {
        return DC_OK;
    }
    out->data = dc__alloc(&out->allocator, length + 1);
    if (!out->data) {
        return DC_OUT_OF_MEMORY;
    }
    out->length = format(world->store, entity, out->data);
    return DC_OK;
}

dc_status dc_entity_name(const dc_world *world, dc_entity entity, dc_text *out) {
    return entity_text(world, entity, dc__tree_format_name, out);
}

dc_status dc_entity_path(const dc_world *world, dc_entity entity, dc_text *out) {
    return entity_text(world, entity, dc__tree_format_path, out);
}
