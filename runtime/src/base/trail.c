#include "base/trail.h"

#include <inttypes.h>

const char *dc__trail_text(dc__arena *arena, const dc__trail *trail) {
    if (!trail->parent) {
        return dc__arena_strdup(arena, trail->name);
    }
    const char *above = dc__trail_text(arena, trail->parent);
    if (!trail->name) {
        return dc__arena_format(arena, "%s[%" PRIu32 "]", above, trail->index);
    }
    /* Without printf, since every `json` value is labelled before it is checked. */
    const size_t length = strlen(above);
    const size_t size = strlen(trail->name) + 1;
    char *text = dc__arena_take(arena, length + 1 + size);
    memcpy(text, above, length + 1);
    text[length] = '.';
    memcpy(text + length + 1, trail->name, size);
    return text;
}
