/* From ECMA-262's regular expressions, which JSON Schema uses, to PCRE2's. */
#ifndef DIECAST_SCHEMA_DIALECT_H
#define DIECAST_SCHEMA_DIALECT_H

#include "base/arena.h"

/** Spells out the escapes that PCRE2 reads in another way. A faulty pattern stays faulty. */
const char *dc__pattern_translate(dc__arena *arena, const char *pattern);

#endif
