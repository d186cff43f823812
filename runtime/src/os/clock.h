/* Time, for reports and for the watcher. No simulation result depends on it. */
#ifndef DIECAST_OS_CLOCK_H
#define DIECAST_OS_CLOCK_H

/** Seconds since an arbitrary moment. It never goes back. */
double dc__clock_seconds(void);

#endif
