/* Projects that the benchmark writes to a temporary folder. In their text, ' stands for ". */
#ifndef DIECAST_BENCH_PROJECT_H
#define DIECAST_BENCH_PROJECT_H

#include "bench.h"
#include "diecast/diecast.h"

#include <stdio.h>

enum {
    PATH_SIZE = 1024
};

#define SCENE_FILE "prefabs/Scene.json"
#define CONSTANT_FILE "prefabs/balance.json"

typedef struct project {
    char folder[PATH_SIZE];
} project;

/** Writes the schemas, the prefab Unit, and a manifest with the labels Enemy and L0 to L7 and the
 *  members in `manifest`, each followed by a comma. */
void project_create(project *made, const char *manifest);
void project_delete(const project *made);

void project_add_folder(const project *made, const char *path);

/** Writes prefabs/Unit.json. */
void project_write_unit(const project *made, int max_health);

/** Writes a Unit with the same values as expressions, and the constant that gives its health. */
void project_write_formulas(const project *made);
void project_write_constant(const project *made, int max_health);

/** Writes a scene of Units, each with a position. The first one's begins as `first` says. */
void write_scene(FILE *file, size_t count, const char *first);

void project_rename(const project *made, const char *from, const char *to);
FILE *project_open_file(const project *made, const char *path, const char *mode);
void write_json(FILE *file, const char *format, ...) __attribute__((format(printf, 2, 3)));
void close_file(FILE *file);

/** Reads the rest of a file, closes it, and returns its text for the caller to free. */
char *read_file(FILE *file);

/** Loads a project, after registering `system` unless that is null. */
dc_world *world_load(dc_world_desc desc, const dc_system_desc *system);

/** Loads a project with one thread, and deletes its files. */
dc_world *world_from(const project *made);

dc_component component_named(dc_world *world, const char *name);
dc_prefab prefab_named(dc_world *world, const char *name);
dc_query query_for(dc_world *world, const char *component);
void spawn_many(dc_world *world, const char *prefab, size_t count);

/** The sum of Health.max over all entities. */
double total_health(dc_world *world);

#endif
