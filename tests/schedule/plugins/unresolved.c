/* A plugin whose system calls a function that nobody defines. */
#include "diecast/plugin.h"

DC_API void no_such_function(void);

static void polish(const dc_call *call) {
    (void)call;
    no_such_function();
}

DC_PLUGIN(world) {
    const dc_system_desc desc = {.size = sizeof desc, .name = "polish", .tick = polish};
    return dc_system_register(world, &desc);
}
