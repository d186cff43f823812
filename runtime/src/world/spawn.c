/* The calls of entity.h that involve prefabs or JSON. */
#include "schedule/commands.h"
#include "shape/describe.h"
#include "store/path.h"
#include "store/tree.h"
#include "world/text.h"

dc_status dc_entity_create(dc_world *world, dc_entity *out) {
    return dc_entity_spawn_with(world, NULL, 1, out);
}

dc_status dc_entity_spawn(dc_world *world, dc_prefab prefab, dc_entity *out) {
    return world ? dc__stage_spawn_one(world->stage, prefab, out) : DC_INVALID_ARGUMENT;
}

dc_status dc_entity_spawn_with(dc_world *world, const dc_spawn_desc *desc, uint32_t count,
                               dc_entity *out) {
    dc_spawn_desc ours;
    if (!world || !dc__desc_read(&ours, sizeof ours, desc)) {
        return DC_INVALID_ARGUMENT;
    }
    for (size_t i = 0; ours.values && i < ours.value_count; i++) {
        if (dc__value_is_provisional(world->store, &ours.values[i], count)) {
            return dc__world_fail(world, DC_UNKNOWN_ENTITY, "a value has a provisional handle");
        }
    }
    return dc__stage_spawn(world->stage, &ours, count, out);
}

dc_status dc_entity_merge(dc_world *world, dc_entity entity, dc_component component,
                          const char *json) {
    return world && json ? dc__stage_merge(world->stage, entity, component.id, json)
                         : DC_INVALID_ARGUMENT;
}

dc_status dc_entity_find(dc_world *world, dc_entity from, const char *path, dc_entity *out) {
    if (!world || !path || !out) {
        return DC_INVALID_ARGUMENT;
    }
    *out = dc__stage_find(world->stage, from, path);
    return out->bits ? DC_OK
                     : dc__world_fail(world, DC_UNKNOWN_ENTITY, "there is no entity \"%s\"", path);
}

dc_prefab dc_entity_prefab(const dc_world *world, dc_entity entity) {
    if (!dc_entity_is_alive(world, entity)) {
        return (dc_prefab){0};
    }
    const dc__stage *stage = world->stage;
    const dc__shape *shape =
        dc__provenance_shape(dc__provenance_of(&stage->origins, stage->store, entity));
    return (dc_prefab){shape ? dc__names_follow(stage->project->prefab_names, shape->prefab) : 0};
}

static const char *entity_text(dc__scope *scope, const dc__text_request *request,
                               size_t (*formatter)(const dc__store *, dc_entity, char *)) {
    const size_t length = formatter(request->world->store, request->entity, NULL);
    char *text = length ? dc__arena_alloc(&scope->temp, length + 1) : NULL;
    if (text) {
        formatter(request->world->store, request->entity, text);
    }
    return text;
}

static void write_components(dc__scope *scope, dc__writer *writer, const dc_world *world,
                             dc__row row) {
    const dc__id_list components = dc__store_components(world->store, row.archetype);
    const dc__value_style style = dc__stage_style(world->stage);
    const char **disabled = DC__NEW_ARRAY(&scope->temp, const char *, components.count);
    size_t disabled_count = 0;
    dc__write_key(writer, "components");
    dc__write_open(writer, '{');
    for (uint32_t column = 0; column < components.count; column++) {
        const uint32_t id = components.items[column];
        const char *name = dc_component_name(world, (dc_component){id});
        dc__write_key(writer, name);
        dc__value_write(writer, dc__store_layout(world->store, id)->type,
                        dc__store_value(world->store, row, column), &style);
        if (!dc__store_is_enabled(world->store, row, column)) {
            disabled[disabled_count++] = name;
        }
    }
    dc__write_close(writer, '}');
    dc__write_key(writer, "disabled");
    dc__describe_names(writer, disabled, disabled_count);
}

static void write_entity(dc__scope *scope, dc__writer *writer, const dc__text_request *request) {
    const dc_world *world = request->world;
    const dc__store *store = world->store;
    dc__write_open(writer, '{');
    dc__write_key(writer, "id");
    dc__write_entity(writer, request->entity);
    dc__write_key(writer, "name");
    dc__write_string(writer, entity_text(scope, request, dc__tree_format_name));
    dc__write_key(writer, "path");
    dc__write_string(writer, entity_text(scope, request, dc__tree_format_path));
    dc__write_key(writer, "prefab");
    dc__write_string(writer, dc_prefab_name(world, dc_entity_prefab(world, request->entity)));
    dc__write_key(writer, "parent");
    dc__write_entity(writer, dc__tree_parent(store, request->entity));
    dc__write_key(writer, "children");
    dc__write_open(writer, '[');
    for (dc_entity child = dc__tree_first_child(store, request->entity); child.bits;
         child = dc__tree_next_sibling(store, child)) {
        dc__write_entity(writer, child);
    }
    dc__write_close(writer, ']');
    write_components(scope, writer, world, dc__store_row(store, request->entity));
    dc__write_close(writer, '}');
}

dc_status dc_entity_describe(dc_world *world, dc_entity entity, dc_text *out) {
    return dc__world_entity_text(world, entity, write_entity, out);
}
