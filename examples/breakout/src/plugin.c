/* The plugin's entry point, which registers the game's scripts. */
#include "scripts.h"

#include <diecast/plugin.h>

/* A registration that fails rejects the reload by itself. */
DC_PLUGIN(world) {
    dc_script_register(world, &ball_script);
    dc_script_register(world, &lamp_script);
    dc_script_register(world, &steer_script);
    dc_script_register(world, &wall_script);
    return DC_OK;
}
