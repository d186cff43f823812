#include "spawn/family.h"

#include "base/hash.h"
#include "store/tree.h"

uint64_t dc__arrival_key(dc_entity parent, const char *key, size_t length, uint32_t copy) {
    return dc__hash_bytes(dc__hash_mix(parent.bits, copy), key, length);
}

static const dc__arrival *find_arrival(const dc__family *family, dc_entity parent, dc__step step) {
    if (!family->arrivals || step.form != DC__STEP_DOWN) {
        return NULL;
    }
    const uint64_t key = dc__arrival_key(parent, step.key, step.length, step.copy);
    const dc__map_entry *entry = dc__map_find(family->arrivals, &key, sizeof key);
    return entry ? entry->constant : NULL;
}

/* The rest of a path, from an entity that is in no tree yet. */
static dc_entity follow_unborn(const dc__arrival *arrival, const char *rest) {
    const dc__destination end = dc__site_follow(arrival->site, *rest ? rest : ".", false);
    return end.form == DC__PATH_INSIDE ? arrival->family->entities[end.index] : (dc_entity){0};
}

static bool leads_to_root(const dc__family *family, dc_entity from, dc__step step) {
    return family->name && from.bits == family->anchor.bits && step.form == DC__STEP_DOWN &&
           step.copy == DC__NONE && strncmp(family->name, step.key, step.length) == 0 &&
           family->name[step.length] == '\0';
}

/* Follows a path that leaves the instance, and sets `*end` to where it ends. If it comes back in
 * first, returns the rest of it, from the root; otherwise null. */
static const char *follow_outside(const dc__family *family, const char *rest, dc_entity *end) {
    const dc__store *store = family->stage->store;
    dc_entity at = family->anchor;
    const dc__arrival *arrival = NULL;
    if (rest[0] == '/') {
        at = dc__tree_root(store);
        arrival = find_arrival(family, (dc_entity){0}, (dc__step){DC__STEP_DOWN, "", 0, DC__NONE});
        rest++;
    } else {
        dc__path_next(&rest);
    }
    while (*rest && !(arrival && arrival->family) && dc__store_is_alive(store, at)) {
        const dc__step step = dc__path_next(&rest);
        if (leads_to_root(family, at, step) && rest[0] != '/') {
            return *rest ? rest : ".";
        }
        arrival = find_arrival(family, at, step);
        at = arrival ? arrival->entity : dc__stage_step(family->stage, at, step);
    }
    if (arrival && arrival->family) {
        *end = follow_unborn(arrival, rest);
    } else {
        *end = dc__store_is_alive(store, at) ? at : (dc_entity){0};
    }
    return NULL;
}

static dc_entity link_relative(const dc__linker *linker, const dc__site *site, const char *path) {
    const dc__family *family = (const dc__family *)linker;
    if (path[0] == '#') {
        return dc__stage_find(family->stage, family->anchor, path);
    }
    dc_entity outside = {0};
    while (path) {
        const dc__destination end = dc__site_follow(site, path, family->is_scene);
        if (end.form != DC__PATH_OUTSIDE) {
            return end.form == DC__PATH_INSIDE ? family->entities[end.index] : (dc_entity){0};
        }
        path = follow_outside(family, end.rest, &outside);
        while (site->parent) {
            site = site->parent;
        }
    }
    return outside;
}

dc__family dc__family_of(const dc__stage *stage, const dc_entity *entities, dc_entity anchor,
                         bool is_scene) {
    return (dc__family){{link_relative}, stage, entities, anchor, is_scene};
}

dc__family dc__family_at(const dc__stage *stage, const dc_entity *entities, bool is_scene) {
    const bool has_root = dc__store_is_alive(stage->store, entities[0]);
    return dc__family_of(stage, entities,
                         has_root ? dc__tree_parent(stage->store, entities[0]) : (dc_entity){0},
                         is_scene);
}
