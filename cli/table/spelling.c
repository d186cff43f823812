#include "table/spelling.h"

#include <string.h>

#include "common/memory.h"
#include "table/sheet.h"

/* The names that differ from `typed` only in letter case. */
typedef struct matches {
    const char *typed;
    size_t count;
    const char *name; /* the last, and its type */
    const dc_type *type;
} matches;

static void offer(matches *found, const char *name, const dc_type *type) {
    if (strlen(name) == strlen(found->typed) && cli_cell_is(found->typed, name)) {
        *found = (matches){found->typed, found->count + 1, name, type};
    }
}

static const dc_type *unless_null(const dc_type *type) {
    return dc_type_kind(type) == DC_KIND_OPTIONAL ? dc_type_field(type, 1)->type : type;
}

/* Among a struct's fields or, without one, the components. */
static matches match_member(const dc_world *world, const dc_type *holder, const char *typed) {
    matches found = {typed};
    for (dc_component each = {0}; !holder && (each = dc_component_next(world, each)).id;) {
        offer(&found, dc_component_name(world, each), dc_component_type(world, each));
    }
    const bool is_struct = holder && dc_type_kind(holder) == DC_KIND_STRUCT;
    for (uint32_t i = 0; is_struct && i < dc_type_count(holder); i++) {
        offer(&found, dc_type_field(holder, i)->name, dc_type_field(holder, i)->type);
    }
    return found;
}

char *cli_respell_field(const dc_world *world, const char *title) {
    char *respelt = cli_copy(title);
    const dc_type *holder = NULL;
    for (char *name = respelt; name;) {
        char *dot = strchr(name, '.');
        if (dot) {
            *dot = '\0';
        }
        const matches found = match_member(world, holder, name);
        if (found.count == 1) {
            memcpy(name, found.name, strlen(name) + 1);
            holder = unless_null(found.type);
        }
        if (dot) {
            *dot = '.';
        }
        name = dot && found.count == 1 ? dot + 1 : NULL;
    }
    return respelt;
}

const char *cli_respell_enum(const dc_type *type, const char *text) {
    matches found = {text};
    type = unless_null(type);
    for (uint32_t i = 0; i < dc_type_count(type); i++) {
        offer(&found, dc_type_enum_name(type, i), type);
    }
    return found.count == 1 ? found.name : text;
}
