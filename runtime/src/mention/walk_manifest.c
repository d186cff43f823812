/* A manifest, the project's or a mod's. */
#include "mention/walk.h"

static void walk_system(dc__walk *walk, const dc_json *system) {
    const char *name = dc_json_string(dc_json_find(system, "name"));
    const dc__map_entry *known =
        name && walk->parameters ? dc__map_find_text(walk->parameters, name) : NULL;
    const dc_json *queries = dc_json_find(system, "queries");
    dc__walk_query(walk, dc_json_find(system, "query"));
    for (uint32_t i = 0; i < dc_json_count(queries); i++) {
        if (dc__walk_enters(walk, queries, i)) {
            dc__walk_query(walk, &queries->items[i]);
        }
    }
    dc__walk_value(walk, dc_json_find(system, "params"), known ? known->constant : NULL);
}

void dc__walk_manifest(dc__walk *walk, const dc__source *source) {
    const dc_json *labels = dc_json_find(source->root, "labels");
    const dc_json *systems = dc_json_find(source->root, "systems");
    walk->source = source;
    for (uint32_t i = 0; i < dc_json_count(labels); i++) {
        if (labels->items[i].kind == DC_JSON_STRING) {
            dc__mention mention = dc__mention_of(&labels->items[i], false);
            mention.role = DC__DEFINES;
            mention.holder = labels;
            dc__walk_tell(walk, mention, dc__component_symbol(walk->project, mention.written));
        }
    }
    dc__walk_spawned(walk, dc_json_find(source->root, "scene"));
    for (uint32_t i = 0; i < dc_json_count(systems); i++) {
        walk_system(walk, &systems->items[i]);
    }
}
