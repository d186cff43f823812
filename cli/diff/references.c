#include "diff/references.h"

#include <stdlib.h>
#include <string.h>

#include "common/memory.h"
#include "common/stream.h"
#include "diecast/prefab.h"
#include "shared/held.h"

/* A name that the old project also had belongs to that prefab, and not to a renamed one. */
dc_prefab cli_prefab_successor(dc_world *old_world, const char *name, dc_world *new_world) {
    dc_prefab successor = {0};
    if (dc_prefab_find(new_world, name, &successor) != DC_OK) {
        return (dc_prefab){0};
    }
    const char *renamed = dc_prefab_name(new_world, successor);
    dc_prefab namesake = {0};
    const bool is_taken = strcmp(renamed, name) != 0 &&
                          dc_prefab_find(old_world, renamed, &namesake) == DC_OK &&
                          strcmp(dc_prefab_name(old_world, namesake), renamed) == 0;
    return is_taken ? (dc_prefab){0} : successor;
}

bool cli_same_prefab(const cli_holder *holder, const char *before, const char *after) {
    const dc_prefab successor = cli_prefab_successor(holder->old_world, before, holder->world);
    return successor.id && strcmp(dc_prefab_name(holder->world, successor), after) == 0;
}

/* Moves `at`, a path of keys, by one part of an entity path, and spells that part as it is now. */
static void take_step(const cli_holder *holder, cli_stream *at, char *part, cli_stream *spelling) {
    if (strcmp(part, "..") == 0 && at->length > 0) {
        const char *slash = strrchr(at->data, '/');
        at->length = slash ? (size_t)(slash - at->data) : 0;
        at->data[at->length] = '\0';
    } else if (strcmp(part, ".") != 0) {
        const size_t length = strcspn(part, "[");
        cli_write_raw(at, at->length > 0 ? "/" : "");
        cli_write_bytes(at, part, length);
        const char *key = dc_prefab_child_key(holder->world, holder->prefab, cli_stream_text(at));
        cli_write_raw(spelling, key ? key : "");
        part += key ? length : 0;
    }
    cli_write_raw(spelling, part);
    cli_write_raw(spelling, "/");
}

/* An entity path with the present key of each child of this prefab. */
static void respell(const cli_holder *holder, const char *path, cli_stream *spelling) {
    cli_stream at = {0};
    char *parts = cli_copy(path);
    char *rest = NULL;
    cli_write_raw(path[0] == '/' ? spelling : &at, path[0] == '/' ? "/" : holder->child);
    for (char *part = strtok_r(parts, "/", &rest); part; part = strtok_r(NULL, "/", &rest)) {
        take_step(holder, &at, part, spelling);
    }
    free(parts);
    cli_stream_free(&at);
}

static bool same_path(const cli_holder *holder, const char *before, const char *after) {
    cli_stream old_spelling = {0};
    cli_stream new_spelling = {0};
    respell(holder, before, &old_spelling);
    respell(holder, after, &new_spelling);
    const bool same = strcmp(cli_stream_text(&old_spelling), cli_stream_text(&new_spelling)) == 0;
    cli_stream_free(&old_spelling);
    cli_stream_free(&new_spelling);
    return same;
}

/* Of arrays or objects, whose members a type puts in one order. */
static bool same_items(const cli_holder *holder, const dc_type *type, const dc_json *before,
                       const dc_json *after) {
    const size_t count = dc_json_count(after);
    const bool is_struct = dc_type_kind(type) == DC_KIND_STRUCT;
    bool same = count > 0 && dc_json_count(before) == count;
    for (uint32_t i = 0; same && i < count; i++) {
        const dc_json *item = dc_json_item(after, i);
        const dc_json *old = dc_json_item(before, i);
        const dc_field *field = is_struct ? dc_type_field(type, i) : NULL;
        same = cli_compare_text(dc_json_key(old), dc_json_key(item)) == 0 &&
               cli_same_value(holder, field ? field->type : dc_type_item(type), old, item);
    }
    return same;
}

bool cli_same_value(const cli_holder *holder, const dc_type *type, const dc_json *before,
                    const dc_json *after) {
    if (dc_json_equal(before, after)) {
        return true;
    }
    if (!type || dc_json_kind_of(before) != dc_json_kind_of(after)) {
        return false;
    }
    type = dc__type_held(type, after);
    const char *old_text = dc_json_string(before);
    const char *new_text = dc_json_string(after);
    if (!old_text) {
        return same_items(holder, type, before, after);
    }
    if (dc_type_kind(type) == DC_KIND_PREFAB) {
        return cli_same_prefab(holder, old_text, new_text);
    }
    return dc_type_kind(type) == DC_KIND_ENTITY && same_path(holder, old_text, new_text);
}
