/* JSON merged over a live component, as one more layer. */
#include "base/hash.h"
#include "check/assertions.h"
#include "shape/catalog.h"
#include "shape/instance_node.h"
#include "spawn/stage.h"
#include "store/edit.h"

typedef struct merge_job {
    dc__linker linker;
    dc__scope *scope;
    dc__stage *stage;
    dc_entity entity;
    uint32_t id;
    const char *text;
} merge_job;

static dc_entity link_live(const dc__linker *linker, const dc__instance_node *node,
                           const char *path) {
    (void)node;
    const merge_job *job = (const merge_job *)linker;
    return dc__stage_find(job->stage, job->entity, path);
}

static dc_entity find_entity(void *user, dc__name path) {
    const merge_job *job = user;
    const dc_entity found = dc__stage_find(job->stage, job->entity, path.text);
    if (!found.bits) {
        dc__error(job->scope, DC_UNKNOWN_ENTITY, path.at, "there is no entity at \"%s\"",
                  path.text);
    }
    return found;
}

static void merge_value(dc__scope *scope, merge_job *job, const dc_json *json) {
    dc__store *store = job->stage->store;
    const dc__project *project = job->stage->project;
    const dc__component *component = project->schemas->components[job->id];
    const dc__row row = dc__store_row(store, job->entity);
    const uint32_t column = dc__store_column(store, row.archetype, job->id);
    const bool present = column != DC__NONE;
    const bool was_enabled = !present || dc__store_is_enabled(store, row, column);

    dc__context context = {scope,
                           dc__region_new(scope),
                           project->schemas,
                           project->catalog->index,
                           .find_entity = find_entity,
                           .user = job};
    const dc__statements statements = {&(dc__statement){json, ""}, 1};
    const dc__draft draft = dc__draft_component(
        &context, component, statements, present ? dc__store_value(store, row, column) : NULL);
    const bool enabled = dc__statements_enable(scope, statements, was_enabled);
    dc__draft_check(scope, component, &draft, (dc__assertion_options){.partial = present});
    if (scope->diagnostics.errors) {
        return;
    }
    if (enabled != was_enabled && dc__store_is_locked(store)) {
        dc__scope_abandon(scope, DC_WORLD_BUSY);
    }
    dc__part part = {.type = component->type, .image = dc__image_of(scope, &draft)};
    dc__part_seal(&part);
    const dc__instance_node node = {.key =
                                        dc__hash_mix(dc__stage_seed(job->stage), job->entity.bits)};
    dc__scope_require_ok(
        scope, dc__edit_set(store, job->entity, job->id,
                            dc__instance_node_value(&scope->temp, &node, &part, &job->linker)));
    if (enabled != was_enabled) {
        dc__scope_require_ok(scope, dc__edit_enable(store, job->entity, job->id, enabled));
    }
}

static void merge_task(dc__scope *scope, void *context) {
    merge_job *job = context;
    job->scope = scope;
    const dc__read_options options = {.max_depth = job->stage->project->catalog->limits.json_depth};
    const dc_json *json = dc__json_read(&scope->arena, job->text, strlen(job->text), options);
    if (!json || scope->diagnostics.errors) {
        return;
    }
    if (json->kind == DC_JSON_NULL) {
        dc__scope_require_ok(scope, dc__edit_remove(job->stage->store, job->entity, job->id));
    } else {
        merge_value(scope, job, json);
    }
}

dc_status dc__stage_merge(dc__stage *stage, dc_entity entity, uint32_t component,
                          const char *json) {
    component = dc__store_follow(stage->store, component);
    if (!dc__store_is_alive(stage->store, entity)) {
        return dc__stage_fail(stage, DC_UNKNOWN_ENTITY, "the entity is not alive");
    }
    if (!dc__store_layout(stage->store, component)->type) {
        return dc__stage_fail(stage, DC_UNKNOWN_COMPONENT, "there is no such component");
    }
    return dc__stage_try(stage, merge_task,
                         &(merge_job){{link_live}, NULL, stage, entity, component, json});
}
