/* Adds AMOUNT to Armor's FIELD each tick, and counts its starts and stops in Health. A second
 * start of one load shows as a `max` of 0. */
#include "diecast/diecast.h"

static void polish(const dc_call *call, dc_entity entity, void *const *data) {
    (void)call;
    (void)entity;
    *(int32_t *)data[0] += AMOUNT;
}

static void count(const dc_call *call, const char *json) {
    dc_entity root = {0};
    dc_component health = {0};
    dc_entity_find(call->world, root, "/", &root);
    dc_component_find(call->world, "Health", &health);
    dc_commands_merge(call->commands, root, health, json);
}

static void *start(const dc_call *call) {
    static bool has_started;
    count(call, has_started ? "{\"max\": 0}" : "{\"max\": {\"$add\": 1}}");
    has_started = true;
    return dc_world_realloc(call->world, NULL, 1);
}

static void stop(const dc_call *call) {
    count(call, "{\"current\": {\"$add\": 1}}");
    dc_world_realloc(call->world, call->state, 0);
}

DC_PLUGIN(world) {
    const dc_need *needs = DC_NEEDS({DC_WRITE_FIELD("Armor", FIELD, DC_KIND_INT32)});
    dc_system_register(world, &(dc_system_desc){.size = sizeof(dc_system_desc),
                                                .name = "polish",
                                                .needs = needs,
                                                .entity = polish,
                                                .start = start,
                                                .stop = stop});
    dc_script_register(world, &(dc_script_desc){sizeof(dc_script_desc), "buff", needs, polish});
    return DC_OK;
}
