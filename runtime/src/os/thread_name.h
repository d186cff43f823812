/* Names for our threads, which debuggers and profilers show. */
#ifndef DIECAST_OS_THREAD_NAME_H
#define DIECAST_OS_THREAD_NAME_H

/** Names the calling thread, on Linux or with libuv 1.50. At most 15 bytes. */
void dc__thread_name(const char *name);

#endif
