/* Spawning at run time. */
#include "spawn/emit.h"
#include "spawn/request.h"
#include "store/notify.h"
#include "store/tree.h"

#include <assert.h>
#include <inttypes.h>

typedef struct spawn_job {
    dc__stage *stage;
    const dc_spawn_desc *desc;
    dc_entity *out;
    uint32_t count;
    dc__spawn_request order;
    dc__shape bare;
    dc__prepared prepared;
    const char **owned; /* by instance and value: a copy with counted blocks, if it has any */
    void *spare_lists;  /* the instances' entity lists, each holding the next one's address */
    dc_entity *roots;   /* for observers */
    bool is_refused;    /* for want of room in the world */
} spawn_job;

static const dc_type *value_type(const spawn_job *job, const dc_spawn_value *value) {
    const dc_type *type = dc__store_layout(job->stage->store, value->component.id)->type;
    assert(type); /* the descriptor has been checked */
    return type;
}

static const char *value_bytes(const dc_spawn_value *value, uint32_t instance) {
    return (const char *)value->data + instance * value->stride;
}

static void own_values(dc__scope *scope, spawn_job *job) {
    const size_t per_instance = job->desc->value_count;
    for (size_t i = 0; i < per_instance; i++) {
        const dc_spawn_value *value = &job->desc->values[i];
        const dc_type *type = value_type(job, value);
        if (type->block_count > 0 && !job->owned) {
            job->owned = DC__NEW_ARRAY(&scope->arena, const char *, per_instance * job->count);
        }
        for (uint32_t instance = 0; type->block_count > 0 && instance < job->count; instance++) {
            char *copy = dc__arena_alloc(&scope->arena, type->size);
            memcpy(copy + value->offset, value_bytes(value, instance),
                   dc__spawn_value_size(value, type));
            dc__value_keep(&scope->arena, type, copy);
            job->owned[instance * per_instance + i] = copy;
        }
    }
}

static void give_values(const spawn_job *job, uint32_t instance, dc__row row) {
    dc__store *store = job->stage->store;
    for (size_t i = 0; i < job->desc->value_count; i++) {
        const dc_spawn_value *value = &job->desc->values[i];
        const dc_type *type = value_type(job, value);
        char *cell =
            dc__store_cell(store, row, dc__store_column(store, row.archetype, value->component.id));
        const char *owned = job->owned ? job->owned[instance * job->desc->value_count + i] : NULL;
        for (uint32_t j = 0; owned && j < type->block_count; j++) {
            if (type->blocks[j] - value->offset < dc__spawn_value_size(value, type)) {
                dc__block_retain(dc__block_at(owned + type->blocks[j]));
                dc__block_release(job->stage->allocator, dc__block_at(cell + type->blocks[j]));
            }
        }
        if (cell) {
            memcpy(cell + value->offset,
                   owned ? owned + value->offset : value_bytes(value, instance),
                   dc__spawn_value_size(value, type));
        }
    }
}

static dc__instance_linker links_of(const spawn_job *job, const dc_entity *entities) {
    dc__instance_linker links =
        dc__instance_linker_of(job->stage, entities, job->desc->parent, false);
    links.name = job->desc->name;
    return links;
}

static void prepare_values(dc__scope *scope, spawn_job *job) {
    const dc__stage *stage = job->stage;
    const dc__shape *shape = job->order.shape;
    dc_entity *ids = DC__NEW_ARRAY(&scope->arena, dc_entity, (size_t)job->count * shape->size);
    dc__store_peek_ids(stage->store, (size_t)job->count * shape->size, ids);
    for (uint32_t i = 0; i < job->count && !scope->diagnostics.errors; i++) {
        const dc__instance_linker links = links_of(job, ids + (size_t)i * shape->size);
        const dc__instance_node root =
            dc__instance_node_root(shape, dc__stage_seed(stage), (uint32_t)(stage->serial + i + 1));
        dc__emit_prepare(scope, &links, &root, &job->prepared);
    }
}

static void reserve(dc__scope *scope, spawn_job *job) {
    dc__stage *stage = job->stage;
    const dc__shape *shape = job->order.shape;
    const uint64_t total = (uint64_t)job->count * shape->size;
    const bool in_tree = shape->size > 1 || job->desc->parent.bits || job->desc->name;
    dc__scope_require_ok(scope, dc__store_reserve_entities(stage->store, total, in_tree));
    dc__reservation_clear(stage);
    dc__reservation_shape(scope, stage, shape, job->count);
    dc__reservation_reserve(scope, stage);
    if (shape->size > 1 && !dc__origins_reserve(&stage->origins, 0, job->count)) {
        dc__scope_abandon(scope, DC_OUT_OF_MEMORY);
    }
    for (uint32_t i = 0; shape->size > 1 && i < job->count; i++) {
        void *list =
            dc__scope_require(scope, dc__alloc(stage->allocator, shape->size * sizeof(dc_entity)));
        memcpy(list, &job->spare_lists, sizeof list);
        job->spare_lists = list;
    }
    if (shape->has_deep_fixups) {
        prepare_values(scope, job);
    }
    own_values(scope, job);
    const bool needs_roots = !job->out && dc__notify_wanted(stage->store);
    job->roots = needs_roots ? DC__NEW_ARRAY(&scope->arena, dc_entity, job->count) : job->out;
}

static void *take_list(spawn_job *job) {
    void *list = job->spare_lists;
    memcpy(&job->spare_lists, list, sizeof list);
    return list;
}

static dc_entity emit_instance(spawn_job *job, uint32_t instance) {
    dc__stage *stage = job->stage;
    const dc__shape *shape = job->order.shape;
    const uint32_t serial = job->order.origin ? ++stage->serial : stage->serial + instance + 1;
    dc_entity lone;
    dc_entity *entities = shape->size > 1 ? take_list(job) : &lone;
    entities[0] = dc__store_take_id(stage->store);
    for (uint32_t i = 1; i < shape->size; i++) {
        entities[i] = dc__store_take_id(stage->store);
    }
    dc__tag tag = {job->order.origin, job->order.origin ? serial : 0};
    if (shape->size > 1) {
        tag.owner = dc__origins_add_instance(
            &stage->origins, (dc__instance){entities, job->order.origin, serial, shape->size});
    }
    const dc__instance_linker links = links_of(job, entities);
    const dc__instance_node root = dc__instance_node_root(shape, dc__stage_seed(stage), serial);
    give_values(job, instance,
                dc__emit(&(dc__emission){stage->store, &links, tag, &job->prepared}, &root));
    if (job->order.name.key) {
        dc__tree_rename(stage->store, entities[0], job->order.name);
    }
    if (job->desc->parent.bits) {
        dc__tree_append(stage->store, job->desc->parent, entities[0], false);
    }
    return entities[0];
}

static void emit_all(spawn_job *job) {
    dc__stage *stage = job->stage;
    const dc__shape *shape = job->order.shape;
    if (job->order.origin && shape->size == 1 && shape->is_plain && !job->desc->parent.bits &&
        !job->desc->name) {
        const dc__tag tag = {job->order.origin, stage->serial + 1};
        dc__row row = dc__store_place_many(stage->store, job->count, shape->memo.archetype,
                                           shape->images, tag, job->roots);
        for (uint32_t i = 0; job->desc->value_count > 0 && i < job->count; i++, row.index++) {
            give_values(job, i, row);
        }
        stage->serial += job->count;
        return;
    }
    for (uint32_t i = 0; i < job->count; i++) {
        const dc_entity root = emit_instance(job, i);
        if (job->roots) {
            job->roots[i] = root;
        }
    }
    /* A bare entity's serial matters only if it has drawn with it. */
    stage->serial += !job->order.origin && shape->has_fixups ? job->count : 0;
}

static void announce_all(const spawn_job *job) {
    dc__store *store = job->stage->store;
    for (uint32_t i = 0; dc__notify_wanted(store) && i < job->count; i++) {
        for (dc_entity at = job->roots[i]; at.bits;
             at = dc__tree_next_below(store, job->roots[i], at)) {
            dc__notify_created(store, at);
        }
    }
}

static void spawn_task(dc__scope *scope, void *context) {
    spawn_job *job = context;
    job->desc = dc__spawn_desc_follow(&scope->arena, job->stage->store, job->desc);
    job->order = dc__spawn_request_read(scope, job->stage, job->desc, &job->bare);
    if (!job->order.shape || job->count == 0) {
        return;
    }
    if (!dc__stage_has_room(job->stage, (uint64_t)job->count * job->order.shape->size)) {
        job->is_refused = true;
        return;
    }
    reserve(scope, job);
    if (scope->diagnostics.errors) {
        return;
    }
    emit_all(job);
    if (job->order.origin) {
        job->stage->origins.items[job->order.origin].users += job->count;
    }
    announce_all(job);
}

static dc_status refuse(dc__stage *stage, dc_prefab prefab) {
    const char *name = prefab.id ? dc__names_text(stage->project->prefab_names, prefab.id) : NULL;
    const char *quote = name ? "\"" : "";
    stage->refusals++;
    return dc__stage_fail(stage, DC_LIMIT_EXCEEDED,
                          "no room for %s%s%s: a world has at most %" PRIu32 " entities", quote,
                          name ? name : "an entity", quote, stage->entity_limit);
}

dc_status dc__stage_spawn(dc__stage *stage, const dc_spawn_desc *desc, uint32_t count,
                          dc_entity *out) {
    if (dc__store_is_locked(stage->store)) {
        return DC_WORLD_BUSY;
    }
    if ((desc->value_count > 0 && !desc->values) || (desc->state_count > 0 && !desc->states) ||
        desc->state_count > DC__MOST_STATES) {
        return DC_INVALID_ARGUMENT;
    }
    if (desc->name && count > 1) {
        return dc__stage_fail(stage, DC_INVALID_ARGUMENT,
                              "several instances cannot share the name \"%s\"", desc->name);
    }
    spawn_job job = {stage, desc, out, count, .bare = {.size = 1, .weight = 1, .is_plain = true}};
    const dc_status status = dc__stage_try(stage, spawn_task, &job);
    while (job.spare_lists) {
        dc__free(stage->allocator, take_list(&job));
    }
    return job.is_refused ? refuse(stage, desc->prefab) : status;
}

/* The commonest spawn: a plain, childless prefab that has been spawned before. */
dc_status dc__stage_spawn_one(dc__stage *stage, dc_prefab prefab, dc_entity *out) {
    dc__store *store = stage->store;
    const uint32_t index =
        prefab.id < stage->origins.prefab_count ? stage->origins.by_prefab[prefab.id] : 0;
    dc__origin *origin = index ? &stage->origins.items[index] : NULL;
    const dc__shape *shape = origin && !origin->given && !origin->orphaned ? origin->shape : NULL;
    if (!shape || shape->size > 1 || !shape->is_plain || shape->memo.epoch != stage->epoch ||
        dc__store_is_locked(store) || dc__notify_wanted(store) || !dc__stage_has_room(stage, 1) ||
        dc__store_reserve_rows(store, shape->memo.archetype, 1) != DC_OK ||
        dc__store_reserve_entities(store, 1, false) != DC_OK) {
        return prefab.id
                   ? dc__stage_spawn(stage, &(dc_spawn_desc){sizeof(dc_spawn_desc), prefab}, 1, out)
                   : dc__stage_fail(stage, DC_UNKNOWN_PREFAB, "the prefab is null");
    }
    const dc_entity entity = dc__store_take_id(store);
    dc__store_place(store, entity, shape->memo.archetype, shape->images,
                    (dc__tag){index, ++stage->serial});
    origin->users++;
    if (out) {
        *out = entity;
    }
    return DC_OK;
}
