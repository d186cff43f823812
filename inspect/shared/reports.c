#include "shared/reports.h"

const char *dc__severity_name(const dc_diagnostic *diagnostic) {
    static const char *const NAMES[] = {[DC_SEVERITY_ERROR] = "error",
                                        [DC_SEVERITY_WARNING] = "warning",
                                        [DC_SEVERITY_NOTE] = "note"};
    return NAMES[diagnostic->severity];
}

const char *dc__report_first_error(const dc_report *report) {
    const dc_diagnostic *diagnostic = NULL;
    for (size_t i = 0; (diagnostic = dc_report_diagnostic(report, i)); i++) {
        if (diagnostic->severity == DC_SEVERITY_ERROR) {
            return diagnostic->message;
        }
    }
    return NULL;
}

void dc__put_diagnostic(cJSON *list, const dc_diagnostic *diagnostic) {
    const dc_location *at = &diagnostic->location;
    cJSON *item = dc__put_object(list, NULL);
    dc__put_text(item, "severity", dc__severity_name(diagnostic));
    dc__put_text(item, "code", dc_status_name(diagnostic->code));
    dc__put_text(item, "file", at->file);
    dc__put(item, "line", at->file ? cJSON_CreateNumber(at->line) : cJSON_CreateNull());
    dc__put(item, "column", at->file ? cJSON_CreateNumber(at->column) : cJSON_CreateNull());
    dc__put_text(item, "message", diagnostic->message);
}

void dc__put_diagnostics(cJSON *object, const dc_report *report) {
    cJSON *list = dc__put_array(object, "diagnostics");
    const dc_diagnostic *diagnostic = NULL;
    for (size_t i = 0; (diagnostic = dc_report_diagnostic(report, i)); i++) {
        dc__put_diagnostic(list, diagnostic);
    }
}

static void fill_change(cJSON *out, const dc_change *change) {
    dc__put_text(out, "prefab", change->prefab);
    dc__put_text(out, "field", change->field);
    dc__put_raw(out, "before", change->before);
    dc__put_raw(out, "after", change->after);
    if (change->varies) {
        dc__put_bool(out, "varies", true);
    }
    dc__put_count(out, "taken", change->taken);
    cJSON *kept = dc__put_object(out, "kept");
    dc__put_count(kept, "given", change->kept_given);
    dc__put_count(kept, "modified", change->kept_modified);
    dc__put_count(kept, "never", change->kept_never);
}

void dc__put_report(cJSON *parent, const char *key, const dc_report *report) {
    const dc_summary *summary = dc_report_summary(report);
    cJSON *out = dc__put_object(parent, key);
    dc__put_bool(out, "ok", summary->ok);
    dc__put_diagnostics(out, report);
    dc__put_count(out, "changed", summary->changed);
    dc__put_count(out, "spawned", summary->spawned);
    dc__put_count(out, "destroyed", summary->destroyed);
    cJSON *files = dc__put_array(out, "files");
    for (size_t i = 0; dc_report_file(report, i); i++) {
        dc__put_text(files, NULL, dc_report_file(report, i));
    }
    dc__put_count(out, "prefabs", summary->prefabs);
    dc__put_number(out, "seconds", "%.6f", summary->seconds);
    cJSON *changes = dc__put_array(out, "changes");
    for (size_t i = 0; dc_report_change(report, i); i++) {
        fill_change(dc__put_object(changes, NULL), dc_report_change(report, i));
    }
    cJSON *settings = dc__put_array(out, "settings");
    const dc_setting_change *setting = NULL;
    for (size_t i = 0; (setting = dc_report_setting(report, i)); i++) {
        cJSON *item = dc__put_object(settings, NULL);
        dc__put_text(item, "name", setting->name);
        dc__put_raw(item, "before", setting->before);
        dc__put_raw(item, "after", setting->after);
    }
}
