/* Works out the expressions in drafts. A value is worked out when it is first read, so the order of
 * fields and components does not matter. */
#ifndef DIECAST_MERGE_EVALUATE_H
#define DIECAST_MERGE_EVALUATE_H

#include "merge/part.h"

/** One thing that an expression read. */
typedef struct dc__reading {
    const struct dc__reading *next;
    const char *name;
    dc_json value; /**< with its place; absent if it differs by instance */
} dc__reading;

/** An entity while expressions are worked out for it, in the scope's temporary arena. */
typedef struct dc__environment {
    dc__context *context;
    const dc__surroundings *surroundings; /**< null for values that belong to no entity */
    struct dc__environment *parent;
    dc__draft *count; /**< its `count`, while that is being worked out */
    bool is_instance; /**< so `index` and draws are known */
    bool explains;    /**< drafts get their readings */
    uint32_t copy;
    uint64_t key;
    dc__map drafts;                 /**< by component */
    dc__map results;                /**< by expression and place */
    struct dc__evaluation **latest; /**< under way, in it or in its parents */
} dc__environment;

/** The environment of an entity, with those of its parents. */
dc__environment *dc__environment_open(dc__context *context, const dc__surroundings *surroundings);

/** The draft that expressions see as the entity's component. `part` is merged for it at first. */
dc__draft *dc__environment_draft(dc__environment *environment, const dc__part *part);

/** Makes expressions see this draft as the entity's component. */
void dc__environment_put(dc__environment *environment, uint32_t component, dc__draft *draft);

/** Replaces what is computed in a draft by its result, and for an instance each pick by its choice.
 *  What fails is reported; it stays as it is, and so does what differs by instance. */
void dc__draft_evaluate(dc__environment *environment, dc__draft *draft);

#endif
