/* The plugin's entry point, which registers the game's systems. */
#include "systems.h"

#include <diecast/plugin.h>

/* A registration that fails rejects the reload by itself. */
DC_PLUGIN(world) {
    dc_system_register(world, &turn_system);
    dc_system_register(world, &thrust_system);
    dc_system_register(world, &shoot_system);
    dc_system_register(world, &spin_system);
    dc_system_register(world, &drag_system);
    dc_system_register(world, &wrap_system);
    dc_system_register(world, &shield_system);
    dc_system_register(world, &collide_system);
    dc_system_register(world, &score_system);
    dc_system_register(world, &shatter_system);
    dc_system_register(world, &waves_system);
    return DC_OK;
}
