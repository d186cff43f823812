/* A project in memory, and a world on it. In JSON given to these functions, ' stands for ".
 * They fail the test when a call that should succeed does not. */
#ifndef DIECAST_SUPPORT_PROJECT_H
#define DIECAST_SUPPORT_PROJECT_H

#include "diecast/diecast.h"
#include "support/allocator.h"
#include "support/suite.h"

#include <stdio.h>

typedef struct test_file {
    char *path;
    char *text;
} test_file;

typedef struct test_project {
    test_file *files;
    size_t file_count;
    counting_allocator memory; /**< what its worlds allocate from */
    dc_world *world;           /**< made by the first project_reload, unless the test made it */
    bool is_format_2;          /**< for random_project.h */
    bool has_states;           /**< likewise */
    dc_report *report;         /**< of the latest project_reload */
} test_project;

/** Starts with the schemas Position, Velocity, Health, Armor, Loot, Look and Aim, and the labels
 *  Enemy and Player as schema files. It has no manifest. */
test_project *project_new(void);

/** Also checks that nothing leaked. */
void project_free(test_project *project);

/** `format` is as for printf. */
void project_write(test_project *project, const char *path, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void project_remove(test_project *project, const char *path);

/** A descriptor for a world on this project, with one thread. */
dc_world_desc project_desc(test_project *project);

dc_status project_reload(test_project *project);

/** Polls until a reload has been applied or has failed. `report` may be null. */
dc_status await_poll(dc_world *world, dc_report **report);

/** The codes of the latest report's diagnostics, in order, with spaces between. */
const char *project_codes(const test_project *project);

/** A copy of JSON with each ' turned into ". It lasts for several more calls. */
const char *quoted(const char *json);

dc_component component_named(dc_world *world, const char *name);
dc_prefab prefab_named(dc_world *world, const char *name);
dc_entity entity_at(dc_world *world, const char *path);
dc_entity spawn_named(dc_world *world, const char *prefab);
void merge_json(dc_world *world, dc_entity entity, const char *component, const char *json);

/** Asserts that the part of `actual` at a dotted path ("" for all of it) equals `expected`. */
#define assert_json(actual, path, expected) check_json(actual, path, expected, __FILE__, __LINE__)

/** As assert_json, on dc_entity_describe's text: "components.Health.max", say. */
#define assert_entity(world, entity, path, expected)                                               \
    check_entity(world, entity, path, expected, __FILE__, __LINE__)

/** As assert_json, on dc_prefab_describe's text. */
#define assert_prefab(world, name, path, expected)                                                 \
    check_prefab(world, name, path, expected, __FILE__, __LINE__)

void check_prefab(dc_world *world, const char *name, const char *path, const char *expected,
                  const char *file, int line);
void check_json(const char *actual, const char *path, const char *expected, const char *file,
                int line);
void check_entity(dc_world *world, dc_entity entity, const char *path, const char *expected,
                  const char *file, int line);

#endif
