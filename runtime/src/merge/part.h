/* A part is one component of a resolved entity. Heirs that leave it alone share it. */
#ifndef DIECAST_MERGE_PART_H
#define DIECAST_MERGE_PART_H

#include "merge/image.h"

#include <stdatomic.h>

/** The statements about a component, latest first. */
typedef struct dc__stack {
    dc__statement statement;
    const struct dc__stack *below;
    uint32_t height;
} dc__stack;

typedef struct dc__part {
    uint32_t id;
    bool enabled;
    bool
        has_deep_fixups; /**< some lie in a list or a map, so an instance needs memory of its own */
    bool has_references;
    bool has_steps;
    bool has_formulas;
    bool names_prefabs;

    const char *name;
    const dc_type *type;
    const dc__component *component; /**< null in a part that came from a save */
    const dc__stack *stack;         /**< null if only x-requires brings it */
    dc__image image;
    atomic_bool unchecked; /**< its one memo: dc__part_check has something left to do */
} dc__part;

/** A copy to change, which counts as checked. */
dc__part *dc__part_copy(dc__arena *arena, const dc__part *part);

const dc__stack *dc__stack_push(dc__arena *arena, const dc__stack *below, dc__statement statement);

/** Earliest first, in the scope's temporary arena. */
dc__statements dc__stack_statements(dc__scope *scope, const dc__stack *stack);

/** Merges a stack, which may be null, into the context's region. The component must have a type. */
const dc__part *dc__part_build(dc__context *context, uint32_t id, const dc__component *component,
                               const dc__stack *stack);

/** As dc__part_build, given the part of the stack below its top, or the default one if there is
 * nothing below. `below` may be null. */
const dc__part *dc__part_extend(dc__context *context, uint32_t id, const dc__part *below,
                                const dc__stack *stack);

/** Merges a part's statements again, in the scope's temporary arena. Not for a part from a save. */
dc__draft dc__part_draft(dc__context *context, const dc__part *part);

/** Sets the flags that follow from the image. */
void dc__part_seal(dc__part *part);

#endif
