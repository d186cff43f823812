/* libuv's mutex would need a call to set it up. */
#include "os/lock.h"

#ifdef _WIN32

#include <windows.h>

static SRWLOCK lock = SRWLOCK_INIT;

void dc__process_lock(void) {
    AcquireSRWLockExclusive(&lock);
}

void dc__process_unlock(void) {
    ReleaseSRWLockExclusive(&lock);
}

#else

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void dc__process_lock(void) {
    pthread_mutex_lock(&lock);
}

void dc__process_unlock(void) {
    pthread_mutex_unlock(&lock);
}

#endif
