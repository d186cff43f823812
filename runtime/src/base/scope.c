#include "base/scope.h"

void dc__scope_open(dc__scope *scope, const dc_allocator *allocator) {
    *scope =
        (dc__scope){{allocator}, allocator, .arena = {.scope = scope}, .temp = {.scope = scope}};
}

void dc__scope_close(dc__scope *scope) {
    dc__arena_free(&scope->temp, scope->allocator);
    dc__arena_free(&scope->arena, scope->allocator);
}

dc_status dc__scope_try(dc__scope *scope, dc__task_fn *task, void *context) {
    jmp_buf *const outer = scope->recovery.escape;
    jmp_buf escape;
    scope->recovery.escape = &escape;
    if (setjmp(escape) != 0) {
        scope->recovery.escape = outer;
        return scope->recovery.status;
    }
    task(scope, context);
    scope->recovery.escape = outer;
    return DC_OK;
}

dc__diagnostic_list dc__scope_collect(dc__scope *scope, dc__task_fn *task, void *context) {
    const dc__diagnostics outer = scope->diagnostics;
    scope->diagnostics = (dc__diagnostics){0};
    const dc_status status = dc__scope_try(scope, task, context);
    const dc__diagnostic_list collected = scope->diagnostics.raised;
    scope->diagnostics = outer;
    dc__scope_require_ok(scope, status);
    return collected;
}

void dc__diagnose_as(dc__scope *scope, dc__diagnostic diagnostic, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diagnostic.message = dc__arena_vformat(&scope->arena, format, arguments);
    va_end(arguments);
    dc__diagnose(scope, diagnostic);
}

void dc__error(dc__scope *scope, dc_status code, const char *at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = dc__arena_vformat(&scope->arena, format, arguments);
    va_end(arguments);
    dc__diagnose(scope, (dc__diagnostic){DC_SEVERITY_ERROR, code, at, NULL, message});
}

void dc__warning(dc__scope *scope, dc_status code, const char *at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = dc__arena_vformat(&scope->arena, format, arguments);
    va_end(arguments);
    dc__diagnose(scope, (dc__diagnostic){DC_SEVERITY_WARNING, code, at, NULL, message});
}
