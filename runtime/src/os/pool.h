/* Threads that share out numbered jobs. */
#ifndef DIECAST_OS_POOL_H
#define DIECAST_OS_POOL_H

#include "base/memory.h"

typedef struct dc__pool dc__pool;

/** `worker` is below the pool's number of threads, and 0 is the caller. */
typedef void dc__job_fn(void *context, uint32_t worker, uint32_t job);

/** How many threads this process can run at once. */
uint32_t dc__core_count(void);

/** `threads` counts the caller's. It makes do with fewer if the system refuses some. Null if
 *  memory ran out. The allocator is borrowed. */
dc__pool *dc__pool_create(const dc_allocator *allocator, uint32_t threads);

/** Null is allowed. */
void dc__pool_free(dc__pool *pool);

/** Runs each job once, some on the calling thread, and returns when all are done. */
void dc__pool_run(dc__pool *pool, uint32_t job_count, dc__job_fn *job, void *context);

#endif
