/* What every other header needs: statuses, handles, memory and text.
 *
 * Conventions of the whole API:
 * - A call that can fail returns a dc_status, and changes nothing when it fails.
 * - A look-up that cannot fail returns its result, which is null or zero if there is none.
 * - Options go in a descriptor whose `size` is its sizeof. A zero field means the default.
 * - Descriptors may gain fields at their end. So may the structs that only the library makes, one
 * at a time: dc_call, dc_batch, dc_view, dc_event, dc_diagnostic, dc_change, dc_setting_change,
 *   dc_summary and dc_system_info.
 * - Text is UTF-8 and ends with a zero byte. Arguments are copied unless a comment says otherwise.
 * - One thread at a time uses a world, except as system.h allows. Worlds share nothing. */
#ifndef DIECAST_BASE_H
#define DIECAST_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define DC_VERSION_MAJOR 1
#define DC_VERSION_MINOR 0
#define DC_VERSION_PATCH 0

#if defined(_WIN32)
#define DC_EXPORT __declspec(dllexport)
#elif defined(__GNUC__)
#define DC_EXPORT __attribute__((visibility("default")))
#else
#define DC_EXPORT
#endif

/* A function needs no dllimport, so one header serves the DLL and the static library. */
#if defined(_WIN32) && !defined(DIECAST_EXPORTING)
#define DC_API
#else
#define DC_API DC_EXPORT
#endif

/** The result of a call, and the code of a diagnostic. New codes are only ever appended. */
typedef enum dc_status {
    DC_OK,
    DC_OUT_OF_MEMORY,
    DC_INVALID_ARGUMENT,
    DC_WORLD_BUSY, /**< not allowed during iteration, or inside a system or an observer */
    DC_NO_PROJECT,
    DC_INVALID_JSON,
    DC_INVALID_ENCODING,
    DC_DUPLICATE_KEY,
    DC_UNREADABLE_FILE,
    DC_UNSUPPORTED_FORMAT,
    DC_LIMIT_EXCEEDED,
    DC_UNKNOWN_KEY,
    DC_INVALID_SCHEMA,
    DC_UNSUPPORTED_KEYWORD,
    DC_UNKNOWN_KEYWORD,
    DC_DUPLICATE_NAME,
    DC_CYCLE,
    DC_RENAMED,
    DC_UNKNOWN_PREFAB,
    DC_UNKNOWN_COMPONENT,
    DC_UNKNOWN_FIELD,
    DC_UNKNOWN_CHILD,
    DC_UNKNOWN_ENTITY, /**< also a handle whose entity is dead */
    DC_UNKNOWN_SYSTEM,
    DC_UNKNOWN_GROUP,
    DC_ABSTRACT_PREFAB,
    DC_TYPE_MISMATCH,
    DC_MISSING_FIELD,
    DC_INVALID_VALUE,
    DC_INVALID_OPERATOR,
    DC_LAYOUT_MISMATCH,
    DC_PLUGIN_ERROR,
    DC_ORPHANED_INSTANCES,
    DC_VALUE_RESET,
    DC_INVALID_SAVE,
    DC_UNWRITABLE_FILE,
    DC_INVALID_EXPRESSION,
    DC_UNKNOWN_CONSTANT,
    DC_MISSING_COMPONENT,
    DC_MISSING_FILE,
    DC_NO_EFFECT,
    DC_UNUSED_CONSTANT,
    DC_UNKNOWN_STATE,
    DC_MISSING_MOD,
    DC_PATCH_CONFLICT,
    DC_PATCH_SHADOWED,
    DC_SCRIPT_ERROR,
    DC_EDIT_CONFLICT,
    DC_EXPECTATION_FAILED,
    DC_HIDDEN_STATE
} dc_status;

typedef struct dc_world dc_world;

/* The header from `diecast export header` stands alone, so it may have defined these two. */
#ifndef DC_HANDLES_DEFINED
#define DC_HANDLES_DEFINED

/** A generational handle: once its entity is destroyed it never names another, until a restore
 *  brings back the ids of its save. Zero is null. */
typedef struct dc_entity {
    uint64_t bits;
} dc_entity;

/** A prefab. It stays valid across reloads and follows renames. Zero is null. */
typedef struct dc_prefab {
    uint32_t id;
} dc_prefab;

#endif

/** A component type. It stays valid across reloads and follows renames. Zero is null. */
typedef struct dc_component {
    uint32_t id;
} dc_component;

/** Where memory comes from. All zero means the C library's. */
typedef struct dc_allocator {
    /** As realloc, but a size of 0 frees. Worker threads and the watcher's call it too. */
    void *(*resize)(void *user, void *block, size_t size);
    void *user;
} dc_allocator;

/** Text that the library made for the caller, who frees it with dc_text_free. */
typedef struct dc_text {
    char *data;
    size_t length;
    dc_allocator allocator;
} dc_text;

/** The linked library's version, such as "1.0.0". */
DC_API const char *dc_version(void);

/** A status as diagnostics print it, such as "unknown-field". */
DC_API const char *dc_status_name(dc_status status);

/** Frees the text and zeroes it. Zeroed text may be freed again. */
DC_API void dc_text_free(dc_text *text);

/** The candidate that `name` is most likely a misspelling of, or null if none is close. */
DC_API const char *dc_name_suggest(const char *name, const char *const *candidates, size_t count);

#ifdef __cplusplus
}
#endif

#endif
