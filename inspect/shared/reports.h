/* Reports as JSON, as the RPC and the command give them. */
#ifndef DIECAST_SHARED_REPORTS_H
#define DIECAST_SHARED_REPORTS_H

#include "diecast/report.h"
#include "shared/message.h"

const char *dc__severity_name(const dc_diagnostic *diagnostic);

/* The message of the first error, or null. */
const char *dc__report_first_error(const dc_report *report);

void dc__put_diagnostic(cJSON *list, const dc_diagnostic *diagnostic);

/* Adds "diagnostics" to an object. */
void dc__put_diagnostics(cJSON *object, const dc_report *report);

/* A whole reload report. */
void dc__put_report(cJSON *parent, const char *key, const dc_report *report);

#endif
