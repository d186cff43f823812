/* What a load, a reload or a restore found and did. */
#ifndef DIECAST_REPORT_H
#define DIECAST_REPORT_H

#include "diecast/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Owned by the caller, and independent of its world. What it hands out lives as long as it does.
 */
typedef struct dc_report dc_report;

typedef enum dc_severity {
    DC_SEVERITY_ERROR,
    DC_SEVERITY_WARNING,
    DC_SEVERITY_NOTE /**< only from dc_world_log; its code is DC_OK */
} dc_severity;

/** A place in a file. */
typedef struct dc_location {
    const char *file;    /**< relative to the project; null if there is no place */
    uint32_t line;       /**< from 1 */
    uint32_t column;     /**< from 1, in code points */
    const char *excerpt; /**< the source line, or the part of a long one around the place */
    uint32_t caret;      /**< how many code points of the excerpt come before the place */
} dc_location;

typedef struct dc_diagnostic {
    dc_severity severity;
    dc_status code;
    const char *message;
    dc_location location;
} dc_diagnostic;

/** One edited value of one definition, and what became of the entities that follow it. */
typedef struct dc_change {
    const char *prefab;     /**< the prefab, or "Prefab/Child" for a child that extends none */
    const char *field;      /**< "Health.max"; "Health" if the component came or went */
    const char *before;     /**< JSON; null if it was absent */
    const char *after;      /**< JSON; null if it is absent now */
    uint64_t taken;         /**< entities that got the new value */
    uint64_t kept_given;    /**< kept theirs, since it was given at spawn */
    uint64_t kept_modified; /**< kept theirs, since it had changed at run time */
    uint64_t kept_never;    /**< kept theirs, since the field's x-reload is "never" */
    bool varies; /**< from instance to instance, as a draw does: the values are those of one */
} dc_change;

/** One setting of the manifest that differs from the last good load's. */
typedef struct dc_setting_change {
    /** "tick_rate", say; "systems.NAME" for a system that came or went, "systems.NAME.params.speed"
     *  for a part of one, and "systems" for the order in which they run. */
    const char *name;
    const char *before; /**< JSON; null if it was absent */
    const char *after;  /**< JSON; null if it is absent now */
} dc_setting_change;

typedef struct dc_summary {
    bool ok; /**< false: there were errors, and nothing was changed */
    uint32_t errors;
    uint32_t warnings;
    uint32_t files;   /**< files that are new, edited or gone */
    uint32_t prefabs; /**< prefabs that were resolved */
    uint64_t changed; /**< entities that stay and had a value, component or enabled bit changed */
    uint64_t spawned;
    uint64_t destroyed;
    double seconds;
} dc_summary;

DC_API const dc_summary *dc_report_summary(const dc_report *report);

/** The diagnostics, sorted by file and position. Null past the last. */
DC_API const dc_diagnostic *dc_report_diagnostic(const dc_report *report, size_t index);

/** The edited values that live entities follow. Null past the last. */
DC_API const dc_change *dc_report_change(const dc_report *report, size_t index);

/** The manifest's edited settings. A first load has none. Null past the last. */
DC_API const dc_setting_change *dc_report_setting(const dc_report *report, size_t index);

/** The paths of the files that are new, edited or gone. Null past the last. */
DC_API const char *dc_report_file(const dc_report *report, size_t index);

/** Null is allowed. */
DC_API void dc_report_free(dc_report *report);

#ifdef __cplusplus
}
#endif

#endif
