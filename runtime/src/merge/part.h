/* A part is one component of a resolved entity. Heirs that leave it alone share it. */
#ifndef DIECAST_MERGE_PART_H
#define DIECAST_MERGE_PART_H

#include "compiler.h"
#include "merge/image.h"

/** The statements about a component, latest first. */
typedef struct dc__stack {
    dc__statement statement;
    const struct dc__stack *below;
    uint32_t height;
} dc__stack;

/** The entity paths that a part's $remove compared, and under which spellings. */
typedef struct dc__compared_paths {
    dc__name_list compared;
    dc__map spellings; /**< as in dc__path_comparison */
} dc__compared_paths;

/** What $mul and $add made of a field, before it was rounded to its stored type. */
typedef struct dc__result {
    uint32_t offset;
    dc_json number;
} dc__result;

typedef struct dc__part dc__part;

/** An entity as its expressions see it. */
typedef struct dc__surroundings {
    const struct dc__surroundings *parent; /**< within the prefab */
    const dc__part *const *parts;
    uint32_t part_count;
    uint32_t copies; /**< its `count`, or DC__NONE */
    bool is_bound;   /**< the parts' images have these surroundings' results */
    const char *label;
    const dc__context *names; /**< its schemas, index and constants, if instances need them */
} dc__surroundings;

struct dc__part {
    uint32_t id;
    bool enabled;
    bool
        has_deep_fixups; /**< some lie in a list or a map, so an instance needs memory of its own */
    bool has_references;
    bool has_steps;
    bool has_formulas;
    bool names_prefabs;
    bool has_picks;
    bool is_per_instance; /**< each instance's value is worked out, or was recorded, as a whole */
    bool computes_paths;  /**< and so it may refer to any entity */

    const char *name;
    const dc_type *type;
    const dc__component *component;       /**< null in a part that came from a save */
    const dc__stack *stack;               /**< null if only x-requires brings it */
    const dc__compared_paths *paths;      /**< null if there were none */
    const dc__result *results;            /**< for later layers to go on from */
    const dc__reads *reads;               /**< null if it has no expressions */
    const dc__surroundings *surroundings; /**< in which they were worked out; or null */
    const dc__map *recorded; /**< of a part from a save: its values by instance's key; or null */
    dc__image image;
    uint32_t result_count;
    atomic_bool unchecked; /**< its one memo: dc__part_check has something left to do */
};

/** A copy to change, which counts as checked. */
dc__part *dc__part_copy(dc__arena *arena, const dc__part *part);

const dc__stack *dc__stack_push(dc__arena *arena, const dc__stack *below, dc__statement statement);

/** Earliest first, in the scope's temporary arena. */
dc__statements dc__stack_statements(dc__scope *scope, const dc__stack *stack);

/** Merges a stack, which may be null, into the context's region. The component must have a type. */
const dc__part *dc__part_build(dc__context *context, uint32_t id, const dc__component *component,
                               const dc__stack *stack);

/** The part again, with its entity paths compared under other spellings. It borrows them. */
const dc__part *dc__part_respell(dc__context *context, const dc__part *part, dc__map spellings);

/** Reports what merging would about one statement's names, types and operators. */
void dc__statement_check(dc__context *context, const dc__component *component,
                         dc__statement statement);

/** Merges a part's statements again, in the scope's temporary arena. Not for a part from a save. */
dc__draft dc__part_draft(dc__context *context, const dc__part *part);

/** As dc__part_draft, for dc__draft_check alone. Follow that with dc__large_values_checked. */
dc__draft dc__part_draft_to_check(dc__context *context, const dc__part *part);

/** Sets the flags that follow from the image. */
void dc__part_seal(dc__part *part);

/** The part with a draft in which its expressions are worked out, in the context's region. */
const dc__part *dc__part_bind(dc__context *context, const dc__part *part, const dc__draft *draft,
                              const dc__surroundings *surroundings);

#endif
