#include "schedule/error_log.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    TICKS_WHILE_FULL = 1024,
    COUNT_SIZE = 64 /* the room for the words around a count */
};

static void tell(const dc__error_log *log, dc_status code, const char *message) {
    if (log->desc->log) {
        log->desc->log(log->desc->log_user, &(dc_diagnostic){DC_SEVERITY_ERROR, code, message});
    }
}

bool dc__error_log_count(dc__error_log *log, uint64_t kind, dc_status code) {
    for (uint32_t i = 0; i < log->count; i++) {
        if (log->errors[i].kind == kind && log->errors[i].code == code) {
            log->errors[i].repeats++;
            return true;
        }
    }
    if (log->count < DC__ERROR_KINDS) {
        return false;
    }
    log->others++;
    log->other_code = code;
    return true;
}

void dc__error_log_add(dc__error_log *log, uint64_t kind, dc_status code, const char *message) {
    dc__logged_error *error = &log->errors[log->count++];
    *error = (dc__logged_error){.kind = kind, .code = code};
    (void)snprintf(error->message, sizeof error->message, "%s", message);
    tell(log, code, message);
}

void dc__error_log_settle(dc__error_log *log) {
    char message[DC__ERROR_MESSAGE_SIZE + COUNT_SIZE];
    for (uint32_t i = 0; i < log->count; i++) {
        const dc__logged_error *error = &log->errors[i];
        if (error->repeats > 0) {
            (void)snprintf(message, sizeof message, "%" PRIu64 " more %s: %s", error->repeats,
                           error->repeats == 1 ? "time" : "times", error->message);
            tell(log, error->code, message);
        }
    }
    if (log->others > 0) {
        (void)snprintf(message, sizeof message, "%" PRIu64 " more, of too many kinds to list",
                       log->others);
        tell(log, log->other_code, message);
    }
    log->count = 0;
    log->others = 0;
}

void dc__error_log_tick(dc__error_log *log, uint64_t tick) {
    if (log->others > 0 && tick % TICKS_WHILE_FULL == 0) {
        dc__error_log_settle(log);
    }
}
