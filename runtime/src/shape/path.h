/* Entity paths: ".", "Turret/Barrel", "../Wheel[2]", "/Player". */
#ifndef DIECAST_SHAPE_PATH_H
#define DIECAST_SHAPE_PATH_H

#include "base/memory.h"

typedef enum dc__step_form {
    DC__STEP_END,
    DC__STEP_STAY,
    DC__STEP_UP,
    DC__STEP_DOWN,
    DC__STEP_INVALID
} dc__step_form;

typedef struct dc__step {
    dc__step_form form;
    const char *key; /**< not terminated */
    size_t length;
    uint32_t copy; /**< DC__NONE without [i] */
} dc__step;

/** Reads one step and moves past it. The caller has skipped the leading "/" of an absolute path. */
dc__step dc__path_next(const char **rest);

/** How many levels a path climbs above its start; DC__NONE if it is absolute or an id. */
uint32_t dc__path_reach(const char *path);

#endif
