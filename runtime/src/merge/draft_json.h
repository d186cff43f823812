/* A finished draft as an expression sees it: its members, and its value as JSON. */
#ifndef DIECAST_MERGE_DRAFT_JSON_H
#define DIECAST_MERGE_DRAFT_JSON_H

#include "merge/draft.h"

/** Whether it is a struct, an array, a list or a map, and its members are known. */
static inline bool dc__draft_is_container(const dc__draft *draft) {
    return draft->type->item || draft->type->kind == DC_KIND_STRUCT;
}

uint32_t dc__draft_member_count(const dc__draft *container);

/** The member itself, unless the container is stored. */
dc__draft *dc__draft_member(dc__scope *scope, const dc__draft *container, uint32_t index);

/** The index of the member that a known selector names, as a number. */
dc__operand dc__draft_select(dc__scope *scope, const dc__draft *container,
                             const dc__selector *selector);

/** In the scope's temporary arena. Draws and steps are those of the first of the `inputs`. */
dc_json dc__draft_json(const dc__context *context, const dc__draft *draft,
                       dc__formula_inputs inputs);

#endif
