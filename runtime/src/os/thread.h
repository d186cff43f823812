/* A thread of our own, and a lock that it can sleep on. */
#ifndef DIECAST_OS_THREAD_H
#define DIECAST_OS_THREAD_H

#include "base/memory.h"

typedef struct dc__thread dc__thread;

/** It is not started yet. Null if memory ran out. The allocator is borrowed. */
dc__thread *dc__thread_create(const dc_allocator *allocator);

/** Once. Signals go to the host's threads, never to this one. False if the system refuses. */
bool dc__thread_start(dc__thread *thread, void (*run)(void *argument), void *argument);

bool dc__thread_is_started(const dc__thread *thread);

/** Waits for it to end, if it was started. Null is allowed. */
void dc__thread_free(dc__thread *thread);

void dc__thread_lock(dc__thread *thread);
void dc__thread_unlock(dc__thread *thread);

/** With the lock held: gives it up until dc__thread_wake, or now and then for no reason. */
void dc__thread_sleep(dc__thread *thread);
void dc__thread_wake(dc__thread *thread);

#endif
