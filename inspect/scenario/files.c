/* The calls of diecast/scenario.h: they find and read the files, and hand over each one's result.
 */
#include <string.h>
#include <uv.h>

#include "compiler.h"
#include "scenario/resume.h"
#include "scenario/seeds.h"
#include "shared/desc.h"
#include "tools/reading.h"

static const char FOLDER[] = "scenarios";

typedef struct suite {
    dc_scenarios_desc desc;
    bool runs;
    dc__worlds worlds;
    dc__pool pool;
    const char **files;
    size_t count;
    size_t capacity;
    dc_status status;
} suite;

/* They are listed too, if one of the manifest's `lua` folders holds the scenarios. */
static bool is_script(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ".lua") == 0;
}

static void add_file(void *user, const char *path, bool is_folder) {
    suite *all = user;
    (void)is_folder;
    if (is_script(path) || (all->desc.only && !strstr(path, all->desc.only))) {
        return;
    }
    const char **files =
        dc__pool_reserve(&all->pool, all->files, &all->capacity, all->count + 1, sizeof *files);
    if (files) {
        all->files = files;
        files[all->count++] = dc__pool_copy(&all->pool, path);
    }
}

static void read_scenario(dc__scenario *scenario) {
    dc_text text = {0};
    if (!dc__scenario_succeeds(scenario, dc_world_read_file(scenario->world, scenario->file, &text),
                               NULL, false)) {
        return;
    }
    const dc_json_desc desc = {sizeof desc, text.data, text.length, scenario->file,
                               .allocator = text.allocator};
    dc_report *report = NULL;
    const dc_status status = dc_json_parse(&desc, &scenario->document, &report);
    dc__pool_require(&scenario->scratch, report ? DC_OK : status);
    for (size_t i = 0; dc_report_diagnostic(report, i); i++) {
        dc__scenario_report(scenario, dc_report_diagnostic(report, i), NULL, false);
    }
    dc_report_free(report);
    dc_text_free(&text);
    if (scenario->document) {
        dc__scenario_check(scenario);
    }
}

static const dc_diagnostic **locate_problems(dc__scenario *scenario) {
    dc__pool *pool = &scenario->problems.pool;
    size_t count = 0;
    for (const dc__problem *each = scenario->problems.first; each; each = each->next) {
        count++;
    }
    const dc_diagnostic **list = dc__pool_allocate(pool, count + 1, sizeof(dc_diagnostic *));
    count = 0;
    for (dc__problem *each = scenario->problems.first; list && each; each = each->next) {
        dc_location *place = &each->diagnostic.location;
        if (each->at) {
            *place = dc_json_locate(scenario->document, each->at, each->key);
            place->file = scenario->file;
            place->excerpt = dc__pool_copy(pool, place->excerpt);
        }
        list[count++] = &each->diagnostic;
    }
    return list;
}

/* Hands over the result, and ends the scenario. */
static void deliver(suite *all, dc__scenario *scenario, dc_scenario_result result) {
    static const dc_measure *const NO_MEASURES[] = {NULL};
    result.file = scenario->file;
    result.description = dc_json_string(dc__scenario_key(scenario, "description"));
    result.ok = dc__problems_count(&scenario->problems) == 0;
    result.diagnostics = locate_problems(scenario);
    result.measures = result.measures ? result.measures : NO_MEASURES;
    const bool is_whole = !scenario->problems.pool.exhausted && !scenario->scratch.exhausted;
    for (size_t i = 0; is_whole && all->status == DC_OK && result.diagnostics[i]; i++) {
        const dc_diagnostic *each = result.diagnostics[i];
        all->status = each->severity == DC_SEVERITY_ERROR ? each->code : DC_OK;
    }
    if (is_whole && all->desc.result) {
        all->desc.result(all->desc.user, &result);
    }
    dc__pool_require(&all->pool, dc__scenario_close(scenario));
    dc_json_free(scenario->document);
}

static dc__scenario begin(const suite *all, const char *file) {
    return dc__scenario_again(&(dc__scenario){&all->desc, file}, all->worlds.at[0]);
}

static void take_file(suite *all, const char *file) {
    const uint64_t start = uv_hrtime();
    dc__scenario scenario = begin(all, file);
    dc_scenario_result result = {0};
    uint64_t seed = 0;
    read_scenario(&scenario);
    const bool is_sound = dc__problems_count(&scenario.problems) == 0 && scenario.document &&
                          !scenario.scratch.exhausted;
    if (is_sound && all->runs) {
        scenario.seed = dc_json_uint64(dc__scenario_key(&scenario, "seed"), &seed) ? &seed : NULL;
        dc__scenario_run_seeds(&scenario, &all->worlds, &result);
    } else if (is_sound && dc_world_tick_rate(scenario.world) > 0) {
        dc__scenario_check_names(&scenario);
    }
    if (result.runs > 0 && all->desc.resume && scenario.problems.errors == 0) {
        dc__scenario_resume(&scenario);
    }
    result.seconds = (double)(uv_hrtime() - start) / 1e9;
    deliver(all, &scenario, result);
}

static dc_status take_files(dc_world *world, const dc_scenarios_desc *desc, bool runs) {
    suite all = {.runs = runs, .worlds = {{world}, 1}, .pool = {world}};
    if (!world || !dc__host_desc_read(&all.desc, sizeof all.desc, desc)) {
        return DC_INVALID_ARGUMENT;
    }
    if (runs && dc_world_tick_rate(world) <= 0) {
        return DC_NO_PROJECT;
    }
    const dc_status listed = dc__world_list_files(world, FOLDER, add_file, &all);
    if (listed == DC_UNREADABLE_FILE) {
        dc__scenario folder = begin(&all, FOLDER);
        const dc_diagnostic error = {DC_SEVERITY_ERROR, listed, dc_world_error(world)};
        dc__scenario_report(&folder, &error, NULL, false);
        deliver(&all, &folder, (dc_scenario_result){0});
    }
    for (size_t i = 0; listed == DC_OK && i < all.count && !all.pool.exhausted; i++) {
        take_file(&all, all.files[i]);
    }
    while (all.worlds.count > 1) {
        dc_world_destroy(all.worlds.at[--all.worlds.count]);
    }
    dc__pool_release(&all.pool, NULL);
    if (all.pool.exhausted) {
        return DC_OUT_OF_MEMORY;
    }
    return listed == DC_OK ? all.status : listed;
}

dc_status dc_scenarios_check(dc_world *world, const dc_scenarios_desc *desc) {
    return take_files(world, desc, false);
}

dc_status dc_scenarios_run(dc_world *world, const dc_scenarios_desc *desc) {
    return take_files(world, desc, true);
}
