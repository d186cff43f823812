#include "os/thread.h"

#include <signal.h>
#include <uv.h>

#ifdef __linux__
#include <linux/sched.h>
#endif

struct dc__thread {
    const dc_allocator *allocator;
    uv_thread_t handle;
    uv_mutex_t mutex;
    uv_cond_t woken;
    bool is_started;
};

dc__thread *dc__thread_create(const dc_allocator *allocator) {
    dc__thread *thread = dc__alloc_zeroed(allocator, sizeof *thread);
    if (thread && uv_mutex_init(&thread->mutex) == 0) {
        if (uv_cond_init(&thread->woken) == 0) {
            thread->allocator = allocator;
            return thread;
        }
        uv_mutex_destroy(&thread->mutex);
    }
    dc__free(allocator, thread);
    return NULL;
}

bool dc__thread_start(dc__thread *thread, void (*run)(void *argument), void *argument) {
#ifdef _WIN32
    /* It would else get the host's size, often 1 MiB. */
    const uv_thread_options_t options = {UV_THREAD_HAS_STACK_SIZE, 8U << 20U};
    thread->is_started = uv_thread_create_ex(&thread->handle, &options, run, argument) == 0;
#else
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    thread->is_started = uv_thread_create(&thread->handle, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
#endif
#ifdef __linux__
    /* Waking a batch thread does not push the host's off its core. */
    if (thread->is_started) {
        (void)pthread_setschedparam(thread->handle, SCHED_BATCH, &(struct sched_param){0});
    }
#endif
    return thread->is_started;
}

bool dc__thread_is_started(const dc__thread *thread) {
    return thread->is_started;
}

void dc__thread_free(dc__thread *thread) {
    if (!thread) {
        return;
    }
    if (thread->is_started) {
        (void)uv_thread_join(&thread->handle);
    }
    uv_cond_destroy(&thread->woken);
    uv_mutex_destroy(&thread->mutex);
    dc__free(thread->allocator, thread);
}

void dc__thread_lock(dc__thread *thread) {
    uv_mutex_lock(&thread->mutex);
}

void dc__thread_unlock(dc__thread *thread) {
    uv_mutex_unlock(&thread->mutex);
}

void dc__thread_sleep(dc__thread *thread) {
    uv_cond_wait(&thread->woken, &thread->mutex);
}

void dc__thread_wake(dc__thread *thread) {
    uv_cond_signal(&thread->woken);
}
