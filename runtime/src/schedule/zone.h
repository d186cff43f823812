/* Marks spans of work for the host's profiler, if it has one. */
#ifndef DIECAST_SCHEDULE_ZONE_H
#define DIECAST_SCHEDULE_ZONE_H

#include "diecast/world.h"

static inline uint64_t dc__zone_begin(const dc_hooks *hooks, const char *name) {
    return hooks->begin_zone ? hooks->begin_zone(hooks->user, name) : 0;
}

static inline void dc__zone_end(const dc_hooks *hooks, uint64_t zone) {
    if (hooks->end_zone) {
        hooks->end_zone(hooks->user, zone);
    }
}

#endif
