#include "reload/background.h"

#include "os/thread.h"
#include "os/thread_name.h"

struct dc__background {
    const dc_allocator *allocator;
    const dc__file_system *system;
    dc__thread *thread;
    bool takes_host_orders;
    atomic_bool is_ready;

    /* The rest is under the thread's lock. */
    dc__baseline baseline;
    dc__compile_job *waiting[DC__CLIENT_COUNT];
    dc__compile_job *running;
    bool running_is_stale;
    dc__compile_job *finished[DC__CLIENT_COUNT];
    dc__compile_job *retired;
    bool stopping;
};

/* One allocation holds the job, its list of paths, and their text. */
static dc__compile_job *new_job(const dc_allocator *allocator, dc__client client,
                                const dc_reload_desc *desc) {
    size_t size = sizeof(dc__compile_job) + desc->path_count * sizeof(char *);
    for (size_t i = 0; i < desc->path_count; i++) {
        size += desc->paths[i] ? strlen(desc->paths[i]) + 1 : 0;
    }
    dc__compile_job *job = dc__alloc(allocator, size);
    if (!job) {
        return NULL;
    }
    const char **paths = (const char **)(job + 1);
    char *text = (char *)(paths + desc->path_count);
    *job = (dc__compile_job){.desc = *desc, .client = client};
    job->desc.paths = desc->paths ? paths : NULL;
    for (size_t i = 0; i < desc->path_count; i++) {
        const size_t length = desc->paths[i] ? strlen(desc->paths[i]) + 1 : 0;
        paths[i] = length ? memcpy(text, desc->paths[i], length) : NULL;
        text += length;
    }
    return job;
}

static void close_job(dc__compile_job *job) {
    if (job->is_open) {
        dc__candidate_close(&job->candidate);
        job->is_open = false;
    }
}

static void free_jobs(const dc__background *background, dc__compile_job *job) {
    while (job) {
        dc__compile_job *next = job->next_retired;
        close_job(job);
        dc__free(background->allocator, job);
        job = next;
    }
}

/* With the lock held */

static void retire(dc__background *background, dc__compile_job **job) {
    if (*job) {
        (*job)->next_retired = background->retired;
        background->retired = *job;
        *job = NULL;
    }
}

static void publish(dc__background *background) {
    const bool host_compiles =
        background->waiting[DC__CLIENT_HOST] && !background->takes_host_orders;
    atomic_store(&background->is_ready, host_compiles || background->finished[DC__CLIENT_HOST] ||
                                            background->finished[DC__CLIENT_WATCHER]);
}

static void wake_and_unlock(dc__background *background) {
    const bool has_work = background->stopping || background->retired ||
                          background->waiting[DC__CLIENT_HOST] ||
                          background->waiting[DC__CLIENT_WATCHER];
    publish(background);
    dc__thread_unlock(background->thread);
    if (has_work) {
        dc__thread_wake(background->thread);
    }
}

/* The lock is given up meanwhile. */
static void compile(dc__background *background, dc__compile_job *job) {
    const dc__baseline baseline = background->baseline;
    dc__baseline_retain(&baseline);
    dc__thread_unlock(background->thread);
    close_job(job);
    dc__candidate_open(&job->candidate, background->allocator, &baseline);
    dc__baseline_release(&baseline);
    job->is_open = true;
    const dc__compile_request request = {background->system, job->desc.paths, job->desc.path_count,
                                         baseline.options, .compares_ahead = true};
    job->status = dc__candidate_compile(&job->candidate, &request);
    dc__thread_lock(background->thread);
}

static void run_job(dc__background *background, dc__client client) {
    dc__compile_job *job = background->waiting[client];
    background->waiting[client] = NULL;
    background->running = job;
    background->running_is_stale = false;
    compile(background, job);
    background->running = NULL;
    if (!background->running_is_stale) {
        retire(background, &background->finished[client]);
        background->finished[client] = job;
    } else if (client == DC__CLIENT_HOST) {
        background->waiting[client] = job;
    } else {
        retire(background, &job);
    }
    publish(background);
}

static void run(void *argument) {
    dc__background *background = argument;
    dc__thread_name("diecast-compile");
    dc__thread_lock(background->thread);
    while (!background->stopping) {
        dc__compile_job *retired = background->retired;
        if (retired) {
            background->retired = NULL;
            dc__thread_unlock(background->thread);
            free_jobs(background, retired);
            dc__thread_lock(background->thread);
        } else if (background->waiting[DC__CLIENT_HOST] && background->takes_host_orders) {
            run_job(background, DC__CLIENT_HOST);
        } else if (background->waiting[DC__CLIENT_WATCHER]) {
            run_job(background, DC__CLIENT_WATCHER);
        } else {
            dc__thread_sleep(background->thread);
        }
    }
    dc__thread_unlock(background->thread);
}

static bool is_running_for(const dc__background *background, dc__client client) {
    return background->running && background->running->client == client;
}

static void withdraw_watcher_orders(dc__background *background) {
    retire(background, &background->waiting[DC__CLIENT_WATCHER]);
    retire(background, &background->finished[DC__CLIENT_WATCHER]);
    background->running_is_stale |= is_running_for(background, DC__CLIENT_WATCHER);
}

/* From outside */

dc__background *dc__background_create(const dc_allocator *allocator, const dc__file_system *system,
                                      bool takes_host_orders) {
    dc__background *background = dc__alloc(allocator, sizeof *background);
    dc__thread *thread = background ? dc__thread_create(allocator) : NULL;
    if (!thread) {
        dc__free(allocator, background);
        return NULL;
    }
    *background = (dc__background){allocator, system, thread, takes_host_orders};
    return background;
}

void dc__background_free(dc__background *background) {
    if (!background) {
        return;
    }
    dc__thread_lock(background->thread);
    background->stopping = true;
    wake_and_unlock(background);
    dc__thread_free(background->thread);
    for (size_t i = 0; i < DC__CLIENT_COUNT; i++) {
        free_jobs(background, background->waiting[i]);
        free_jobs(background, background->finished[i]);
    }
    free_jobs(background, background->retired);
    dc__baseline_release(&background->baseline);
    dc__free(background->allocator, background);
}

bool dc__background_start(dc__background *background) {
    return dc__thread_is_started(background->thread) ||
           dc__thread_start(background->thread, run, background);
}

void dc__background_set_baseline(dc__background *background, const dc__baseline *baseline) {
    dc__baseline_retain(baseline);
    dc__thread_lock(background->thread);
    const dc__baseline old = background->baseline;
    background->baseline = *baseline;
    background->running_is_stale = true;
    withdraw_watcher_orders(background);
    if (background->finished[DC__CLIENT_HOST]) {
        background->waiting[DC__CLIENT_HOST] = background->finished[DC__CLIENT_HOST];
        background->finished[DC__CLIENT_HOST] = NULL;
    }
    wake_and_unlock(background);
    dc__baseline_release(&old);
}

dc_status dc__background_order(dc__background *background, dc__client client,
                               const dc_reload_desc *desc) {
    dc__compile_job *job = desc ? new_job(background->allocator, client, desc) : NULL;
    if (desc && !job) {
        return DC_OUT_OF_MEMORY;
    }
    dc__thread_lock(background->thread);
    const bool is_refused =
        client == DC__CLIENT_HOST && (background->waiting[client] || background->finished[client] ||
                                      is_running_for(background, client));
    if (!job) {
        withdraw_watcher_orders(background);
    } else if (!is_refused) {
        retire(background, &background->waiting[client]);
        background->waiting[client] = job;
    }
    wake_and_unlock(background);
    if (is_refused) {
        free_jobs(background, job);
    }
    return is_refused ? DC_WORLD_BUSY : DC_OK;
}

bool dc__background_is_ready(const dc__background *background) {
    return atomic_load_explicit(&background->is_ready, memory_order_relaxed);
}

dc__compile_job *dc__background_take(dc__background *background) {
    dc__thread_lock(background->thread);
    dc__compile_job **slot =
        &background->finished[background->finished[DC__CLIENT_HOST] ? DC__CLIENT_HOST
                                                                    : DC__CLIENT_WATCHER];
    if (background->waiting[DC__CLIENT_HOST] && !background->takes_host_orders) {
        slot = &background->waiting[DC__CLIENT_HOST];
        compile(background, *slot);
    }
    dc__compile_job *job = *slot;
    *slot = NULL;
    publish(background);
    dc__thread_unlock(background->thread);
    return job;
}

void dc__background_retire(dc__background *background, dc__compile_job *job) {
    if (!dc__thread_is_started(background->thread)) {
        free_jobs(background, job);
        return;
    }
    dc__thread_lock(background->thread);
    retire(background, &job);
    wake_and_unlock(background);
}
