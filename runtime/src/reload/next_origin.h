/* The origins that single instances move to. Each is resolved when it is first asked for, and is
 * then shared by all that ask for the same. */
#ifndef DIECAST_RELOAD_NEXT_ORIGIN_H
#define DIECAST_RELOAD_NEXT_ORIGIN_H

#include "spawn/variant.h"

typedef struct dc__next_origin {
    dc__origin origin;
    uint32_t number;  /**< among the stage's; 0 until an instance has moved to it */
    bool is_personal; /**< it suits one placed child alone */
    dc__diagnostic_list diagnostics;
} dc__next_origin;

/** Set the scope and the project. It is of use until the stage's origins are swept. */
typedef struct dc__next_origins {
    dc__scope *scope; /**< need not be running a task */
    const dc__project *project;
    bool restoring;
    dc__map known;
} dc__next_origins;

/** The origin of the same kind as `like` that a recipe gives. What is wrong with it is reported in
 *  `scope`, the caller's; after an error the task is abandoned. */
dc__next_origin *dc__next_origin_for(dc__next_origins *origins, dc__scope *scope,
                                     const dc__origin *like, dc__recipe recipe);

#endif
