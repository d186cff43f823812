#include "spawn/linker.h"

#include "base/hash.h"
#include "spawn/branch.h"
#include "store/tree.h"

uint64_t dc__pending_name_key(dc_entity parent, const char *key, size_t length, uint32_t copy) {
    return dc__hash_bytes(dc__hash_mix(parent.bits, copy), key, length);
}

static const dc__pending_name *find_pending(const dc__instance_linker *links, dc_entity parent,
                                            dc__step step) {
    if (!links->pending_names || step.form != DC__STEP_DOWN) {
        return NULL;
    }
    const uint64_t key = dc__pending_name_key(parent, step.key, step.length, step.copy);
    const dc__map_entry *entry = dc__map_find(links->pending_names, &key, sizeof key);
    return entry ? entry->constant : NULL;
}

/* The entity at an index of the instance that a node is in. */
static dc_entity entity_at(const dc__instance_linker *links, const dc__instance_node *node,
                           uint32_t index) {
    while (node->parent) {
        node = node->parent;
    }
    return dc__listed_entity(&links->stage->origins, node->shape, links->entities, index);
}

/* The rest of a path, from an entity that is in no tree yet. */
static dc_entity follow_unspawned(const dc__pending_name *pending, const char *rest) {
    const dc__destination end = dc__instance_node_follow(pending->node, *rest ? rest : ".", false);
    return end.form == DC__PATH_INSIDE ? entity_at(pending->links, pending->node, end.index)
                                       : (dc_entity){0};
}

static bool leads_to_root(const dc__instance_linker *links, dc_entity from, dc__step step) {
    return links->name && from.bits == links->anchor.bits && step.form == DC__STEP_DOWN &&
           step.copy == DC__NONE && strncmp(links->name, step.key, step.length) == 0 &&
           links->name[step.length] == '\0';
}

/* Follows a path that leaves the instance, and sets `*end` to where it ends. If it comes back in
 * first, returns the rest of it, from the root; otherwise null. */
static const char *follow_outside(const dc__instance_linker *links, const char *rest,
                                  dc_entity *end) {
    const dc__store *store = links->stage->store;
    dc_entity at = links->anchor;
    const dc__pending_name *pending = NULL;
    if (rest[0] == '/') {
        at = dc__tree_root(store);
        pending = find_pending(links, (dc_entity){0}, (dc__step){DC__STEP_DOWN, "", 0, DC__NONE});
        rest++;
    } else {
        dc__path_next(&rest);
    }
    while (*rest && !(pending && pending->links) && dc__store_is_alive(store, at)) {
        const dc__step step = dc__path_next(&rest);
        if (leads_to_root(links, at, step) && rest[0] != '/') {
            return *rest ? rest : ".";
        }
        pending = find_pending(links, at, step);
        at = pending ? pending->entity : dc__stage_step(links->stage, at, step);
    }
    if (pending && pending->links) {
        *end = follow_unspawned(pending, rest);
    } else {
        *end = dc__store_is_alive(store, at) ? at : (dc_entity){0};
    }
    return NULL;
}

static dc_entity link_relative(const dc__linker *linker, const dc__instance_node *node,
                               const char *path) {
    const dc__instance_linker *links = (const dc__instance_linker *)linker;
    if (path[0] == '#') {
        return dc__stage_find(links->stage, links->anchor, path);
    }
    dc_entity outside = {0};
    while (path) {
        const dc__destination end = dc__instance_node_follow(node, path, links->is_scene);
        if (end.form != DC__PATH_OUTSIDE) {
            return end.form == DC__PATH_INSIDE ? entity_at(links, node, end.index) : (dc_entity){0};
        }
        path = follow_outside(links, end.rest, &outside);
        while (node->parent) {
            node = node->parent;
        }
    }
    return outside;
}

dc__instance_linker dc__instance_linker_of(const dc__stage *stage, const dc_entity *entities,
                                           dc_entity anchor, bool is_scene) {
    return (dc__instance_linker){{link_relative}, stage, entities, anchor, is_scene};
}

dc__instance_linker dc__instance_linker_at(const dc__stage *stage, const dc_entity *entities,
                                           bool is_scene) {
    const bool has_root = dc__store_is_alive(stage->store, entities[0]);
    return dc__instance_linker_of(
        stage, entities, has_root ? dc__tree_parent(stage->store, entities[0]) : (dc_entity){0},
        is_scene);
}
