/* JSON merged over a live component, as one more layer. */
#include "base/hash.h"
#include "check/targets.h"
#include "merge/assertions.h"
#include "merge/evaluate.h"
#include "shape/catalog.h"
#include "shape/instance_node.h"
#include "spawn/stage.h"
#include "store/edit.h"
#include "store/tree.h"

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

static dc_entity find_entity(void *user, const dc_type *type, dc__name path) {
    const merge_job *job = user;
    const dc_entity found = dc__stage_find(job->stage, job->entity, path.text);
    if (!found.bits) {
        dc__error(job->scope, DC_UNKNOWN_ENTITY, path.at, "there is no entity at \"%s\"",
                  path.text);
        return found;
    }
    const dc__store *store = job->stage->store;
    dc__target_has(job->scope, job->stage->project->schemas, type, path,
                   dc__store_components(store, dc__store_row(store, found).archetype));
    return found;
}

/* A live entity and its parents as expressions see them. It has `added` whether or not it is there
 * yet, unless that is 0. */
static const dc__surroundings *surroundings_of(const merge_job *job, dc_entity entity,
                                               uint32_t added, uint32_t parents) {
    const dc__store *store = job->stage->store;
    dc__arena *temp = &job->scope->temp;
    const dc__row row = dc__store_row(store, entity);
    const dc__id_list components = dc__store_components(store, row.archetype);
    const uint32_t count = components.count + (added != 0);
    const dc__part **parts = DC__NEW_ARRAY(temp, const dc__part *, count);
    for (uint32_t i = 0; i < count; i++) {
        dc__part *part = DC__NEW(temp, dc__part);
        part->id = i < components.count ? components.items[i] : added;
        part->type = dc__store_layout(store, part->id)->type;
        part->image.bytes = i < components.count ? dc__store_value(store, row, i) : NULL;
        parts[i] = part;
    }
    const dc_entity parent = parents ? dc__tree_parent(store, entity) : (dc_entity){0};
    const dc__surroundings surroundings = {
        parent.bits ? surroundings_of(job, parent, 0, parents - 1) : NULL, parts, count, DC__NONE};
    return dc__arena_copy(temp, &surroundings, sizeof surroundings);
}

static void evaluate(const merge_job *job, dc__context *context, const dc__instance_node *node,
                     dc__draft *draft) {
    const dc__surroundings *surroundings =
        surroundings_of(job, job->entity, job->id, context->reads->parents);
    dc__environment *environment = dc__environment_open(context, surroundings);
    dc__environment_place(environment, node);
    dc__environment_put(environment, job->id, draft);
    dc__draft_evaluate(environment, draft);
}

static void merge_value(dc__scope *scope, merge_job *job, const dc_json *json) {
    dc__store *store = job->stage->store;
    const dc__project *project = job->stage->project;
    const dc__component *component = project->schemas->components[job->id];
    const dc__row row = dc__store_row(store, job->entity);
    const uint32_t column = dc__store_column(store, row.archetype, job->id);
    const bool present = column != DC__NONE;
    const bool was_enabled = !present || dc__store_is_enabled(store, row, column);

    dc__reads reads = {0};
    dc__context context = {scope,
                           dc__region_new(scope),
                           project->schemas,
                           project->catalog->index,
                           project->catalog->constants,
                           .reads = &reads,
                           .find_entity = find_entity,
                           .user = job};
    const dc__statements statements = {&(dc__statement){json, ""}, 1};
    dc__draft draft = dc__draft_component(&context, component, statements,
                                          present ? dc__store_value(store, row, column) : NULL);
    const dc__instance_node node = {.key =
                                        dc__hash_mix(dc__stage_seed(job->stage), job->entity.bits)};
    if (reads.has_expressions && !scope->diagnostics.errors) {
        evaluate(job, &context, &node, &draft);
    }
    const bool enabled = dc__statements_enable(scope, statements, was_enabled);
    dc__draft_check(scope, component, &draft, (dc__assertion_options){.partial = present});
    dc__targets_check_draft(&(dc__targets){scope, project->catalog}, &draft);
    if (scope->diagnostics.errors) {
        return;
    }
    if (enabled != was_enabled && dc__store_is_locked(store)) {
        dc__scope_abandon(scope, DC_WORLD_BUSY);
    }
    dc__part part = {.type = component->type, .image = dc__image_of(scope, &draft)};
    dc__part_seal(&part);

    dc__scope_require_ok(scope,
                         dc__edit_set(store, job->entity, job->id,
                                      dc__instance_node_value(scope, &node, &part, &job->linker)));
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
