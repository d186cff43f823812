/* Errors of a running world, on their way to the host's log. Each kind is logged when it first
 * happens; its repeats are only counted, until the log is settled. It never allocates. */
#ifndef DIECAST_SCHEDULE_ERROR_LOG_H
#define DIECAST_SCHEDULE_ERROR_LOG_H

#include "diecast/world.h"

enum {
    DC__ERROR_KINDS = 32,
    DC__FAILURE_KINDS = 8,
    DC__ERROR_MESSAGE_SIZE = 1024
};

typedef struct dc__logged_error {
    uint64_t kind;
    uint64_t repeats;
    uint64_t tick; /**< of the latest */
    dc_status code;
    char message[DC__ERROR_MESSAGE_SIZE];
} dc__logged_error;

/** Set `desc`, and zero the rest. */
typedef struct dc__error_log {
    const dc_world_desc *desc;
    dc__logged_error errors[DC__ERROR_KINDS];
    uint32_t count;
    uint64_t others; /**< errors of the kinds that found no room */
    dc_status other_code;
    uint64_t other_tick;
    dc__logged_error failures[DC__FAILURE_KINDS]; /**< of whole ticks: a ring of the latest kinds */
    uint64_t failure_count;                       /**< kinds that have entered the ring */
    uint64_t tick;                                /**< set it as each tick begins */
} dc__error_log;

/** Counts an error if its kind has been logged, or there is no room for another kind. If it returns
 *  false, call dc__error_log_add. `kind` is a hash of what makes two errors the same. */
bool dc__error_log_count(dc__error_log *log, uint64_t kind, dc_status code);

void dc__error_log_add(dc__error_log *log, uint64_t kind, dc_status code, const char *message);

/** Notes that the tick failed. That is not logged, since the host has the status. */
void dc__error_log_fail(dc__error_log *log, dc_status code, const char *message);

/** As dc_world_run_error. */
bool dc__error_log_read(const dc__error_log *log, size_t index, dc_run_error *out);

/** Logs the counts and forgets the kinds, so that each is logged again if it goes on. */
void dc__error_log_settle(dc__error_log *log);

/** Call it after each tick. Now and then it settles a log that is full, to let new kinds in. */
void dc__error_log_tick(dc__error_log *log, uint64_t tick);

#endif
