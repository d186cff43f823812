/* The problems that a scope has found.
 *
 * A place is a pointer into the text of a source file, or null. It costs nothing to carry; the
 * file, line and column are worked out only when a report is made. */
#ifndef DIECAST_BASE_DIAGNOSTICS_H
#define DIECAST_BASE_DIAGNOSTICS_H

#include "base/map.h"
#include "diecast/report.h"

typedef struct dc__finding {
    dc_severity severity;
    dc_status code;
    const char *at;
    const char *also_at; /**< a second place, which the report names after the message */
    const char *message;
} dc__finding;

typedef struct dc__diagnostics {
    DC__LIST(dc__finding) findings;
    dc__map seen;
    uint64_t errors; /**< how many were raised, repeats included: compare it around a step */
    uint64_t suggestion_work;
    dc__map suggestions;     /**< by set of names and misspelt name, since one typo often repeats */
    uint32_t check_overruns; /**< how often a schema took too long to check, up to a cap */
    /** If set, a finding that it refuses counts as raised but is not recorded. */
    bool (*filter)(void *user, const dc__finding *finding);
    void *filter_user;
} dc__diagnostics;

/** Records a finding whose message lives in the scope's arena. Those with the same place and code
 *  are one, except that DC_MISSING_FIELD, DC_LAYOUT_MISMATCH and those without a place also differ
 *  by message. */
void dc__diagnose(dc__scope *scope, dc__finding finding);

void dc__error(dc__scope *scope, dc_status code, const char *at, const char *format, ...)
    DC__PRINTF(4, 5);
void dc__warning(dc__scope *scope, dc_status code, const char *at, const char *format, ...)
    DC__PRINTF(4, 5);

/** The first error that was recorded, or null. */
const dc__finding *dc__first_error(const dc__scope *scope);

#endif
