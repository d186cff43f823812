/* One entity: dc_entity_explain's values, each with what an editor needs to know of its type. */
#include <string.h>

#include "methods.h"
#include "shared/held.h"
#include "tools/describe.h"
#include "type.h"

/* The way from a component down to one of its fields. */
typedef struct trail {
    const struct trail *above; /* null at the component */
    const char *name;
    const dc_type *type;
} trail;

/* An explanation being copied. Its dotted names are ambiguous, since a name may have dots of its
 * own, but it has the fields in the order of their types. */
typedef struct copy {
    dc_world *world;
    dc_entity entity;
    const dc_json *items;
    size_t next;
    cJSON *values;
} copy;

static void put_keys(cJSON *keys, const trail *field) {
    if (field->above) {
        put_keys(keys, field->above);
        dc__put_text(keys, NULL, field->name);
    }
}

static cJSON *make_reference(dc_world *world, const char *id) {
    const dc_entity target = dc__page_find(world, id);
    dc_text path = {0};
    if (target.bits && dc_entity_path(world, target, &path) != DC_OK) {
        return NULL;
    }
    cJSON *reference = id ? cJSON_CreateString(path.data ? path.data : id) : cJSON_CreateNull();
    dc_text_free(&path);
    return reference;
}

/* Adds to a map, where a key that starts with "$" is written with two. */
static void put_entry(cJSON *map, dc_world *world, const char *key, cJSON *value) {
    char *written = dc_world_realloc(world, NULL, strlen(key) + 2);
    if (!written) {
        cJSON_Delete(value);
        dc__put(map, key, NULL);
        return;
    }
    written[0] = '$';
    memcpy(written + 1, key, strlen(key) + 1);
    dc__put(map, written + (key[0] != '$'), value);
    dc_world_realloc(world, written, 0);
}

/* A value as a designer would type it, with paths for ids. Without a type it stays as it is. */
static cJSON *make_input(dc_world *world, const dc_type *type, const dc_json *value) {
    type = dc__type_held(type, value);
    const dc_kind kind = type ? dc_type_kind(type) : DC_KIND_JSON;
    if (kind == DC_KIND_ENTITY) {
        return make_reference(world, dc_json_string(value));
    }
    if (kind == DC_KIND_JSON || dc_json_count(value) == 0) {
        return dc__raw_value(value);
    }
    const bool is_object = dc_json_kind_of(value) == DC_JSON_OBJECT;
    cJSON *whole = is_object ? cJSON_CreateObject() : cJSON_CreateArray();
    for (uint32_t i = 0; i < dc_json_count(value); i++) {
        const dc_json *member = dc_json_item(value, i);
        cJSON *part = make_input(
            world, kind == DC_KIND_STRUCT ? dc_type_field(type, i)->type : dc_type_item(type),
            member);
        if (kind == DC_KIND_MAP) {
            put_entry(whole, world, dc_json_key(member), part);
        } else {
            dc__put(whole, dc_json_key(member), part);
        }
    }
    return whole;
}

/* Copies a member of `from` as a string that holds its JSON, or as null if there is none. */
static void put_input(cJSON *out, dc_world *world, const dc_type *type, const dc_json *from,
                      const char *key) {
    const dc_json *value = dc_json_find(from, key);
    dc_text json = {0};
    if (value && dc__message_print(make_input(world, type, value), false, &json) != DC_OK) {
        dc__put(out, key, NULL);
    } else {
        dc__put_text(out, key, json.data);
    }
    dc_text_free(&json);
}

static void put_place(cJSON *out, const dc_json *from) {
    dc__put_text(out, "file", dc__member_text(from, "file"));
    dc__put_text(out, "mod", dc__member_text(from, "mod"));
    dc__put(out, "line", dc__raw_value(dc_json_find(from, "line")));
}

static void put_reads(cJSON *list, dc_world *world, const dc_json *reads) {
    for (size_t i = 0; i < dc_json_count(reads); i++) {
        const dc_json *read = dc_json_item(reads, i);
        cJSON *out = dc__put_object(list, NULL);
        dc__put_text(out, "name", dc__member_text(read, "name"));
        put_place(out, read);
        put_input(out, world, NULL, read, "value");
    }
}

static void put_layers(cJSON *list, dc_world *world, const dc_json *layers) {
    for (size_t i = 0; i < dc_json_count(layers); i++) {
        const dc_json *layer = dc_json_item(layers, i);
        cJSON *out = dc__put_object(list, NULL);
        dc__put_text(out, "layer", dc__member_text(layer, "layer"));
        put_place(out, layer);
        put_input(out, world, NULL, layer, "stated");
    }
}

/* Copies the item of a field, or those of all that a struct holds. */
static void put_values(copy *work, dc_component component, const trail *field) {
    const uint32_t count =
        dc_type_kind(field->type) == DC_KIND_STRUCT ? dc_type_count(field->type) : 0;
    for (uint32_t i = 0; i < count; i++) {
        const dc_field *member = dc_type_field(field->type, i);
        put_values(work, component, &(trail){field, member->name, member->type});
    }
    if (count > 0) {
        return;
    }
    const dc_json *item = dc_json_item(work->items, work->next++);
    cJSON *out = dc__put_object(work->values, NULL);
    dc__put_text(out, "component", dc__member_text(item, "component"));
    dc__put_bool(out, "enabled", dc_entity_is_enabled(work->world, work->entity, component));
    dc__put_bool(out, "differs", dc_json_bool(dc_json_find(item, "differs")));
    put_keys(dc__put_array(out, "keys"), field);
    put_input(out, work->world, field->type, item, "value");
    put_input(out, work->world, field->type, item, "defined");
    dc__put(out, "type", dc__page_type(field->type));
    put_layers(dc__put_array(out, "layers"), work->world, dc_json_find(item, "layers"));
    put_reads(dc__put_array(out, "reads"), work->world, dc_json_find(item, "reads"));
}

static void put_choices(cJSON *list, const dc_world *world, dc_entity entity) {
    dc_choice choice;
    for (size_t i = 0; dc_entity_choice(world, entity, i, &choice); i++) {
        cJSON *out = dc__put_object(list, NULL);
        dc__put_text(out, "set", choice.set);
        dc__put_text(out, "name", choice.name);
        dc__put_text(out, "description", choice.description);
        dc__put_bool(out, "chosen", choice.is_chosen);
    }
}

void dc__page_entity(dc__rpc_call *call) {
    dc_world *world = call->world;
    dc_entity entity = {0};
    dc_json_document *explanation = NULL;
    if (!dc__rpc_entity(call, "entity", &entity) ||
        !dc__rpc_check(call, dc__entity_explain_document(world, entity, &explanation))) {
        return;
    }
    cJSON *out = dc__put_object(call->reply, "result");
    dc__put_id(out, "id", entity);
    dc__put_text(out, "prefab", dc_prefab_name(world, dc_entity_prefab(world, entity)));
    dc__put_name_and_path(out, world, entity);
    cJSON *ancestors = dc__put_array(out, "ancestors");
    for (dc_entity above = entity; (above = dc_entity_parent(world, above)).bits;) {
        dc__put_id(ancestors, NULL, above);
    }
    put_choices(dc__put_array(out, "choices"), world, entity);
    copy work = {world, entity, dc_json_root(explanation), 0, dc__put_array(out, "values")};
    while (work.next < dc_json_count(work.items)) {
        const char *name = dc__member_text(dc_json_item(work.items, work.next), "component");
        const dc_component component = dc_component_named(world, name);
        put_values(&work, component, &(trail){.type = dc_component_type(world, component)});
    }
    dc_json_free(explanation);
}

void dc__page_revert(dc__rpc_call *call) {
    dc_entity entity = {0};
    dc_component component = {0};
    const char **keys = NULL;
    if (dc__rpc_component_of(call, &entity, &component) && (keys = dc__rpc_strings(call, "keys"))) {
        const size_t count = dc_json_count(dc_json_find(call->params, "keys"));
        dc__rpc_check(call, dc_entity_revert(call->world, entity, component, keys, count));
    }
    dc_world_realloc(call->world, (void *)keys, 0);
}
