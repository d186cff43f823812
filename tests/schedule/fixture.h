/* What the suites of the schedule and of the standard systems share. */
#ifndef DIECAST_TESTS_SCHEDULE_FIXTURE_H
#define DIECAST_TESTS_SCHEDULE_FIXTURE_H

#include "support/project.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/** Registers a system from the fields of its descriptor. */
#define register_system(world, ...)                                                                \
    assert_ok(dc_system_register(world, &(dc_system_desc){sizeof(dc_system_desc), __VA_ARGS__}))

/** Gives the project a world that has loaded nothing yet. */
static inline dc_world *create_world(test_project *project, uint32_t threads) {
    dc_world_desc desc = project_desc(project);
    desc.threads = threads;
    assert_ok(dc_world_create(&desc, &project->world));
    return project->world;
}

/** A manifest with the scene "Scene", one tick a second, the groups update and late, and these
 *  systems. */
static inline void write_systems(test_project *project, const char *systems) {
    project_write(project, "manifest.json",
                  "{'scene': 'Scene', 'tick_rate': 1, 'groups': ['update', 'late'], "
                  "'systems': [%s]}",
                  systems);
}

static inline void write_scene(test_project *project, const char *children) {
    project_write(project, "prefabs/Scene.json", "{'children': {%s}}", children);
}

static inline dc_world *reload_well(test_project *project) {
    const dc_status status = project_reload(project);
    ck_assert_msg(status == DC_OK, "%s: %s", dc_status_name(status),
                  project->report ? dc_report_diagnostic(project->report, 0)->message : "");
    return project->world;
}

static inline void step(dc_world *world, int ticks) {
    for (int i = 0; i < ticks; i++) {
        assert_ok(dc_world_step(world));
    }
}

/** The caller frees the bytes, which end with an extra zero. */
static inline char *read_file_bytes(const char *path, size_t *length) {
    FILE *file = fopen(path, "rb");
    ck_assert_msg(file, "cannot open %s", path);
    ck_assert_int_eq(fseek(file, 0, SEEK_END), 0);
    *length = (size_t)ftell(file);
    ck_assert_int_eq(fseek(file, 0, SEEK_SET), 0);
    char *bytes = calloc(*length + 1, 1);
    ck_assert_ptr_nonnull(bytes);
    ck_assert_uint_eq(fread(bytes, 1, *length, file), *length);
    ck_assert_int_eq(fclose(file), 0);
    return bytes;
}

/** A project with the schemas that the repository ships, in place of any of the same name. */
static inline test_project *shipped_project(void) {
    static const char *const NAMES[] = {"Position", "Velocity", "Rotation",
                                        "Scale",    "Lifetime", "Health",
                                        "Spawner",  "Script",   "WorldTransform"};
    test_project *project = project_new();
    for (size_t i = 0; i < sizeof NAMES / sizeof NAMES[0]; i++) {
        char path[4096];
        size_t length = 0;
        (void)snprintf(path, sizeof path, "%s/schemas/%s.json", SOURCE_DIR, NAMES[i]);
        char *text = read_file_bytes(path, &length);
        for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\'')) {
            *quote = '`'; /* project_write would make it a double quote */
        }
        project_write(project, path + strlen(SOURCE_DIR "/"), "%s", text);
        free(text);
    }
    return project;
}

#endif
