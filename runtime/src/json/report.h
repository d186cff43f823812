/* Turns a scope's diagnostics into a report with files, lines and columns. */
#ifndef DIECAST_JSON_REPORT_H
#define DIECAST_JSON_REPORT_H

#include "json/reader.h"

/** Lives in its own region; dc_report_free releases it. Retain the region to hand it to a caller.
 */
struct dc_report {
    dc__region *region;
    dc_summary summary;
    DC__LIST(dc_diagnostic) diagnostics;
    DC__LIST(dc_change *) changes;
    DC__LIST(dc_setting_change) settings;
    DC__LIST(const char *) files;
};

/** The files that places may point into, in any order. */
typedef struct dc__source_list {
    const dc__source *const *items;
    uint32_t count;
} dc__source_list;

/** A report of the diagnostics so far, sorted, with `ok`, `errors` and `warnings` set. A place that
 * is in none of the sources counts as no place. */
dc_report *dc__report_new(dc__scope *scope, dc__source_list sources);

/** As dc__report_new, for just these. */
dc_report *dc__report_of(dc__scope *scope, dc__diagnostic_list diagnostics,
                         dc__source_list sources);

/** Sorts further diagnostics in among a report's. Its region's scope must be running a task too. */
void dc__report_add(dc__scope *scope, dc_report *report, dc__diagnostic_list diagnostics,
                    dc__source_list sources);

/** The code of the report's first error, or DC_OK. */
dc_status dc__report_status(const dc_report *report);

#endif
