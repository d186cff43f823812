/* Writing a live entity's value back to one of its layers. */
#include "edit/value.h"

#include "diecast/entity.h"
#include "os/path.h"
#include "spawn/linker.h"
#include "spawn/variant.h"

/* The entity, or one of those above it in its definition. */
typedef struct ancestor {
    const dc__instance_node *node;
    const dc__origin *origin; /* null unless it is the root of an instance or of a branch */
} ancestor;

typedef struct application {
    dc__edit *edit;
    dc_entity entity;
    const dc__field_address *field;
    const dc__target *layer;
    dc__provenance from;
    uint32_t root;           /* the prefab that was spawned, or that it has become */
    DC__LIST(ancestor) line; /* from the entity up to that prefab */
    DC__LIST(const dc__edit_target *) layers;
    const dc_json *value;
} application;

static bool has_pending_errors(const dc__edit *edit) {
    const dc__project *live = edit->world->stage->project;
    return !live || !edit->project || edit->project->schemas != live->schemas ||
           (edit->before.report && !edit->before.report->summary.ok);
}

static const dc__prefab *prefab_of(const dc__project *project, const dc__origin *origin) {
    const uint32_t spawned = origin->is_scene ? project->scene : origin->prefab;
    const uint32_t became = origin->given ? origin->given->became : 0;
    return origin->orphaned ? NULL
                            : dc__catalog_prefab(project->catalog, became ? became : spawned);
}

static void trace_entity(application *job) {
    dc__edit *edit = job->edit;
    const dc__stage *stage = edit->world->stage;
    if (!dc_entity_is_alive(edit->world, job->entity)) {
        dc__edit_fail(edit, DC_UNKNOWN_ENTITY, "there is no such entity");
    }
    if (has_pending_errors(edit)) {
        dc__edit_fail(edit, DC_EDIT_CONFLICT,
                      "the latest reload was rejected; fix the project's errors first");
    }
    job->from = dc__provenance_of(&stage->origins, stage->store, job->entity);
    const dc__instance_node *node = dc__provenance_node(&edit->scope.arena, job->from);
    const dc__origin *origin = job->from.origin;
    for (const dc__instance *instance = job->from.instance; node;
         node = dc__instance_node_above(node)) {
        DC__PUSH(&edit->scope.arena, &job->line, (ancestor){node, node->parent ? NULL : origin});
        if (node->host && instance) {
            instance = &stage->origins.instances[instance->host - 1];
            origin = &stage->origins.items[instance->origin];
        }
    }
    const dc__prefab *root = job->line.count > 0 ? prefab_of(edit->project, origin) : NULL;
    if (!root) {
        dc__edit_fail(edit, DC_EDIT_CONFLICT, "the entity follows no prefab");
    }
    job->root = root->id;
}

/* The entity's place in a prefab that stands `height` levels above it; null if it has none. No
 * override reaches what a choice adds. */
static const dc__target *place_in(const application *job, uint32_t prefab, uint32_t height) {
    dc__target *target = dc__target_new(job->edit, prefab);
    for (const dc__shape *plain = target->shape; plain && height-- > 0;) {
        const dc__block *key = job->line.items[height].node->slot->key;
        plain = dc__shape_unchosen(plain);
        const uint32_t index = dc__shape_find_slot(plain, key->data, key->count);
        if (index == DC__NONE || !dc__target_descend(job->edit, target, key->data, key->count)) {
            return NULL;
        }
        plain = plain->groups[plain->slots->items[index].group].shape;
    }
    return target;
}

/* Without a shape if there is none, so that the value never goes to a shared prefab unasked. */
static const dc__target *own_place(const application *job) {
    uint32_t height = job->line.count - 1;
    const dc__target *place = place_in(job, job->root, height);
    if (place) {
        return place;
    }
    dc__target *missing = dc__target_new(job->edit, job->root);
    missing->shape = NULL;
    while (height-- > 0) {
        missing->shown.name =
            dc__arena_format(&job->edit->scope.arena, "%s/%s", missing->shown.name,
                             job->line.items[height].node->slot->key->data);
    }
    return missing;
}

static void add_layer(application *job, const dc__target *target) {
    if (target) {
        DC__PUSH(&job->edit->scope.arena, &job->layers, &target->shown);
    }
}

static void add_lineage(application *job, const dc__shape *shape, uint32_t height) {
    const dc__catalog *catalog = job->edit->project->catalog;
    const dc__prefab *last = dc__catalog_prefab(catalog, shape->prefab);
    const dc__context context = dc__catalog_context(catalog, dc__region_new(&job->edit->scope));
    /* A child that adds nothing to its one parent has that prefab's own shape. */
    bool has_last = false;
    for (uint32_t i = 0; i < shape->parents.count; i++) {
        has_last |= last && shape->parents.items[i]->id == last->id;
    }
    const dc__prefab_list lineage =
        dc__lineage(&context, &(dc__ancestry){0},
                    has_last || !last ? shape->parents : (dc__prefab_list){&last, 1});
    for (uint32_t i = lineage.count; i-- > 0;) {
        if (lineage.items[i]->id != job->root) {
            add_layer(job, place_in(job, lineage.items[i]->id, height));
        }
    }
}

static void find_layers(dc__scope *scope, void *context) {
    (void)scope;
    application *job = context;
    trace_entity(job);
    add_layer(job, own_place(job));
    for (uint32_t height = job->line.count; height-- > 0;) {
        add_lineage(job, job->line.items[height].node->shape, height);
    }
}

dc_status dc__edit_find_layers(dc__edit *edit, dc_entity entity, const dc__edit_target *const **out,
                               size_t *count) {
    application job = {edit, entity};
    const dc_status status = dc__edit_try(edit, find_layers, &job);
    *out = job.layers.items;
    *count = status == DC_OK ? job.layers.count : 0;
    return status;
}

static void require_place(const application *job) {
    if (!job->layer->shape) {
        dc__edit_fail(job->edit, DC_EDIT_CONFLICT,
                      "\"%s\" comes from a state or a change of prefab, so no override reaches it",
                      job->layer->shown.name);
    }
}

static void require_own_file(const application *job) {
    const char *path = job->layer->shown.file;
    if (!dc__path_within(".", path) || dc__files_mod_of(job->edit->files, path)) {
        dc__edit_fail(job->edit, DC_EDIT_CONFLICT, "\"%s\" is not one of the project's own files",
                      path);
    }
}

static void require_one_copy(const application *job) {
    for (uint32_t i = 0; i < job->layer->path.count; i++) {
        const dc__descent step = job->layer->path.items[i];
        if (dc__group_copies(&step.parent->groups[step.slot->group]) > 1) {
            dc__edit_fail(job->edit, DC_EDIT_CONFLICT,
                          "\"%s\" has a count, so one of its copies cannot have a value of its own",
                          step.slot->key->data);
        }
    }
}

static const dc_json *live_value(const application *job) {
    dc__edit *edit = job->edit;
    const dc_component component = job->field->shown.component;
    const void *bytes = NULL;
    if (dc_entity_get(edit->world, job->entity, component, &bytes) != DC_OK) {
        dc__edit_fail(edit, DC_UNKNOWN_COMPONENT, "the entity has no \"%s\"",
                      job->field->path.items[0].key);
    }
    if (job->field->is_switch) {
        return dc__edit_parse(
            edit, dc_entity_is_enabled(edit->world, job->entity, component) ? "true" : "false");
    }
    const dc__value_style style = dc__stage_style(edit->world->stage);
    const dc_json *value = dc__field_within(
        &edit->scope.arena, job->field,
        dc__stored_as_json(edit, dc_component_type(edit->world, component), bytes, &style));
    if (!value) {
        dc__edit_fail(edit, DC_UNKNOWN_FIELD, "the entity has no \"%s\" now",
                      job->field->shown.name);
    }
    return value;
}

static void state_live_value(dc__scope *scope, void *context) {
    (void)scope;
    application *job = context;
    trace_entity(job);
    job->value = live_value(job);
    require_place(job);
    require_own_file(job);
    require_one_copy(job);
    dc__value_state(job->edit, &job->layer->shown, &job->field->shown, job->value, job->entity);
}

/* Lays what run time has given an instance or a branch over its edited definition. */
static void follow_origin(const application *job, const dc__prefab *root, const dc__origin *live,
                          dc__instance_node *node) {
    dc__edit *edit = job->edit;
    const dc__instance_node site = *node;
    const dc__recipe recipe = {&site, root->region, live->given, .is_personal = true};
    const dc__shape *shape =
        dc__variant_follow(&edit->scope, edit->after.project->catalog, recipe, false).shape;
    if (live->is_branch) {
        *node = dc__branch_root(&site, &(dc__origin){shape, .is_placed = shape == site.shape});
    } else {
        node->shape = shape;
    }
}

/* The entity's node under the edited definitions, or null. */
static const dc__instance_node *edited_node(const application *job, const dc__prefab *root) {
    dc__instance_node *node =
        DC__NEW_ARRAY(&job->edit->scope.arena, dc__instance_node, job->line.count);
    const ancestor top = job->line.items[job->line.count - 1];
    *node = (dc__instance_node){.shape = root->shape, .key = top.node->key};
    follow_origin(job, root, top.origin, node);
    for (uint32_t height = job->line.count - 1; height-- > 0; node++) {
        const ancestor live = job->line.items[height];
        const dc__shape *parent = node->shape;
        const dc__block *key = live.node->slot->key;
        const uint32_t index = dc__shape_find_slot(parent, key->data, key->count);
        if (index == DC__NONE) {
            return NULL;
        }
        const dc__slot *slot = &parent->slots->items[index];
        const bool is_copy = parent->groups[slot->group].count != DC__NONE;
        node[1] = dc__instance_node_child(node, slot, is_copy ? live.node->copy : 0);
        if (live.origin) {
            follow_origin(job, root, live.origin, &node[1]);
        }
    }
    return node;
}

/* The live entities are numbered by the live shape. */
static bool is_numbered_alike(const application *job, const dc__instance_node *node) {
    while (node->parent) {
        node = node->parent;
    }
    return node->shape->size == job->from.origin->shape->size;
}

static const dc_json *edited_value(const application *job) {
    dc__edit *edit = job->edit;
    const dc__project *edited = edit->after.project;
    const dc__prefab *root = dc__catalog_prefab(edited->catalog, job->root);
    const dc__instance_node *node = root ? edited_node(job, root) : NULL;
    const dc__part *part =
        node ? dc__shape_part(node->shape, job->field->shown.component.id) : NULL;
    if (!part || job->field->is_switch) {
        return part ? dc__edit_parse(edit, part->enabled ? "true" : "false") : NULL;
    }
    const dc__stage *stage = edit->world->stage;
    const dc__instance_linker links =
        dc__instance_linker_at(stage, job->from.entities, job->from.origin->is_scene);
    const void *bytes = dc__instance_node_recall(
        &edit->scope, node, part, is_numbered_alike(job, node) ? &links.linker : NULL);
    dc__value_style style = dc__stage_style(stage);
    style.prefabs = edited->prefab_names;
    return dc__field_within(&edit->scope.arena, job->field,
                            dc__stored_as_json(edit, part->type, bytes, &style));
}

static void require_effect(dc__scope *scope, void *context) {
    const application *job = context;
    const dc_json *value = edited_value(job);
    if (!value || !dc_json_equal(value, job->value)) {
        dc__edit_fail(job->edit, DC_EDIT_CONFLICT,
                      "with %s in \"%s\", a later layer would still make \"%s\" %s",
                      dc__json_brief(scope, job->value), job->layer->shown.name,
                      job->field->shown.name, value ? dc__json_brief(scope, value) : "absent");
    }
}

dc_status dc__edit_apply(dc__edit *edit, dc_entity entity, const dc__edit_field *field,
                         const dc__edit_target *layer, const dc_report **report) {
    application job = {edit, entity, (const dc__field_address *)field, (const dc__target *)layer};
    edit->reads_all = true;
    (void)dc__edit_record(edit, state_live_value, &job);
    const dc_status status = dc__edit_check(edit, report);
    if (status != DC_OK) {
        return status;
    }
    edit->failure = dc__edit_try(edit, require_effect, &job);
    return dc__edit_check(edit, report);
}
