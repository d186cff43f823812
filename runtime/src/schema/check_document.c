/* dc__json_check: the schema checker, for a host's own kinds of file and message. */
#include "base/scope.h"
#include "schema/checker.h"
#include "tools/reading.h"
#include "json/document.h"
#include "json/report.h"

typedef struct check_job {
    const dc_json_document *document;
    dc__json_check_desc desc;
    dc_report *report;
} check_job;

static void check(dc__scope *scope, void *context) {
    check_job *job = context;
    const dc__json_check_desc *desc = &job->desc;
    const dc__source *source = job->document->cursor.source;
    dc__graph graph = {dc__region_new(scope), .start = desc->schema, .ignores_patterns = true};
    const dc__schema_node *node = dc__graph_build(&graph, desc->schemas->cursor.source);
    dc__checker checker = {scope, desc->value ? desc->value : source->root,
                           desc->name ? desc->name : "the value", .of_document = true,
                           .skips_comments = !job->document->plain};
    dc__checker_run(&checker, &(dc__rule){.nodes = &node, .count = 1}, false);
    job->report = dc__report_new(scope, (dc__source_list){&source, 1});
}

dc_status dc__json_check(const dc_json_document *document, const dc__json_check_desc *desc,
                         dc_report **report) {
    check_job job = {document};
    if (report) {
        *report = NULL;
    }
    if (!document || !dc__desc_read(&job.desc, sizeof job.desc, desc) || !job.desc.schemas) {
        return DC_INVALID_ARGUMENT;
    }
    dc__scope scope;
    dc__scope_open(&scope, &document->cursor.source->region->allocator);
    dc_status status = dc__scope_try(&scope, check, &job);
    if (status == DC_OK) {
        status = dc__report_status(job.report);
        if (report) {
            dc__region_retain(job.report->region);
            *report = job.report;
        }
    }
    dc__scope_close(&scope);
    return status;
}
