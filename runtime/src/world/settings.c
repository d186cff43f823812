/* Comparing the manifests of two worlds. */
#include "reload/settings.h"
#include "tools/describe.h"
#include "world/world.h"

typedef struct settings_job {
    const dc__project *before;
    const dc__project *after;
    dc_report **report;
} settings_job;

static void compare(dc__scope *scope, void *context) {
    const settings_job *job = context;
    dc_report *report = dc__report_new(scope, (dc__source_list){0});
    dc__settings_compare(scope, job->before->manifest, job->after->manifest, report);
    dc__region_retain(report->region);
    *job->report = report;
}

dc_status dc__world_compare_settings(const dc_world *before, dc_world *after, dc_report **report) {
    if (report) {
        *report = NULL;
    }
    if (!before || !after || !report) {
        return DC_INVALID_ARGUMENT;
    }
    settings_job job = {before->stage->project, after->stage->project, report};
    if (!job.before || !job.after) {
        return dc__world_fail(after, DC_NO_PROJECT, "no project is loaded");
    }
    return dc__stage_try(after->stage, compare, &job);
}
