/* Finding an entity by its path, and explaining a miss. */
#include "base/suggest.h"
#include "store/path.h"
#include "store/tree.h"
#include "world/world.h"

enum {
    MOST_SIBLINGS = 256 /* that are tried as a suggestion, so that a miss stays cheap */
};

typedef struct miss {
    const dc__stage *stage;
    dc_entity from;
    const char *path;
} miss;

/* The name of a child whose key is like the step's; of its first copy, if it has several. */
static const char *nearest_child(dc__scope *scope, const dc__store *store, dc_entity parent,
                                 dc__step step) {
    dc__suggestion suggestion = {dc__arena_strndup(&scope->arena, step.key, step.length)};
    dc_entity nearest = {0};
    dc_entity child = dc__tree_first_child(store, parent);
    for (uint32_t i = 0; child.bits && i < MOST_SIBLINGS; i++) {
        const dc__block *key = dc__tree_name(store, child).key;
        const char *best = suggestion.best;
        if (key) {
            dc__suggestion_offer(&suggestion, key->data);
        }
        nearest = suggestion.best == best ? nearest : child;
        child = dc__tree_next_sibling(store, child);
    }
    char *name = nearest.bits
                     ? dc__arena_alloc(&scope->arena, dc__tree_spell_name(store, nearest, NULL) + 1)
                     : NULL;
    if (name) {
        dc__tree_spell_name(store, nearest, name);
    }
    return name;
}

static void explain_miss(dc__scope *scope, void *context) {
    const miss *wanted = context;
    const dc__store *store = wanted->stage->store;
    const char *path = wanted->path;
    const char *rest = path + (path[0] == '/');
    const char *near = NULL;
    for (dc_entity at = path[0] == '/' ? dc__tree_root(store) : wanted->from;
         *rest && dc__store_is_alive(store, at);) {
        const dc__step step = dc__path_next(&rest);
        const dc_entity next = dc__stage_step(wanted->stage, at, step);
        const char *name =
            !next.bits && step.form == DC__STEP_DOWN ? nearest_child(scope, store, at, step) : NULL;
        if (name) {
            near = dc__arena_format(&scope->arena, "%.*s%s%s%s", (int)(step.key - path), path, name,
                                    *rest ? "/" : "", rest);
        }
        at = next;
    }
    dc__error(scope, DC_UNKNOWN_ENTITY, NULL, "there is no entity \"%s\"%s", path,
              dc__did_you_mean(scope, near));
}

dc_status dc_entity_find(dc_world *world, dc_entity from, const char *path, dc_entity *out) {
    if (!world || !path || !out) {
        return DC_INVALID_ARGUMENT;
    }
    *out = dc__stage_find(world->stage, from, path);
    if (out->bits || dc__store_is_locked(world->store)) {
        return out->bits ? DC_OK : DC_UNKNOWN_ENTITY;
    }
    return dc__stage_try(world->stage, explain_miss, &(miss){world->stage, from, path});
}
