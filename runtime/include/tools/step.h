/* A tick for scenarios, which have one clock in every host. */
#ifndef DIECAST_TOOLS_STEP_H
#define DIECAST_TOOLS_STEP_H

#include "diecast/base.h"

/** dc_world_step, as in a world with `steps_manual_groups`. */
DC_API dc_status dc__world_step_all(dc_world *world);

#endif
