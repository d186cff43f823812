/* Waking a thread costs tens of microseconds, so everyone spins briefly before sleeping, and the
 * caller waits for jobs and not for workers: one that wakes too late just finds nothing to do. */
#include "os/pool.h"

#include "compiler.h"
#include "os/thread_name.h"

#include <uv.h>

enum {
    SPIN_NANOSECONDS = 50000,
    SPINS_PER_CLOCK_READ = 32
};

typedef struct worker {
    dc__pool *pool;
    uint32_t index;
    uv_thread_t thread;
} worker;

struct dc__pool {
    const dc_allocator *allocator;
    uv_mutex_t mutex;
    uv_cond_t work_arrived;
    uv_cond_t work_done;
    atomic_uint unclaimed;
    atomic_uint unfinished;
    atomic_bool stopping;
    /* Read only by a thread that holds an unfinished job, so they cannot change under it. */
    dc__job_fn *job;
    void *context;
    uint32_t job_count;
    uint32_t worker_count;
    worker workers[];
};

typedef bool condition_fn(dc__pool *pool);

uint32_t dc__core_count(void) {
#if UV_VERSION_HEX >= 0x012c00
    return uv_available_parallelism();
#else
    /* Before libuv 1.44 there is only the machine's count, whatever this process may use. */
    uv_cpu_info_t *cores = NULL;
    int count = 0;
    if (uv_cpu_info(&cores, &count) != 0) {
        return 1;
    }
    uv_free_cpu_info(cores, count);
    return count > 0 ? (uint32_t)count : 1;
#endif
}

static bool spin_until(dc__pool *pool, condition_fn *condition) {
    const uint64_t deadline = uv_hrtime() + SPIN_NANOSECONDS;
    do {
        for (int i = 0; i < SPINS_PER_CLOCK_READ; i++) {
            if (condition(pool)) {
                return true;
            }
            dc__relax();
        }
    } while (uv_hrtime() < deadline);
    return false;
}

static void wait_until(dc__pool *pool, condition_fn *condition, uv_cond_t *signal) {
    if (spin_until(pool, condition)) {
        return;
    }
    uv_mutex_lock(&pool->mutex);
    while (!condition(pool)) {
        uv_cond_wait(signal, &pool->mutex);
    }
    uv_mutex_unlock(&pool->mutex);
}

static void wake(dc__pool *pool, uv_cond_t *signal) {
    uv_mutex_lock(&pool->mutex);
    uv_cond_broadcast(signal);
    uv_mutex_unlock(&pool->mutex);
}

static bool is_wanted(dc__pool *pool) {
    return atomic_load(&pool->unclaimed) > 0 || atomic_load(&pool->stopping);
}

static bool is_done(dc__pool *pool) {
    return atomic_load(&pool->unfinished) == 0;
}

static void run_jobs(dc__pool *pool, uint32_t index) {
    unsigned left = atomic_load(&pool->unclaimed);
    while (left > 0) {
        if (atomic_compare_exchange_weak(&pool->unclaimed, &left, left - 1)) {
            pool->job(pool->context, index, pool->job_count - left);
            if (atomic_fetch_sub(&pool->unfinished, 1) == 1 && index != 0) {
                wake(pool, &pool->work_done);
            }
            left = atomic_load(&pool->unclaimed);
        }
    }
}

static void work(void *argument) {
    const worker *self = argument;
    dc__thread_name("diecast-worker");
    while (!atomic_load(&self->pool->stopping)) {
        run_jobs(self->pool, self->index);
        wait_until(self->pool, is_wanted, &self->pool->work_arrived);
    }
}

static bool create_signals(dc__pool *pool) {
    if (uv_mutex_init(&pool->mutex) != 0) {
        return false;
    }
    if (uv_cond_init(&pool->work_arrived) == 0) {
        if (uv_cond_init(&pool->work_done) == 0) {
            return true;
        }
        uv_cond_destroy(&pool->work_arrived);
    }
    uv_mutex_destroy(&pool->mutex);
    return false;
}

dc__pool *dc__pool_create(const dc_allocator *allocator, uint32_t threads) {
    dc__pool *pool = dc__alloc_zeroed(allocator, sizeof *pool + threads * sizeof(worker));
    if (!pool || !create_signals(pool)) {
        dc__free(allocator, pool);
        return NULL;
    }
    pool->allocator = allocator;
    for (uint32_t index = 1; index < threads; index++) {
        worker *next = &pool->workers[pool->worker_count];
        *next = (worker){.pool = pool, .index = index};
        if (uv_thread_create(&next->thread, work, next) != 0) {
            break;
        }
        pool->worker_count++;
    }
    return pool;
}

void dc__pool_free(dc__pool *pool) {
    if (!pool) {
        return;
    }
    atomic_store(&pool->stopping, true);
    wake(pool, &pool->work_arrived);
    for (uint32_t i = 0; i < pool->worker_count; i++) {
        (void)uv_thread_join(&pool->workers[i].thread);
    }
    uv_cond_destroy(&pool->work_done);
    uv_cond_destroy(&pool->work_arrived);
    uv_mutex_destroy(&pool->mutex);
    dc__free(pool->allocator, pool);
}

void dc__pool_run(dc__pool *pool, uint32_t job_count, dc__job_fn *job, void *context) {
    pool->job = job;
    pool->context = context;
    pool->job_count = job_count;
    atomic_store(&pool->unfinished, job_count);
    atomic_store(&pool->unclaimed, job_count);
    wake(pool, &pool->work_arrived);
    run_jobs(pool, 0);
    wait_until(pool, is_done, &pool->work_done);
}
