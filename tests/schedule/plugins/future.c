/* A plugin for another ABI, whose code must never run. */
#include "diecast/plugin.h"

#include <stdlib.h>

#undef DC_PLUGIN_ABI
#define DC_PLUGIN_ABI 9999

DC_PLUGIN(world) {
    (void)world;
    abort();
}
