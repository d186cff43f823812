/* Builds a stage from a save, and checks that it is one that could have been saved. */
#include "save/definitions.h"
#include "save/expect.h"
#include "save/states.h"
#include "spawn/emit.h"
#include "store/tree.h"

typedef struct restorer {
    dc__scope *scope;
    const dc_json *root;
    const dc_json *archetypes;
    dc__stage *stage;
    dc__stage *live;
    dc__saved_definitions saved;
    uint32_t origin_count;
    uint64_t defined_count; /* of the children that the tree says are defined */
    uint64_t matched_count; /* of those that are as an instance defines them */
    bool has_scene_instance;
} restorer;

static const dc_json *rows_of(const restorer *work, uint32_t archetype) {
    return dc__save_member(work->scope, &work->archetypes->items[archetype], "entities",
                           DC_JSON_ARRAY);
}

static dc_entity id_of(const restorer *work, const dc_json *row) {
    return dc__save_id(work->scope, dc__save_member(work->scope, row, "id", DC_JSON_STRING));
}

static dc_entity live_entity(const restorer *work, const dc_json *id) {
    const dc_entity entity = dc__save_id(work->scope, id);
    dc__save_require(work->scope, dc__store_is_alive(work->stage->store, entity), id,
                     "an entity is missing");
    return entity;
}

static dc__saved_type type_at(const restorer *work, const dc_json *row) {
    const uint32_t index = dc__save_index(work->scope, row, work->saved.types.count);
    return work->saved.types.items[index];
}

static void restore_layouts(const restorer *work) {
    dc__region *region = work->saved.region;
    dc__layout *layouts = DC__NEW_ARRAY(&region->arena, dc__layout, work->saved.id_count);
    const char **names = DC__NEW_ARRAY(&region->arena, const char *, work->saved.id_count);
    for (uint32_t i = 0; i < work->archetypes->count; i++) {
        const dc_json *types =
            dc__save_member(work->scope, &work->archetypes->items[i], "types", DC_JSON_ARRAY);
        for (uint32_t j = 0; j < types->count; j++) {
            const dc__saved_type type = type_at(work, &types->items[j]);
            dc__save_require(work->scope,
                             !layouts[type.id].type || layouts[type.id].type == type.type, types,
                             "a component has two types");
            layouts[type.id].type = type.type;
            names[type.id] = type.name;
            layouts[type.id].required = type.required;
        }
    }
    dc__region_retain(region);
    work->stage->layouts = (dc__stage_layouts){region, {layouts, work->saved.id_count}, names};
    dc__scope_require_ok(work->scope,
                         dc__store_stage_layouts(work->stage->store, work->stage->layouts.layouts));
    dc__store_commit_layouts(work->stage->store);
}

static void restore_ids(const restorer *work) {
    dc__scope *scope = work->scope;
    const dc__arena_mark mark = dc__arena_save(&scope->temp);
    const dc_json *stated = dc__save_member(scope, work->root, "free", DC_JSON_ARRAY);
    DC__LIST(dc_entity) live_ids = {0};
    DC__LIST(dc_entity) free_ids = {0};
    for (uint32_t i = 0; i < stated->count; i++) {
        DC__PUSH(&scope->temp, &free_ids, dc__save_id(scope, &stated->items[i]));
    }
    for (uint32_t archetype = 0; archetype < work->archetypes->count; archetype++) {
        const dc_json *rows = rows_of(work, archetype);
        for (uint32_t i = 0; i < rows->count; i++) {
            DC__PUSH(&scope->temp, &live_ids, id_of(work, &rows->items[i]));
        }
    }
    const dc_json *indexes = dc__save_member(scope, work->root, "indexes", DC_JSON_NUMBER);
    const dc_status status =
        dc__store_restore_ids(work->stage->store, dc__save_index(scope, indexes, INT32_MAX),
                              live_ids.items, live_ids.count, free_ids.items, free_ids.count);
    dc__save_require(scope, status != DC_INVALID_SAVE, indexes, "its ids repeat, or do not add up");
    dc__scope_require_ok(scope, status);
    dc__scope_require_ok(scope, dc__store_reserve_entities(work->stage->store, 0, true));
    dc__arena_rewind(&scope->temp, mark);
}

/* Format 1 did not record the defaults, so today's stand in for them. */
static const dc__kept_given *read_given(const restorer *work, const dc_json *json) {
    dc__scope *scope = work->scope;
    const dc_json *became = dc_json_find(json, "became");
    dc__kept_given given = {
        .root =
            dc__given_read(&scope->arena, dc__save_member(scope, json, "given", DC_JSON_OBJECT)),
        .layer = dc_json_string(dc_json_find(json, "layer")),
        .selection = dc__save_read_selection(&scope->arena, json),
        .became =
            became ? dc__names_id(work->saved.project->prefab_names, dc__save_string(scope, became))
                   : 0};
    dc__save_require(scope, !became || given.became, became, "an origin has no prefab");
    given.root.name = "";
    dc__kept_given *kept = dc__given_keep(scope, &given, work->saved.project->catalog);
    if (work->saved.version == 1) {
        return kept;
    }
    const dc_json *rows = dc__save_member(scope, json, "defaults", DC_JSON_ARRAY);
    const dc__arena_mark mark = dc__arena_save(&scope->temp);
    dc__map seen = {0};
    dc__region_hold(kept->region, work->saved.region);
    kept->defaults.count = 0;
    for (uint32_t i = 0; i < rows->count; i++) {
        const dc__part *part = dc__definitions_part(&work->saved, &rows->items[i]);
        dc__save_require(
            scope, dc__map_put(&scope->temp, &seen, &part->id, sizeof part->id)->number++ == 0,
            rows, "a component is repeated");
        DC__PUSH(&kept->region->arena, &kept->defaults, part);
    }
    dc__arena_rewind(&scope->temp, mark);
    return kept;
}

static void restore_origins(restorer *work) {
    dc__scope *scope = work->scope;
    const dc_json *origins = dc__save_member(scope, work->root, "origins", DC_JSON_ARRAY);
    for (; work->origin_count < origins->count; work->origin_count++) {
        const dc_json *json = &origins->items[work->origin_count];
        const char *prefab = dc_json_string(dc__save_member(scope, json, "prefab", DC_JSON_ABSENT));
        const uint32_t shape = dc__save_index(
            scope, dc__save_member(scope, json, "shape", DC_JSON_NUMBER), work->saved.shapes.count);
        const char *branch = prefab ? NULL : dc_json_string(dc_json_find(json, "branch"));
        dc__origin origin = {work->saved.shapes.items[shape], work->saved.region,
                             .is_scene = !prefab && !branch, .is_branch = branch != NULL,
                             .is_placed = branch && strcmp(branch, "placed") == 0};
        origin.seed = dc__save_number(scope, dc__save_member(scope, json, "seed", DC_JSON_NUMBER));
        origin.prefab = prefab ? dc__names_id(work->saved.project->prefab_names, prefab) : 0;
        dc__save_require(scope, prefab ? origin.prefab != 0 : branch || work->stage->has_scene,
                         json, "an origin has no prefab");
        if (dc_json_find(json, "given")) {
            origin.given = read_given(work, json);
        }
        dc__scope_require_ok(scope, dc__origins_reserve(&work->stage->origins, origin.prefab, 0)
                                        ? DC_OK
                                        : DC_OUT_OF_MEMORY);
        dc__origins_add(&work->stage->origins, origin);
    }
}

/* The origin and serial of a lone entity or an instance, which becomes one of the origin's users.
 */
static dc__tag read_origin(const restorer *work, const dc_json *json) {
    dc__scope *scope = work->scope;
    const uint32_t origin =
        dc__save_index(scope, dc__save_member(scope, json, "origin", DC_JSON_NUMBER),
                       work->origin_count) +
        1;
    work->stage->origins.items[origin].users++;
    return (dc__tag){origin, (uint32_t)dc__save_number(
                                 scope, dc__save_member(scope, json, "serial", DC_JSON_NUMBER))};
}

static void restore_name(const restorer *work, dc_entity entity, const dc_json *json) {
    dc__scope *scope = work->scope;
    const dc_json *copy = dc_json_find(json, "copy");
    const char *key = dc__save_string(scope, dc_json_find(json, "name"));
    dc__save_require(scope, dc__name_is_valid(key), json, "a name is not valid");
    dc__child_name name = {.copy = copy ? dc__save_index(scope, copy, DC__NONE) : DC__NONE};
    name.key = dc__block_own_text(scope->allocator, key, strlen(key));
    dc__block_defer(&scope->temp, dc__scope_require(scope, (void *)name.key));
    dc__tree_rename(work->stage->store, entity, name);
}

/* Format 1 has every row's blocks written out. Those that equal the ones in the row before, or in
 * a lone entity's definition, are shared again. */
static void share_blocks(const restorer *work, uint32_t archetype, uint32_t column,
                         const dc__origin *origin, void *value) {
    const dc__store *store = work->stage->store;
    const uint32_t id = dc__store_components(store, archetype).items[column];
    const dc_type *type = dc__store_layout(store, id)->type;
    const uint32_t rows = dc__store_row_count(store, archetype);
    const dc__part *part = origin ? dc__shape_part(origin->shape, id) : NULL;
    if (rows > 0) {
        dc__value_share(type, value,
                        dc__store_value(store, (dc__row){archetype, rows - 1}, column));
    }
    if (part && part->type == type) {
        dc__value_share(type, value, part->image.bytes);
    }
}

/* `columns` has the column of each saved value, since ids, and so their order, may have changed. */
static void restore_row(const restorer *work, uint32_t archetype, const uint32_t *columns,
                        const dc_json *json) {
    dc__scope *scope = work->scope;
    dc__store *store = work->stage->store;
    const dc__id_list components = dc__store_components(store, archetype);
    const dc_json *values = dc__save_member(scope, json, "values", DC_JSON_ARRAY);
    dc__save_require(scope, values->count == components.count, values,
                     "an entity has the wrong number of values");
    const dc__tag tag = dc_json_find(json, "origin") ? read_origin(work, json) : (dc__tag){0};
    const dc__origin *origin = tag.owner ? &work->stage->origins.items[tag.owner] : NULL;
    dc__save_require(scope, !origin || (origin->shape->size == 1 && origin->prefab), json,
                     "an entity is not a whole instance");
    const void **images = DC__NEW_ARRAY(&scope->temp, const void *, components.count);
    for (uint32_t i = 0; i < components.count; i++) {
        const dc_type *type = dc__store_layout(store, components.items[columns[i]])->type;
        void *value = dc__save_read_value(&work->saved.values, type, &values->items[i]);
        if (work->saved.version == 1) {
            share_blocks(work, archetype, columns[i], origin, value);
        }
        dc__value_keep(&scope->temp, type, value);
        images[columns[i]] = value;
    }
    const dc_entity entity = id_of(work, json);
    dc__scope_require_ok(scope, dc__store_reserve_rows(store, archetype, 1));
    const dc__row row = dc__store_place(store, entity, archetype, images, tag);
    const dc_json *disabled = dc_json_find(json, "disabled");
    for (size_t i = 0; i < dc_json_count(disabled); i++) {
        dc__store_set_enabled(store, row,
                              columns[dc__save_index(scope, &disabled->items[i], components.count)],
                              false);
    }
    if (dc_json_find(json, "name")) {
        restore_name(work, entity, json);
    }
}

static void restore_archetype(const restorer *work, uint32_t number) {
    dc__scope *scope = work->scope;
    const dc_json *types = dc_json_find(&work->archetypes->items[number], "types");
    uint32_t *ids = DC__NEW_ARRAY(&scope->arena, uint32_t, types->count);
    uint32_t *columns = DC__NEW_ARRAY(&scope->arena, uint32_t, types->count);
    for (uint32_t i = 0; i < types->count; i++) {
        const uint32_t id = type_at(work, &types->items[i]).id;
        uint32_t at = i;
        for (; at > 0 && ids[at - 1] >= id; at--) {
            dc__save_require(scope, ids[at - 1] != id, types, "a component is repeated");
            ids[at] = ids[at - 1];
        }
        ids[at] = id;
    }
    uint32_t archetype = 0;
    dc__scope_require_ok(scope, dc__store_archetype(work->stage->store,
                                                    (dc__id_list){ids, types->count}, &archetype));
    for (uint32_t i = 0; i < types->count; i++) {
        columns[i] =
            dc__store_column(work->stage->store, archetype, type_at(work, &types->items[i]).id);
    }
    const dc_json *rows = rows_of(work, number);
    for (uint32_t i = 0; i < rows->count; i++) {
        const dc__arena_mark mark = dc__arena_save(&scope->temp);
        restore_row(work, archetype, columns, &rows->items[i]);
        dc__arena_rewind(&scope->temp, mark);
    }
}

static void restore_children(restorer *work, const dc_json *json) {
    dc__scope *scope = work->scope;
    dc__store *store = work->stage->store;
    const dc_entity parent = id_of(work, json);
    const dc_json *children = dc__save_member(scope, json, "children", DC_JSON_ARRAY);
    const uint64_t defined =
        dc__save_number(scope, dc__save_member(scope, json, "defined", DC_JSON_NUMBER));
    for (uint32_t i = 0; i < children->count; i++) {
        const dc_json *id = &children->items[i];
        const dc_entity child = live_entity(work, id);
        const dc__child_name name = dc__tree_name(store, child);
        dc__save_require(scope, !dc__tree_parent(store, child).bits, id,
                         "an entity has two parents");
        dc__save_require(scope, !dc__tree_contains(store, child, parent), id,
                         "an entity is its own ancestor");
        dc__save_require(scope,
                         !name.key || !dc__tree_find_child(store, parent, name.key->data,
                                                           name.key->count, name.copy)
                                           .bits,
                         id, "two siblings have one name");
        dc__tree_append(store, parent, child, i < defined);
        work->defined_count += i < defined;
    }
}

static void restore_tree(restorer *work) {
    for (uint32_t archetype = 0; archetype < work->archetypes->count; archetype++) {
        const dc_json *rows = rows_of(work, archetype);
        for (uint32_t i = 0; i < rows->count; i++) {
            if (dc_json_find(&rows->items[i], "children")) {
                restore_children(work, &rows->items[i]);
            }
        }
    }
    const dc_json *root = dc__save_member(work->scope, work->root, "root", DC_JSON_ABSENT);
    if (root->kind != DC_JSON_NULL) {
        const dc_entity entity = live_entity(work, root);
        dc__save_require(work->scope,
                         work->stage->has_scene &&
                             !dc__tree_parent(work->stage->store, entity).bits,
                         root, "the scene's root is not a root");
        dc__tree_set_root(work->stage->store, entity);
    }
}

/* The descendants of a node that hang where it defines them, under the names that it gives. */
static uint64_t count_defined(const dc__stage *stage, const dc_entity *entities,
                              const dc__instance_node *node) {
    const dc__store *store = stage->store;
    const dc__shape *shape = node->shape;
    uint64_t count = 0;
    for (uint32_t i = 0; i < dc__slots_count(shape->slots); i++) {
        const dc__slot *slot = &shape->slots->items[i];
        for (uint32_t copy = 0; copy < dc__group_copies(&shape->groups[slot->group]); copy++) {
            const dc__instance_node child = dc__instance_node_child(node, slot, copy);
            const dc_entity entity = dc__link_follow(&stage->origins, entities[child.index]);
            count += count_defined(stage, entities, &child);
            if (dc__store_is_alive(store, entity) && dc__tree_is_defined(store, entity)) {
                const dc__child_name name = dc__tree_name(store, entity);
                count += dc__tree_parent(store, entity).bits == entities[node->index].bits &&
                         name.key && strcmp(name.key->data, slot->key->data) == 0 &&
                         name.copy == dc__slot_name(shape, slot, copy).copy;
            }
        }
    }
    return count;
}

static uint32_t restore_instance(restorer *work, const dc_json *json, uint32_t host,
                                 uint32_t depth);

/* An item of an instance's list: an id, null, or a branch. */
static void restore_listed(restorer *work, const dc_json *json, uint32_t instance, uint32_t index,
                           uint32_t depth) {
    dc__scope *scope = work->scope;
    dc__origins *origins = &work->stage->origins;
    const dc__store *store = work->stage->store;
    dc_entity listed = {0};
    if (json->kind == DC_JSON_OBJECT) {
        dc__save_require(scope,
                         index > 0 && depth < work->saved.project->catalog->limits.child_depth,
                         json, "a branch is out of place");
        listed = dc__link_to(restore_instance(work, json, instance + 1, depth + 1));
    } else if (json->kind != DC_JSON_NULL) {
        listed = dc__save_id(scope, json);
        dc__save_require(
            scope,
            dc__store_is_past(store, listed) ||
                dc__store_tag_at(store, dc__store_row(store, live_entity(work, json)))->owner == 0,
            json, "an entity has two origins");
    }
    origins->instances[instance].entities[index] = listed;
    origins->instances[instance].live += dc__instance_adopt(origins, store, instance, index);
}

/* `host` is as an instance's. Returns its number. */
static uint32_t restore_instance(restorer *work, const dc_json *json, uint32_t host,
                                 uint32_t depth) {
    dc__scope *scope = work->scope;
    dc__origins *origins = &work->stage->origins;
    const dc__tag from = read_origin(work, json);
    const dc_json *ids = dc__save_member(scope, json, "entities", DC_JSON_ARRAY);
    const dc__origin origin = origins->items[from.owner];
    dc__save_require(scope,
                     ids->count == origin.shape->size && origin.is_branch == (host != 0) &&
                         !(origin.is_scene && work->has_scene_instance),
                     json, "an instance does not match its origin");
    work->has_scene_instance |= origin.is_scene;
    dc__scope_require_ok(scope, dc__origins_reserve(origins, 0, 1) ? DC_OK : DC_OUT_OF_MEMORY);
    dc_entity *entities =
        dc__scope_require(scope, dc__alloc_zeroed(scope->allocator, ids->count * sizeof *entities));
    const dc__instance instance = {entities, from.owner, from.detail, .host = host};
    const uint32_t number = dc__origins_add_instance(origins, instance) - DC__INSTANCE_TAG;
    for (uint32_t i = 0, branch_end = 0; i < ids->count; i++) {
        dc__save_require(scope, i >= branch_end || ids->items[i].kind == DC_JSON_NULL,
                         &ids->items[i], "an entity is listed below a branch");
        restore_listed(work, &ids->items[i], number, i, depth);
        if (dc__is_link(entities[i])) {
            branch_end = i + dc__provenance_shape((dc__provenance){&origin, .index = i})->size;
        }
    }
    dc__save_require(scope, origins->instances[number].live > 0, json, "an instance has no entity");
    work->matched_count +=
        count_defined(work->stage, entities, &(dc__instance_node){.shape = origin.shape});
    return number;
}

/* Shapes may remember archetypes of either stage, so the one that goes on gets an epoch of its own.
 */
static void drop_stage(const dc_allocator *allocator, void *object) {
    (void)allocator;
    const restorer *work = object;
    if (work->stage) {
        work->live->epoch =
            (work->live->epoch > work->stage->epoch ? work->live->epoch : work->stage->epoch) + 1;
        dc__stage_free(work->stage);
    }
}

static void fill_stage(restorer *work, dc__save *save, const dc__project *project) {
    dc__scope *scope = work->scope;
    const dc_json *root = save->source->root;
    work->root = root;
    work->archetypes = dc__save_member(scope, root, "archetypes", DC_JSON_ARRAY);
    work->saved = dc__definitions_read(scope, save, project);
    work->stage->serial =
        (uint32_t)dc__save_number(scope, dc__save_member(scope, root, "serial", DC_JSON_NUMBER));
    work->stage->has_scene = dc__save_member(scope, root, "has_scene", DC_JSON_BOOL)->boolean;
    restore_layouts(work);
    restore_ids(work);
    restore_origins(work);
    for (uint32_t i = 0; i < work->archetypes->count; i++) {
        restore_archetype(work, i);
    }
    restore_tree(work);
    const dc_json *instances = dc__save_member(scope, root, "instances", DC_JSON_ARRAY);
    for (uint32_t i = 0; i < instances->count; i++) {
        restore_instance(work, &instances->items[i], 0, 0);
    }
    dc__save_require(scope, work->matched_count == work->defined_count, instances,
                     "a child is not the one that its parent defines");
}

dc__stage *dc__save_restore(dc__scope *scope, dc__save *save, const dc__project *project,
                            dc__stage *live) {
    restorer *work = DC__NEW(&scope->arena, restorer);
    *work = (restorer){scope, .live = live};
    dc__arena_defer(&scope->arena, drop_stage, work);
    work->stage = dc__scope_require(scope, dc__stage_create(live->allocator, live->entity_limit));
    work->stage->epoch = live->epoch + 1;
    if (save->source) {
        fill_stage(work, save, project);
    }
    save->stage = work->stage;
    return work->stage;
}
