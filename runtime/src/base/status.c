/* The library's version, and the names of its statuses. */
#include "base/memory.h"

#define QUOTE(token) #token
#define VERSION(major, minor, patch) QUOTE(major) "." QUOTE(minor) "." QUOTE(patch)

const char *dc_version(void) {
    return VERSION(DC_VERSION_MAJOR, DC_VERSION_MINOR, DC_VERSION_PATCH);
}

const char *dc_status_name(dc_status status) {
    static const char *const names[] = {
        [DC_OK] = "ok",
        [DC_OUT_OF_MEMORY] = "out-of-memory",
        [DC_INVALID_ARGUMENT] = "invalid-argument",
        [DC_WORLD_BUSY] = "world-busy",
        [DC_NO_PROJECT] = "no-project",
        [DC_INVALID_JSON] = "invalid-json",
        [DC_INVALID_ENCODING] = "invalid-encoding",
        [DC_DUPLICATE_KEY] = "duplicate-key",
        [DC_UNREADABLE_FILE] = "unreadable-file",
        [DC_UNSUPPORTED_FORMAT] = "unsupported-format",
        [DC_LIMIT_EXCEEDED] = "limit-exceeded",
        [DC_UNKNOWN_KEY] = "unknown-key",
        [DC_INVALID_SCHEMA] = "invalid-schema",
        [DC_UNSUPPORTED_KEYWORD] = "unsupported-keyword",
        [DC_UNKNOWN_KEYWORD] = "unknown-keyword",
        [DC_DUPLICATE_NAME] = "duplicate-name",
        [DC_CYCLE] = "cycle",
        [DC_RENAMED] = "renamed",
        [DC_UNKNOWN_PREFAB] = "unknown-prefab",
        [DC_UNKNOWN_COMPONENT] = "unknown-component",
        [DC_UNKNOWN_FIELD] = "unknown-field",
        [DC_UNKNOWN_CHILD] = "unknown-child",
        [DC_UNKNOWN_ENTITY] = "unknown-entity",
        [DC_UNKNOWN_SYSTEM] = "unknown-system",
        [DC_UNKNOWN_GROUP] = "unknown-group",
        [DC_ABSTRACT_PREFAB] = "abstract-prefab",
        [DC_TYPE_MISMATCH] = "type-mismatch",
        [DC_MISSING_FIELD] = "missing-field",
        [DC_INVALID_VALUE] = "invalid-value",
        [DC_INVALID_OPERATOR] = "invalid-operator",
        [DC_LAYOUT_MISMATCH] = "layout-mismatch",
        [DC_PLUGIN_ERROR] = "plugin-error",
        [DC_ORPHANED_INSTANCES] = "orphaned-instances",
        [DC_VALUE_RESET] = "value-reset",
        [DC_INVALID_SAVE] = "invalid-save",
        [DC_UNWRITABLE_FILE] = "unwritable-file",
        [DC_INVALID_EXPRESSION] = "invalid-expression",
        [DC_UNKNOWN_CONSTANT] = "unknown-constant",
        [DC_MISSING_COMPONENT] = "missing-component",
        [DC_MISSING_FILE] = "missing-file",
        [DC_NO_EFFECT] = "no-effect",
        [DC_UNUSED_CONSTANT] = "unused-constant",
        [DC_UNKNOWN_STATE] = "unknown-state",
        [DC_MISSING_MOD] = "missing-mod",
        [DC_PATCH_CONFLICT] = "patch-conflict",
        [DC_PATCH_SHADOWED] = "patch-shadowed",
        [DC_SCRIPT_ERROR] = "script-error",
        [DC_EDIT_CONFLICT] = "edit-conflict",
        [DC_EXPECTATION_FAILED] = "expectation-failed",
        [DC_HIDDEN_STATE] = "hidden-state",
    };
    return (size_t)status < DC__COUNT_OF(names) ? names[status] : "unknown-status";
}
