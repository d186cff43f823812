#include "base/unit.h"

#include "base/scope.h"

/* Most units fit in the allocation that holds their header. */
enum {
    INLINE_BYTES = 896
};

static void release_deferred(const dc_allocator *allocator, void *unit) {
    (void)allocator;
    dc__unit_release(unit);
}

dc__unit *dc__unit_new(dc__scope *scope) {
    const size_t header = dc__align(sizeof(dc__unit), 8);
    dc__unit *unit = dc__scope_require(scope, dc__alloc(scope->allocator, header + INLINE_BYTES));
    char *bytes = (char *)unit + header;
    *unit = (dc__unit){
        .arena = {.scope = scope, .next = bytes, .end = bytes + INLINE_BYTES},
        .allocator = *scope->allocator,
        .references = 1,
    };
    dc__arena_defer(&scope->arena, release_deferred, unit);
    return unit;
}

void dc__unit_hold(dc__unit *unit, dc__unit *other) {
    const bool just_held = unit->held.count && unit->held.items[unit->held.count - 1] == other;
    if (other != unit && !just_held) {
        DC__PUSH(&unit->arena, &unit->held, other);
        dc__unit_retain(other);
    }
}

/* A loop and not a recursion, since chains of units are as long as the input likes. */
void dc__unit_release(dc__unit *unit) {
    if (!unit || --unit->references > 0) {
        return;
    }
    while (unit) {
        dc__unit *dying = unit->next_dying;
        for (uint32_t i = 0; i < unit->held.count; i++) {
            dc__unit *held = unit->held.items[i];
            if (--held->references == 0) {
                held->next_dying = dying;
                dying = held;
            }
        }
        const dc_allocator allocator = unit->allocator;
        dc__arena_free(&unit->arena, &allocator);
        dc__free(&allocator, unit);
        unit = dying;
    }
}
