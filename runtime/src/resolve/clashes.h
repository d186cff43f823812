/* Warns of statements of patches and mods that later layers undo. */
#ifndef DIECAST_RESOLVE_CLASHES_H
#define DIECAST_RESOLVE_CLASHES_H

#include "shape/catalog.h"

/** Gives DC_PATCH_CONFLICT and DC_PATCH_SHADOWED for a catalog without errors. `mods` is by file,
 * or null. `resolved` says by id which prefabs the load went through: what only others have was
 * said of `previous`, which may be null. */
void dc__clashes_report(dc__scope *scope, const dc__catalog *catalog, const dc__catalog *previous,
                        const dc__mod *const *mods, const bool *resolved);

#endif
