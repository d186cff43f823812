#include "base/diagnostics.h"

static bool is_repeat(dc__arena *arena, dc__diagnostics *diagnostics, const dc__diagnostic *next) {
    if (!next->at && !next->subject) {
        return false;
    }
    const bool by_subject =
        !next->at || next->code == DC_MISSING_FIELD || next->code == DC_LAYOUT_MISMATCH;
    const uint64_t key[] = {(uintptr_t)next->at, next->code, by_subject ? next->subject : 0};
    return dc__map_put_copy(arena, &diagnostics->seen, key, sizeof key)->number++ > 0;
}

void dc__diagnostics_add(dc__arena *arena, dc__diagnostics *diagnostics,
                         dc__diagnostic diagnostic) {
    if (diagnostic.severity == DC_SEVERITY_ERROR) {
        diagnostics->errors++;
    }
    if (diagnostics->filter && !diagnostics->filter(diagnostics->filter_user, &diagnostic)) {
        return;
    }
    if (!is_repeat(arena, diagnostics, &diagnostic)) {
        if (diagnostics->prefab) {
            diagnostic.message =
                dc__arena_format(arena, "%s (for \"%s\")", diagnostic.message, diagnostics->prefab);
        }
        DC__PUSH(arena, &diagnostics->raised, diagnostic);
    }
}

const dc__diagnostic *dc__first_error(dc__diagnostic_list list) {
    for (uint32_t i = 0; i < list.count; i++) {
        if (list.items[i].severity == DC_SEVERITY_ERROR) {
            return &list.items[i];
        }
    }
    return NULL;
}
