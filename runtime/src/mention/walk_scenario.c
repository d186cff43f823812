/* A scenario, step by step, so that a path may lead into what an earlier step spawned. */
#include "mention/walk.h"

static dc__outline *walk_spawn(dc__walk *walk, const dc_json *step) {
    const dc_json *prefab = dc_json_find(step, "spawn");
    const dc_json *path = dc_json_find(step, "parent");
    const char *name = dc_json_string(dc_json_find(step, "name"));
    dc__walk_spawned(walk, prefab);
    dc__outline *parent = path ? dc__walk_path(walk, path, walk->scene) : walk->scene;
    dc__outline *spawned = dc__outline_of_prefab(&walk->outlines, dc_json_string(prefab));
    if (spawned && parent && (name || path)) {
        spawned->parent = parent;
    }
    if (spawned && parent && name) {
        dc__map_put_text(&walk->scope->arena, &parent->children, name)->pointer = spawned;
    }
    return spawned;
}

static void walk_step(dc__walk *walk, const dc_json *step) {
    static const char *const PATHS[] = {"set", "destroy", "expect", "switch", "of"};
    if (dc_json_kind_of(step) != DC_JSON_OBJECT) {
        return;
    }
    walk->site.entity = walk_spawn(walk, step);
    for (size_t i = 0; i < DC__COUNT_OF(PATHS); i++) {
        dc__outline *entity = dc__walk_path(walk, dc_json_find(step, PATHS[i]), walk->scene);
        walk->site.entity = entity ? entity : walk->site.entity;
    }
    const dc_json *matches = dc_json_find(step, "expect_all");
    if (matches) {
        walk->site.entity =
            dc__outline_of_prefab(&walk->outlines, dc_json_string(dc_json_find(matches, "prefab")));
    }
    dc__walk_query(walk, matches);
    dc__walk_query(walk, dc_json_find(step, "count"));
    dc__walk_dotted_field(walk, dc_json_find(step, "field"));
    dc__walk_components(walk, dc_json_find(step, "components"));
    dc__walk_choices(walk, dc_json_find(step, "states"));
    walk_step(walk, dc_json_find(step, "until"));
}

void dc__walk_scenario(dc__walk *walk, const dc__source *source) {
    const dc_json *scene = dc_json_find(source->root, "scene");
    const dc_json *steps = dc_json_find(source->root, "steps");
    dc__outline *outer = walk->scene;
    walk->source = source;
    dc__walk_spawned(walk, scene);
    walk->scene = dc__outline_of_prefab(
        &walk->outlines, scene ? dc_json_string(scene) : walk->project->manifest->scene.text);
    if (!walk->scene) {
        walk->scene = DC__NEW(&walk->scope->arena, dc__outline);
    }
    for (uint32_t i = 0; i < dc_json_count(steps); i++) {
        walk_step(walk, &steps->items[i]);
    }
    walk->scene = outer;
    walk->site = (dc__site){0};
}
