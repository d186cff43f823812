/* Compiles candidates on a thread of its own, and frees them there too, with what they replaced.
 * All but dc__background_order belong to the thread that owns the world. */
#ifndef DIECAST_RELOAD_BACKGROUND_H
#define DIECAST_RELOAD_BACKGROUND_H

#include "reload/candidate.h"

typedef struct dc__background dc__background;

/** Who wants a compile. Each has one order at a time, and the host's goes first. */
typedef enum dc__client {
    DC__CLIENT_HOST,
    DC__CLIENT_WATCHER,
    DC__CLIENT_COUNT
} dc__client;

typedef struct dc__compile_job {
    dc__candidate candidate;
    dc_status status; /**< of the compile */
    dc_reload_desc desc;
    dc__client client;
    bool is_open;
    struct dc__compile_job *next_retired;
} dc__compile_job;

/** It has no thread yet. Without `takes_host_orders`, those are compiled when they are taken. Null
 * if memory ran out. The arguments are borrowed. */
dc__background *dc__background_create(const dc_allocator *allocator, const dc__file_system *system,
                                      bool takes_host_orders);

/** Waits for the compile at hand. Null is allowed. */
void dc__background_free(dc__background *background);

/** Starts the thread, unless it runs. False if the system refuses. */
bool dc__background_start(dc__background *background);

/** What later compiles start from. The watcher's earlier ones are dropped, and the host's redone.
 */
void dc__background_set_baseline(dc__background *background, const dc__baseline *baseline);

/** Orders a compile. The watcher's replaces its earlier ones, and null just withdraws those. The
 * host may have one at a time, or else DC_WORLD_BUSY. The paths are copied. */
dc_status dc__background_order(dc__background *background, dc__client client,
                               const dc_reload_desc *desc);

/** Whether a job is finished, at the cost of one load. */
bool dc__background_is_ready(const dc__background *background);

/** A finished job, whose baseline is the latest; or null. It must be retired. */
dc__compile_job *dc__background_take(dc__background *background);
void dc__background_retire(dc__background *background, dc__compile_job *job);

#endif
