/* Follows a path, and explains one that leads nowhere. */
#include <string.h>

#include "scenario/scenario.h"

enum {
    MOST_SIBLINGS = 1000 /* that are tried as a suggestion */
};

static const char *start_of(dc__pool *pool, const char *text, const char *ends) {
    return dc__pool_format(pool, "%.*s", (int)strcspn(text, ends), text);
}

/* The name of a child whose key is like this name's; of its first copy, if it has several. */
static const char *nearest_child(dc__scenario *scenario, dc_entity parent, const char *name) {
    const dc_world *world = scenario->world;
    dc__pool *pool = &scenario->scratch;
    const char *names[MOST_SIBLINGS];
    const char *keys[MOST_SIBLINGS];
    size_t count = 0;
    for (dc_entity child = dc_entity_first_child(world, parent);
         child.bits && count < MOST_SIBLINGS; child = dc_entity_next_sibling(world, child)) {
        dc_text text = {0};
        dc__pool_require(pool, dc_entity_name(world, child, &text));
        names[count] = text.data ? dc__pool_take(pool, &text) : "";
        keys[count] = start_of(pool, names[count], "[");
        count++;
    }
    const char *best = count ? dc_name_suggest(start_of(pool, name, "[/"), keys, count) : NULL;
    for (size_t i = 0; i < count; i++) {
        if (keys[i] == best) {
            return names[i];
        }
    }
    return NULL;
}

const char *dc__scenario_explain_miss(dc__scenario *scenario, const char *path) {
    if (scenario->probing) {
        return "";
    }
    dc__pool *pool = &scenario->scratch;
    dc_entity at = {0};
    dc_entity parent = {0};
    const char *rest = path;
    const char *failed = path;
    bool found = path[0] == '/' && dc_entity_find(scenario->world, at, "/", &at) == DC_OK;
    while (found && *rest) {
        failed = rest + 1;
        rest = failed + strcspn(failed, "/");
        parent = at;
        found = dc_entity_find(scenario->world, parent, start_of(pool, failed, "/"), &at) == DC_OK;
    }
    const char *nearest = nearest_child(scenario, parent, failed);
    return nearest ? dc__pool_format(pool, "there is no entity \"%s\"; did you mean \"%.*s%s%s\"?",
                                     path, (int)(failed - path), path, nearest, rest)
                   : dc__pool_format(pool, "there is no entity \"%s\"", path);
}

bool dc__scenario_find(dc__scenario *scenario, const dc_json *path, dc_entity *out) {
    const dc_status status =
        dc_entity_find(scenario->world, (dc_entity){0}, dc_json_string(path), out);
    if (status != DC_OK) {
        dc__scenario_error(scenario, status, path, false, "%s",
                           dc__scenario_explain_miss(scenario, dc_json_string(path)));
    }
    return status == DC_OK;
}
