/* The mods that a world has loaded. Their text lasts until its next reload. */
#ifndef DIECAST_TOOLS_MODS_H
#define DIECAST_TOOLS_MODS_H

#include "diecast/base.h"

typedef struct dc__mod_info {
    const char *name;
    const char *folder;      /**< from the project's */
    const char *description; /**< or null */
} dc__mod_info;

/** In the order that they apply. False past the last. */
DC_API bool dc__world_mod(const dc_world *world, size_t index, dc__mod_info *out);

/** The name of the mod that defines a prefab; null if the project does. */
DC_API const char *dc__prefab_mod(const dc_world *world, dc_prefab prefab);

#endif
