#include "layer/selector.h"

#include "base/scope.h"

const dc__stated_selector *dc__selector_read(dc__arena *arena, const dc_json *json) {
    static const char *const KEYS[DC__CRITERION_COUNT] = {"all", "any", "none", "extends"};
    dc__scope *scope = arena->scope;
    const uint64_t errors = scope->diagnostics.errors;
    const dc_json *found[DC__CRITERION_COUNT] = {0};
    if (dc__json_expect(scope, json, DC_JSON_OBJECT)) {
        dc__json_pick(scope, json, "\"patch_all\"", KEYS, DC__CRITERION_COUNT, found);
    }
    dc__stated_selector *selector = DC__NEW(arena, dc__stated_selector);
    selector->at = json->at;
    for (size_t i = 0; i < DC__CRITERION_COUNT; i++) {
        selector->names[i] = dc__json_names(arena, found[i]);
    }
    selector->is_faulty = scope->diagnostics.errors != errors;
    return selector;
}
