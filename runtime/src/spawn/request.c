#include "spawn/request.h"

#include "base/hash.h"
#include "check/targets.h"
#include "check/verify.h"
#include "resolve/resolve.h"
#include "shape/catalog.h"
#include "shape/instance_node.h"
#include "spawn/selection.h"
#include "spawn/variant.h"
#include "store/tree.h"

typedef struct reading {
    dc__scope *scope;
    dc__stage *stage;
    const dc_spawn_desc *desc;
    dc__resolver resolver; /* without a region until it is needed */
    const dc__layer *layer;
    dc__selection selection;
    const dc__shape *stated;  /* the shape with that layer, and no choices */
    const dc__shape *layered; /* and with them */
} reading;

static dc__resolver *resolver_of(reading *read) {
    if (!read->resolver.context.region) {
        read->resolver =
            dc__catalog_resolver(read->stage->project->catalog, dc__region_new(read->scope));
    }
    return &read->resolver;
}

const dc__prefab *dc__spawnable_prefab(dc__scope *scope, const dc__project *project, uint32_t id) {
    const dc__prefab *prefab = dc__catalog_prefab(project->catalog, id);
    if (!prefab) {
        const char *name = dc__names_text(project->prefab_names, id);
        dc__error(scope, DC_UNKNOWN_PREFAB, NULL, "there is no prefab \"%s\"", name ? name : "");
    } else if (prefab->abstract) {
        dc__error(scope, DC_ABSTRACT_PREFAB, NULL,
                  "the prefab \"%s\" is abstract: it can be extended, but not spawned",
                  prefab->name);
    }
    return prefab;
}

static dc__child_name read_name(const reading *read) {
    const dc_spawn_desc *desc = read->desc;
    dc__scope *scope = read->scope;
    dc__name_check(scope, (dc__name){desc->name}, "child");
    const size_t length = strlen(desc->name);
    if (desc->parent.bits &&
        dc__tree_find_child(read->stage->store, desc->parent, desc->name, length, DC__NONE).bits) {
        dc__error(scope, DC_DUPLICATE_NAME, NULL, "the parent already has a child \"%s\"",
                  desc->name);
    }
    const dc__block *key = dc__block_own_text(scope->allocator, desc->name, length);
    dc__block_defer(&scope->arena, dc__scope_require(scope, (void *)key));
    return (dc__child_name){key, DC__NONE};
}

static bool cuts_block(const dc_type *type, uint32_t offset) {
    for (uint32_t i = 0; i < type->block_count; i++) {
        if (offset > type->blocks[i] && offset < type->blocks[i] + sizeof(void *)) {
            return true;
        }
    }
    return false;
}

bool dc__spawn_value_fits(const dc_spawn_value *value, const dc_type *type) {
    const uint64_t end = (uint64_t)value->offset + dc__spawn_value_size(value, type);
    return end <= type->size && !cuts_block(type, value->offset) &&
           !cuts_block(type, (uint32_t)end);
}

const dc_spawn_desc *dc__spawn_desc_follow(dc__arena *arena, const dc__store *store,
                                           const dc_spawn_desc *desc) {
    dc_spawn_value *values = NULL;
    for (size_t i = 0; i < desc->value_count; i++) {
        const uint32_t id = dc__store_follow(store, desc->values[i].component.id);
        if (id != desc->values[i].component.id) {
            values = values
                         ? values
                         : dc__arena_copy(arena, desc->values, desc->value_count * sizeof *values);
            values[i].component.id = id;
        }
    }
    if (!values) {
        return desc;
    }
    dc_spawn_desc *copy = dc__arena_copy(arena, desc, sizeof *desc);
    copy->values = values;
    return copy;
}

/* Returns a hash of which fields the values give, and of the states. */
static uint64_t check_values(const reading *read) {
    uint64_t key = 0;
    for (size_t i = 0; i < read->desc->value_count; i++) {
        const dc_spawn_value *value = &read->desc->values[i];
        const dc_type *type = dc__store_layout(read->stage->store, value->component.id)->type;
        if (!type) {
            dc__error(read->scope, DC_UNKNOWN_COMPONENT, NULL,
                      "a value is given for a component that does not exist");
        } else if (!dc__spawn_value_fits(value, type) || (!value->data && type->size > 0)) {
            dc__error(read->scope, DC_LAYOUT_MISMATCH, NULL,
                      "a value does not match the fields of \"%s\"",
                      dc__names_text(&read->stage->project->schemas->names, value->component.id));
        }
        key = dc__hash_mix(dc__hash_mix(key, value->component.id),
                           (uint64_t)value->offset << 32U | value->size);
    }
    for (size_t i = 0; i < read->desc->state_count; i++) {
        key = dc__hash_mix(key, read->desc->states[i].bits);
    }
    return key;
}

static void check_layer_path(void *user, const dc__fixup *fixup) {
    const reading *read = user;
    const dc__instance_node node = {.shape = read->layered};
    const dc__name path = fixup->path;
    if (!path.at) {
        return;
    }
    const dc__store *store = read->stage->store;
    const dc_entity live = path.text[0] == '#'
                               ? dc__stage_find(read->stage, (dc_entity){0}, path.text)
                               : (dc_entity){0};
    const dc__destination end = dc__instance_node_follow(&node, path.text, false);
    if (live.bits || end.form == DC__PATH_INSIDE) {
        dc__target_has(read->scope, read->stage->project->schemas, fixup->type, path,
                       live.bits ? dc__store_components(store, dc__store_row(store, live).archetype)
                                 : (dc__id_list){end.shape->components, end.shape->part_count});
    } else if (end.form == DC__PATH_NOWHERE) {
        dc__error(read->scope, DC_UNKNOWN_ENTITY, path.at, "there is no entity at \"%s\"",
                  path.text);
    }
}

static void check_layer_paths(reading *read) {
    for (uint32_t i = 0; i < read->layer->component_count; i++) {
        const dc__part *part = dc__shape_part(read->layered, read->layer->components[i].component);
        if (part) {
            dc__image_each_fixup(&part->image, check_layer_path, read);
        }
    }
}

static const dc__shape *add_layer(reading *read, const dc__shape *shape) {
    dc__resolver *resolver = resolver_of(read);
    const char *text = read->desc->components;
    const dc__read_options options = {.max_depth = resolver->catalog->limits.json_depth};
    const dc_json *json = dc__json_read(&read->scope->arena, text, strlen(text), options);
    if (!json) {
        return shape;
    }
    read->layer =
        dc__layer_of_components(resolver->context.region, resolver->context.schemas, json);
    const dc__variant_desc desc = {&(dc__instance_node){.shape = shape}, .layer = read->layer,
                                   .selection = read->selection};
    read->stated = dc__variant_unchosen(resolver, &desc);
    shape = dc__variant_finish(resolver, &desc, read->stated);
    read->layered = shape;
    dc__verify_variant(&resolver->context, shape);
    dc__targets targets = {read->scope, resolver->catalog};
    for (uint32_t i = 0; i < shape->part_count; i++) {
        dc__targets_check_part(&targets, shape->parts[i]);
    }
    check_layer_paths(read);
    return shape;
}

static const dc__shape *add_absent_components(reading *read, const dc__shape *shape) {
    static const dc_json nothing = {.kind = DC_JSON_OBJECT};
    for (size_t i = 0; i < read->desc->value_count; i++) {
        const dc__stated_component edit = {read->desc->values[i].component.id, &nothing};
        if (!dc__shape_part(shape, edit.component)) {
            shape = dc__resolve_variant(
                resolver_of(read), shape,
                &(dc__layer){"a given value", .components = &edit, .component_count = 1});
        }
    }
    return shape;
}

static bool needs_variant(const reading *read, const dc__prefab *prefab) {
    return read->layer && (prefab->shape->has_expressions || prefab->shape->has_states ||
                           read->layered->has_expressions);
}

/* A later edit may bring expressions that read any of a layer. But spawns can only share an origin
 * if they keep the same, so once there are many they keep just what is read now. */
static const char *layer_to_keep(reading *read, const dc__prefab *prefab) {
    if (!read->layer || !dc__origins_are_many(&read->stage->origins, prefab->id)) {
        return read->layer ? read->desc->components : NULL;
    }
    return needs_variant(read, prefab)
               ? dc__layer_narrow(&read->resolver.context, read->layer, read->layered, prefab)
               : NULL;
}

/* Returns 0 if its variant is invalid. */
static uint32_t add_origin(const reading *read, const dc__prefab *prefab,
                           const dc__kept_given *given) {
    dc__scope *scope = read->scope;
    dc__origins *origins = &read->stage->origins;
    /* What is given can differ without end, by a map's keys, so the unused ones go before the
     * table grows. */
    if (!origins->first_free && origins->count + 2 > origins->capacity) {
        dc__stage_sweep(read->stage);
    }
    const dc__catalog *catalog = read->stage->project->catalog;
    const dc__recipe recipe = {&(dc__instance_node){.shape = prefab->shape}, prefab->region, given};
    const dc__variant followed = dc__needs_variant(given, prefab->shape)
                                     ? dc__variant_new(scope, catalog, recipe)
                                     : (dc__variant){prefab->shape, prefab->region};
    const dc__origin origin = {followed.shape, followed.region,
                               given ? dc__given_keep(scope, given, catalog) : NULL,
                               .seed = dc__stage_seed(read->stage), .prefab = prefab->id};
    dc__scope_require_ok(scope,
                         dc__origins_reserve(origins, prefab->id, 0) ? DC_OK : DC_OUT_OF_MEMORY);
    return scope->diagnostics.errors ? 0 : dc__origins_add(origins, origin);
}

static uint32_t find_origin(reading *read, const dc__prefab *prefab, uint64_t values_key) {
    dc__origins *origins = &read->stage->origins;
    values_key = read->layer ? 0 : values_key;
    uint32_t index = read->layer ? 0 : dc__origins_find(origins, prefab->id, NULL, values_key);
    if (index) {
        return index;
    }
    dc__kept_given draft = {.root = {""}, .selection = read->selection};
    const bool states_values = read->layer || read->desc->value_count > 0;
    if (states_values) {
        const dc__shape *stated = add_absent_components(
            read, read->layer ? read->stated : dc__shape_unchosen(prefab->shape));
        draft.root =
            dc__given_of_spawn(&resolver_of(read)->context, stated, read->layer, read->desc);
        draft.layer = layer_to_keep(read, prefab);
    }
    const dc__kept_given *given = states_values || read->selection.count > 0 ? &draft : NULL;
    index = dc__origins_find(origins, prefab->id, given, 0);
    index = index ? index : add_origin(read, prefab, given);
    if (index) {
        origins->items[index].values_key = values_key;
    }
    return index;
}

dc__spawn_request dc__spawn_request_read(dc__scope *scope, dc__stage *stage,
                                         const dc_spawn_desc *desc, const dc__shape *bare) {
    reading read = {scope, stage, desc};
    dc__spawn_request order = {0};
    if (!stage->project &&
        (desc->prefab.id || desc->components || desc->value_count > 0 || desc->state_count > 0)) {
        dc__error(scope, DC_NO_PROJECT, NULL, "no project is loaded");
        return order;
    }
    if (desc->parent.bits && !dc__store_is_alive(stage->store, desc->parent)) {
        dc__error(scope, DC_UNKNOWN_ENTITY, NULL, "the parent is not alive");
        return order;
    }
    const dc__prefab *prefab =
        desc->prefab.id ? dc__spawnable_prefab(scope, stage->project, desc->prefab.id) : NULL;
    const dc__shape *shape = prefab ? prefab->shape : bare;
    const uint64_t values_key = check_values(&read);
    if (desc->name) {
        order.name = read_name(&read);
    }
    if (desc->state_count > 0 && !scope->diagnostics.errors) {
        read.selection = dc__selection_add(scope, stage->project->catalog->index, shape,
                                           read.selection, desc->states, desc->state_count);
    }
    if (desc->components && !scope->diagnostics.errors) {
        shape = add_layer(&read, shape);
    }
    if (prefab && !scope->diagnostics.errors) {
        order.origin = find_origin(&read, prefab, values_key);
    }
    if (!scope->diagnostics.errors) {
        const bool is_as_origin = read.selection.count > 0 && !read.layer;
        order.shape = add_absent_components(
            &read, is_as_origin ? stage->origins.items[order.origin].shape : shape);
    }
    return order;
}
