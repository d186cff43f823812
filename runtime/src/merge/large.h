/* A large list, map or text is merged and checked once in a load, however many heirs inherit it.
 * They share its block. */
#ifndef DIECAST_MERGE_LARGE_H
#define DIECAST_MERGE_LARGE_H

#include "merge/draft.h"

typedef struct dc__large_value dc__large_value;

/** In the scope's arena. Zero is ready. */
struct dc__large_values {
    dc__map by_statements;
    DC__LIST(dc__large_value *) being_checked;
};

/** As dc__draft_merge, for a value that is a block and has no base. If the same statements were
 *  merged before, the draft is no more than the merge's purpose needs: stored bytes for an image,
 *  and for a check a poisoned value, which passes. */
dc__draft dc__draft_large(dc__merge merge);

/** Ends the check of a draft, with whether all of it is good for ever. `large` may be null. */
void dc__large_values_checked(dc__large_values *large, bool passed);

#endif
