/* A whole project, loaded and checked: what a world lives by until the next reload. */
#ifndef DIECAST_PROJECT_PROJECT_H
#define DIECAST_PROJECT_PROJECT_H

#include "project/files.h"
#include "shape/catalog.h"

/** Immutable. Its region holds all that it points to, and shares with the previous project whatever
 *  an edit did not reach. */
typedef struct dc__project {
    dc__region *region;
    const dc__files *files;
    const dc__manifest *manifest;
    const dc__schemas *schemas;
    const dc__catalog *catalog;
    const dc__names *prefab_names;
    uint32_t scene; /**< a prefab's id, or 0 */
    uint64_t seed;
    uint32_t resolved_count; /**< prefabs that this load resolved */
} dc__project;

/** What replaces the manifest's scene and seed. Either may be null. */
typedef struct dc__scene_options {
    dc__region *region; /**< owns them, if they came from a save or a restart */
    const char *scene;
    const uint64_t *seed;
} dc__scene_options;

typedef struct dc__project_request {
    const dc__project *previous; /**< the last good one, or null */
    dc__files *files;            /**< whose manifest is usable */
    dc_limits limits;
    const char *scene;       /**< replaces the manifest's, unless null */
    const uint64_t *seed;    /**< likewise */
    dc__name_list mentioned; /**< prefab names that need an id even if no file defines them */
} dc__project_request;

/** Reports every problem. If there are errors, the result is good only for diagnostic more of them.
 */
const dc__project *dc__project_load(dc__scope *scope, const dc__project_request *request);

/** The same definitions with another scene and seed. Reports what is wrong with the scene. */
const dc__project *dc__project_with_scene(dc__scope *scope, const dc__project *project,
                                          dc__scene_options options);

typedef void dc__statement_fn(void *user, const dc_json *statement);

/** Visits what each layer of each prefab file states for a component: JSON as it was written, which
 *  may be null or hold operators and comments. */
void dc__project_visit_statements(const dc__project *project, uint32_t component,
                                  dc__statement_fn *visit, void *user);

/** Merges a statement, which may be null, over a component's defaults, and checks it as a concrete
 *  prefab's. Returns the stored value, kept by `region`; or null if there were errors. `at` is the
 *  place to blame when there is no statement. */
const void *dc__project_evaluate(dc__region *region, const dc__project *project,
                                 const dc__component *component, const dc_json *statement,
                                 const char *at);

#endif
