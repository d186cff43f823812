/* The definitions that count as one with a symbol: a child with those that replace it, and a field
 * with all that declare it. */
#ifndef DIECAST_WORKSPACE_FAMILY_H
#define DIECAST_WORKSPACE_FAMILY_H

#include "mention/mention.h"

/** Set the arena and zero the rest. */
typedef struct dc__family {
    dc__arena *arena;
    dc__map joins;   /**< by place: a list of others */
    dc__map members; /**< by place */
} dc__family;

/** Takes note of a DC__JOINS mention. */
void dc__family_join(dc__family *family, const dc__mention *mention);

/** Once all the joins are known: adds a definition, and all that are joined with it. */
void dc__family_add(dc__family *family, const char *definition);

bool dc__family_has(const dc__family *family, const char *definition);

#endif
