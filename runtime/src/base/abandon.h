/* How a task is abandoned: all that an arena needs to know of its scope (scope.h). */
#ifndef DIECAST_BASE_ABANDON_H
#define DIECAST_BASE_ABANDON_H

#include "base/memory.h"

#include <setjmp.h>

typedef struct dc__scope dc__scope;

/** The first member of every scope. */
typedef struct dc__recovery {
    const dc_allocator *allocator;
    jmp_buf *escape;
    dc_status status; /**< that the latest task was abandoned with */
} dc__recovery;

static inline const dc_allocator *dc__scope_allocator(const dc__scope *scope) {
    return ((const dc__recovery *)scope)->allocator;
}

/** Jumps back to the innermost dc__scope_try, which returns `status`. */
_Noreturn static inline void dc__scope_abandon(dc__scope *scope, dc_status status) {
    dc__recovery *recovery = (dc__recovery *)scope;
    recovery->status = status;
    longjmp(*recovery->escape, 1);
}

/** Returns an allocation, or abandons the task if it is null. */
static inline void *dc__scope_require(dc__scope *scope, void *allocation) {
    if (!allocation) {
        dc__scope_abandon(scope, DC_OUT_OF_MEMORY);
    }
    return allocation;
}

/** Abandons the task unless the status is DC_OK. */
static inline void dc__scope_require_ok(dc__scope *scope, dc_status status) {
    if (status != DC_OK) {
        dc__scope_abandon(scope, status);
    }
}

#endif
