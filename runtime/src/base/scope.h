/* A scope is one job, such as preparing a reload: its memory and its diagnostics.
 *
 * A task that runs out of memory is abandoned by a jump back to dc__scope_try. So whatever a task
 * acquires must belong to an arena, or be deferred in one, before its next allocation; and a task
 * changes nothing outside the scope that it could not leave half done. */
#ifndef DIECAST_BASE_SCOPE_H
#define DIECAST_BASE_SCOPE_H

#include "base/arena.h"
#include "base/diagnostics.h"

struct dc__scope {
    dc__recovery recovery;
    const dc_allocator *allocator;
    dc__arena arena; /**< lives until the scope is closed */
    dc__arena temp;  /**< for work between a save and a rewind; any callee may use it that way */
    dc__diagnostics diagnostics;
};

typedef void dc__task_fn(dc__scope *scope, void *context);

/** Allocates nothing. The scope must not move until it is closed. */
void dc__scope_open(dc__scope *scope, const dc_allocator *allocator);
void dc__scope_close(dc__scope *scope);

/** Runs a task. Returns the status that it was abandoned with, or DC_OK whatever it diagnosed. */
dc_status dc__scope_try(dc__scope *scope, dc__task_fn *task, void *context);

/** Runs a task within the current one, and returns what it diagnosed instead of recording that. */
dc__diagnostic_list dc__scope_collect(dc__scope *scope, dc__task_fn *task, void *context);

/** Records a diagnostic whose message lives in the scope's arena. */
static inline void dc__diagnose(dc__scope *scope, dc__diagnostic diagnostic) {
    dc__diagnostics_add(&scope->arena, &scope->diagnostics, diagnostic);
}

/** As dc__diagnose, with a message that is yet to be formatted. */
void dc__diagnose_as(dc__scope *scope, dc__diagnostic diagnostic, const char *format, ...)
    DC__PRINTF(3, 4);

void dc__error(dc__scope *scope, dc_status code, const char *at, const char *format, ...)
    DC__PRINTF(4, 5);
void dc__warning(dc__scope *scope, dc_status code, const char *at, const char *format, ...)
    DC__PRINTF(4, 5);

#endif
