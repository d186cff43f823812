#include "schedule/error_log.h"

#include "base/hash.h"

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

/* False if the kind is not among them. */
static bool repeat(dc__logged_error *errors, size_t count, uint64_t kind, dc_status code,
                   uint64_t tick) {
    for (size_t i = 0; i < count; i++) {
        if (errors[i].kind == kind && errors[i].code == code) {
            errors[i].repeats++;
            errors[i].tick = tick;
            return true;
        }
    }
    return false;
}

static void record(dc__logged_error *error, uint64_t kind, dc_status code, uint64_t tick,
                   const char *message) {
    *error = (dc__logged_error){.kind = kind, .tick = tick, .code = code};
    (void)snprintf(error->message, sizeof error->message, "%s", message);
}

static size_t failures_kept(const dc__error_log *log) {
    return log->failure_count < DC__FAILURE_KINDS ? (size_t)log->failure_count : DC__FAILURE_KINDS;
}

bool dc__error_log_count(dc__error_log *log, uint64_t kind, dc_status code) {
    if (repeat(log->errors, log->count, kind, code, log->tick)) {
        return true;
    }
    if (log->count < DC__ERROR_KINDS) {
        return false;
    }
    log->others++;
    log->other_code = code;
    log->other_tick = log->tick;
    return true;
}

void dc__error_log_add(dc__error_log *log, uint64_t kind, dc_status code, const char *message) {
    record(&log->errors[log->count++], kind, code, log->tick, message);
    tell(log, code, message);
}

void dc__error_log_fail(dc__error_log *log, dc_status code, const char *message) {
    const uint64_t kind = dc__hash_text(0, message);
    if (!repeat(log->failures, failures_kept(log), kind, code, log->tick)) {
        record(&log->failures[log->failure_count++ % DC__FAILURE_KINDS], kind, code, log->tick,
               message);
    }
}

bool dc__error_log_read(const dc__error_log *log, size_t index, dc_run_error *out) {
    const size_t listed = log->count + failures_kept(log);
    if (index < listed) {
        const dc__logged_error *error =
            index < log->count ? &log->errors[index] : &log->failures[index - log->count];
        *out = (dc_run_error){error->code, error->message, error->repeats + 1, error->tick};
        return true;
    }
    if (index == listed && log->others > 0) {
        *out = (dc_run_error){log->other_code, "other errors, of too many kinds to list",
                              log->others, log->other_tick};
        return true;
    }
    return false;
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
    log->failure_count = 0;
}

void dc__error_log_tick(dc__error_log *log, uint64_t tick) {
    if (log->others > 0 && tick % TICKS_WHILE_FULL == 0) {
        dc__error_log_settle(log);
    }
}
