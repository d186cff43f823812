/* The one lock of the whole process, for calls into libraries that write global variables. */
#ifndef DIECAST_OS_LOCK_H
#define DIECAST_OS_LOCK_H

void dc__process_lock(void);
void dc__process_unlock(void);

#endif
