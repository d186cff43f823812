/* What differs between two manifests. */
#ifndef DIECAST_RELOAD_SETTINGS_H
#define DIECAST_RELOAD_SETTINGS_H

#include "project/manifest.h"
#include "json/report.h"

/** Adds each difference to the report's settings. It compares what the two mean, so comments, the
 *  order of keys and a default that is spelt out make none. It needs no world or code, and leaves
 *  the errors in `systems` for the schedule to report. */
void dc__settings_compare(dc__scope *scope, const dc__manifest *before, const dc__manifest *after,
                          dc_report *report);

#endif
