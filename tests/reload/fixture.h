/* What the suites of reloads share. */
#ifndef DIECAST_TESTS_RELOAD_FIXTURE_H
#define DIECAST_TESTS_RELOAD_FIXTURE_H

#include "support/project.h"

static inline void reload_with(test_project *project, const char *name, const char *json) {
    char path[64];
    (void)snprintf(path, sizeof path, "prefabs/%s.json", name);
    project_write(project, path, "%s", json);
    ck_assert_msg(project_reload(project) == DC_OK, "%s", dc_world_error(project->world));
}

static inline dc_entity spawn_given(dc_world *world, const char *prefab, const char *components) {
    dc_entity entity = {0};
    const dc_spawn_desc desc = {sizeof desc, prefab_named(world, prefab),
                                .components = quoted(components)};
    assert_ok(dc_entity_spawn_with(world, &desc, 1, &entity));
    return entity;
}

#endif
