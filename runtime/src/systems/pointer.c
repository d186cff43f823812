/* `pointer_clicks`: gives each queued click of a Pointer one tick of its own, so that none is lost
 * or seen twice, however the host's frames and ticks interleave. */
#include "diecast/entity.h"
#include "diecast/value.h"
#include "systems/systems.h"

static const dc_type *item_type(const dc_call *call, const char *list) {
    dc_field field = {0};
    dc_type_find_field(dc_component_type(call->world, call->bindings[0].component), list, &field);
    return dc_type_item(field.type);
}

static void take_click(const dc_call *call, dc_entity entity, void *const *data) {
    const dc_component pointer = call->bindings[0].component;
    const dc_list queue = *(const dc_list *)data[1];
    const uint32_t waiting = dc_list_count(queue);
    if (waiting == 0 && dc_list_count(*(const dc_list *)data[0]) == 0) {
        return;
    }
    const dc_type *click = item_type(call, "clicks");
    if (dc_type_fingerprint(click) != dc_type_fingerprint(item_type(call, "queue"))) {
        dc_call_fail(call, DC_LAYOUT_MISMATCH,
                     "Pointer.clicks and Pointer.queue must have items of one type");
        return;
    }
    const char *first = dc_list_items(queue);
    dc_status status =
        dc_entity_set_list(call->world, entity, pointer, "clicks", first, waiting > 0);
    if (status == DC_OK && waiting > 0) {
        status = dc_entity_set_list(call->world, entity, pointer, "queue",
                                    first + dc_type_size(click), waiting - 1);
    }
    if (status != DC_OK) {
        dc_call_fail(call, status, NULL);
    }
}

const dc_system_desc dc__pointer_system = {
    .size = sizeof(dc_system_desc),
    .name = "pointer_clicks",
    .needs = DC_NEEDS({DC_WRITE_FIELD("Pointer", "clicks", DC_KIND_LIST)},
                      {DC_WRITE_FIELD("Pointer", "queue", DC_KIND_LIST)}),
    .entity = take_click,
    .calling_thread = true,
};
