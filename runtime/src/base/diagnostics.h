/* The problems that a scope has found.
 *
 * A place is a pointer into the text of a source file, or null. It costs nothing to carry; the
 * file, line and column are worked out only when a report is made. */
#ifndef DIECAST_BASE_DIAGNOSTICS_H
#define DIECAST_BASE_DIAGNOSTICS_H

#include "base/map.h"
#include "diecast/report.h"

typedef struct dc__diagnostic {
    dc_severity severity;
    dc_status code;
    const char *at;
    const char *also_at; /**< a second place, which the report names after the message */
    const char *message;
    /** A hash of what it is about, such as a field's name, for when the place does not say; or 0.
     */
    uint64_t subject;
} dc__diagnostic;

typedef DC__LIST(dc__diagnostic) dc__diagnostic_list;

typedef struct dc__diagnostics {
    dc__diagnostic_list raised;
    dc__map seen;
    uint64_t errors; /**< how many were raised, repeats included: compare it around a step */
    uint64_t suggestion_work;
    dc__map dictionaries;    /**< by set of names; see dictionary.h */
    uint32_t check_overruns; /**< how often a schema took too long to check, up to a cap */
    /** If set, a diagnostic that it refuses counts as raised but is not recorded. */
    bool (*filter)(void *user, const dc__diagnostic *diagnostic);
    void *filter_user;
    const char *prefab; /**< if set, each message says that it arose in this one */
} dc__diagnostics;

/** Records a diagnostic, unless it repeats one. Those with the same place and code are one, but
 *  DC_MISSING_FIELD and DC_LAYOUT_MISMATCH may differ in their subject. Those without a place are
 *  one only if they share a subject. */
void dc__diagnostics_add(dc__arena *arena, dc__diagnostics *diagnostics, dc__diagnostic diagnostic);

/** Null if there is none. */
const dc__diagnostic *dc__first_error(dc__diagnostic_list list);

#endif
