/* "Did you mean" among many names. It gives what offering each of them would, but a set that is
 * asked often is sorted, and searched by prefix. */
#ifndef DIECAST_BASE_DICTIONARY_H
#define DIECAST_BASE_DICTIONARY_H

#include "base/suggest.h"

typedef struct dc__candidates {
    const void *set;
    uint32_t count;
    const char *(*name_at)(const void *set, uint32_t index); /**< may give null for none */
} dc__candidates;

typedef struct dc__dictionary dc__dictionary;

/** In the scope's arena. The candidates must not change while it is in use. */
dc__dictionary *dc__dictionary_new(dc__scope *scope, dc__candidates candidates);

/** The nearest name; null if none is close, or if the scope has searched so much that going on
 *  would make a file full of typos slow to check. */
const char *dc__dictionary_suggest(dc__dictionary *dictionary, const char *name);

/** As dc__dictionary_suggest, for a set that stays as it is, and where it is, during the scope. */
const char *dc__suggest(dc__scope *scope, dc__candidates candidates, const char *name);

#endif
