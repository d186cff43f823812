#include "lookup.h"

#include <math.h>
#include <string.h>

#include "type.h"

static void put_option(cJSON *list, const char *name, const char *description) {
    cJSON *out = dc__put_object(list, NULL);
    dc__put_text(out, "name", name);
    dc__put_text(out, "description", description);
}

static bool has_all(const dc_world *world, dc_prefab prefab, const dc_json *names) {
    for (size_t i = 0; i < dc_json_count(names); i++) {
        const char *name = dc_json_string(dc_json_item(names, i));
        if (!dc_prefab_has(world, prefab, dc_component_named(world, name))) {
            return false;
        }
    }
    return true;
}

void dc__page_prefabs(dc__rpc_call *call) {
    const dc_world *world = call->world;
    const dc_json *needed = dc_json_find(call->params, "has");
    cJSON *list = dc__put_array(call->reply, "result");
    for (dc_prefab each = {0}; (each = dc_prefab_next(world, each)).id;) {
        if (!dc_prefab_is_abstract(world, each) && has_all(world, each, needed)) {
            put_option(list, dc_prefab_name(world, each), dc_prefab_description(world, each));
        }
    }
}

void dc__page_components(dc__rpc_call *call) {
    const dc_world *world = call->world;
    cJSON *list = dc__put_array(call->reply, "result");
    for (dc_component each = {0}; (each = dc_component_next(world, each)).id;) {
        const dc_json *about = dc_type_keyword(dc_component_type(world, each), "description");
        put_option(list, dc_component_name(world, each), dc_json_string(about));
    }
}

/* By the whole name, which may have dots. The type is null if there is no such member. */
static dc_field find_member(dc_field whole, const char *name) {
    const bool is_struct = whole.type && dc_type_kind(whole.type) == DC_KIND_STRUCT;
    for (uint32_t i = 0; is_struct && i < dc_type_count(whole.type); i++) {
        const dc_field *member = dc_type_field(whole.type, i);
        if (strcmp(member->name, name) == 0) {
            return (dc_field){name, member->type, whole.offset + member->offset};
        }
    }
    return (dc_field){0};
}

void dc__page_sample(dc__rpc_call *call) {
    dc_entity entity = {0};
    dc_component component = {0};
    if (!dc__rpc_component_of(call, &entity, &component)) {
        return;
    }
    const dc_json *keys = dc_json_find(call->params, "keys");
    dc_field field = {.type = dc_component_type(call->world, component)};
    for (size_t i = 0; i < dc_json_count(keys); i++) {
        field = find_member(field, dc_json_string(dc_json_item(keys, i)));
    }
    const char *data = dc_entity_read(call->world, entity, component);
    if (!data || !field.type || !dc__is_number_type(field.type)) {
        dc__rpc_fail(call, DC_UNKNOWN_FIELD, "the entity has no such number");
        return;
    }
    const double value = dc_number_get(dc_type_kind(field.type), data + field.offset);
    cJSON *out = dc__put_object(call->reply, "result");
    dc__put_count(out, "tick", dc_world_tick_count(call->world));
    dc__put(out, "value", isfinite(value) ? cJSON_CreateNumber(value) : cJSON_CreateNull());
}
