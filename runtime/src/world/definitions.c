/* The calls about components and prefabs as the project defines them. */
#include "diecast/prefab.h"
#include "shape/catalog.h"
#include "shape/path.h"
#include "world/world.h"

#include <string.h>

static const dc__names NO_NAMES = {0};

static const dc__names *component_names(const dc_world *world) {
    return world && world->stage->project ? &world->stage->project->schemas->names : &NO_NAMES;
}

static const dc__names *prefab_names(const dc_world *world) {
    return world && world->stage->project ? world->stage->project->prefab_names : &NO_NAMES;
}

const dc__prefab *dc__world_prefab(const dc_world *world, dc_prefab prefab) {
    return world && world->stage->project
               ? dc__catalog_prefab(world->stage->project->catalog, prefab.id)
               : NULL;
}

/* `unknown` is DC_UNKNOWN_PREFAB or DC_UNKNOWN_COMPONENT. */
static const dc__names *names_for(const dc_world *world, dc_status unknown) {
    return unknown == DC_UNKNOWN_PREFAB ? prefab_names(world) : component_names(world);
}

static const char *noun_for(dc_status unknown) {
    return unknown == DC_UNKNOWN_PREFAB ? "prefab" : "component";
}

static void explain_miss(dc__scope *scope, void *context) {
    const dc_world *world = context;
    const dc_status unknown = world->stage->miss;
    dc__names_look_up(scope, names_for(world, unknown), (dc__name){world->stage->missed_name},
                      noun_for(unknown), unknown);
}

const char *dc_world_error(const dc_world *world) {
    if (world && world->stage->miss != DC_OK && !dc__store_is_locked(world->store)) {
        (void)dc__stage_try(world->stage, explain_miss, (void *)world);
    }
    return world ? dc__stage_error(world->stage) : "";
}

static dc_status find_id(dc_world *world, const char *name, dc_status unknown, uint32_t *out) {
    if (!world || !name) {
        return DC_INVALID_ARGUMENT;
    }
    *out = dc__names_find(names_for(world, unknown), name);
    if (*out || dc__store_is_locked(world->store)) {
        return *out ? DC_OK : unknown;
    }
    dc__stage *stage = world->stage;
    dc__stage_fail(stage, unknown, "there is no %s \"%s\"", noun_for(unknown), name);
    const size_t size = strlen(name) + 1;
    if (size <= sizeof stage->missed_name) {
        memcpy(stage->missed_name, name, size);
        stage->miss = unknown;
    }
    return unknown;
}

static uint32_t next_id(const dc__names *names, uint32_t previous) {
    for (uint32_t id = previous + 1; id < names->count; id++) {
        if (names->entries[id].defined) {
            return id;
        }
    }
    return 0;
}

dc_status dc_component_find(dc_world *world, const char *name, dc_component *out) {
    return out ? find_id(world, name, DC_UNKNOWN_COMPONENT, &out->id) : DC_INVALID_ARGUMENT;
}

dc_component dc_component_named(const dc_world *world, const char *name) {
    return (dc_component){name ? dc__names_find(component_names(world), name) : 0};
}

dc_component dc_component_next(const dc_world *world, dc_component previous) {
    return (dc_component){next_id(component_names(world), previous.id)};
}

const char *dc_component_name(const dc_world *world, dc_component component) {
    const dc__host_component *host = world ? dc__store_host(world->store, component.id) : NULL;
    return host ? host->desc.name : dc__names_text(component_names(world), component.id);
}

const dc_type *dc_component_type(const dc_world *world, dc_component component) {
    return world ? dc__store_type(world->store, component) : NULL;
}

dc_status dc_prefab_find(dc_world *world, const char *name, dc_prefab *out) {
    return out ? find_id(world, name, DC_UNKNOWN_PREFAB, &out->id) : DC_INVALID_ARGUMENT;
}

dc_prefab dc_prefab_next(const dc_world *world, dc_prefab previous) {
    return (dc_prefab){next_id(prefab_names(world), previous.id)};
}

const char *dc_prefab_name(const dc_world *world, dc_prefab prefab) {
    return dc__names_text(prefab_names(world), prefab.id);
}

const char *dc_prefab_description(const dc_world *world, dc_prefab prefab) {
    const dc__prefab *found = dc__world_prefab(world, prefab);
    return found ? found->description : NULL;
}

bool dc_prefab_is_abstract(const dc_world *world, dc_prefab prefab) {
    const dc__prefab *found = dc__world_prefab(world, prefab);
    return found && found->abstract;
}

bool dc_prefab_has(const dc_world *world, dc_prefab prefab, dc_component component) {
    const dc__prefab *found = dc__world_prefab(world, prefab);
    return found && dc__shape_part(found->shape, dc__store_follow(world->store, component.id));
}

dc_prefab dc_prefab_parent(const dc_world *world, dc_prefab prefab, size_t index) {
    const dc__prefab *found = dc__world_prefab(world, prefab);
    return (dc_prefab){
        found && index < found->shape->parents.count ? found->shape->parents.items[index]->id : 0};
}

const char *dc_prefab_child_key(const dc_world *world, dc_prefab prefab, const char *path) {
    const dc__prefab *found = dc__world_prefab(world, prefab);
    const dc__shape *shape = found && path ? found->shape : NULL;
    const char *key = NULL;
    while (shape && *path) {
        const dc__step step = dc__path_next(&path);
        const bool is_key = step.form == DC__STEP_DOWN && step.copy == DC__NONE;
        const uint32_t index =
            is_key ? dc__shape_find_slot(shape, step.key, step.length) : DC__NONE;
        if (index == DC__NONE) {
            return NULL;
        }
        const dc__slot *slot = &shape->slots->items[index];
        key = slot->key->data;
        shape = shape->groups[slot->group].shape;
    }
    return key;
}

static const dc__constants *constants_of(const dc_world *world) {
    return world && world->stage->project ? world->stage->project->catalog->constants : NULL;
}

const char *dc_constant_name(const dc_world *world, size_t index) {
    const dc__constants *constants = constants_of(world);
    return constants && index < constants->all.count ? constants->all.items[index].stated->key
                                                     : NULL;
}

const dc_json *dc_constant_value(const dc_world *world, const char *name) {
    const dc__constants *constants = constants_of(world);
    const dc__constant *found = constants && name ? dc__constants_find(constants, name) : NULL;
    return found ? found->value : NULL;
}
