#include "base/trail.h"

#include <inttypes.h>

const char *dc__trail_text(dc__arena *arena, const dc__trail *trail) {
    if (!trail->parent) {
        return dc__arena_strdup(arena, trail->name);
    }
    const char *above = dc__trail_text(arena, trail->parent);
    if (trail->name) {
        return dc__arena_format(arena, "%s.%s", above, trail->name);
    }
    return dc__arena_format(arena, "%s[%" PRIu32 "]", above, trail->index);
}
