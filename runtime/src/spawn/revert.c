/* A live field, put back to the value of its entity's definition. */
#include "spawn/linker.h"
#include "spawn/stage.h"
#include "store/edit.h"

typedef struct revert_job {
    dc__stage *stage;
    dc_entity entity;
    uint32_t id;
    size_t size;    /* of the component */
    dc_field field; /* its offset is from the component's start */
} revert_job;

/* Null if no definition gives the entity the component. */
static const char *defined_value(dc__scope *scope, const revert_job *job) {
    dc__stage *stage = job->stage;
    const dc__provenance from = dc__provenance_of(&stage->origins, stage->store, job->entity);
    const dc__instance_node *node = dc__provenance_node(&scope->temp, from);
    const dc__part *part = node ? dc__shape_part(node->shape, job->id) : NULL;
    if (!part) {
        return NULL;
    }
    const dc__instance_linker links =
        dc__instance_linker_at(stage, from.entities, from.origin->is_scene);
    return dc__instance_node_value(scope, node, part, &links.linker);
}

static void revert_task(dc__scope *scope, void *context) {
    const revert_job *job = context;
    dc__store *store = job->stage->store;
    const dc__row row = dc__store_row(store, job->entity);
    const uint32_t column = dc__store_column(store, row.archetype, job->id);
    const char *defined = defined_value(scope, job);
    if (column == DC__NONE || !defined) {
        dc__error(scope, DC_UNKNOWN_COMPONENT, NULL, "%s has no such component",
                  column == DC__NONE ? "the entity" : "the entity's definition");
        return;
    }
    if (job->field.type->size > 0 && !scope->diagnostics.errors) {
        char *value = dc__arena_copy(&scope->temp, dc__store_value(store, row, column), job->size);
        memcpy(value + job->field.offset, defined + job->field.offset, job->field.type->size);
        dc__scope_require_ok(scope, dc__edit_set(store, job->entity, job->id, value));
    }
}

/* Narrows `field` to one of its members. */
static bool enter(dc_field *field, const char *key) {
    for (uint32_t i = 0; field->type->kind == DC_KIND_STRUCT && i < field->type->count; i++) {
        const dc_field *member = dc_type_field(field->type, i);
        if (strcmp(member->name, key) == 0) {
            *field = (dc_field){member->name, member->type, field->offset + member->offset};
            return true;
        }
    }
    return false;
}

dc_status dc__stage_revert(dc__stage *stage, dc_entity entity, uint32_t component,
                           const char *const *keys, size_t key_count) {
    revert_job job = {stage, entity, dc__store_follow(stage->store, component)};
    if (!dc__store_is_alive(stage->store, entity)) {
        return dc__stage_fail(stage, DC_UNKNOWN_ENTITY, "the entity is not alive");
    }
    job.field.type = dc__store_layout(stage->store, job.id)->type;
    if (!job.field.type) {
        return dc__stage_fail(stage, DC_UNKNOWN_COMPONENT, "there is no such component");
    }
    job.size = job.field.type->size;
    for (size_t i = 0; i < key_count; i++) {
        if (!enter(&job.field, keys[i])) {
            return dc__stage_fail(stage, DC_UNKNOWN_FIELD, "there is no field \"%s\"", keys[i]);
        }
    }
    return dc__stage_try(stage, revert_task, &job);
}
