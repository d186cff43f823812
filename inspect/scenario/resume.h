/* Finds state that a game keeps outside its components, which a save would lose. */
#ifndef DIECAST_SCENARIO_RESUME_H
#define DIECAST_SCENARIO_RESUME_H

#include "scenario/scenario.h"

/* Plays the first seed straight through, and again with a save and a load into fresh code before
 * each tick. Reports the first tick whose hash differs. */
void dc__scenario_resume(dc__scenario *scenario);

#endif
