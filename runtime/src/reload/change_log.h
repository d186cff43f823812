/* The edited values of one reload, each with a count of what became of the entities that follow it.
 */
#ifndef DIECAST_RELOAD_CHANGE_LOG_H
#define DIECAST_RELOAD_CHANGE_LOG_H

#include "base/field_path.h"
#include "schema/value.h"
#include "json/report.h"

/** Set the first three, and zero the rest. Entries go straight into the report. */
typedef struct dc__change_log {
    dc__scope *scope;
    dc_report *report;
    dc__value_style style;
    dc__map by_key;
} dc__change_log;

/** A value and its type. The type is null if there is no value. */
typedef struct dc__typed {
    const dc_type *type;
    const void *value;
} dc__typed;

/** The entry for an edit of a definition. If the values vary by instance, all share one entry,
 * which shows the first. */
dc_change *dc__change_log_entry(dc__change_log *log, const char *label,
                                const dc__field_path *field_path, dc__typed before, dc__typed after,
                                bool varies);

/** The new value that such a shared entry shows. */
dc__typed dc__change_sample(const dc_change *change);

/** Sets every count back to 0. */
void dc__change_log_recount(const dc__change_log *log);

/** Drops the entries that no entity followed. Cannot fail. */
void dc__change_log_settle(const dc__change_log *log);

#endif
