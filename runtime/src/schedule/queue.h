/* A world's command buffers, and the order in which they play back. */
#ifndef DIECAST_SCHEDULE_QUEUE_H
#define DIECAST_SCHEDULE_QUEUE_H

#include "schedule/commands.h"
#include "schedule/error_log.h"
#include "spawn/stage.h"

/** The commands that one job recorded. */
typedef struct dc__segment {
    dc_commands *commands;
    uint32_t begin;
    uint32_t end;
} dc__segment;

/** A worker's buffer, on cache lines that no other worker writes. */
typedef struct dc__lane {
    dc_commands commands;
    char padding[64];
} dc__lane;

typedef struct dc__queue {
    const dc_world_desc *desc;
    dc__stage *stage;
    dc_commands main;
    dc_commands playing; /**< what was in `main`, which observers fill again meanwhile */
    dc__lane *lanes;
    uint32_t lane_count;
    dc__segment *segments; /**< in the order of a run on one thread */
    uint32_t segment_count;
    uint32_t segment_capacity;
    uint32_t serial; /**< the last that a buffer was given */
    dc__error_log log;
} dc__queue;

/** False if memory ran out; it can still be freed. */
bool dc__queue_init(dc__queue *queue, const dc_world_desc *desc, dc__stage *stage,
                    uint32_t lane_count);

/** Drops what is waiting, and settles the log. */
void dc__queue_free(dc__queue *queue);

/** Appends `count` segments, at least one, which the caller fills in. Null if memory ran out. */
dc__segment *dc__queue_extend(dc__queue *queue, uint32_t count);

/** Plays back until nothing is waiting. Returns the first failure that a buffer remembers. */
dc_status dc__queue_flush(dc__queue *queue);

#endif
