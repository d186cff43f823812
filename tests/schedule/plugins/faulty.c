/* Registers "polish" and then a system called NAME, without checking, and returns RESULT. */
#include "diecast/plugin.h"

static void idle(const dc_call *call) {
    (void)call;
}

DC_PLUGIN(world) {
    dc_system_desc desc = {.size = sizeof desc, .name = "polish", .tick = idle};
    dc_system_register(world, &desc);
    desc.name = NAME;
    dc_system_register(world, &desc);
    return RESULT;
}
