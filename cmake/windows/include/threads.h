/* What the tests and the examples use of C11's threads, which MinGW lacks. */
#ifndef DIECAST_WINDOWS_THREADS_H
#define DIECAST_WINDOWS_THREADS_H

#include <time.h>

__declspec(dllimport) void __stdcall Sleep(unsigned long milliseconds);
__declspec(dllimport) unsigned long __stdcall GetCurrentThreadId(void);

typedef unsigned long thrd_t;

#define thrd_current GetCurrentThreadId
#define thrd_equal(a, b) ((a) == (b))

static inline int thrd_sleep(const struct timespec *time, struct timespec *left) {
    (void)left;
    Sleep((unsigned long)(time->tv_sec * 1000 + (time->tv_nsec + 999999) / 1000000));
    return 0;
}

#endif
