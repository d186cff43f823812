/* The invariants of a whole stage: its store's, and those of its origins and instances. */
#ifndef DIECAST_SPAWN_VALIDATE_H
#define DIECAST_SPAWN_VALIDATE_H

#include "spawn/stage.h"

/** The first invariant that does not hold, or null. It takes nothing from the host's allocator. */
const char *dc__stage_validate(const dc__stage *stage);

#endif
