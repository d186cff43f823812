#include "base/scope.h"

void dc__scope_open(dc__scope *scope, const dc_allocator *allocator) {
    *scope =
        (dc__scope){.allocator = allocator, .arena = {.scope = scope}, .temp = {.scope = scope}};
}

void dc__scope_close(dc__scope *scope) {
    dc__arena_free(&scope->temp, scope->allocator);
    dc__arena_free(&scope->arena, scope->allocator);
}

dc_status dc__scope_try(dc__scope *scope, dc__task_fn *task, void *context) {
    jmp_buf *const outer = scope->escape;
    jmp_buf escape;
    scope->escape = &escape;
    if (setjmp(escape) != 0) {
        scope->escape = outer;
        return scope->abandoned;
    }
    task(scope, context);
    scope->escape = outer;
    return DC_OK;
}

_Noreturn void dc__scope_abandon(dc__scope *scope, dc_status status) {
    scope->abandoned = status;
    longjmp(*scope->escape, 1);
}
