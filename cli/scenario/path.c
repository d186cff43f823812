/* Explains a path that leads nowhere. */
#include <stdlib.h>
#include <string.h>

#include "common/memory.h"
#include "diecast/entity.h"
#include "scenario/scenario.h"

enum {
    MOST_SIBLINGS = 1000 /* that are tried as a suggestion */
};

/* The name of a child whose key is like this name's; of its first copy, if it has several. */
static char *nearest_child(const dc_world *world, dc_entity parent, const char *name) {
    cli_strings names = {0};
    cli_strings keys = {0};
    for (dc_entity child = dc_entity_first_child(world, parent);
         child.bits && names.count < MOST_SIBLINGS; child = dc_entity_next_sibling(world, child)) {
        dc_text text = {0};
        cli_require(dc_entity_name(world, child, &text));
        const char *kept = cli_strings_take(&names, cli_copy(text.data ? text.data : ""));
        cli_strings_take(&keys, cli_format("%.*s", (int)strcspn(kept, "["), kept));
        dc_text_free(&text);
    }
    char *key = cli_format("%.*s", (int)strcspn(name, "[/"), name);
    const char *best = dc_name_suggest(key, (const char *const *)keys.items, keys.count);
    char *nearest = NULL;
    for (size_t i = 0; best && !nearest && i < keys.count; i++) {
        nearest = keys.items[i] == best ? cli_copy(names.items[i]) : NULL;
    }
    free(key);
    cli_strings_free(&keys);
    cli_strings_free(&names);
    return nearest;
}

char *cli_scenario_explain_miss(const cli_scenario *scenario, const char *path) {
    dc_entity at = {0};
    dc_entity parent = {0};
    const char *rest = path;
    const char *failed = path;
    bool found = path[0] == '/' && dc_entity_find(scenario->world, at, "/", &at) == DC_OK;
    while (found && *rest) {
        failed = rest + 1;
        rest = failed + strcspn(failed, "/");
        char *step = cli_format("%.*s", (int)(rest - failed), failed);
        parent = at;
        found = dc_entity_find(scenario->world, parent, step, &at) == DC_OK;
        free(step);
    }
    char *nearest = nearest_child(scenario->world, parent, failed);
    char *message = nearest ? cli_format("there is no entity \"%s\"; did you mean \"%.*s%s%s\"?",
                                         path, (int)(failed - path), path, nearest, rest)
                            : cli_format("there is no entity \"%s\"", path);
    free(nearest);
    return message;
}
