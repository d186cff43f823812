/* What is checked of a concrete prefab once all its layers are merged: the schemas' assertions,
 * override paths, entity paths, and the removal of required components. */
#ifndef DIECAST_PREFAB_VERIFY_H
#define DIECAST_PREFAB_VERIFY_H

#include "prefab/resolve.h"

/** With `is_scene`, paths that leave the prefab are checked too. */
void dc__verify_prefab(dc__resolver *resolver, const dc__prefab *prefab, bool is_scene);

/** As dc__verify_prefab, for the shape's own entity and without its entity paths. */
void dc__verify_variant(dc__resolver *resolver, const dc__shape *shape);

#endif
