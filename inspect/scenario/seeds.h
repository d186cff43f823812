/* Runs a scenario once for each of its seeds, on several worlds at a time, and judges the whole. */
#ifndef DIECAST_SCENARIO_SEEDS_H
#define DIECAST_SCENARIO_SEEDS_H

#include "scenario/scenario.h"

enum {
    DC__MOST_WORLDS = 64
};

/* The host's world, and those that were made for earlier scenarios. */
typedef struct dc__worlds {
    dc_world *at[DC__MOST_WORLDS];
    uint32_t count;
} dc__worlds;

/* Adds the problems to `scenario`, and fills in the result's runs and measures, which lie in the
 * problems' pool. */
void dc__scenario_run_seeds(dc__scenario *scenario, dc__worlds *worlds, dc_scenario_result *result);

#endif
