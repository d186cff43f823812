#include "call.h"

/* The first error is the one that is sent; later ones give null. */
static cJSON *put_error(dc__rpc_call *call, int code, const char *format, va_list arguments) {
    if (call->failed) {
        return NULL;
    }
    call->failed = true;
    cJSON *error = dc__put_object(call->reply, "error");
    dc__put_number(error, "code", "%d", code);
    dc__put_vformat(error, "message", format, arguments);
    return error;
}

void dc__rpc_refuse(dc__rpc_call *call, int code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    put_error(call, code, format, arguments);
    va_end(arguments);
}

void dc__rpc_fail(dc__rpc_call *call, dc_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    cJSON *error = put_error(call, DC__RPC_FAILED, format, arguments);
    va_end(arguments);
    dc__put_text(dc__put_object(error, "data"), "code", dc_status_name(status));
}

bool dc__rpc_check(dc__rpc_call *call, dc_status status) {
    if (status != DC_OK) {
        const char *message = status == DC_OUT_OF_MEMORY ? "" : dc_world_error(call->world);
        dc__rpc_fail(call, status, "%s", *message ? message : dc_status_name(status));
    }
    return status == DC_OK;
}

bool dc__rpc_entity(dc__rpc_call *call, const char *param, dc_entity *out) {
    const char *path = dc__member_text(call->params, param);
    return !path || dc__rpc_check(call, dc_entity_find(call->world, (dc_entity){0}, path, out));
}

bool dc__rpc_component_of(dc__rpc_call *call, dc_entity *entity, dc_component *component) {
    const char *name = dc__member_text(call->params, "component");
    return dc__rpc_entity(call, "entity", entity) &&
           dc__rpc_check(call, dc_component_find(call->world, name, component));
}

const char **dc__rpc_strings(dc__rpc_call *call, const char *param) {
    const dc_json *given = dc_json_find(call->params, param);
    const size_t count = dc_json_count(given);
    const char **strings = dc_world_realloc(call->world, NULL, (count + 1) * sizeof *strings);
    if (!strings) {
        dc__rpc_check(call, DC_OUT_OF_MEMORY);
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        strings[i] = dc_json_string(dc_json_item(given, i));
    }
    return strings;
}

void dc__put_id(cJSON *parent, const char *key, dc_entity entity) {
    char id[DC_ENTITY_ID_SIZE];
    dc__put_text(parent, key, dc_entity_id(entity, id));
}

void dc__put_name_and_path(cJSON *object, const dc_world *world, dc_entity entity) {
    dc_text name = {0};
    dc_text path = {0};
    if (dc_entity_name(world, entity, &name) == DC_OK &&
        dc_entity_path(world, entity, &path) == DC_OK) {
        dc__put_text(object, "name", name.data);
        dc__put_text(object, "path", path.data);
    } else {
        dc__put(object, "name", NULL);
    }
    dc_text_free(&name);
    dc_text_free(&path);
}
