/* diecast::inspect: the project's scenarios, checked and run with a host's own systems.
 *
 * base.h states the conventions. The structs that the library makes here may gain fields. */
#ifndef DIECAST_SCENARIO_H
#define DIECAST_SCENARIO_H

#include "diecast/base.h"
#include "diecast/report.h"

#ifdef __cplusplus
extern "C" {
#endif

/** What a `measure` step read, in each run that reached it. */
typedef struct dc_measure {
    const char *name;
    const double *values; /**< from the least to the greatest */
    size_t count;
    double median; /**< 0 if there are no values */
} dc_measure;

/** What became of one file. It is valid until the function that was given it returns. */
typedef struct dc_scenario_result {
    const char *file;
    const char *description; /**< may be null */
    bool ok;
    uint64_t runs; /**< one for each seed; 0 if it was only checked, or has a mistake */
    uint64_t passed;
    double seconds;
    const dc_diagnostic *const *diagnostics; /**< ends with null */
    const dc_measure *const *measures;       /**< ends with null */
} dc_scenario_result;

typedef struct dc_scenarios_desc {
    size_t size;
    const char *only; /**< skips the files that do not have this in their path */
    /** Hears of each file in order of path, on the calling thread. */
    void (*result)(void *user, const dc_scenario_result *result);
    /** Runs one tick, on the thread that has that world. By default it is dc_world_step and then
     *  the manual groups, as in the command. */
    dc_status (*step)(void *user, dc_world *world);
    /** Makes another world like the first, with its systems registered and, for speed, `threads` of
     *  1. It is called on the calling thread. The library loads the world, uses it on a thread of
     * its own, and destroys it. Without this, a scenario's seeds run one after another. */
    dc_status (*create_world)(void *user, dc_world **world);
    uint32_t worlds; /**< the most that run at once, the first included; default: the cores */
    /** Plays each scenario's first seed again, with a save, a restart and a restore before each
     *  tick. The first tick whose hash differs is DC_HIDDEN_STATE. */
    bool resume;
    void *user;
} dc_scenarios_desc;

/** Finds the mistakes in the files of scenarios/ without running them, and leaves the world as it
 *  is. Names are checked only if it is loaded. Returns the first error's code. `desc` may be null.
 *  After DC_OUT_OF_MEMORY, some files have had no result. */
DC_API dc_status dc_scenarios_check(dc_world *world, const dc_scenarios_desc *desc);

/** As dc_scenarios_check, and runs them. The world must be loaded (DC_NO_PROJECT), if only as
 *  `definitions_only`. It is restarted for each run, so its entities are lost. */
DC_API dc_status dc_scenarios_run(dc_world *world, const dc_scenarios_desc *desc);

#ifdef __cplusplus
}
#endif

#endif
