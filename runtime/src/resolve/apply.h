/* Stacks layers on a shape builder: those that it inherits, and then its own. Of each layer come
 * its components, then its children, then its overrides, then its states. */
#ifndef DIECAST_RESOLVE_APPLY_H
#define DIECAST_RESOLVE_APPLY_H

#include "resolve/builder.h"
#include "resolve/resolver.h"

/** One entry's layers being applied: for the first time, or again for an heir. */
typedef struct dc__layering {
    dc__resolver *resolver;
    const dc__resolved_layer *resolved; /**< null if there is nothing to remember */
    bool again;
    const uint32_t *references; /**< the entry's, from the index; or null */
    /** Set for chosen layers, whose tree has its own choices applied: does that to a new child. */
    const dc__shape *(*start)(dc__resolver *resolver, const dc__shape *shape);
    bool may_dangle; /**< the layers were written for another tree, and need not fit this one */
} dc__layering;

/** A builder with the layers of all that `layer` extends. */
dc__builder *dc__builder_inherit(const dc__layering *work, const dc__layer *layer);

void dc__layer_apply(const dc__layering *work, dc__builder *builder, const dc__layer *layer);

/** Applies, earliest first, those of a list that are chosen or those that are not. */
void dc__layers_apply_again(const dc__layering *work, dc__builder *builder,
                            const dc__applied_layer *layers, bool is_chosen);

/** A new child's shape, from its own parents and its layer. */
const dc__shape *dc__resolve_child(const dc__layering *work, const dc__layer *layer,
                                   const dc__slot *slot);

/** One member of a shared group as a shape of its own with no `patch_all` or choice applied, in the
 * context's region. */
const dc__shape *dc__resolve_member(dc__resolver *resolver, const dc__group *group,
                                    const dc__slot *slot);

#endif
