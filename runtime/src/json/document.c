/* The reader and the writer, as hosts see them. */
#include "json/document.h"
#include "base/scope.h"
#include "json/report.h"
#include "json/writer.h"

dc_json_document *dc__document_new(const dc__source *source) {
    dc_json_document *document = DC__NEW(&source->region->arena, dc_json_document);
    document->cursor.source = source;
    return document;
}

typedef struct parse_job {
    dc_json_desc desc;
    dc_json_document *document;
    dc_report *report;
} parse_job;

static void parse(dc__scope *scope, void *context) {
    parse_job *job = context;
    const dc_json_desc *desc = &job->desc;
    const dc__source *source =
        dc__source_parse(scope, desc->file ? desc->file : "", desc->bytes ? desc->bytes : "",
                         desc->length, (dc__read_options){.plain = desc->plain});
    job->document = dc__document_new(source);
    job->document->plain = desc->plain;
    job->report = dc__report_new(scope, (dc__source_list){&source, 1});
}

dc_status dc_json_parse(const dc_json_desc *desc, dc_json_document **document, dc_report **report) {
    parse_job job = {0};
    if (document) {
        *document = NULL;
    }
    if (report) {
        *report = NULL;
    }
    if (!desc || !document || !dc__desc_read(&job.desc, sizeof job.desc, desc) ||
        (!job.desc.bytes && job.desc.length > 0)) {
        return DC_INVALID_ARGUMENT;
    }
    dc__scope scope;
    dc__scope_open(&scope, &job.desc.allocator);
    dc_status status = dc__scope_try(&scope, parse, &job);
    if (status == DC_OK) {
        status = dc__report_status(job.report);
        if (status == DC_OK) {
            dc__region_retain(job.document->cursor.source->region);
            *document = job.document;
        }
        if (report) {
            dc__region_retain(job.report->region);
            *report = job.report;
        }
    }
    dc__scope_close(&scope);
    return status;
}

void dc_json_free(dc_json_document *document) {
    if (document) {
        dc__region_release(document->cursor.source->region);
    }
}

const dc_json *dc_json_root(const dc_json_document *document) {
    return document ? document->cursor.source->root : NULL;
}

dc_location dc_json_locate(dc_json_document *document, const dc_json *value, bool key) {
    if (!document || !value || !dc__source_place(document->cursor.source, value->at)) {
        return (dc_location){0};
    }
    const char *at = key ? dc__json_key_at(value) : value->at;
    return dc__cursor_locate(&document->cursor, at, document->excerpt);
}

dc_status dc_json_print(const dc_json *value, dc_text *out) {
    if (!out) {
        return DC_INVALID_ARGUMENT;
    }
    const dc_allocator c_library = {0};
    dc__writer writer = {.allocator = &c_library};
    dc__write_json(&writer, value);
    return dc__writer_finish(&writer, out);
}
