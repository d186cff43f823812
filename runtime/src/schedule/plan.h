/* A plan: the manifest's systems, ordered and bound to one version of a project. */
#ifndef DIECAST_SCHEDULE_PLAN_H
#define DIECAST_SCHEDULE_PLAN_H

#include "schedule/plugins.h"
#include "spawn/stage.h"

typedef struct dc__schedule_plan dc__schedule_plan;

/** A list of needs, as today's schemas meet it. */
typedef struct dc__bound_query {
    const dc__need_list *needs;
    const dc_binding *bindings;
    dc_query query; /**< null for a script */
} dc__bound_query;

/** One item of the manifest's `systems`, or a script. */
typedef struct dc__system_entry {
    dc_system_info info;
    uint32_t group;           /**< its index; DC__NONE after an error */
    const dc__system *system; /**< null if it is unknown, and skipped */
    const dc__bound_query *queries;
    const void *params;
    float dt;
    uint64_t salt; /**< of its random numbers */
    uint64_t mark; /**< as in store/query.h */
    void *state;
    bool started;
    uint64_t offered_turns; /**< by dc_world_run_group */
    float waited;           /**< the seconds that those have brought since its last turn */
    double work_seconds;    /**< a guess at how long it would take inline */
} dc__system_entry;

/** Only what changes as entries run is written once it is prepared. */
struct dc__schedule_plan {
    dc__region *region;
    const dc__manifest *manifest;
    const dc__schemas *schemas;
    dc__plugins plugins;
    dc__system_entry *entries; /**< in run order */
    uint32_t entry_count;
    dc__map entries_by_name;
    dc__map scripts;       /**< entries by name */
    uint32_t most_queries; /**< of any one entry */
    bool starts_afresh;    /**< it carries on no system of the plan before */
};

/** What the manifest says of one system. Whatever is absent or wrongly typed is null or empty. */
typedef struct dc__system_config {
    dc__name name;
    dc__name use;
    uint32_t group; /**< its index; DC__NONE after an error */
    dc__name_list after;
    dc__name_list before;
    const dc_json *query;
    const dc_json *queries;
    const dc_json *params;
    uint64_t every;
    bool enabled;
} dc__system_config;

typedef struct dc__system_configs {
    dc__system_config *items; /**< as written, less those without a good name of their own */
    uint32_t count;
    dc__map indices; /**< by name */
} dc__system_configs;

/** What the steps of preparing a plan share. */
typedef struct dc__planner {
    dc__scope *scope;
    dc__schedule_plan *plan;
    const dc__project *project;
    dc__store *store;
    const dc__registry *const *registries; /**< the host's, then each plugin's */
    uint32_t registry_count;
    bool knows_all_code; /**< false if plugins are off or failed: an unknown name may be theirs */
} dc__planner;

/** Reads the manifest's `systems` into the scope's arena. */
dc__system_configs dc__system_configs_read(dc__scope *scope, const dc__manifest *manifest);

/** The index of each config, in run order. Every one is there, whatever the errors. */
const uint32_t *dc__system_configs_order(dc__scope *scope, const dc__system_configs *configs,
                                         const dc__manifest *manifest);

/** The registered system or script, or null: then DC_UNKNOWN_SYSTEM, if all code is known. */
const dc__system *dc__plan_look_up(const dc__planner *planner, dc__name name, bool is_script);

/** Checks an entry's needs, queries and parameters, and fills those in. It may have no system. */
void dc__plan_bind(const dc__planner *planner, dc__system_entry *entry,
                   const dc__system_config *config);

/** Checks what dc_world_require was told. */
void dc__needs_check(dc__scope *scope, const dc__schemas *schemas, const dc__store *store,
                     dc__need_list needs);

/** Binds every script and checks the names in the project's Script components. `at` is where the
 *  manifest lists the `scripts` system. */
void dc__plan_scripts(const dc__planner *planner, const char *at);

/** Makes a plan in a new region. `host` must outlast it. */
dc__schedule_plan *dc__plan_new(dc__scope *scope, const dc__project *project, dc__store *store,
                                const dc__registry *host, dc__plugins plugins);

#endif
