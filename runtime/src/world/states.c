/* The calls of state.h. */
#include "diecast/state.h"

#include "reload/switch.h"
#include "schedule/commands.h"
#include "spawn/selection.h"
#include "spawn/variant.h"
#include "tools/describe.h"
#include "world/world.h"

static const dc__index *index_of(const dc_world *world) {
    return world && world->stage->project ? world->stage->project->catalog->index : NULL;
}

typedef struct miss {
    const dc__index *index;
    dc__named_choice named;
} miss;

static void explain_miss(dc__scope *scope, void *context) {
    const miss *job = context;
    const dc__map *states = &job->index->states;
    dc__suggestion set = {job->named.set};
    dc__suggestion choice = {job->named.choice};
    bool has_set = false;
    for (uint32_t i = 0; i < states->capacity; i++) {
        if (!states->entries[i].key) {
            continue;
        }
        const dc__named_choice known =
            dc__state_names(job->index, (dc_state){states->entries[i].number});
        dc__suggestion_offer(&set, known.set);
        if (known.set && strcmp(known.set, job->named.set) == 0) {
            has_set = true;
            dc__suggestion_offer(&choice, known.choice);
        }
    }
    if (has_set) {
        dc__error(scope, DC_UNKNOWN_STATE, NULL, "the set \"%s\" has no choice \"%s\"%s",
                  job->named.set, job->named.choice, dc__did_you_mean(scope, choice.best));
    } else {
        dc__error(scope, DC_UNKNOWN_STATE, NULL, "there is no set of states \"%s\"%s",
                  job->named.set, dc__did_you_mean(scope, set.best));
    }
}

dc_status dc_state_find(dc_world *world, const char *set, const char *choice, dc_state *out) {
    if (!world || !set || !choice || !out) {
        return DC_INVALID_ARGUMENT;
    }
    *out = (dc_state){0};
    const dc__index *index = index_of(world);
    if (!index) {
        return dc__world_fail(world, DC_UNKNOWN_STATE, "no project is loaded");
    }
    const uint64_t key = dc__state_key(dc__names_id(&index->state_names, set),
                                       dc__names_id(&index->state_names, choice));
    if (dc__map_find(&index->states, &key, sizeof key)) {
        out->bits = key;
        return DC_OK;
    }
    return dc__store_is_locked(world->store)
               ? DC_UNKNOWN_STATE
               : dc__stage_try(world->stage, explain_miss, &(miss){index, {set, choice}});
}

/* Changing */

static dc_status switch_states(dc__stage *stage, dc_entity entity, const void *states,
                               size_t size) {
    return dc__stage_switch(stage, entity, &(dc__switch){0, states, size / sizeof(dc_state)});
}

static dc_status become(dc__stage *stage, dc_entity entity, const void *prefab, size_t size) {
    (void)size;
    const uint32_t id = ((const dc_prefab *)prefab)->id;
    return id ? dc__stage_switch(stage, entity, &(dc__switch){id})
              : dc__stage_fail(stage, DC_UNKNOWN_PREFAB, "the prefab is null");
}

static bool are_states(const dc_state *states, size_t count) {
    return (states || count == 0) && count <= DC__MOST_STATES;
}

dc_status dc_entity_switch(dc_world *world, dc_entity entity, const dc_state *states,
                           size_t count) {
    return world && are_states(states, count)
               ? switch_states(world->stage, entity, states, count * sizeof *states)
               : DC_INVALID_ARGUMENT;
}

dc_status dc_entity_become(dc_world *world, dc_entity entity, dc_prefab prefab) {
    return world ? become(world->stage, entity, &prefab, sizeof prefab) : DC_INVALID_ARGUMENT;
}

dc_status dc_entity_reset(dc_world *world, dc_entity entity) {
    return world ? dc__stage_reset(world->stage, entity) : DC_INVALID_ARGUMENT;
}

dc_status dc_commands_switch(dc_commands *commands, dc_entity entity, const dc_state *states,
                             size_t count) {
    return are_states(states, count) ? dc__commands_switch(commands, entity, switch_states, states,
                                                           count * sizeof *states)
                                     : DC_INVALID_ARGUMENT;
}

dc_status dc_commands_become(dc_commands *commands, dc_entity entity, dc_prefab prefab) {
    return prefab.id ? dc__commands_switch(commands, entity, become, &prefab, sizeof prefab)
                     : DC_UNKNOWN_PREFAB;
}

/* Reading */

static const dc__shape *shape_of(const dc_world *world, dc_entity entity) {
    return dc_entity_is_alive(world, entity) ? dc__provenance_shape(dc__provenance_of(
                                                   &world->stage->origins, world->store, entity))
                                             : NULL;
}

const char *dc_entity_state(const dc_world *world, dc_entity entity, const char *set) {
    const dc__shape *shape = set ? shape_of(world, entity) : NULL;
    const uint32_t index = shape ? dc__states_find(shape->states, set) : DC__NONE;
    return index == DC__NONE ? NULL : dc__shape_choice(shape, index)->name;
}

bool dc_entity_is_in(const dc_world *world, dc_entity entity, dc_state state) {
    const dc__shape *shape = shape_of(world, entity);
    const dc__named_choice named =
        shape ? dc__state_names(index_of(world), state) : (dc__named_choice){0};
    const uint32_t set = named.set ? dc__states_find(shape->states, named.set) : DC__NONE;
    return set != DC__NONE &&
           dc__set_find(&shape->states->sets[set], named.choice) == shape->chosen[set];
}

static bool choice_at(const dc__shape *shape, size_t index, dc_choice *out) {
    for (uint32_t i = 0; out && shape && shape->states && i < shape->states->count; i++) {
        const dc__state_set *set = &shape->states->sets[i];
        if (index < set->count) {
            const dc__choice *choice = &set->choices[index];
            *out = (dc_choice){set->name.text, choice->name, choice->description,
                               index == shape->chosen[i]};
            return true;
        }
        index -= set->count;
    }
    return false;
}

bool dc_entity_choice(const dc_world *world, dc_entity entity, size_t index, dc_choice *out) {
    return choice_at(shape_of(world, entity), index, out);
}

bool dc_prefab_choice(const dc_world *world, dc_prefab prefab, size_t index, dc_choice *out) {
    const dc__prefab *found = dc__world_previewed(world, prefab);
    return choice_at(found ? found->shape : NULL, index, out);
}

/* Previews */

#define PREVIEW_ID UINT32_MAX

const dc__prefab *dc__world_previewed(const dc_world *world, dc_prefab prefab) {
    return world && prefab.id == PREVIEW_ID ? world->stage->preview
                                            : dc__world_prefab(world, prefab);
}

typedef struct preview_job {
    dc__stage *stage;
    const dc__prefab *prefab;
    const char *path;
    const dc_state *states;
    size_t count;
} preview_job;

static const dc__instance_node *find_node(dc__scope *scope, const preview_job *job) {
    dc__instance_node *node =
        dc__instance_chain_new(&scope->arena, (dc__instance_node){.shape = job->prefab->shape});
    for (const char *rest = job->path; rest && *rest; node++) {
        const dc__step step = dc__path_next(&rest);
        const uint32_t slot = step.form == DC__STEP_DOWN && step.copy == DC__NONE
                                  ? dc__shape_find_slot(node->shape, step.key, step.length)
                                  : DC__NONE;
        if (slot == DC__NONE) {
            dc__error(scope, DC_UNKNOWN_CHILD, NULL, "\"%s\" has no child \"%s\"",
                      job->prefab->name, job->path);
            return NULL;
        }
        node[1] = dc__instance_node_child(node, &node->shape->slots->items[slot], 0);
    }
    return node;
}

static void make_preview(dc__scope *scope, void *context) {
    const preview_job *job = context;
    const dc__catalog *catalog = job->stage->project->catalog;
    const dc__instance_node *node = find_node(scope, job);
    if (!node) {
        return;
    }
    const dc__kept_given given = {.selection = dc__selection_add(scope, catalog->index, node->shape,
                                                                 (dc__selection){0}, job->states,
                                                                 job->count)};
    const dc__variant variant = dc__variant_new(
        scope, catalog,
        (dc__recipe){node, job->prefab->region, &given, true, .is_lenient = job->prefab->abstract});
    dc__region *region = dc__region_new(scope);
    dc__region_hold(region, variant.region);
    const dc__prefab preview = {region, .name = job->prefab->name, .shape = variant.shape};
    const dc__prefab *kept = dc__arena_copy(&region->arena, &preview, sizeof preview);
    if (!scope->diagnostics.errors) {
        dc__stage_set_preview(job->stage, kept);
    }
}

dc_status dc__prefab_preview(dc_world *world, dc_prefab prefab, const char *path,
                             const dc_state *states, size_t count, dc_prefab *out) {
    if (!world || !out || !are_states(states, count)) {
        return DC_INVALID_ARGUMENT;
    }
    *out = (dc_prefab){0};
    if (dc__world_is_busy(world)) {
        return DC_WORLD_BUSY;
    }
    preview_job job = {world->stage, dc__world_prefab(world, prefab), path, states, count};
    const dc_status status =
        job.prefab ? dc__stage_try(world->stage, make_preview, &job)
                   : dc__world_fail(world, DC_UNKNOWN_PREFAB, "there is no such prefab");
    out->id = status == DC_OK ? PREVIEW_ID : 0;
    return status;
}
