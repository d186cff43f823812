#include "workspace/spell.h"

#include <stdio.h>

static const char *in_quotes(dc__arena *arena, char quote, const char *name) {
    char *text = dc__arena_alloc(arena, 2 * strlen(name) + 3);
    char *out = text;
    *out++ = quote;
    for (; *name; name++) {
        if (*name == quote || *name == '\\') {
            *out++ = '\\';
        }
        *out++ = *name;
    }
    *out = quote;
    return text;
}

static const char *in_uri(dc__arena *arena, bool is_pointer, const char *name) {
    char *text = dc__arena_alloc(arena, 3 * strlen(name) + 1);
    for (char *out = text; *name; name++) {
        if (is_pointer && (*name == '~' || *name == '/')) {
            *out++ = '~';
            *out++ = *name == '~' ? '0' : '1';
        } else if (strchr(" #%:?", *name)) {
            out += snprintf(out, sizeof "%00", "%%%02X", (unsigned char)*name);
        } else {
            *out++ = *name;
        }
    }
    return text;
}

const char *dc__spell(dc__arena *arena, dc__spelling spelling, const char *name) {
    switch (spelling) {
    case DC__SPELT_AS_WORD:
        return dc__is_identifier(name) && !dc__is_reserved(name) ? name
                                                                 : in_quotes(arena, '`', name);
    case DC__SPELT_AS_LITERAL:
        return in_quotes(arena, '\'', name);
    case DC__SPELT_IN_POINTER:
    case DC__SPELT_IN_ADDRESS:
        return in_uri(arena, spelling == DC__SPELT_IN_POINTER, name);
    default:
        return name;
    }
}
