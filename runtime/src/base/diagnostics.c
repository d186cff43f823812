#include "base/diagnostics.h"

#include "base/hash.h"
#include "base/scope.h"

void dc__diagnose(dc__scope *scope, dc__finding finding) {
    dc__diagnostics *diagnostics = &scope->diagnostics;
    if (finding.severity == DC_SEVERITY_ERROR) {
        diagnostics->errors++;
    }
    if (diagnostics->filter && !diagnostics->filter(diagnostics->filter_user, &finding)) {
        return;
    }
    const bool by_message =
        !finding.at || finding.code == DC_MISSING_FIELD || finding.code == DC_LAYOUT_MISMATCH;
    const uint64_t key[] = {(uintptr_t)finding.at, finding.code,
                            by_message ? dc__hash_text(0, finding.message) : 0};
    dc__map_entry *seen = dc__map_put_copy(&scope->arena, &diagnostics->seen, key, sizeof key);
    if (seen->number++ == 0) {
        DC__PUSH(&scope->arena, &diagnostics->findings, finding);
    }
}

void dc__error(dc__scope *scope, dc_status code, const char *at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = dc__arena_vformat(&scope->arena, format, arguments);
    va_end(arguments);
    dc__diagnose(scope, (dc__finding){DC_SEVERITY_ERROR, code, at, NULL, message});
}

void dc__warning(dc__scope *scope, dc_status code, const char *at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = dc__arena_vformat(&scope->arena, format, arguments);
    va_end(arguments);
    dc__diagnose(scope, (dc__finding){DC_SEVERITY_WARNING, code, at, NULL, message});
}

const dc__finding *dc__first_error(const dc__scope *scope) {
    for (uint32_t i = 0; i < scope->diagnostics.findings.count; i++) {
        const dc__finding *finding = &scope->diagnostics.findings.items[i];
        if (finding->severity == DC_SEVERITY_ERROR) {
            return finding;
        }
    }
    return NULL;
}
