#include "base/field_path.h"

#include <inttypes.h>

const char *dc__field_path_text(dc__arena *arena, const dc__field_path *field_path) {
    if (!field_path->parent) {
        return dc__arena_strdup(arena, field_path->name);
    }
    const char *above = dc__field_path_text(arena, field_path->parent);
    if (!field_path->name) {
        return dc__arena_format(arena, "%s[%" PRIu32 "]", above, field_path->index);
    }
    /* Without printf, since every `json` value is labelled before it is checked. */
    const size_t length = strlen(above);
    const size_t size = strlen(field_path->name) + 1;
    char *text = dc__arena_take(arena, length + 1 + size);
    memcpy(text, above, length + 1);
    text[length] = '.';
    memcpy(text + length + 1, field_path->name, size);
    return text;
}

const dc__field_path *dc__field_path_keep(dc__arena *arena, const dc__field_path *path) {
    dc__field_path *copy = dc__arena_copy(arena, path, sizeof *path);
    copy->parent = path->parent ? dc__field_path_keep(arena, path->parent) : NULL;
    return copy;
}
