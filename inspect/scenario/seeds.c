#include "scenario/seeds.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <uv.h>

enum {
    STACK_BYTES = 8 << 20,  /* as much as a main thread has */
    MOST_VALUES = 100000000 /* of seeds times measures */
};

/* The pass of the lowest seed that went wrong in some way. Its world is null if there is none. */
typedef struct witness {
    dc__scenario pass;
    uint64_t run;
} witness;

typedef struct series {
    const dc__scenario *scenario;
    uint64_t first_seed;
    uint64_t runs;
    size_t measures;
    double *values;  /* a row of measures for each run; NaN where it did not get that far */
    uv_mutex_t lock; /* guards the rest */
    uint64_t started;
    uint64_t passed;
    uint64_t missed; /* runs with a path that led nowhere */
    witness failed;  /* without an error */
    witness broken;  /* with one */
    bool exhausted;
} series;

typedef struct worker {
    series *series;
    dc_world *world;
    uv_thread_t thread;
} worker;

/* Returns the pass that is no longer needed. */
static dc__scenario keep_lower(witness *kept, dc__scenario pass, uint64_t run) {
    if (kept->pass.world && kept->run < run) {
        return pass;
    }
    const dc__scenario replaced = kept->pass;
    *kept = (witness){pass, run};
    return replaced;
}

static void tally(series *all, dc__scenario pass, uint64_t run) {
    const dc__problems problems = pass.problems;
    all->missed += problems.misses > 0;
    if (dc__problems_count(&problems) == 0) {
        all->passed++;
    } else {
        pass = keep_lower(problems.errors > 0 ? &all->broken : &all->failed, pass, run);
    }
    all->exhausted |= dc__scenario_close(&pass) != DC_OK;
}

static void work(void *argument) {
    const worker *self = argument;
    series *all = self->series;
    uv_mutex_lock(&all->lock);
    while (all->started < all->runs && !all->exhausted) {
        const uint64_t run = all->started++;
        uv_mutex_unlock(&all->lock);
        const uint64_t seed = all->first_seed + run;
        dc__scenario pass = dc__scenario_again(all->scenario, self->world);
        pass.seed = all->runs > 1 ? &seed : pass.seed;
        pass.measured = all->values + run * all->measures;
        dc__scenario_run(&pass);
        pass.seed = NULL;
        uv_mutex_lock(&all->lock);
        tally(all, pass, run);
    }
    uv_mutex_unlock(&all->lock);
}

/* A world that cannot be had only costs time. */
static void add_worlds(dc__worlds *worlds, const dc_scenarios_desc *desc, uint64_t runs) {
    const uint32_t most = desc->worlds ? desc->worlds : uv_available_parallelism();
    while (desc->create_world && worlds->count < most && worlds->count < runs &&
           worlds->count < DC__MOST_WORLDS) {
        dc_world *world = NULL;
        dc_report *warnings = NULL; /* the first world has given them */
        const bool made = desc->create_world(desc->user, &world) == DC_OK &&
                          dc_world_reload(world, NULL, &warnings) == DC_OK;
        dc_report_free(warnings);
        if (!made) {
            dc_world_destroy(world);
            return;
        }
        worlds->at[worlds->count++] = world;
    }
}

static void run_all(series *all, const dc__worlds *worlds) {
    const uv_thread_options_t options = {UV_THREAD_HAS_STACK_SIZE, STACK_BYTES};
    worker workers[DC__MOST_WORLDS] = {{all, worlds->at[0]}};
    uint32_t count = 1;
    for (; count < worlds->count && count < all->runs; count++) {
        workers[count] = (worker){all, worlds->at[count]};
        if (uv_thread_create_ex(&workers[count].thread, &options, work, &workers[count]) != 0) {
            break;
        }
    }
    work(&workers[0]);
    while (--count > 0) {
        uv_thread_join(&workers[count].thread);
    }
}

static void retell(dc__scenario *scenario, const series *all, const witness *run) {
    if (dc__scenario_key(scenario, "seeds")) {
        scenario->context = dc__pool_format(&scenario->scratch, "with seed %" PRIu64 ": ",
                                            all->first_seed + run->run);
    }
    for (const dc__problem *each = run->pass.problems.first; each; each = each->next) {
        dc__scenario_report(scenario, &each->diagnostic, each->at, each->key);
    }
    scenario->context = NULL;
}

static void report_rate(dc__scenario *scenario, const series *all, const dc_json *rate) {
    const char *first =
        all->failed.pass.world
            ? dc__pool_format(&scenario->scratch, "; the first to fail has seed %" PRIu64,
                              all->first_seed + all->failed.run)
            : "";
    dc__scenario_error(scenario, DC_EXPECTATION_FAILED, rate, false,
                       "%" PRIu64 " of %" PRIu64 " runs passed; expected a share that is %s%s%s",
                       all->passed, all->runs, dc__scenario_is_condition(rate) ? "" : "exactly ",
                       dc__scenario_expectation(scenario, rate), first);
}

/* A pass rate allows for lost games. It does not excuse an error, or a path that always misses. */
static void judge(dc__scenario *scenario, const series *all) {
    const dc_json *rate = dc__scenario_key(scenario, "pass_rate");
    const bool is_sound = !all->broken.pass.world && all->missed < all->runs;
    if (rate && is_sound) {
        if (dc__scenario_meets_rate(scenario, (double)all->passed / (double)all->runs, rate)) {
            return;
        }
        report_rate(scenario, all, rate);
    }
    if (all->failed.pass.world && (!all->broken.pass.world || all->failed.run < all->broken.run)) {
        retell(scenario, all, &all->failed);
    }
    retell(scenario, all, &all->broken);
}

static int by_value(const void *first, const void *second) {
    const double a = *(const double *)first;
    const double b = *(const double *)second;
    return (a > b) - (a < b);
}

static const dc_measure *summarise(dc__pool *pool, const series *all, size_t column,
                                   const char *name) {
    dc_measure *measure = dc__pool_allocate(pool, 1, sizeof *measure);
    double *values = dc__pool_allocate(pool, all->runs, sizeof *values);
    if (!measure || !values) {
        return NULL;
    }
    size_t count = 0;
    for (size_t run = 0; run < all->runs; run++) {
        values[count] = all->values[run * all->measures + column];
        count += isnan(values[count]) ? 0 : 1;
    }
    qsort(values, count, sizeof *values, by_value);
    const double median = count ? values[(count - 1) / 2] / 2 + values[count / 2] / 2 : 0;
    *measure = (dc_measure){name, values, count, median};
    return measure;
}

static const dc_measure **list_measures(dc__scenario *scenario, const series *all) {
    const dc_json *steps = dc__scenario_key(scenario, "steps");
    dc__pool *pool = &scenario->problems.pool;
    const dc_measure **list = dc__pool_allocate(pool, all->measures + 1, sizeof(dc_measure *));
    for (size_t i = 0, column = 0; list && column < all->measures; i++) {
        const char *name = dc__member_text(dc_json_item(steps, i), "measure");
        if (name) {
            list[column] = summarise(pool, all, column, name);
            column++;
        }
    }
    return list;
}

/* False if it cannot run, and then the scenario says why. */
static bool prepare(dc__scenario *scenario, series *all) {
    const dc_json *steps = dc__scenario_key(scenario, "steps");
    const dc_json *seeds = dc__scenario_key(scenario, "seeds");
    dc_json_uint64(seeds, &all->runs);
    for (size_t i = 0; i < dc_json_count(steps); i++) {
        all->measures += dc_json_find(dc_json_item(steps, i), "measure") != NULL;
    }
    if (all->measures > MOST_VALUES / all->runs) {
        dc__scenario_error(scenario, DC_LIMIT_EXCEEDED, seeds, false,
                           "the seeds and measures give more than %d values", MOST_VALUES);
        return false;
    }
    if (all->runs > 1 && !dc__scenario_restart(scenario)) {
        return false;
    }
    all->first_seed = dc_world_seed(scenario->world);
    const size_t count = all->runs * all->measures;
    all->values = dc__pool_allocate(&scenario->scratch, count, sizeof(double));
    for (size_t i = 0; all->values && i < count; i++) {
        all->values[i] = NAN;
    }
    return all->values && dc__pool_require(&scenario->scratch,
                                           uv_mutex_init(&all->lock) ? DC_OUT_OF_MEMORY : DC_OK);
}

void dc__scenario_run_seeds(dc__scenario *scenario, dc__worlds *worlds,
                            dc_scenario_result *result) {
    series all = {scenario, .runs = 1};
    if (!prepare(scenario, &all)) {
        return;
    }
    add_worlds(worlds, scenario->desc, all.runs);
    run_all(&all, worlds);
    uv_mutex_destroy(&all.lock);
    if (all.runs == 1) {
        all.first_seed = dc_world_seed(scenario->world);
    }
    judge(scenario, &all);
    result->runs = all.runs;
    result->passed = all.passed;
    result->measures = list_measures(scenario, &all);
    scenario->scratch.exhausted |= all.exhausted;
    dc__pool_require(&scenario->scratch, dc__scenario_close(&all.failed.pass));
    dc__pool_require(&scenario->scratch, dc__scenario_close(&all.broken.pass));
}
