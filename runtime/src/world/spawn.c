/* The calls of entity.h that involve prefabs or JSON. */
#include "schedule/commands.h"
#include "world/world.h"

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

dc_status dc_entity_revert(dc_world *world, dc_entity entity, dc_component component,
                           const char *const *keys, size_t key_count) {
    for (size_t i = 0; i < key_count; i++) {
        if (!keys || !keys[i]) {
            return DC_INVALID_ARGUMENT;
        }
    }
    return world ? dc__stage_revert(world->stage, entity, component.id, keys, key_count)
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
    return (dc_prefab){dc__stage_prefab_of(world->stage, entity)};
}
