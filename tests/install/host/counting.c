/* A plugin that calls a function which its host never does, and so must still export. */
#include <diecast/plugin.h>

static void count(const dc_call *call, dc_entity entity, void *const *data) {
    (void)entity;
    const dc_kind kind = call->bindings[0].kind;
    dc_number_set(kind, data[0], dc_number_get(kind, data[0]) + 1);
}

DC_PLUGIN(world) {
    const dc_system_desc system = {.size = sizeof system,
                                   .name = "count",
                                   .needs = DC_NEEDS({DC_WRITE_FIELD("Counter", "count", 0)}),
                                   .entity = count};
    return dc_system_register(world, &system);
}
