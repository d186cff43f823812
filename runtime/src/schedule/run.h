/* Calling a plan's systems: their hooks, and their turns on one thread or several. */
#ifndef DIECAST_SCHEDULE_RUN_H
#define DIECAST_SCHEDULE_RUN_H

#include "os/pool.h"
#include "schedule/plan.h"
#include "schedule/queue.h"
#include "store/query.h"

/** The batches of one query, gathered for cursors. It keeps its room from turn to turn. */
typedef struct dc__gathering {
    const dc__bound_query *query; /**< null until it is gathered in this turn */
    dc_batch *batches;            /**< without their `data` */
    uint32_t batch_count;
    uint32_t batch_capacity;
    void **data; /**< that of each batch, one after another */
    uint32_t data_capacity;
    bool failed;
} dc__gathering;

/** The first dc_call_fail that no tick has reported yet. */
typedef struct dc__failure {
    atomic_int status; /**< whoever sets it writes the reason */
    char reason[512];
} dc__failure;

/** Set the fields up to `threads`, and zero the rest. */
typedef struct dc__runner {
    dc_world *world;
    const dc_allocator *allocator;
    const dc_hooks *hooks;
    dc__store *store;
    dc__queue *queue;
    uint32_t threads;
    dc__pool *pool; /**< started by the first system that is worth sharing out */
    dc__chunk_list chunks;
    dc__gathering *gatherings; /**< one for each query of the running system */
    uint32_t gathering_count;
    uint64_t tick;
    dc__failure failure;
} dc__runner;

/** What a dc_call really is. */
typedef struct dc__call {
    dc_call call;
    dc__runner *runner;
    const dc__schedule_plan *plan;
    const dc__system_entry *entry;
    uint64_t salt;
} dc__call;

/** Makes room for systems with this many queries. False if memory ran out. */
bool dc__runner_reserve(dc__runner *runner, uint32_t query_count);

void dc__runner_free(dc__runner *runner);

/** These two call an entry's hook, which records in the main buffer. */
void dc__runner_start(dc__runner *runner, const dc__schedule_plan *plan, dc__system_entry *entry);
void dc__runner_stop(dc__runner *runner, const dc__schedule_plan *plan, dc__system_entry *entry);

/** Gives an entry its turn, and queues its commands. Fails only if memory ran out. */
dc_status dc__runner_run(dc__runner *runner, const dc__schedule_plan *plan, dc__system_entry *entry,
                         float dt);

/** Sets data[i] to where a view has the data of need i, and marks what the needs write. */
void dc__batch_data(const dc__bound_query *query, dc_view *view, void **data);

/** Sets out[i] to the data of need i in a row of a batch whose first row has data[i]. */
static inline void dc__batch_row(const dc__bound_query *query, void *const *data, size_t row,
                                 void **out) {
    for (uint32_t i = 0; i < query->needs->count; i++) {
        out[i] = data[i] ? (char *)data[i] + row * query->bindings[i].stride : NULL;
    }
}

/** The batches of the call's query with this index. Workers may ask only for what the calling
 *  thread has asked for in this turn. */
const dc__gathering *dc__call_gather(const dc__call *call, uint32_t query);

#endif
