/* The way down into a value, kept on the stack so that it costs nothing until it is printed. */
#ifndef DIECAST_BASE_FIELD_PATH_H
#define DIECAST_BASE_FIELD_PATH_H

#include "base/arena.h"

typedef struct dc__field_path {
    const struct dc__field_path *parent; /**< null at the top */
    const char *name;                    /**< null for an item of an array */
    uint32_t index;
} dc__field_path;

/** "Chest.drops[2].item" */
const char *dc__field_path_text(dc__arena *arena, const dc__field_path *field_path);

/** A copy in the arena, which borrows the names. */
const dc__field_path *dc__field_path_keep(dc__arena *arena, const dc__field_path *path);

#endif
