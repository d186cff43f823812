/* "Did you mean": the nearest of several names to a misspelt one. */
#ifndef DIECAST_BASE_SUGGEST_H
#define DIECAST_BASE_SUGGEST_H

#include "base/arena.h"

/** Set `name`, zero the rest, and offer each candidate. */
typedef struct dc__suggestion {
    const char *name;
    const char *best; /**< null while none is close */
    size_t distance;
} dc__suggestion;

/** The result does not depend on the order of the offers. */
void dc__suggestion_offer(dc__suggestion *suggestion, const char *candidate);

/** Charges the scope for comparing that many candidates. False once it has compared so many that
 *  going on would make a file full of typos slow to check. */
bool dc__suggestion_afford(dc__scope *scope, size_t candidates);

/** `; did you mean "best"?` to end a message with, or "" if `best` is null. */
const char *dc__did_you_mean(dc__scope *scope, const char *best);

#endif
