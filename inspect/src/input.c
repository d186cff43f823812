/* The page's keys and mouse, written to the project's Keyboard and Pointer. */
#include <string.h>
#include <uv.h>

#include "methods.h"

enum {
    LEASE_NS = 1500 * 1000 * 1000 /* the page repeats its call for as long as it holds anything */
};

/* Null unless exactly one entity has the component. */
static dc_entity find_holder(const dc_world *world, const char *component) {
    dc_entity entity = {0};
    const dc_status status =
        dc_entity_singleton(world, dc_component_named(world, component), &entity);
    return status == DC_OK ? entity : (dc_entity){0};
}

bool dc__page_has_keyboard(const dc_world *world) {
    return find_holder(world, "Keyboard").bits != 0;
}

/* Without the system, a Pointer is the project's own affair. */
bool dc__page_has_pointer(const dc_world *world) {
    const dc_system_info *system = NULL;
    for (size_t i = 0; (system = dc_world_system(world, i)); i++) {
        if (system->enabled && strcmp(system->use, "pointer_clicks") == 0) {
            return find_holder(world, "Pointer").bits != 0;
        }
    }
    return false;
}

static dc_status set_input(dc_world *world, const char *component, const char *json) {
    const dc_entity entity = find_holder(world, component);
    return entity.bits ? dc_entity_merge(world, entity, dc_component_named(world, component), json)
                       : DC_OK;
}

static void release(dc_world *world, uint64_t *expiry, uint64_t now, const char *component,
                    const char *json) {
    /* Only want of memory is worth another try: a schema may refuse an empty list. */
    if (*expiry && now >= *expiry && set_input(world, component, json) != DC_OUT_OF_MEMORY) {
        *expiry = 0;
    }
}

void dc__page_release_input(dc__rpc_state *state, uint64_t now) {
    release(state->world, &state->keys_expire, now, "Keyboard", "{\"down\":[]}");
    release(state->world, &state->pointer_expires, now, "Pointer", "{\"down\":[],\"over\":false}");
}

static void hold(dc__rpc_call *call, uint64_t *expiry, const char *component) {
    dc_text value = {0};
    if (dc__rpc_check(call, dc_json_print(call->params, &value)) &&
        dc__rpc_check(call, set_input(call->world, component, value.data))) {
        const bool holds_any = dc_json_count(dc_json_find(call->params, "down")) > 0 ||
                               dc_json_bool(dc_json_find(call->params, "over"));
        *expiry = holds_any ? uv_hrtime() + LEASE_NS : 0;
    }
    dc_text_free(&value);
}

void dc__page_keys(dc__rpc_call *call) {
    hold(call, &call->state->keys_expire, "Keyboard");
}

void dc__page_pointer(dc__rpc_call *call) {
    if (dc__page_has_pointer(call->world)) {
        hold(call, &call->state->pointer_expires, "Pointer");
    }
}
