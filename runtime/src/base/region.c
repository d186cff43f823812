#include "base/region.h"

#include "base/scope.h"

/* Most regions fit in the allocation that holds their header. */
enum {
    INLINE_BYTES = 896
};

static void release_deferred(const dc_allocator *allocator, void *region) {
    (void)allocator;
    dc__region_release(region);
}

dc__region *dc__region_new(dc__scope *scope) {
    const size_t header = dc__align(sizeof(dc__region), 8);
    dc__region *region =
        dc__scope_require(scope, dc__alloc(scope->allocator, header + INLINE_BYTES));
    char *bytes = (char *)region + header;
    *region = (dc__region){
        .arena = {.scope = scope, .next = bytes, .end = bytes + INLINE_BYTES},
        .allocator = *scope->allocator,
    };
    atomic_init(&region->references, 1);
    dc__arena_defer(&scope->arena, release_deferred, region);
    return region;
}

void dc__region_hold(dc__region *region, dc__region *other) {
    const bool just_held =
        region->held.count && region->held.items[region->held.count - 1] == other;
    if (other != region && !just_held) {
        DC__PUSH(&region->arena, &region->held, other);
        dc__region_retain(other);
    }
}

static bool drop_last_reference(dc__region *region) {
    return atomic_fetch_sub_explicit(&region->references, 1, memory_order_acq_rel) == 1;
}

/* A loop and not a recursion, since chains of regions are as long as the input likes. */
void dc__region_release(dc__region *region) {
    if (!region || !drop_last_reference(region)) {
        return;
    }
    while (region) {
        dc__region *dying = region->next_dying;
        for (uint32_t i = 0; i < region->held.count; i++) {
            dc__region *held = region->held.items[i];
            if (drop_last_reference(held)) {
                held->next_dying = dying;
                dying = held;
            }
        }
        const dc_allocator allocator = region->allocator;
        dc__arena_free(&region->arena, &allocator);
        dc__free(&allocator, region);
        region = dying;
    }
}
