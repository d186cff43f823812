/* The first step of a reload: files are compiled to new definitions, or to diagnostics. It touches
 * no world and changes nothing that it starts from, so any thread may do it. */
#ifndef DIECAST_RELOAD_CANDIDATE_H
#define DIECAST_RELOAD_CANDIDATE_H

#include "reload/transition.h"
#include "spawn/stage.h"

/** What a world has, as far as a compile starts from it. Any member may be null. */
typedef struct dc__baseline {
    const dc__project *project;
    const dc__files *latest_files; /**< what the last reload read, good or not */
    dc__stage_layouts layouts;
    dc__scene_options options;
} dc__baseline;

void dc__baseline_retain(const dc__baseline *baseline);
void dc__baseline_release(const dc__baseline *baseline);

typedef struct dc__compile_request {
    const dc__file_system *system;
    const char *const *paths; /**< as in dc_reload_desc */
    size_t path_count;
    dc__scene_options options;
    dc__name_list mentioned; /**< as in dc__project_request */
    bool restoring;          /**< the entities will come from a save */
    bool restarting;     /**< no file is read: it is the baseline's project, with these options */
    bool compares_ahead; /**< work out the transitions now, and not when a plan needs them */
} dc__compile_request;

/** One thread at a time uses it. It must not move while it is open. */
typedef struct dc__candidate {
    dc__scope scope;       /**< owns all of it, and later its plan */
    dc__baseline baseline; /**< retained, so that closing the candidate frees what it replaced */
    dc__compile_request request;
    const dc__files *files;
    const dc__project *project; /**< null if the manifest is unusable; it may have errors */
    dc_report *report;
    uint32_t reported; /**< how many of the scope's diagnostics are in the report */
    double seconds;    /**< that compiling took */

    /* Only if there are no errors. */
    dc__stage_layouts layouts;
    dc__transitions transitions;
} dc__candidate;

/** Allocates nothing. */
void dc__candidate_open(dc__candidate *candidate, const dc_allocator *allocator,
                        const dc__baseline *baseline);
void dc__candidate_close(dc__candidate *candidate);

/** DC_OK, whatever the report says, unless memory ran out. */
dc_status dc__candidate_compile(dc__candidate *candidate, const dc__compile_request *request);

/** Within a task of its scope: adds to the report what has been diagnosed since, there and in a
 * list. */
void dc__candidate_report(dc__candidate *candidate, dc__diagnostic_list others);

#endif
