/* From a prefab's layers to its shape. */
#ifndef DIECAST_RESOLVE_RESOLVE_H
#define DIECAST_RESOLVE_RESOLVE_H

#include "resolve/resolver.h"

/** Resolves a prefab, from its own entry and its patches, into a new region. Those that it depends
 * on come first. An id of 0 is for checking an entry that belongs to no prefab. */
const dc__prefab *dc__resolve_prefab(dc__resolver *resolver, uint32_t id, dc__prefab_files files,
                                     const dc__entry_place *entries, uint32_t entry_count);

/** A shape with one more layer of components, in the context's region. `base` may be null. */
const dc__shape *dc__resolve_variant(dc__resolver *resolver, const dc__shape *base,
                                     const dc__layer *layer);

#endif
