#include "json/report.h"

#include "base/scope.h"
#include "json/cursor.h"

#include <stdlib.h>

/* A diagnostic, and where its two places turn out to be. */
typedef struct located {
    const dc__diagnostic *diagnostic;
    dc_location location;
    dc_location also;
} located;

/* A place that waits for its location. */
typedef struct request {
    const char *at;
    dc_location *location;
} request;

static int compare_requests(const void *left, const void *right) {
    const uintptr_t a = (uintptr_t)((const request *)left)->at;
    const uintptr_t b = (uintptr_t)((const request *)right)->at;
    return (a > b) - (a < b);
}

static size_t first_request_from(const request *requests, size_t count, const char *text) {
    size_t low = 0;
    while (low < count) {
        const size_t middle = low + (count - low) / 2;
        if ((uintptr_t)requests[middle].at < (uintptr_t)text) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

/* Moves the places that lie in fragments to their sources' texts, and sorts all by address. */
static void sort_places(dc__arena *temp, dc__source_list sources, request *requests, size_t count) {
    qsort(requests, count, sizeof *requests, compare_requests);
    const request *unmoved = dc__arena_copy(temp, requests, count * sizeof *requests);
    bool has_moved = false;
    for (uint32_t i = 0; i < sources.count; i++) {
        const dc__source *source = sources.items[i];
        for (uint32_t j = 0; j < source->fragment_count; j++) {
            const dc__fragment *fragment = &source->fragments[j];
            const size_t end =
                first_request_from(unmoved, count, fragment->text + fragment->length);
            for (size_t k = first_request_from(unmoved, count, fragment->text); k < end; k++) {
                requests[k].at = dc__source_place(source, unmoved[k].at);
                has_moved = true;
            }
        }
    }
    if (has_moved) {
        qsort(requests, count, sizeof *requests, compare_requests);
    }
}

/* In order of address, the places of one source are adjacent and in order of position. */
static void locate_all(dc__arena *arena, dc__source_list sources, request *requests, size_t count) {
    sort_places(&arena->scope->temp, sources, requests, count);
    for (uint32_t i = 0; i < sources.count; i++) {
        const dc__source *source = sources.items[i];
        dc__cursor cursor = {.source = source};
        const char *path = NULL;
        size_t next = first_request_from(requests, count, source->text);
        for (; next < count && dc__source_place(source, requests[next].at); next++) {
            char excerpt[DC__EXCERPT_SIZE];
            dc_location *location = requests[next].location;
            *location = dc__cursor_locate(&cursor, requests[next].at, excerpt);
            path = path ? path : dc__arena_strdup(arena, source->path);
            location->file = path;
            location->excerpt = dc__arena_strdup(arena, excerpt);
        }
    }
}

static int compare_locations(const dc_location *a, const dc_location *b) {
    if (!a->file || !b->file) {
        return (a->file != NULL) - (b->file != NULL);
    }
    const int order = a->file == b->file ? 0 : strcmp(a->file, b->file);
    if (order != 0) {
        return order;
    }
    if (a->line != b->line) {
        return a->line < b->line ? -1 : 1;
    }
    return (a->column > b->column) - (a->column < b->column);
}

/* Findings at one place stay in the order in which they were raised. */
static int compare_located(const void *left, const void *right) {
    const located *a = left;
    const located *b = right;
    const int order = compare_locations(&a->location, &b->location);
    return order ? order : (a->diagnostic > b->diagnostic) - (a->diagnostic < b->diagnostic);
}

static dc_diagnostic to_diagnostic(dc__arena *arena, const located *item) {
    const dc__diagnostic *diagnostic = item->diagnostic;
    const dc_location *also = &item->also;
    const char *message =
        also->file ? dc__arena_format(arena, "%s (see %s:%u:%u)", diagnostic->message, also->file,
                                      (unsigned)also->line, (unsigned)also->column)
                   : dc__arena_strdup(arena, diagnostic->message);
    return (dc_diagnostic){diagnostic->severity, diagnostic->code, message, item->location};
}

static void merge_in(dc_report *report, const located *items, uint32_t count) {
    dc__arena *arena = &report->region->arena;
    const dc_diagnostic *had = report->diagnostics.items;
    const uint32_t had_count = report->diagnostics.count;
    dc_diagnostic *all = DC__NEW_ARRAY(arena, dc_diagnostic, (size_t)had_count + count);
    for (uint32_t i = 0, j = 0; i < had_count || j < count;) {
        if (j == count ||
            (i < had_count && compare_locations(&had[i].location, &items[j].location) <= 0)) {
            all[i + j] = had[i];
            i++;
        } else {
            all[i + j] = to_diagnostic(arena, &items[j]);
            report->summary.errors += all[i + j].severity == DC_SEVERITY_ERROR;
            j++;
        }
    }
    report->diagnostics.items = all;
    report->diagnostics.count = had_count + count;
    report->diagnostics.capacity = had_count + count;
    report->summary.warnings = had_count + count - report->summary.errors;
    report->summary.ok = report->summary.errors == 0;
}

void dc__report_add(dc__scope *scope, dc_report *report, dc__diagnostic_list diagnostics,
                    dc__source_list sources) {
    if (diagnostics.count == 0) {
        return;
    }
    dc__arena *arena = &report->region->arena;
    const uint32_t count = diagnostics.count;
    const dc__arena_mark mark = dc__arena_save(&scope->temp);
    located *items = DC__NEW_ARRAY(&scope->temp, located, count);
    request *requests = DC__NEW_ARRAY(&scope->temp, request, 2 * (size_t)count);
    size_t request_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const dc__diagnostic *diagnostic = &diagnostics.items[i];
        items[i].diagnostic = diagnostic;
        requests[request_count++] = (request){diagnostic->at, &items[i].location};
        if (diagnostic->also_at) {
            requests[request_count++] = (request){diagnostic->also_at, &items[i].also};
        }
    }
    locate_all(arena, sources, requests, request_count);
    qsort(items, count, sizeof *items, compare_located);
    merge_in(report, items, count);

    dc__arena_rewind(&scope->temp, mark);
}

dc_report *dc__report_of(dc__scope *scope, dc__diagnostic_list diagnostics,
                         dc__source_list sources) {
    dc__region *region = dc__region_new(scope);
    dc_report *report = DC__NEW(&region->arena, dc_report);
    report->region = region;
    report->summary.ok = true;
    dc__report_add(scope, report, diagnostics, sources);
    return report;
}

dc_report *dc__report_new(dc__scope *scope, dc__source_list sources) {
    return dc__report_of(scope, scope->diagnostics.raised, sources);
}

dc_status dc__report_status(const dc_report *report) {
    for (uint32_t i = 0; i < report->diagnostics.count; i++) {
        if (report->diagnostics.items[i].severity == DC_SEVERITY_ERROR) {
            return report->diagnostics.items[i].code;
        }
    }
    return DC_OK;
}

const dc_summary *dc_report_summary(const dc_report *report) {
    return report ? &report->summary : NULL;
}

const dc_diagnostic *dc_report_diagnostic(const dc_report *report, size_t index) {
    return report && index < report->diagnostics.count ? &report->diagnostics.items[index] : NULL;
}

const dc_change *dc_report_change(const dc_report *report, size_t index) {
    return report && index < report->changes.count ? report->changes.items[index] : NULL;
}

const dc_setting_change *dc_report_setting(const dc_report *report, size_t index) {
    return report && index < report->settings.count ? &report->settings.items[index] : NULL;
}

const char *dc_report_file(const dc_report *report, size_t index) {
    return report && index < report->files.count ? report->files.items[index] : NULL;
}

void dc_report_free(dc_report *report) {
    if (report) {
        dc__region_release(report->region);
    }
}
