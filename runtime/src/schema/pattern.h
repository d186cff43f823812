/* Regular expressions, as near to ECMAScript's as PCRE2 comes. */
#ifndef DIECAST_SCHEMA_PATTERN_H
#define DIECAST_SCHEMA_PATTERN_H

#include "base/names.h"
#include "base/region.h"

typedef struct dc__pattern dc__pattern;

typedef enum dc__match {
    DC__MATCH_NO,
    DC__MATCH_YES,
    DC__MATCH_TOO_HARD
} dc__match;

/** The result belongs to the region. Null, with an error, if the text is not a regular expression
 * or this build has no PCRE2. */
const dc__pattern *dc__pattern_compile(dc__region *region, dc__name text);

/** Searches a text, and takes the work that it did off `*steps`. */
dc__match dc__pattern_search(dc__scope *scope, const dc__pattern *pattern, const char *text,
                             int64_t *steps);

#endif
