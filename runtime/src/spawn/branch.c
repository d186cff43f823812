#include "spawn/branch.h"

#include "shape/node_range.h"

dc_entity dc__listed_entity(const dc__origins *origins, const dc__shape *shape,
                            const dc_entity *entities, uint32_t index) {
    if (entities[index].bits) {
        return dc__link_follow(origins, entities[index]);
    }
    /* Goes down by the keys that `shape` has, in the shapes that the lists really follow. */
    const dc__shape *followed = shape;
    while (index > 0) {
        if (dc__is_link(entities[0])) {
            const dc__instance *branch = &origins->instances[dc__link_target(entities[0])];
            followed = origins->items[branch->origin].shape;
            entities = branch->entities;
        }
        const uint32_t number = dc__shape_group_at(shape, index);
        const dc__group *group = &shape->groups[number];
        const uint32_t position = (index - group->first) / group->size;
        const uint32_t copy = group->count == DC__NONE ? 0 : position;
        const dc__block *key = dc__group_slot(shape, number, position)->key;
        const uint32_t found = dc__shape_find_slot(followed, key->data, key->count);
        const dc__slot *slot = found == DC__NONE ? NULL : &followed->slots->items[found];
        const dc__group *own = slot ? &followed->groups[slot->group] : NULL;
        if (!own || copy >= dc__group_copies(own)) {
            return (dc_entity){0};
        }
        entities += own->first + (size_t)(slot->rank + copy) * own->size;
        followed = own->shape;
        index = (index - group->first) % group->size;
        shape = group->shape;
    }
    return dc__link_follow(origins, entities[0]);
}

void dc__branch_off(dc__scope *scope, dc__stage *stage, dc_entity entity, const dc__origin *origin,
                    uint32_t *number) {
    dc__origins *origins = &stage->origins;
    const uint32_t size = origin->shape->size;
    dc__scope_require_ok(scope, dc__origins_reserve(origins, 0, 1) ? DC_OK : DC_OUT_OF_MEMORY);
    dc_entity *entities =
        dc__scope_require(scope, dc__alloc(stage->allocator, size * sizeof *entities));
    *number = *number ? *number : dc__origins_add(origins, *origin);
    origins->items[*number].users++;

    const dc__tag tag = *dc__store_tag_at(stage->store, dc__store_row(stage->store, entity));
    const uint32_t host = tag.owner - DC__INSTANCE_TAG;
    const dc__instance instance = {entities, *number, tag.detail, .host = host + 1};
    const uint32_t branch = dc__origins_add_instance(origins, instance) - DC__INSTANCE_TAG;
    dc_entity *listed = origins->instances[host].entities + tag.detail;
    for (uint32_t i = 0; i < size; i++) {
        entities[i] = listed[i];
        listed[i] = (dc_entity){0};
        origins->instances[branch].live += dc__instance_adopt(origins, stage->store, branch, i);
    }
    listed[0] = dc__link_to(branch);
    origins->instances[host].live -= origins->instances[branch].live - 1;
}

bool dc__has_changed_prefab(const dc__stage *stage, dc__provenance from) {
    const dc__origin *origin = from.origin;
    if (!origin || from.index > 0 || !origin->given || !origin->given->became) {
        return false;
    }
    uint32_t named = origin->is_scene ? stage->project->scene : origin->prefab;
    if (origin->is_branch) {
        const dc__instance *host = &stage->origins.instances[from.instance->host - 1];
        const dc__provenance site = {&stage->origins.items[host->origin],
                                     .index = from.instance->serial};
        named = dc__provenance_shape(site)->prefab;
    }
    const dc__names *names = stage->project->prefab_names;
    return dc__names_follow(names, named) != dc__names_follow(names, origin->given->became);
}
