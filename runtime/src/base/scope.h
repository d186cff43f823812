/* A scope is one job, such as preparing a reload: its memory and its diagnostics.
 *
 * A task that runs out of memory is abandoned by a jump back to dc__scope_try. So whatever a task
 * acquires must belong to an arena, or be deferred in one, before its next allocation; and a task
 * changes nothing outside the scope that it could not leave half done. */
#ifndef DIECAST_BASE_SCOPE_H
#define DIECAST_BASE_SCOPE_H

#include "base/arena.h"
#include "base/diagnostics.h"

#include <setjmp.h>

struct dc__scope {
    const dc_allocator *allocator;
    dc__arena arena; /**< lives until the scope is closed */
    dc__arena temp;  /**< for work between a save and a rewind; any callee may use it that way */
    dc__diagnostics diagnostics;
    jmp_buf *escape;
    dc_status abandoned;
};

typedef void dc__task_fn(dc__scope *scope, void *context);

/** Allocates nothing. The scope must not move until it is closed. */
void dc__scope_open(dc__scope *scope, const dc_allocator *allocator);
void dc__scope_close(dc__scope *scope);

/** Runs a task. Returns the status that it was abandoned with, or DC_OK whatever it diagnosed. */
dc_status dc__scope_try(dc__scope *scope, dc__task_fn *task, void *context);

_Noreturn void dc__scope_abandon(dc__scope *scope, dc_status status);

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
