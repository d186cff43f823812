/* The store's invariants, as a walk over all of it. */
#ifndef DIECAST_STORE_VALIDATE_H
#define DIECAST_STORE_VALIDATE_H

#include "store/store.h"

/** A walk that keeps the first invariant that it finds broken. */
typedef struct dc__validation {
    dc__scope *scope;
    const char *broken; /**< null while all hold */
} dc__validation;

/** Returns `holds`. */
static inline bool dc__validate(dc__validation *validation, bool holds, const char *invariant) {
    if (!holds && !validation->broken) {
        validation->broken = invariant;
    }
    return holds;
}

void dc__store_validate(dc__validation *validation, const dc__store *store);

#endif
