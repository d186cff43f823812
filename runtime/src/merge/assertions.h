/* Checks a merged draft against its schema: everything that is not checked in every layer. */
#ifndef DIECAST_MERGE_ASSERTIONS_H
#define DIECAST_MERGE_ASSERTIONS_H

#include "merge/part.h"

typedef struct dc__assertion_options {
    uint32_t last_copy; /**< the highest index that $step can see */
    bool skip_results;  /**< layers are missing, so what operators give means nothing */
    bool partial;       /**< check each stated value alone, and no struct or map as a whole */
    /** Null, or an empty map for a filter of diagnostics. During the check it leads from the place
     * of a value that several layers build to the places of them all, which end with null. */
    dc__map *layered;
} dc__assertion_options;

void dc__draft_check(dc__scope *scope, const dc__component *component, const dc__draft *draft,
                     dc__assertion_options options);

/** Checks the schema's assertions. A part that has passed is not checked again. */
void dc__part_check(dc__context *context, const dc__part *part, dc__assertion_options options);

#endif
