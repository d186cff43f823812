/* The way down into a value, kept on the stack so that it costs nothing until it is printed. */
#ifndef DIECAST_BASE_TRAIL_H
#define DIECAST_BASE_TRAIL_H

#include "base/arena.h"

typedef struct dc__trail {
    const struct dc__trail *parent; /**< null at the top */
    const char *name;               /**< null for an item of an array */
    uint32_t index;
} dc__trail;

/** "Chest.drops[2].item" */
const char *dc__trail_text(dc__arena *arena, const dc__trail *trail);

#endif
