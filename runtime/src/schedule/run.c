#include "schedule/run.h"

#include "os/clock.h"
#include "schedule/zone.h"

/* Sharing a system out costs up to a few tens of microseconds. It is worth it for a system that
 * has this many rows, or took this long last time. The choice never changes a result. */
enum {
    PARALLEL_ROWS = 65536,
    PARALLEL_MICROSECONDS = 200,
    JOBS_PER_THREAD = 4
};

/* One system's turn over chunks. Each job is a range of them, and has a segment. */
typedef struct turn {
    const dc__call *call;
    dc__segment *segments;
    uint32_t job_count;
    atomic_uint next_job; /* for the host's job system */
} turn;

bool dc__runner_reserve(dc__runner *runner, uint32_t query_count) {
    const uint32_t count = runner->gathering_count;
    if (!dc__reserve(runner->allocator, &runner->gatherings, &runner->gathering_count, query_count,
                     sizeof *runner->gatherings)) {
        return false;
    }
    for (uint32_t i = count; i < runner->gathering_count; i++) {
        runner->gatherings[i] = (dc__gathering){0};
    }
    return true;
}

void dc__runner_free(dc__runner *runner) {
    dc__pool_free(runner->pool);
    for (uint32_t i = 0; i < runner->gathering_count; i++) {
        dc__free(runner->allocator, runner->gatherings[i].batches);
        dc__free(runner->allocator, (void *)runner->gatherings[i].data);
    }
    dc__free(runner->allocator, runner->gatherings);
    dc__free(runner->allocator, runner->chunks.items);
}

static dc__call new_call(dc__runner *runner, const dc__schedule_plan *plan,
                         const dc__system_entry *entry, dc_commands *commands) {
    for (uint32_t i = 0; i < entry->system->query_count; i++) {
        runner->gatherings[i].query = NULL;
    }
    const dc_call call = {
        .world = runner->world,
        .commands = commands,
        .dt = entry->dt,
        .tick = runner->tick,
        .params = entry->params,
        .user = entry->system->desc.user,
        .state = entry->state,
        .bindings = entry->queries[0].bindings,
        .query = entry->queries[0].query,
        .since = entry->mark,
        .params_type = entry->system->params ? entry->system->params->type : NULL,
    };
    return (dc__call){call, runner, plan, entry, entry->salt};
}

void dc__runner_start(dc__runner *runner, const dc__schedule_plan *plan, dc__system_entry *entry) {
    entry->started = true;
    if (entry->system->desc.start) {
        const dc__call call = new_call(runner, plan, entry, &runner->queue->main);
        entry->state = entry->system->desc.start(&call.call);
    }
}

void dc__runner_stop(dc__runner *runner, const dc__schedule_plan *plan, dc__system_entry *entry) {
    if (entry->system->desc.stop) {
        const dc__call call = new_call(runner, plan, entry, &runner->queue->main);
        dc__store_lock(runner->store);
        entry->system->desc.stop(&call.call);
        dc__store_unlock(runner->store);
    }
    entry->started = false;
    entry->state = NULL;
}

void dc__batch_data(const dc__bound_query *query, dc_view *view, void **data) {
    for (uint32_t i = 0; i < query->needs->count; i++) {
        const dc_binding *binding = &query->bindings[i];
        char *column = NULL;
        if (binding->kind != 0 && query->needs->items[i].writes) {
            column = dc_view_write(view, binding->component);
        } else if (binding->kind != 0) {
            column = (char *)dc_view_read(view, binding->component);
        }
        data[i] = column ? column + binding->offset : NULL;
    }
}

static void run_view(dc_view *view, void *user) {
    const dc__call *call = user;
    const dc__bound_query *query = &call->entry->queries[0];
    const dc_system_desc *desc = &call->entry->system->desc;
    if (!desc->calling_thread) {
        dc__commands_begin_call(call->call.commands);
    }
    void *data[DC_MAX_NEEDS];
    dc__batch_data(query, view, data);
    if (desc->chunk) {
        desc->chunk(&call->call, &(dc_batch){view->count, view->entities, data, query->bindings});
        return;
    }
    for (uint32_t row = 0; row < view->count; row++) {
        void *row_data[DC_MAX_NEEDS];
        dc__batch_row(query, data, row, row_data);
        desc->entity(&call->call, view->entities[row], row_data);
    }
}

static void run_job(void *context, uint32_t worker, uint32_t job) {
    const turn *self = context;
    dc__call call = *self->call;
    const dc__runner *runner = call.runner;
    dc_commands *commands = &runner->queue->lanes[worker].commands;
    call.call.commands = commands;
    call.call.worker = worker;
    const uint64_t zone = dc__zone_begin(runner->hooks, call.entry->info.name);
    dc__commands_begin_call(commands);
    const uint32_t begin = commands->size;
    if (call.entry->system->desc.tick) {
        call.entry->system->desc.tick(&call.call);
    }
    const size_t count = runner->chunks.count;
    const size_t end = count * (job + 1) / self->job_count;
    for (size_t i = count * job / self->job_count; i < end; i++) {
        dc__query_visit(runner->store, call.call.query, call.call.since, runner->chunks.items[i],
                        run_view, &call);
    }
    self->segments[job] = (dc__segment){commands, begin, commands->size};
    dc__zone_end(runner->hooks, zone);
}

/* One of the host's jobs is one of our workers, so it needs no thread to itself. */
static void work_for_host(void *context, uint32_t worker) {
    turn *self = context;
    for (uint32_t job = atomic_fetch_add(&self->next_job, 1); job < self->job_count;
         job = atomic_fetch_add(&self->next_job, 1)) {
        run_job(self, worker, job);
    }
}

static void share_out(const dc__runner *runner, turn *self) {
    const dc_hooks *hooks = runner->hooks;
    if (hooks->run_jobs) {
        const uint32_t workers =
            runner->threads < self->job_count ? runner->threads : self->job_count;
        hooks->run_jobs(hooks->user, workers, work_for_host, self);
    } else {
        dc__pool_run(runner->pool, self->job_count, run_job, self);
    }
}

/* 1 means that the system runs inline. */
static uint32_t count_jobs(dc__runner *runner, const dc__system_entry *entry) {
    const bool is_heavy = runner->chunks.rows >= PARALLEL_ROWS ||
                          entry->work_seconds * 1e6 >= (double)PARALLEL_MICROSECONDS;
    if (runner->threads == 1 || runner->chunks.count < 2 || entry->system->desc.calling_thread ||
        !is_heavy) {
        return 1;
    }
    if (!runner->pool && !runner->hooks->run_jobs) {
        runner->pool = dc__pool_create(runner->allocator, runner->threads);
    }
    const uint32_t most =
        runner->pool || runner->hooks->run_jobs ? runner->threads * JOBS_PER_THREAD : 1;
    return runner->chunks.count < most ? runner->chunks.count : most;
}

static dc_status list_chunks(dc__runner *runner, const dc__system_entry *entry) {
    if (entry->system->desc.tick) {
        runner->chunks.count = 0;
        return DC_OK;
    }
    return dc__query_chunks(runner->store, entry->queries[0].query, entry->mark, &runner->chunks);
}

dc_status dc__runner_run(dc__runner *runner, const dc__schedule_plan *plan, dc__system_entry *entry,
                         float dt) {
    const double started = dc__clock_seconds();
    const dc_status status = list_chunks(runner, entry);
    if (status != DC_OK) {
        return status;
    }
    const uint32_t job_count = count_jobs(runner, entry);
    dc__segment *segments = dc__queue_extend(runner->queue, job_count);
    if (!segments) {
        return DC_OUT_OF_MEMORY;
    }
    dc__call call = new_call(runner, plan, entry, &runner->queue->lanes[0].commands);
    call.call.dt = dt;
    turn self = {&call, segments, job_count};
    dc__store_lock(runner->store);
    if (job_count == 1) {
        run_job(&self, 0, 0);
    } else {
        for (uint32_t i = 1; i < entry->system->query_count; i++) {
            dc__call_gather(&call, i);
        }
        share_out(runner, &self);
    }
    dc__store_unlock(runner->store);
    entry->mark = dc__query_mark(runner->store);
    entry->info.runs++;
    entry->info.seconds = dc__clock_seconds() - started;
    entry->info.total_seconds += entry->info.seconds;
    /* Shared out, it counts double: so it neither flips back at once nor stays for ever. */
    entry->work_seconds = entry->info.seconds * (job_count == 1 ? 1 : 2);
    return DC_OK;
}
