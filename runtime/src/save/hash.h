/* A hash of a whole stage, by names and not by layouts or ids of components and prefabs. */
#ifndef DIECAST_SAVE_HASH_H
#define DIECAST_SAVE_HASH_H

#include "spawn/stage.h"

/** As dc_world_hash. */
uint64_t dc__stage_hash(const dc__stage *stage);

#endif
