#include "os/lock.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void dc__process_lock(void) {
    pthread_mutex_lock(&lock);
}

void dc__process_unlock(void) {
    pthread_mutex_unlock(&lock);
}
